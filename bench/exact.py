"""The exact engine: against Icepool, against its time limits, and as questions grow."""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

from icepool_cases import CASES
from timing import MODELS, Bench, BenchmarkError, Command, Table, duration

EXACT = MODELS / "exact"
JSON = ["--method", "exact", "--format", "json"]

LIMITS = {
    "1000d6": 0.02,
    "100d100": 0.02,
    "capped-explosions": 0.05,
    "16d10kh8": 0.05,
    "snake-draft": 0.05,
    "neon-city": 0.05,
    "attrition": 0.05,
    "one-roll-engine": 0.05,
    "small-deck": 0.05,
    "risk": 0.25,
    "normal-duel": 2.0,
    "poker": 2.0,
}


def question(bench: Bench, name: str, *more: str) -> Command:
    return [bench.oddsworth, EXACT / f"{name}.odds", *JSON, *more]


def against_icepool(bench: Bench, peer: Path) -> Table:
    table = Table(
        "Against Icepool: its compute time over our whole process",
        ["Question", "Icepool", "Decimals", "Times faster", "Fractions", "Times faster"],
    )
    ratios: list[tuple[float, float]] = []
    for name in CASES:
        # Icepool remembers what it has worked out, so each case gets a process of its own.
        theirs = json.loads(
            bench.once([sys.executable, Path(__file__).with_name("icepool_cases.py"), peer, name]).stdout
        )
        ours = bench.race(
            question(bench, name), question(bench, name, "--fractions"), repeats=min(bench.repeats, 3)
        )
        finished = "rows" in theirs
        for run in ours if finished else []:
            rows = run.result()["outputs"][0]["rows"]
            likeliest = max(row["p"] for row in rows)
            if len(rows) != theirs["rows"] or not math.isclose(likeliest, theirs["likeliest"], rel_tol=1e-10):
                raise BenchmarkError(f"{name} does not match Icepool")
        fast, whole = (theirs["seconds"] / run.cpu for run in ours)
        ratios.append((fast, whole))
        table.add(
            name,
            ("" if finished else "stopped at ") + duration(theirs["seconds"]),
            duration(ours[0].cpu),
            table.judge(f"{fast:,.0f}", fast >= 20),
            duration(ours[1].cpu),
            table.judge(f"{whole:,.1f}", whole >= 3),
        )
    fast, whole = (math.exp(sum(map(math.log, column)) / len(column)) for column in zip(*ratios, strict=True))
    table.add(
        "geometric mean",
        "",
        "",
        table.judge(f"{fast:,.0f}", fast >= 200),
        "",
        table.judge(f"{whole:,.1f}", whole >= 20),
    )
    return table


def against_limits(bench: Bench) -> Table:
    table = Table(
        "Exact answers: wall time of a whole process", ["Question", "Time", "Ratio to `4d6kh3`", "Target"]
    )
    questions: list[tuple[str, Command, float]] = [
        (name, question(bench, name), limit) for name, limit in LIMITS.items()
    ]
    questions.append(
        ("Dragon Farkle, 200 armies", [bench.oddsworth, "sweep", MODELS / "dragon-farkle.odds", *JSON], 2.0)
    )
    for name, command, limit in questions:
        small, asked = bench.race([bench.oddsworth, "4d6kh3"], command)
        table.add(
            name,
            table.judge(duration(asked.wall), asked.wall <= limit),
            f"{asked.wall / small.wall:,.0f}",
            duration(limit),
        )
    return table


def against_plain_code(bench: Bench) -> Table:
    table = Table(
        "CPU time of a whole process, against C++ written for one question",
        ["Question", "C++", "Memory", "Exact", "Memory", "Ratio", "Target"],
    )
    by_hand, ours = bench.race([bench.tool("solver"), "risk"], question(bench, "risk", "--threads", "1"))
    if not math.isclose(ours.result()["outputs"][0]["mean"], float(by_hand.stdout), rel_tol=1e-9):
        raise BenchmarkError(f"Risk is won with a chance of {by_hand.stdout.strip()} in C++")
    ratio = ours.cpu / by_hand.cpu
    table.add(
        "Risk, 1000 a side",
        duration(by_hand.cpu),
        f"{by_hand.megabytes:.0f} MB",
        duration(ours.cpu),
        f"{ours.megabytes:.0f} MB",
        table.judge(f"{ratio:.1f}", ratio <= 5),
        "5",
    )
    return table


def growth(bench: Bench) -> Table:
    table = Table("At ten times the size", ["From", "To", "Time", "Times longer", "Memory", "Times more"])
    armies = ["--set", "attacking=3162", "--set", "defending=3162"]
    pairs: list[tuple[str, Command, str, Command]] = [
        (f"`{small}`", [bench.oddsworth, small, *JSON], f"`{large}`", [bench.oddsworth, large, *JSON])
        for small, large in (("1000d6", "10000d6"), ("100d20kh50", "1000d20kh50"))
    ]
    pairs.append(
        ("Risk, 1000 a side", question(bench, "risk"), "3162 a side", question(bench, "risk", *armies))
    )
    for small_name, small_command, large_name, large_command in pairs:
        small, large = bench.race(small_command, large_command, repeats=min(bench.repeats, 3))
        table.add(
            small_name,
            large_name,
            duration(large.cpu),
            f"{large.cpu / small.cpu:.1f}",
            f"{large.megabytes:.0f} MB",
            f"{large.megabytes / small.megabytes:.1f}",
        )
    return table


def bytes_a_state(bench: Bench) -> Table:
    table = Table(
        "Memory of big chains, beyond that of `4d6kh3`", ["Question", "States", "Bytes a state", "Target"]
    )
    idle = bench.once([bench.oddsworth, "4d6kh3"])
    for armies in (1000, 3162):
        command = question(bench, "risk", "--set", f"attacking={armies}", "--set", f"defending={armies}")
        states = bench.once([*command, "--explain"]).result()["explain"][0]["states"]
        each = (bench.once(command).megabytes - idle.megabytes) * 2**20 / states
        table.add(f"Risk, {armies} a side", f"{states:,}", table.judge(f"{each:.0f}", each < 100), "100")
    return table


def run(bench: Bench) -> Iterator[Table]:
    yield against_limits(bench)
    yield against_plain_code(bench)
    yield growth(bench)
    yield bytes_a_state(bench)
    if bench.peer is None:
        print("To compare with Icepool, give `--peer` the folder that holds its package.\n")
    else:
        yield against_icepool(bench, bench.peer)
