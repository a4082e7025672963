"""The best of seven stats within 22 points, and Sicherman's dice."""

import functools
import itertools
import json
from collections import Counter
from collections.abc import Iterator

from balance import require
from timing import MODELS, Bench, Command, Table, duration

POINTS = 22
STATS = "strength perception endurance charisma intelligence agility luck"
DICE = "knob a = [1, 1, 1, 1, 1, 1] in 1..4; knob b = [1, 1, 1, 1, 1, 1] in 1..8; d(a) + d(b)"
THREE_DICE = Counter(a + b + c for a, b, c in itertools.product(range(1, 7), repeat=3))


@functools.cache
def dealt(attacks: int, to_hit: int, strength: int, luck: int) -> dict[int, float]:
    if attacks == 0:
        return {0: 1.0}
    hits, doubles = min(20, 5 + to_hit) / 20, luck / 10
    one = [(0, 1 - hits)]
    for face in range(1, 7):
        one += [(face + strength, hits * (1 - doubles) / 6), (2 * (face + strength), hits * doubles / 6)]
    totals: dict[int, float] = {}
    for (before, p), (more, q) in itertools.product(dealt(attacks - 1, to_hit, strength, luck).items(), one):
        totals[before + more] = totals.get(before + more, 0) + p * q
    return totals


def best_of_all_builds() -> float:
    """The rules of models/point-buy.odds. No stat does harm, so only builds that spend every point count."""
    best = 0.0
    for cuts in itertools.combinations(range(1, POINTS), 6):
        build = [high - low for low, high in itertools.pairwise([0, *cuts, POINTS])]
        if max(build) > 10:
            continue
        strength, perception, endurance, charisma, intelligence, agility, luck = build
        totals = dealt(1 + agility // 3, 2 * perception + intelligence, strength, luck)
        fells = sum(p for total, p in totals.items() if total >= 20 - charisma)
        struck = (18 - intelligence - charisma // 2) / 20
        deadly = sum(ways for total, ways in THREE_DICE.items() if total > 6 + 2 * endurance) / 216
        best = max(best, fells * (1 - struck * deadly))
    return best


def run(bench: Bench) -> Iterator[Table]:
    table = Table("The best setting", ["Question", "Settings tried", "Wall time", "CPU time", "Target"])

    def add(question: str, words: Command, seconds: float) -> float:
        done = bench.once([bench.oddsworth, "tune", *words, "--format=json"])
        found = json.loads(done.stdout)
        verdict = table.judge(duration(done.wall), done.wall <= seconds)
        table.add(question, f"{found['settings_tried']:,}", verdict, duration(done.cpu), duration(seconds))
        return float(found["targets"][0]["value"])

    exact = add("seven stats, exactly", [MODELS / "point-buy.odds", "--target=max"], 10)
    require(abs(exact - best_of_all_builds()) < 1e-9, "that is not the best build")
    duel = ["fallout-campaign", "--set=day=wanderer vs raider leader", "--measure=lasts the day"]
    duel += ["--target=max", *(f"--vary={stat}" for stat in STATS.split())]
    add("seven stats, in a Fallout duel", duel, 60)
    require(add("two dice with the curve of 2d6", [DICE, "--target=2d6"], 10) == 0, "the dice were not found")
    yield table
