"""The session of Fate, against a search of every way to spend its points."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

from harness.program import ProgramTest

DICE = {total: Fraction(ways, 81) for total, ways in Counter(map(sum, product((-1, 0, 1), repeat=4))).items()}
# Each obstacle's difficulty less the skill, and its stakes.
SESSION = [(1, 1), (2, 1), (1, 2), (3, 4)]
ASPECTS = 2
COMPELS = Fraction(1, 4)


@cache
def before(scene: int, points: int, free: int, boost: int) -> Fraction:
    if scene == len(SESSION):
        return Fraction(0)
    needed = SESSION[scene][0]
    compelled = [rolled(scene, needed + 2, points + 1, free, boost, 0)]
    if points > 0:
        compelled.append(rolled(scene, needed, points - 1, free, boost, 0))
    return COMPELS * max(compelled) + (1 - COMPELS) * rolled(scene, needed, points, free, boost, 0)


@cache
def rolled(scene: int, needed: int, *means: int) -> Fraction:
    return sum((p * seen(scene, dice, needed, *means) for dice, p in DICE.items()), Fraction(0))


@cache
def seen(scene: int, dice: int, needed: int, points: int, free: int, boost: int, paid: int) -> Fraction:
    """Unlike the example, this may pay in any order, and go on after a success with style."""
    won = 1 if dice > needed else Fraction(1, 2) if dice == needed else 0
    options = [SESSION[scene][1] * won + before(scene + 1, points, free, int(dice >= needed + 3))]
    for left in [
        (points - 1, free, boost, paid + 1),
        (points, free - 1, boost, paid),
        (points, free, boost - 1, paid),
    ]:
        if min(left) >= 0 and left[3] <= ASPECTS:
            options += [seen(scene, dice, needed - 2, *left), rolled(scene, needed, *left)]
    return max(options)


class FatePoints(ProgramTest):
    def test_best_play(self) -> None:
        varied = ["--vary", "fate_points=0,1,3", "--vary", "free_invocations=0,1"]
        results = self.report("sweep", "fate-points", *varied, "--best")["results"]
        self.assertEqual(len(results), 6)
        for result in results:
            best = before(0, result["knobs"]["fate_points"], result["knobs"]["free_invocations"], 0)
            self.assertAlmostEqual(result["goal"]["value"], float(best), places=9)

    def test_one_point_on_the_first_roll_as_written(self) -> None:
        # The wall needs +2 on the dice. A point saves a 0 or a +1, and rerolls a -3 or a -4.
        outputs = self.outputs("fate-points", "--set", "fate_points=1", "--set", "compels=0")
        self.assertAlmostEqual(outputs["gets past the wall"]["mean"], 50 / 81 + 5 / 81 * 15 / 81)
