"""What a run measured, and its form as JSON."""
import dataclasses
import json
import pathlib
import re
import statistics

FORMAT = 1
MEGABYTE = 1 << 20


@dataclasses.dataclass
class Row:
    """A workload, or one scene of it. Both tables are by renderer, and Eka comes first."""
    name: str
    group: str
    milliseconds: dict[str, float]
    peak_megabytes: dict[str, float]

    @property
    def has_peer(self) -> bool:
        return len(self.milliseconds) > 1

    @property
    def ratio(self) -> float:
        eka, *peers = self.milliseconds.values()
        return min(peers) / eka

    @property
    def memory(self) -> float:
        eka, *peers = self.peak_megabytes.values()
        return eka / min(peers)


@dataclasses.dataclass
class Figure:
    """Something that is measured on Eka alone."""
    name: str
    value: float
    unit: str


@dataclasses.dataclass
class Scaling:
    """What several threads gain over one, and what as many separate processes of one thread gain."""
    name: str
    threads_gain: float
    processes_gain: float
    # Of the CPU time, what only the calling thread can do. The program's own work is part of it.
    caller_share: float

    @property
    def efficiency(self) -> float:
        return self.threads_gain / self.processes_gain


@dataclasses.dataclass
class Results:
    cpu: str
    threads: int
    rows: list[Row] = dataclasses.field(default_factory=list)
    figures: list[Figure] = dataclasses.field(default_factory=list)
    scaling: list[Scaling] = dataclasses.field(default_factory=list)
    wrong_pictures: list[str] = dataclasses.field(default_factory=list)

    def save(self, path: pathlib.Path) -> None:
        path.write_text(json.dumps({"format": FORMAT, **dataclasses.asdict(self)}, indent=1) + "\n")

    @staticmethod
    def load(path: pathlib.Path) -> "Results":
        """Raises OSError, or ValueError for a file that scripts/bench did not write."""
        saved = json.loads(path.read_bytes())
        try:
            if saved["format"] != FORMAT:
                raise ValueError(f"its format is {saved['format']}, and not {FORMAT}")
            return Results(saved["cpu"], saved["threads"], [Row(**row) for row in saved["rows"]],
                           [Figure(**figure) for figure in saved["figures"]],
                           [Scaling(**scaling) for scaling in saved["scaling"]], saved["wrong_pictures"])
        except (KeyError, TypeError) as error:
            raise ValueError("it is not a run of scripts/bench") from error


def cpu_name() -> str:
    match = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    return match[1] if match else "unknown"


def by_group(rows: list[Row]) -> dict[str, list[Row]]:
    return {group: [row for row in rows if row.group == group] for group in dict.fromkeys(row.group for row in rows)}


def mean_ratio(rows: list[Row]) -> float:
    return statistics.geometric_mean(row.ratio for row in rows)
