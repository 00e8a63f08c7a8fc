"""Options and variants. Each folder's SConscript says what that folder builds."""
import os
import platform
import subprocess
import sys

VERSION = "0.1.0"

# A variant with a sanitizer names its `runtime`, which `eka run` loads into programs that were built without it.
VARIANTS = {
    "release": {"folder": "build", "compile": ["-O2", "-g1", "-DNDEBUG"], "link": []},
    "debug": {"folder": "build/debug", "compile": ["-Og", "-g"], "link": []},
    "sanitize": {
        "folder": "build/sanitize",
        "compiler": "clang",
        "compile": ["-O1", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
                    "-D__SANITIZE_ADDRESS__", "-Wno-missing-field-initializers"],
        "link": ["-fsanitize=address,undefined", "-shared-libsan"],
        "runtime": f"libclang_rt.asan-{platform.machine()}.so",
        # Tracing comparisons would halve the speed, and the fuzzers' own mutators have no use for it.
        "coverage": ["-fsanitize=fuzzer-no-link", "-fno-sanitize-coverage=trace-cmp"],
    },
    "races": {
        "folder": "build/races",
        "compile": ["-Og", "-g1", "-DNDEBUG", "-fsanitize=thread", "-Wno-tsan"],
        "link": ["-fsanitize=thread"],
        "runtime": "libtsan.so",
    },
}

options = Variables(args=ARGUMENTS)
options.Add(EnumVariable("VARIANT", "what to build", "release", allowed_values=tuple(VARIANTS)))
default_compiler = VARIANTS.get(ARGUMENTS.get("VARIANT"), {}).get("compiler", os.environ.get("CC", "gcc"))
options.Add("CC", "the C compiler", default_compiler)
options.Add("PREFIX", "where `scons install` puts Eka", "/usr/local")
options.Add("DESTDIR", "a staging folder that `scons install` puts before PREFIX", "")

env = Environment(variables=options, ENV=os.environ, tools=["gcc", "gnulink", "ar", "install", "textfile"])
if options.UnknownVariables():
    sys.exit(f"scons: unknown option {', '.join(options.UnknownVariables())}; `scons --help` lists the options")
Help(options.GenerateHelpText(env))

variant = VARIANTS[env["VARIANT"]]
# A newer compiler's warnings must not stop a user's build. The brackets keep the flag from causing a rebuild.
werror = ["$(", "-Werror", "$)"] if os.environ.get("CI") or os.environ.get("WERROR") else []
env.Replace(
    VERSION=VERSION,
    BUILD=Dir(variant["folder"]),
    OBJECTS=Dir(variant["folder"] + "/obj"),
    PYTHON=[sys.executable, "-B"],
    CPPPATH=["#src", "#", "#include", f"#{variant['folder']}/obj/src"],
    CPPDEFINES=["_GNU_SOURCE"],
    # Contraction would make results depend on the compiler and the instruction set.
    CFLAGS=["-std=c11", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden", "-pthread",
            "-Wall", "-Wextra", *werror, "-Wmissing-prototypes", "-Wvla", *variant["compile"]],
    # The build ID tells program binaries of this build from those of another.
    LINKFLAGS=["-pthread", "-Wl,--as-needed", "-Wl,--build-id", *variant["link"]],
    # Only for the layers that guide the fuzzers.
    COVERAGE_FLAGS=variant.get("coverage", []),
    SHCCCOMSTR="cc $SOURCE",
    CCCOMSTR="cc $SOURCE",
    ARCOMSTR="archive $TARGET",
    RANLIBCOMSTR="index $TARGET",
    LINKCOMSTR="link $TARGET",
    SHLINKCOMSTR="link $TARGET",
)
if "runtime" in variant:
    runtime = subprocess.check_output([*env["CC"].split(), f"-print-file-name={variant['runtime']}"], text=True).strip()
    env.Replace(SANITIZER_RUNTIME=runtime)
    env.Append(LINKFLAGS=[f"-Wl,-rpath,{os.path.dirname(runtime)}"])
env.Decider("content-timestamp")
SConsignFile(variant["folder"] + "/signatures")
SetOption("num_jobs", len(os.sched_getaffinity(0)))

if "compile_commands" in COMMAND_LINE_TARGETS:
    env.Tool("compilation_db")
    Alias("compile_commands", env.CompilationDatabase("$BUILD/compile_commands.json"))

Export("env")
SConscript("SConscript", variant_dir=env["OBJECTS"], duplicate=False)
