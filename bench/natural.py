"""Rules written as they are played: whether they are exact, how soon, and what `auto` costs."""

import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import MODELS, ROOT, Bench, BenchmarkError, Command, Run, Table, duration

JSON = ["--format", "json"]
# What release 1.0.0 took for Risk at 1000 a side, on the machine of docs/performance.md.
LONGEST = 0.23
PLAYS = 200_000

LONG_RULES: dict[str, tuple[int, Callable[[int], str]]] = {
    "Outputs in a row": (400, lambda i: f'x = clamp(x + dF, -5, 5); output x as "turn {i}"'),
    "`if` lines": (2000, lambda i: f"if d6 > {i % 5 + 1} {{ x += 1 }}"),
    "Dice added one by one": (4000, lambda _: "x += d6"),
}


def is_exact(run: Run) -> bool:
    return bool(run.result()["method"] == "exact")


def natural(bench: Bench) -> Table:
    table = Table("Everyday rules, under default options", ["Model", "Method", "CPU time", "Memory"])
    for path in sorted((MODELS / "natural").glob("*.odds")):
        (run,) = bench.race([bench.oddsworth, path, *JSON])
        table.add(
            path.stem,
            table.judge(run.result()["method"], is_exact(run)),
            table.judge(duration(run.cpu), run.cpu <= LONGEST),
            f"{run.megabytes:.0f} MB",
        )
    return table


def check_against_plays(bench: Bench, path: Path, exact: Run) -> None:
    """These models have no reference values, so their exact rows must at least agree with a simulation."""
    played = bench.once([bench.oddsworth, path, "--method", "simulate", "--plays", PLAYS, *JSON]).result()
    for ours, theirs in zip(exact.result()["outputs"], played["outputs"], strict=True):
        seen = {str(row["value"]): row["p"] for row in theirs["rows"]}
        records = PLAYS * min(1, ours["per_play"])
        for row in ours["rows"] if ours["method"] == "exact" else []:
            error = math.sqrt(row["p"] * max(0, 1 - row["p"]) / records)
            if abs(seen.get(str(row["value"]), 0) - row["p"]) > 5 * error + 5 / records:
                raise BenchmarkError(f"{path.name}: `{ours['label']}` does not match a simulation")


def everyday(bench: Bench) -> Table:
    table = Table(
        "Rules that were written before anyone saw how they run: CPU time",
        ["Model", "Method", "`auto`", "Simulated", "`auto` against the quicker"],
    )
    paths = sorted((MODELS / "everyday").glob("*.odds"))
    exact = 0
    for path in paths:
        command: Command = [bench.oddsworth, path, *JSON]
        auto, simulated = bench.race(command, [*command, "--method", "simulate"], repeats=1)
        check_against_plays(bench, path, auto)
        exact += is_exact(auto)
        # Where `auto` is exact, it has done just what `exact` does.
        quicker = min(auto.cpu, simulated.cpu) if is_exact(auto) else simulated.cpu
        table.add(
            path.stem,
            auto.result()["method"],
            duration(auto.cpu),
            duration(simulated.cpu),
            table.judge(f"{auto.cpu / quicker:.1f}", auto.cpu <= max(1.3 * quicker, quicker + 0.1)),
        )
    table.add("exact", f"{exact} of {len(paths)}", "", "", "")
    return table


def examples(bench: Bench) -> Table:
    table = Table("The examples that take longest: wall time", ["Example", "`run`", "`check`"])
    for path in sorted((ROOT / "examples").glob("*.odds")):
        run, check = (bench.once([bench.oddsworth, verb, path.stem]).wall for verb in ("run", "check"))
        if run > 0.5 or check > 1:
            table.add(
                path.stem, table.judge(duration(run), run <= 2), table.judge(duration(check), check <= 5)
            )
    return table


def long_rules(bench: Bench) -> Table:
    table = Table("Long rules: CPU time", ["Rules", "Lines", "Time", "Times as long as half of them"])
    with tempfile.TemporaryDirectory() as folder:
        for name, (count, line) in LONG_RULES.items():
            paths = [Path(folder, f"{lines}.odds") for lines in (count // 2, count)]
            for path in paths:
                path.write_text("\n".join(["var x = 0", *map(line, range(int(path.stem))), "output x"]))
            commands: list[Command] = [[bench.oddsworth, path, *JSON] for path in paths]
            half, whole = bench.race(*commands)
            table.add(
                name,
                f"{count:,}",
                table.judge(duration(whole.cpu), is_exact(whole)),
                f"{whole.cpu / half.cpu:.1f}",
            )
    return table


def run(bench: Bench) -> Iterator[Table]:
    yield natural(bench)
    yield long_rules(bench)
    yield everyday(bench)
    yield examples(bench)
