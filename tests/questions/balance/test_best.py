"""Holds `tune --target max`, `min` and a curve to an exhaustive search that is made here."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from harness.program import ProgramTest

Build = tuple[int, ...]


class Landscape:
    """A score with several peaks: each stat's own ragged worth, and bonuses for pairs that are both high."""

    def __init__(self, seed: int, stats: int, top: int, points: int) -> None:
        dice = random.Random(seed)
        self.stats, self.top, self.points, self.is_spent = stats, top, points, seed % 2 == 0
        self.prices = [dice.choice([1, 1, 2]) if i else 1 for i in range(stats)]
        self.worths = [
            list(itertools.accumulate(dice.randint(-2, 9) for _ in range(top))) for _ in range(stats)
        ]
        self.pairs = [
            (*dice.sample(range(stats), 2), dice.randint(2, top - 2), dice.randint(1, 4)) for _ in range(4)
        ]

    def rules(self) -> str:
        names = [f"s{i}" for i in range(self.stats)]
        cost = " + ".join(f"{price} * {name}" for price, name in zip(self.prices, names, strict=True))
        terms = [f"{worth}[{name}]" for worth, name in zip(self.worths, names, strict=True)]
        terms += [f"{size} * max(0, s{a} - {past}) * min(s{b}, {past})" for a, b, past, size in self.pairs]
        knobs = "".join(f"knob {name} = 1 in 1..{self.top}\n" for name in names)
        budget = f"assert {cost} {'==' if self.is_spent else '<='} {self.points}"
        return f'{knobs}{budget}; output {" + ".join(terms)} as "x"'

    def score(self, build: Build) -> int:
        own = sum(worth[stat - 1] for worth, stat in zip(self.worths, build, strict=True))
        return own + sum(
            size * max(0, build[a] - past) * min(build[b], past) for a, b, past, size in self.pairs
        )

    def builds(self, start: Build = (), spent: int = 0) -> Iterator[Build]:
        if len(start) == self.stats:
            yield from [start] if spent == self.points or not self.is_spent else []
            return
        price, rest = self.prices[len(start)], sum(self.prices[len(start) + 1 :])
        for stat in range(1, min(self.top, (self.points - spent - rest) // price) + 1):
            yield from self.builds((*start, stat), spent + price * stat)


class Best(ProgramTest):
    def tuned(self, rules: str, *arguments: str, status: int = 0) -> Any:
        return self.report("tune", rules, *arguments, "--threads=1", status=status)

    def test_a_setting_that_never_ends_is_not_passed_over_in_silence(self) -> None:
        rules = 'knob a = 1 in 0..3; var n = 0; while d6 > a { n += 1 }; output n as "x"'
        report = self.tuned(rules, "--target", "max")
        self.assertEqual((report["best"], report["targets"][0]["verdict"]), ({"a": 1}, "best-found"))
        self.assertIn("`x` has no value at 1 setting", str(report["notes"]))

    def test_few_settings_are_all_tried(self) -> None:
        for seed in range(8):
            land, aim = Landscape(seed, 4, 6, 13), min if seed % 4 == 3 else max
            scores = [land.score(build) for build in land.builds()]
            report = self.tuned(land.rules(), "--target", aim.__name__)
            self.assertEqual(land.score(tuple(report["best"].values())), aim(scores))
            self.assertEqual(report["targets"][0]["verdict"], "best")
            self.assertEqual(report["settings_allowed"], len(scores))
            self.assertEqual(report["ties"], scores.count(aim(scores)) - 1)

    def test_a_search_finds_the_highest_of_several_peaks(self) -> None:
        for seed in (1, 2):
            land = Landscape(seed, 7, 11, 25)
            report = self.tuned(land.rules(), "--target=max")
            self.assertIn(tuple(report["best"].values()), set(land.builds()))
            self.assertEqual(report["targets"][0]["value"], max(map(land.score, land.builds())))
            self.assertEqual((report["targets"][0]["verdict"], report["exhaustive"]), ("best-found", False))

    def test_a_knob_with_no_say_is_named_and_costs_nothing(self) -> None:
        rules = (
            "knob a = 1 in 1..9; knob b = 1 in 1..9; knob c = 1 in 1..9; assert a + b + c == 12; a * b + d2"
        )
        report = self.tuned(rules.replace("==", "<="), "--target=max")
        self.assertEqual((report["idle"], report["settings_tried"]), (["c"], 53))
        self.assertEqual(self.tuned(rules, "--target=min")["best"], {"a": 1, "b": 2, "c": 9})

    def test_an_assert_that_depends_on_a_roll_is_met_by_playing(self) -> None:
        report = self.tuned(
            "knob a = 1 in 1..9; knob b = 1 in 1..9; assert d(a) + b <= 9; a * b", "--target=max"
        )
        self.assertEqual(report["targets"][0]["value"], 20)
        self.assertEqual(len(report["skipped"]), 45)

    def test_a_real_follows_the_edge_of_its_budget(self) -> None:
        rules = "knob x = 0.0 in 0..1; knob y = 0.0 in 0..1; assert x * x + y * y <= 1; 3 * x + 4 * y"
        report = self.tuned(rules, "--target=max")
        self.assertAlmostEqual(report["targets"][0]["value"], 5, delta=0.002)
        self.assertEqual(report["targets"][0]["verdict"], "best-found")

    def test_other_targets_are_limits(self) -> None:
        rules = 'knob n = 1 in 1..6; knob s = 2 in 2..8; output (n)d(s) as "x"'
        aim = ["--measure=x", "--target=max", "--measure=sd(x)"]
        self.assertEqual(self.tuned(rules, *aim, "--target=..2.1")["best"], {"n": 6, "s": 3})
        self.assertTrue(self.tuned(rules, *aim, "--target=..0.1", status=1)["out_of_reach"])
        self.assertIn("needs a range", self.complaint("tune", rules, *aim, "--target=2"))
        self.assertIn("only one target", self.complaint("tune", rules, *aim, "--target=min"))

    def test_rules_that_allow_nothing_say_why(self) -> None:
        self.assertIn(
            "too dear",
            self.complaint("tune", 'knob a = 1 in 1..9; assert a > 9, "too dear"; a', "--target=max"),
        )

    def test_rules_that_always_fail_are_soon_given_up(self) -> None:
        knobs = "".join(f"knob {name} = 1 in 1..99; " for name in "abc")
        rules = f'{knobs}assert d(a + b + c) < 0, "broken"; 1'
        self.assertIn("broken", self.complaint("tune", rules, "--target=max", "--time-limit=200s"))

    def test_a_simulated_winner_is_not_flattered_and_its_equals_are_named(self) -> None:
        # Each setting rolls other dice, and all are worth the same.
        rules = "knob k = 1 in 1..40; var x = 0; for i in 1..k { x = d2 }; x == 1"
        simulated = ["--target=max", "--method=simulate", "--plays=400"]
        reports = [self.tuned(rules, *simulated, f"--seed={seed}") for seed in range(6)]
        # The best of 40 such samples would average 55.4%.
        self.assertAlmostEqual(sum(each["targets"][0]["value"] for each in reports) / 6, 0.5, delta=0.03)
        self.assertEqual({each["targets"][0]["verdict"] for each in reports}, {"best-found"})
        self.assertGreater(min(each["ties"] for each in reports), 3)

    def test_a_simulation_finds_the_exact_best_on_any_number_of_threads(self) -> None:
        rules = "knob a = 1 in 1..9; knob b = 1 in 1..9; assert a + b <= 10; d10 <= a and d10 <= b"
        words = ["tune", rules, "--target=max", "--method=simulate", "--precision=1%"]
        report = self.report(*words, "--threads=1")
        self.assertEqual(report["best"], {"a": 5, "b": 5})
        self.assertEqual(report, self.report(*words, "--threads=3"))


class Dice(ProgramTest):
    DIE = 'knob faces = [0, 1, 2] in 0..3; output d(faces) + d(faces) as "sum"'

    def test_the_nearest_curve_is_found_and_measured(self) -> None:
        wanted = {1: 0.1, 2: 0.5, 3: 0.15, 6: 0.25}

        def distance(faces: Build) -> float:
            sums = Counter(a + b for a in faces for b in faces)
            return sum(abs(sums[total] / 9 - wanted.get(total, 0)) for total in range(7)) / 2

        nearest = min(map(distance, itertools.product(range(4), repeat=3)))
        for curve in ("1: 10%, 2: 1/2, 3: 0.15, 6: 25%", "[2, 10, 3, 0, 0, 5]"):
            report = self.report("tune", self.DIE, "--target", curve)
            self.assertAlmostEqual(report["targets"][0]["value"], nearest)
            self.assertAlmostEqual(distance(report["best"]["faces"]), nearest)

    def test_what_is_no_curve_is_refused(self) -> None:
        for curve, said in [
            ("1: 30%, 2: 30%", "add up to 60%"),
            ("1: 1, 1: 2", "has 1 twice"),
            ("1: 50%, 50%", "cannot read `50%`"),
            ("2d", "is not a curve"),
            ("d6 > 2", "not one number"),
            ("[]", "add up to 0%"),
        ]:
            self.assertIn(said, self.complaint("tune", self.DIE, "--target", curve))

    def test_a_list_is_set_swept_and_tuned(self) -> None:
        def swept(rules: str, *arguments: str) -> list[list[int]]:
            return [each["knobs"]["faces"] for each in self.report("sweep", rules, *arguments)["results"]]

        for text in ("4,4, 7", "[4, 4, 7]"):
            self.assertAlmostEqual(self.outputs(self.DIE, f"--set=faces={text}")["sum"]["mean"], 10)
        self.assertEqual(swept(self.DIE, "--vary=faces=[1],[2,3]"), [[1], [2, 3]])
        self.assertEqual(swept("knob faces = [1] in [[1], [2, 3]]; d(faces)"), [[1], [2, 3]])
        self.assertEqual(
            swept("knob faces = [1, 1]; d(faces)", "--vary=faces=1..2"), [[1, 1], [1, 2], [2, 1], [2, 2]]
        )
        self.assertEqual(sum(self.report("tune", self.DIE, "--target=4")["best"]["faces"]), 6)
        self.assertEqual(self.report("tune", self.DIE, "--target=d([0, 1, 3]) + d([0, 1, 3])")["ties"], 0)
        self.assertIn("more than 100,000", self.complaint("sweep", self.DIE, "--vary=faces=0..99", status=3))
