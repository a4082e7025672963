"""Tuning a Fallout fight, the table of every matchup, and what pairing the dice saves."""

import csv
import json
from collections.abc import Iterator

from timing import MODELS, ROOT, Bench, BenchmarkError, Command, Table, duration

INTERVAL = 1.96
ONE_POINT = 0.0101


def require(met: bool, what: str) -> None:
    if not met:
        raise BenchmarkError(what)


def times(bench: Bench) -> Table:
    table = Table("Balance, to within one point", ["Question", "Wall time", "CPU time", "Target"])
    asked: Command = ["--measure", "side 1 wins", "--precision", "1%", "--format", "json"]

    rats = ["fallout", "--set=fight=raider leader vs 3 mole rats", "--vary=mole rat.hp=5..60"]
    (tuned,) = bench.race([bench.oddsworth, "tune", *rats, "--target", "93%", *asked])
    require(
        INTERVAL * json.loads(tuned.stdout)["targets"][0]["error"] <= ONE_POINT,
        "the tuning is not that precise",
    )
    verdict = table.judge(duration(tuned.wall), tuned.wall <= 2)
    table.add("tuning one knob of a Fallout fight", verdict, duration(tuned.cpu), duration(2))

    with (ROOT / "examples" / "fallout-creatures.csv").open(encoding="utf-8") as sheet:
        names = ",".join(row["name"] for row in csv.DictReader(sheet) if row["hp"])
    swept = bench.once(
        [
            bench.oddsworth,
            "sweep",
            "fallout",
            f"--vary=champion={names}",
            f"--vary=challenger={names}",
            *asked,
        ]
    )
    errors = [result["measures"][0].get("error", 0) for result in json.loads(swept.stdout)["results"]]
    require(
        len(errors) == 15 * 15 and INTERVAL * max(errors) <= ONE_POINT,
        "the table is not whole, or not that precise",
    )
    table.add(
        "the 15 by 15 matchups",
        table.judge(duration(swept.wall), swept.wall <= 30),
        duration(swept.cpu),
        duration(30),
    )
    return table


def pairing(bench: Bench) -> Table:
    """The plays that a given precision needs go with the variance of the difference."""
    sides: Command = [MODELS / "duel.odds", "--against", "ac=15", "--measure", "hero wins"]
    report = json.loads(
        bench.once([bench.oddsworth, "compare", *sides, "--method=simulate", "--format=json"]).stdout
    )
    apart = sum(result["measures"][0]["error"] ** 2 for result in report["results"])
    saving = apart / report["differences"][0]["error"] ** 2
    table = Table(
        "Comparing on the same dice", ["Question", "Times fewer plays than on separate dice", "Target"]
    )
    table.add("the duel, `ac` 14 against 15", table.judge(f"{saving:.1f}", saving >= 2), "2")
    return table


def run(bench: Bench) -> Iterator[Table]:
    yield times(bench)
    yield pairing(bench)
