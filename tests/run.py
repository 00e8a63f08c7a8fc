"""Runs the tests of one build, and ends with the line "N passed, N failed". scripts/test builds them, and calls this.

Usage: run.py BUILD [PATTERN...]. Each NAME_test.c is a cmocka program, and each NAME_test.py a unittest module.
"""
import concurrent.futures
import os
import pathlib
import re
import subprocess
import sys
import time

TESTS = pathlib.Path(__file__).resolve().parent
TIME_LIMIT = 600


def list_commands(build):
    commands = {}
    for source in sorted(TESTS.rglob("*_test.py")):
        commands[str(source.relative_to(TESTS))] = [sys.executable, "-B", source, "--verbose"]
    for source in sorted(TESTS.rglob("*_test.c")):
        name = str(source.relative_to(TESTS).with_suffix(""))
        commands[name] = [build / "tests" / name]
    return commands


def run(command, build):
    """Returns the counts of cases that passed and failed, the output, and the seconds taken."""
    # TSan would end a forked child that starts a thread.
    environment = {"TSAN_OPTIONS": "die_after_fork=0", **os.environ,
                   "EKA_TEST_BUILD": str(build), "PYTHONPATH": str(TESTS)}
    start = time.monotonic()
    done = subprocess.run(["timeout", str(TIME_LIMIT), *command], env=environment, cwd=TESTS.parent, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    passed = len(re.findall(r"^\[ +OK \]|\.\.\. ok$", done.stdout, re.MULTILINE))
    started = len(re.findall(r"^\[ RUN +\]|^test\w+ \(.*\)", done.stdout, re.MULTILINE))
    skipped = len(re.findall(r"^\[ RUN +\] .*\n\[ +SKIPPED \]|\.\.\. skipped", done.stdout, re.MULTILINE))
    failed = max(started - passed - skipped, 1) if done.returncode != 0 or started == 0 else 0
    return passed, failed, f"{done.stdout}\nexit status {done.returncode}", time.monotonic() - start


def main():
    build = pathlib.Path(sys.argv[1]).resolve()
    patterns = sys.argv[2:] or [""]
    commands = {name: command for name, command in list_commands(build).items()
                if any(pattern in name for pattern in patterns)}

    total_passed = total_failed = 0
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = pool.map(lambda command: run(command, build), commands.values())
        for name, (passed, failed, output, seconds) in zip(commands, results):
            if failed:
                print(output)
            verdict = "FAILED" if failed else "ok"
            print(f"{verdict:6} {name}: {passed} of {passed + failed}, {seconds:.1f} s", flush=True)
            total_passed += passed
            total_failed += failed
    print(f"{total_passed} passed, {total_failed} failed")
    return 1 if total_failed or not total_passed else 0


if __name__ == "__main__":
    sys.exit(main())
