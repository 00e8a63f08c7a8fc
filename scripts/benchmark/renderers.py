"""The implementations that are compared, and how to run a program on one."""
import dataclasses
import os
import pathlib
import re
import subprocess
import sys
import time

ROOT = pathlib.Path(__file__).resolve().parent.parent.parent
BENCH = ROOT / "build/tests/bench/bench"


@dataclasses.dataclass
class Output:
    """What a program printed, with the time at which each line came."""
    lines: list[tuple[float, str]]
    peak_bytes: int

    @property
    def text(self) -> str:
        return "".join(line for _, line in self.lines)

    def figure(self, name: str) -> float:
        return float(self.text.split(f"{name} ")[1].split()[0])

    @property
    def stats(self) -> list[dict[str, int]]:
        """The reports of EKA_DEBUG=stats."""
        return [{name: int(number) for name, number in re.findall(r"([a-z]+) (\d+)", line)}
                for _, line in self.lines if line.startswith("eka: stats: ")]

    def time_of(self, marker: str) -> float:
        return next(moment for moment, line in self.lines if line.strip() == marker)


@dataclasses.dataclass
class Renderer:
    name: str
    # How GL_RENDERER must begin.
    prefix: str
    environment: dict[str, str]
    # Whether it compiles with LLVM, and so needs a warm cache where compiles would be timed.
    has_slow_compiles: bool = True

    def with_settings(self, **settings: str) -> "Renderer":
        return dataclasses.replace(self, environment=self.environment | settings)

    def run(self, command: list[str], renderer_label: str = "renderer", **settings: str) -> Output:
        """The program must print GL_RENDERER after the label, since libglvnd falls back to Mesa without a word."""
        with subprocess.Popen(command, env=self.environment | settings, stdin=subprocess.DEVNULL, text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            lines = [(time.monotonic(), line) for line in process.stdout or []]
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        output = Output(lines, usage.ru_maxrss * 1024)
        if process.returncode != 0:
            sys.exit(f"bench: {' '.join(command)} failed on {self.name} ({process.returncode}):\n{output.text[-2000:]}")
        if not re.search(rf"{renderer_label}\s+{self.prefix}", output.text):
            sys.exit(f"bench: {self.name} did not draw:\n{output.text[:2000]}")
        return output


def eka_renderer(threads: int | None) -> Renderer:
    """It takes the environment that `eka run` sets, so that no renderer's start-up includes a launcher."""
    listing = subprocess.check_output([ROOT / "build/bin/eka", "run", "env", "-0"], text=True)
    environment = dict(entry.split("=", 1) for entry in listing.split("\0") if entry)
    environment |= {"EKA_CACHE": "0", "EKA_DRIVER": "cpu"}
    if threads:
        environment["EKA_THREADS"] = str(threads)
    return Renderer("Eka", "Eka CPU", environment, has_slow_compiles=False)


def mesa_renderer(prefix: pathlib.Path, threads: int | None) -> Renderer:
    """It is named for the version that it reports."""
    environment = {
        **os.environ,
        "__EGL_VENDOR_LIBRARY_FILENAMES": str(prefix / "share/glvnd/egl_vendor.d/50_mesa.json"),
        "__GLX_VENDOR_LIBRARY_NAME": "mesa",
        "LIBGL_ALWAYS_SOFTWARE": "1",
        "GALLIUM_DRIVER": "llvmpipe",
        "MESA_SHADER_CACHE_DISABLE": "true",
    }
    if threads:
        environment["LP_NUM_THREADS"] = str(threads if threads > 1 else 0)
    if prefix != pathlib.Path("/usr"):
        environment["LD_LIBRARY_PATH"] = str(prefix / "lib")
    unnamed = Renderer(f"the Mesa in {prefix}", "llvmpipe", environment)
    version = re.search(r"Mesa [\d.]+", unnamed.run([str(BENCH), "startup", "0"]).text)
    return dataclasses.replace(unnamed, name=version[0] if version else prefix.name)


def vulkan_renderers(manifest: pathlib.Path, threads: int | None) -> list[Renderer]:
    """Eka's Vulkan driver and the system's Zink, on one Vulkan driver."""
    shared = {"VK_ICD_FILENAMES": str(manifest), "MESA_SHADER_CACHE_DISABLE": "true"}
    if threads:
        shared["LP_NUM_THREADS"] = str(threads if threads > 1 else 0)
    eka = eka_renderer(threads).environment | {"EKA_DRIVER": "vulkan"}
    zink = mesa_renderer(pathlib.Path("/usr"), threads).environment | {"MESA_LOADER_DRIVER_OVERRIDE": "zink",
                                                                       "GALLIUM_DRIVER": "zink"}
    return [Renderer("Eka-Vulkan", "Eka Vulkan", eka | shared), Renderer("Zink", "zink", zink | shared)]
