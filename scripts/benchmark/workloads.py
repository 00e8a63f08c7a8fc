"""What is timed: Eka's own kernels, and real programs."""
import argparse
import dataclasses
import pathlib
import re
import shutil
import statistics
import sys
import tempfile
import time

from .pictures import PICTURES, compare_pictures, picture_path
from .renderers import BENCH, ROOT, Output, Renderer
from .results import MEGABYTE, Figure

PROGRAMS = ROOT / "tests/bench/programs"


@dataclasses.dataclass
class Turn:
    """One run of a workload: the seconds of each of its rows in the table."""
    seconds: dict[str, float]
    peak_bytes: int


@dataclasses.dataclass
class Kernel:
    """A workload of tests/bench. It prints the median time of its frames but the first, and saves a picture."""
    name: str
    # The workloads of a group share a geometric mean.
    group: str
    meaning: str

    def program(self, options: argparse.Namespace) -> list[str]:
        return [str(BENCH)]

    def run(self, renderer: Renderer, options: argparse.Namespace, seconds: float) -> Output:
        return renderer.run([*self.program(options), self.name, str(seconds), str(picture_path(self.name, renderer))])

    def warm_up(self, peer: Renderer, options: argparse.Namespace) -> None:
        """Only a workload that cannot leave its first frame out needs to."""

    def take_turn(self, renderer: Renderer, options: argparse.Namespace) -> Turn:
        output = self.run(renderer, options, options.seconds)
        return Turn({self.name: output.figure("frame_seconds")}, output.peak_bytes)

    def check(self, eka: Renderer, peers: list[Renderer], options: argparse.Namespace) -> list[str]:
        return [complaint for peer in peers for complaint in compare_pictures(self.name, eka, peer)]


class Startup(Kernel):
    STARTS_PER_TURN = 5

    def take_turn(self, renderer: Renderer, options: argparse.Namespace) -> Turn:
        times = []
        for _ in range(self.STARTS_PER_TURN):
            start = time.monotonic()
            output = self.run(renderer, options, 0)
            times.append(output.figure("first_frame_at") - start)
        return Turn({self.name: statistics.median(times)}, output.peak_bytes)


class Probe(Kernel):
    """It measures something of Eka alone."""

    def measure(self, eka: Renderer, options: argparse.Namespace) -> list[Figure]:
        raise NotImplementedError


class Product(Probe):
    """llvmpipe has no cooperative matrices, so Eka's naive shader is the peer. The kernels check their own results."""

    def measure(self, eka: Renderer, options: argparse.Namespace) -> list[Figure]:
        rounds = [[eka.run([str(BENCH), name, str(options.seconds)]).figure("frame_seconds")
                   for name in ("product-naive", "product-cooperative")] for _ in range(options.runs)]
        naive, cooperative = (statistics.median(times) * 1000 for times in zip(*rounds))
        return [Figure("product-naive", naive, "ms"), Figure("product-cooperative", cooperative, "ms"),
                Figure("product: naive over cooperative", naive / cooperative, "")]


class Idle(Probe):
    def measure(self, eka: Renderer, options: argparse.Namespace) -> list[Figure]:
        used = self.run(eka, options, options.seconds).figure("idle_cpu_seconds")
        return [Figure(f"idle: CPU time in {options.seconds:g} s without a frame", used * 1000, "ms")]


class Budget(Probe):
    def measure(self, eka: Renderer, options: argparse.Namespace) -> list[Figure]:
        figures = []
        for name in ("triangles", "triangles-10x", "draws", "draws-10x"):
            output = eka.run([str(BENCH), name, str(options.seconds)], EKA_DEBUG="stats")
            figures += [Figure(f"{name}: most bin memory", max(report["bins"] for report in output.stats), "MB"),
                        Figure(f"{name}: peak memory", output.peak_bytes / MEGABYTE, "MB")]
        return figures


class PythonProgram(Kernel):
    """A script of tests/bench/programs, which behaves as a kernel does."""

    def program(self, options: argparse.Namespace) -> list[str]:
        return [options.python, "-B", str(PROGRAMS / f"{self.name.split('-')[0]}_scene.py")]


class ProgramWithCache(Kernel):
    """It compiles while it is timed, so the peers get a warm shader cache."""

    def run_cached(self, renderer: Renderer, command: list[str]) -> Output:
        return renderer.run(["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24", *command], "GL_RENDERER:",
                            MESA_SHADER_CACHE_DISABLE="false", SDL_AUDIODRIVER="dummy",
                            MESA_SHADER_CACHE_DIR=str(PICTURES / f"cache.{renderer.name}"))


class Glmark2(ProgramWithCache):
    WARM_UP_SECONDS = 0.1

    def run_scenes(self, renderer: Renderer, options: argparse.Namespace, *flags: str) -> Output:
        scenes = [word for scene in options.scene for word in ("-b", scene)]
        return self.run_cached(renderer, ["glmark2", *flags, *scenes])

    def run(self, renderer: Renderer, options: argparse.Namespace, seconds: float) -> Output:
        return self.run_scenes(renderer, options, "--off-screen", "-s", "1280x720", "--frame-end", "finish",
                               "-b", f":duration={seconds}")

    def warm_up(self, peer: Renderer, options: argparse.Namespace) -> None:
        self.run(peer, options, self.WARM_UP_SECONDS)

    def take_turn(self, renderer: Renderer, options: argparse.Namespace) -> Turn:
        output = self.run(renderer, options, options.seconds)
        scenes = re.findall(r"^(\[\w+\] .*?): (?:FPS: \d+ FrameTime: ([\d.]+) ms|.*)$", output.text, re.MULTILINE)
        if not scenes or not all(milliseconds for _, milliseconds in scenes):
            sys.exit(f"bench: {renderer.name} did not draw every scene of glmark2:\n{output.text}")
        return Turn({f"{number:2} {scene}": float(milliseconds) / 1000
                     for number, (scene, milliseconds) in enumerate(scenes, 1)}, output.peak_bytes)

    def check(self, eka: Renderer, peers: list[Renderer], options: argparse.Namespace) -> list[str]:
        """glmark2 saves no picture. It probes one pixel of a scene, and knows no value for some scenes."""
        text = self.run_scenes(eka, options, "--validate").text
        complaints = [f"glmark2 {line}" for line in text.splitlines() if "Validation: Failure" in line]
        if not options.scene and "Validation: Success" not in text:
            complaints.append("glmark2 validated no scene")
        return complaints


class OpenArena(ProgramWithCache):
    SETTINGS = {
        "com_basegame": "baseoa", "fs_basepath": "/usr/lib/openarena", "com_legacyprotocol": "71",
        "com_hunkmegs": "384", "com_introplayed": "1", "net_enabled": "0", "cl_motd": "0", "s_initsound": "0",
        "in_nograb": "1", "sv_pure": "0", "bot_enable": "0", "cl_renderer": "opengl1", "r_fullscreen": "0",
        "r_mode": "-1", "r_customwidth": "1280", "r_customheight": "720", "r_ignorehwgamma": "1",
    }
    # The game's `wait` counts down twice in each frame.
    WAITS_PER_FRAME = 2

    def play(self, renderer: Renderer, options: argparse.Namespace, draws: bool) -> Turn:
        finish = "echo END; quit"
        early_finish = f"; wait {options.demo_frames * self.WAITS_PER_FRAME}; {finish}" if options.demo_frames else ""
        first = "screenshot first" if draws else "r_skipBackEnd 1"
        script = ["set con_notifytime -1", "set timedemo 1", "set fixedtime 50", f'set nextdemo "{finish}"',
                  f'set activeAction "wait 30; {first}; wait 4; echo START{early_finish}"', "demo demo088-test1"]
        with tempfile.TemporaryDirectory() as home:
            game = pathlib.Path(home, "baseoa")
            game.mkdir()
            (game / "bench.cfg").write_text("\n".join(script) + "\n")
            settings = [word for pair in (self.SETTINGS | {"fs_homepath": home}).items() for word in ("+set", *pair)]
            output = self.run_cached(renderer, ["/usr/lib/ioquake3/ioquake3", *settings, "+exec", "bench.cfg"])
            if draws:
                shutil.copy(game / "screenshots/first.tga", picture_path(self.name, renderer))
        return Turn({self.name: output.time_of("END") - output.time_of("START")}, output.peak_bytes)

    def warm_up(self, peer: Renderer, options: argparse.Namespace) -> None:
        self.play(peer, options, draws=True)

    def take_turn(self, renderer: Renderer, options: argparse.Namespace) -> Turn:
        turn = self.play(renderer, options, draws=True)
        turn.seconds[self.name] -= self.play(renderer, options, draws=False).seconds[self.name]
        return turn


WORKLOADS = [
    Kernel("blend", "kernels", "eight blended layers"),
    Kernel("texture", "kernels", "four blended, rotated, bilinear layers"),
    Kernel("trilinear", "kernels", "a floor and a ceiling in perspective, with trilinear filtering"),
    Kernel("loop", "kernels", "a divergent arithmetic loop"),
    Kernel("triangles", "kernels", "a million tiny triangles"),
    Kernel("pbr", "kernels", "150 overlapping objects, physically based, under four lights"),
    Kernel("pbr-msaa", "kernels", "the same with four samples, resolved"),
    Kernel("shadow", "kernels", "a 2048x2048 shadow map, read with nine filtered comparisons"),
    Kernel("draws", "kernels", "10,000 small draws, each after two glUniform calls"),
    Kernel("compute", "kernels", "a blur in a compute shader, with shared memory and barriers"),
    Product("product", "product", "a 512x512 matrix product, naive and cooperative, on Eka alone"),
    Kernel("upload", "copies", "glTexSubImage2D of the whole target"),
    Kernel("readback", "copies", "glReadPixels of the whole target"),
    Kernel("immediate", "legacy", "144 lit spheres from glBegin and glEnd"),
    Kernel("lists", "legacy", "the same from a display list"),
    Kernel("compile-small", "latency", "a new three-line program, from source to first pixel"),
    Kernel("compile", "latency", "a new four-light PBR program, likewise"),
    Kernel("compile-200", "latency", "a new program of 200 lines, likewise"),
    Kernel("compile-2000", "latency", "a new program of 2,000 lines, likewise"),
    Startup("startup", "start", "from the start of a process to its first frame"),
    Idle("idle", "limits", "the CPU time that a context uses while it draws nothing, on Eka alone"),
    Budget("budget", "limits", "memory with ten times the triangles or the draws in a frame, on Eka alone"),
    Glmark2("glmark2", "glmark2", "glmark2's default scenes, off screen"),
    OpenArena("openarena", "openarena", "OpenArena's timedemo, less its time with drawing switched off"),
    PythonProgram("mujoco-64x64", "mujoco", "MuJoCo with shadows and four samples: colour, depth and segmentation"),
    PythonProgram("mujoco-256x256", "mujoco", "the same"),
    PythonProgram("mujoco-640x480", "mujoco", "the same"),
    PythonProgram("vtk-mesh", "vtk", "VTK with a million triangles"),
    PythonProgram("vtk-volume", "vtk", "VTK's ray caster on a shaded volume"),
]
