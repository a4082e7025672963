"""Best play against solvers written by hand for one game each."""

from collections.abc import Iterator
from dataclasses import dataclass

from timing import MODELS, ROOT, Bench, BenchmarkError, Command, Table, duration


@dataclass(frozen=True)
class Game:
    name: str
    source: tuple[str, ...]
    most_seconds: float
    most_megabytes: float
    most_ratio: float | None


GAMES = (
    Game("pig", ("pig",), 3, 200, 2),
    *(Game(name, (f"{MODELS}/solve/{name}.odds",), 10, 200, 10) for name in ("hog", "fighter", "blackjack")),
    Game("yahtzee", ("yahtzee",), 100, 4096, 40),
    Game("dragon-farkle", ("dragon-farkle-game", "--set", "players=1"), 10, 4096, None),
)
AGREEMENT = 1e-9
COPYING_TARGET = 10


def against_solvers(bench: Bench) -> Table:
    table = Table(
        "CPU time for the value alone, its ratio to hand-written C++, and all of `solve`",
        ["Game", "C++", "Value", "Ratio", "Target", "`solve`", "Target", "Memory", "Target", "Bounds"],
    )
    for game in GAMES:
        common: Command = [*game.source, "--format", "json", "--threads", 1]
        by_hand, value, whole = bench.race(
            [bench.tool("solver"), game.name],
            [bench.oddsworth, *common, "--best", "--measure", "goal"],
            [bench.oddsworth, "solve", *common],
            repeats=min(bench.repeats, 2),
        )
        goal = whole.result()["goal"]
        if abs(goal["value"] - float(by_hand.stdout)) > AGREEMENT:
            raise BenchmarkError(f"{game.name} is worth {goal['value']}, but {by_hand.stdout.strip()} in C++")
        ratio = value.cpu / by_hand.cpu
        table.add(
            game.name,
            duration(by_hand.cpu),
            duration(value.cpu),
            table.judge(f"{ratio:.1f}", game.most_ratio is None or ratio <= game.most_ratio),
            f"{game.most_ratio or '-'}",
            table.judge(duration(whole.cpu), whole.cpu <= game.most_seconds),
            duration(game.most_seconds),
            table.judge(f"{whole.megabytes:.0f} MB", whole.megabytes <= game.most_megabytes),
            f"{game.most_megabytes:.0f} MB",
            f"{goal['high'] - goal['low']:.0e}",
        )
    return table


def copying(bench: Bench) -> Table:
    table = Table(
        "Copying a play of Pig, and going on to its next choice", ["Ours", "C++", "Ratio", "Target"]
    )
    runs = [bench.once([bench.tool("copying"), ROOT / "examples/pig.odds"]) for _ in range(bench.repeats)]
    ours, plain = (
        min(map(float, column)) for column in zip(*(each.stdout.split() for each in runs), strict=True)
    )
    verdict = table.judge(f"{ours / plain:.1f}", ours < COPYING_TARGET * plain)
    table.add(f"{ours:.1f} ns", f"{plain:.1f} ns", verdict, f"{COPYING_TARGET}")
    return table


def run(bench: Bench) -> Iterator[Table]:
    yield against_solvers(bench)
    yield copying(bench)
