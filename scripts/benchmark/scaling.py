"""Whether more cores keep paying. Separate processes show what the machine itself can gain, so they are the measure."""
import argparse
import concurrent.futures
import statistics

from .renderers import Output, Renderer
from .results import Scaling
from .workloads import Kernel

GROUPS = ("kernels", "legacy", "mujoco", "vtk")
# Eka reports each second, and MuJoCo's and VTK's early reports include the saving of the picture.
STATS_SECONDS = 1.5
POOL_ACTIVITIES = ("geometry", "tiles", "compute", "copies")


def caller_share(output: Output) -> float:
    report = output.stats[-1]
    alone = report["caller"] + report["compiles"]
    return alone / (alone + sum(report[activity] for activity in POOL_ACTIVITIES))


def measure_scaling(workload: Kernel, eka: Renderer, threads: int, options: argparse.Namespace) -> Scaling:
    single = eka.with_settings(EKA_THREADS="1")
    several = eka.with_settings(EKA_THREADS=str(threads))

    def frame_seconds(renderer: Renderer) -> float:
        return workload.run(renderer, options, options.seconds).figure("frame_seconds")

    def frame_seconds_in_crowd() -> float:
        with concurrent.futures.ThreadPoolExecutor(threads) as pool:
            return statistics.harmonic_mean(pool.map(frame_seconds, [single] * threads))

    rounds = [(frame_seconds(single), frame_seconds(several), frame_seconds_in_crowd()) for _ in range(options.runs)]
    alone, threaded, crowded = (statistics.median(times) for times in zip(*rounds))
    stats = workload.run(several.with_settings(EKA_DEBUG="stats"), options, STATS_SECONDS)
    return Scaling(workload.name, alone / threaded, threads * alone / crowded, caller_share(stats))
