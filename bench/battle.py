"""The battle kit against a model written for one fight, large fights, and loading a large sheet."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import MODELS, ROOT, Bench, BenchmarkError, Command, Table, duration

sys.path.append(str(ROOT / "tests"))
from harness.fallout_original import MUTANTS, original_arguments  # noqa: E402
from language.sheets.workbooks import Value, save_workbook  # noqa: E402

KIT_TARGET = 1.5
PLAYS = 200_000
LOADING_TARGET = 0.100
ROWS = 10_000
# Each time for a crowd is the difference of two runs, so equal costs come out about this far apart.
NOISE = 1.2
SIMULATE = ["--method", "simulate", "--format", "json", "--threads", "1"]


def kit_against_one_model(bench: Bench, folder: Path) -> Table:
    table = Table(
        "Five mutants against a deathclaw: CPU time for one fight", ["Rules", "Time", "Ratio", "Target"]
    )
    options = [*SIMULATE, "--plays", str(PLAYS)]
    alone, *kits = bench.race(
        [bench.oddsworth, MODELS / "fallout.odds", *options],
        [bench.oddsworth, "fallout", *options],
        [bench.oddsworth, "fallout", *original_arguments(folder, MUTANTS), *options],
    )
    table.add("one model, with the original's quirks", duration(alone.cpu / PLAYS), "", "")
    for name, run in zip(["the example", "the example, set as the repaired original"], kits, strict=True):
        ratio = run.cpu / alone.cpu
        table.add(
            name, duration(run.cpu / PLAYS), table.judge(f"{ratio:.2f}", ratio <= KIT_TARGET), str(KIT_TARGET)
        )
    return table


def crowds(bench: Bench) -> Table:
    table = Table("Ghouls against mole rats: CPU time for one fight", ["A side", "Time", "For each pair"])
    first = 0.0
    for size, plays in [(10, 24_000), (30, 3200), (100, 320)]:
        fight: Command = [
            bench.oddsworth,
            "fallout",
            "--set",
            f"fight={size} ghoul vs {size} mole rat",
            *SIMULATE,
        ]
        start, whole = bench.race([*fight, "--plays", plays // 4], [*fight, "--plays", plays + plays // 4])
        each = (whole.cpu - start.cpu) / plays
        first = first or each / size**2
        table.add(
            str(size), duration(each), table.judge(duration(each / size**2), each / size**2 <= NOISE * first)
        )
    return table


def loading(bench: Bench, folder: Path) -> Table:
    table = Table(f"A sheet of {ROWS:,} monsters: CPU time for the whole run", ["Format", "Time", "Target"])
    headings = ["name", "hp", "armor", "damage", "rating", "flies", "tags", "notes"]
    rows: list[list[Value]] = [
        [f"monster {i}", i % 300, 10 + i % 9, f"{1 + i % 4}d8 + {i % 7}", "1/4", "yes", "big; slow", "unused"]
        for i in range(ROWS)
    ]
    (folder / "m.csv").write_text("\n".join([",".join(headings), *(",".join(map(str, row)) for row in rows)]))
    (folder / "m.json").write_text(json.dumps([dict(zip(headings, row, strict=True)) for row in rows]))
    save_workbook(folder / "m.xlsx", {"Monsters": [[*headings], *rows]})
    rules = """struct M { name: Text, hp: Int, armor: Int, damage: Dice, rating: Real,
            flies: Bool, tags: [Text] }
        output load(M, "m").size()"""
    for kind in ["csv", "json", "xlsx"]:
        (run,) = bench.race([bench.oddsworth, rules, "--data", folder / f"m.{kind}", "--format", "json"])
        if run.result()["outputs"][0]["mean"] != ROWS:
            raise BenchmarkError(f"rows were lost from the {kind} file")
        table.add(kind, table.judge(duration(run.cpu), run.cpu < LOADING_TARGET), duration(LOADING_TARGET))
    return table


def run(bench: Bench) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        yield kit_against_one_model(bench, Path(folder))
        yield crowds(bench)
        yield loading(bench, Path(folder))
