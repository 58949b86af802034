"""Taking figures in turns, and the table that they make."""

from dataclasses import dataclass
from pathlib import Path
from statistics import median

HEADING = "| Work | Relato | Reference | Ratio | Target | |\n|---|---|---|---|---|---|"


@dataclass
class Row:
    work: str
    ours: str
    reference: str
    ratio: float
    target: str
    met: bool

    def __str__(self):
        cells = (self.work, self.ours, self.reference, f"{self.ratio:.2f}×", self.target)
        return f"| {' | '.join(cells)} | {'met' if self.met else 'short'} |"


async def in_turns(runs, *measures):
    """Each measure returns a tuple of figures. They alternate, so that noise falls on all alike."""
    taken = [[await measure() for measure in measures] for _run in range(runs)]
    return [tuple(map(median, zip(*own, strict=True))) for own in zip(*taken, strict=True)]


def resident_bytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) * 1024


def milliseconds(seconds):
    return f"{seconds * 1e3:.{1 if seconds >= 0.01 else 2}f} ms"
