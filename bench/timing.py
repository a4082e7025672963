"""What every suite of benchmarks shares: running a process, and printing a table."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MODELS = ROOT / "bench" / "models"

Command = Sequence[str | Path | int]


class BenchmarkError(Exception):
    """A program failed or gave a wrong answer, so its time means nothing."""


@dataclass(frozen=True)
class Run:
    """A whole process, from its start to its exit."""

    wall: float
    cpu: float
    megabytes: float
    stdout: str

    def result(self) -> Any:
        """The first result of a report in JSON."""
        return json.loads(self.stdout)["results"][0]


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: list[Sequence[str]] = field(default_factory=list)
    misses: int = 0

    def add(self, *cells: str) -> None:
        self.rows.append(cells)

    def judge(self, text: str, met: bool) -> str:
        """The text of a cell that has a target, marked if it misses."""
        self.misses += not met
        return text if met else f"{text} (missed)"

    def markdown(self) -> str:
        widths = [max(len(row[i]) for row in [self.columns, *self.rows]) for i in range(len(self.columns))]
        lines = [
            "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
            for row in [self.columns, ["-" * width for width in widths], *self.rows]
        ]
        return "\n".join([f"### {self.title}", "", *lines, ""])


@dataclass(frozen=True)
class Bench:
    build: Path
    repeats: int
    peer: Path | None
    """Another tool to measure in the same run, for the suites that know one."""
    seconds: float
    """How long the work should take, for the suites that size their own."""
    monsters: Path | None = None
    """A bestiary, for the suite that rates one."""

    @property
    def oddsworth(self) -> Path:
        return self.build / "oddsworth"

    def tool(self, name: str) -> Path:
        """A program from bench/CMakeLists.txt."""
        return self.build / "bench" / name

    def once(self, command: Command) -> Run:
        words = [str(word) for word in command]
        with tempfile.NamedTemporaryFile("r") as figures:
            done = subprocess.run(
                [self.tool("measure"), figures.name, *words],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                check=False,
            )
            if done.returncode != 0:
                raise BenchmarkError(f"`{' '.join(words)}` exited with {done.returncode}:\n{done.stderr}")
            wall, cpu, kilobytes = map(float, figures.read().split())
        return Run(wall, cpu, kilobytes / 1024, done.stdout)

    def race(self, *commands: Command, repeats: int | None = None) -> list[Run]:
        """The least of each figure for each command. They take turns, so a busy spell slows them all."""
        rounds = [[self.once(command) for command in commands] for _ in range(repeats or self.repeats)]
        return [
            Run(
                min(r.wall for r in runs),
                min(r.cpu for r in runs),
                min(r.megabytes for r in runs),
                runs[0].stdout,
            )
            for runs in zip(*rounds, strict=True)
        ]


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"
