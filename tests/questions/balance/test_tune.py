import math
from statistics import NormalDist

from harness.program import ProgramTest
from questions.balance.models import BOTH_METHODS, DUEL, MOLE_RATS, SIMULATE

BONUS = 'knob bonus = 0 in 0..9; output d20 + bonus >= 15 as "hit"'


class Tune(ProgramTest):
    def test_finds_the_sigma_at_which_a_tenth_more_wins_60_percent(self) -> None:
        rules = 'use normal_curve; output attempt(skill: 110, difficulty: 100) as "wins"'
        report = self.report("tune", rules, "--vary", "sigma", "--measure", "wins", "--target", "60%")
        self.assertAlmostEqual(
            report["results"][0]["knobs"]["sigma"], 0.1 / NormalDist().inv_cdf(0.6), places=5
        )
        self.assertEqual(report["targets"][0]["verdict"], "met")

    def test_finds_the_spud_chucker_s_true_mean(self) -> None:
        rules = 'use normal_curve; knob mean = 50.0; output round(effect_of(spud_chucker, mean)) as "damage"'
        report = self.report("tune", rules, "--vary", "mean", "--measure", "damage", "--target", "50")
        self.assertAlmostEqual(report["best"]["mean"], 41.996, places=3)
        self.assertIn("has no range", report["notes"][0]["message"])

    def test_brings_the_mole_rats_fight_down_to_a_length(self) -> None:
        asked = [*MOLE_RATS, "--measure", "rounds", *SIMULATE]
        tuned = self.report("tune", *asked, "--vary=mole rat.hp=5..60", "--target=8", "--precision=2%")
        best = tuned["best"]["mole rat.hp"]
        swept = self.report(
            "sweep", *asked, f"--vary=mole rat.hp={best - 3},{best + 3}", "--plays=4000", "--seed=9"
        )
        shorter, longer = (result["measures"][0]["value"] for result in swept["results"])
        self.assertLess(best, 40)
        self.assertLess(shorter, 8)
        self.assertGreater(longer, 8)

    def test_a_whole_number_gets_the_nearest_setting_and_its_neighbours(self) -> None:
        report = self.report("tune", BONUS, "--measure", "hit", "--target", "61%")
        self.assertEqual(report["best"], {"bonus": 6})
        self.assertEqual(report["targets"][0]["verdict"], "nearest")
        self.assertEqual([each["knobs"]["bonus"] for each in report["neighbours"]], [4, 5, 6, 7, 8])

    def test_a_target_out_of_reach_exits_1_with_the_nearest(self) -> None:
        for method in BOTH_METHODS:
            report = self.report("tune", BONUS, "--measure", "hit", "--target", "90%", *method, status=1)
            self.assertEqual((report["best"], report["reached"]), ({"bonus": 9}, False))

    def test_finds_a_peak_that_both_ends_and_the_first_look_miss(self) -> None:
        rules = 'knob x = 0 in 0..1000; output chance(exp(-((x - 717) / 40) ^ 2)) as "hit"'
        self.assertEqual(
            self.report("tune", rules, "--measure", "hit", "--target", "100%")["best"], {"x": 717}
        )

    def test_a_jagged_measure_is_tried_at_every_setting(self) -> None:
        rules = 'knob players = 30 in 2..100; output 52 % players as "x"'
        report = self.report("tune", rules, "--measure=x", "--target=25")
        self.assertEqual((report["best"], report["exhaustive"]), ({"players": 27}, True))

    def test_meeting_every_target_beats_the_middle_of_a_range(self) -> None:
        rules = 'knob n = 1 in 1..2; output [10.9, 10.0][n] as "x"; output [50.0, 50.1][n] as "y"'
        report = self.report("tune", rules, "--measure=x", "--target=9..11", "--measure=y", "--target=50")
        self.assertEqual(report["best"], {"n": 1})

    def test_a_real_gets_the_digits_that_it_needs_and_only_a_true_jump_is_called_one(self) -> None:
        steep = ['knob p = 0.01 in 0..1; output rolls(1000, chance(p)).any(true) as "x"', "--measure=x"]
        report = self.report("tune", *steep, "--target=50%")
        self.assertAlmostEqual(report["best"]["p"], 1 - 0.5**0.001, delta=2e-8)
        self.assertEqual((report["targets"][0]["verdict"], report["notes"]), ("met", []))
        sampled = self.report("tune", *steep, "--target=50%", *SIMULATE, "--precision=3%")
        self.assertEqual((sampled["targets"][0]["verdict"], sampled["notes"]), ("met", []))
        step = 'knob p = 0.1 in 0..1; output d6 + floor(3 * p) as "x"'
        self.assertIn("jumps past", self.call("tune", step, "--measure=x", "--target=4").stderr)

    def test_a_simulated_winner_is_the_best_in_its_own_table(self) -> None:
        rules = 'knob n = 3 in 1..100; output d100 <= n as "x"'
        for seed in range(1, 51):
            report = self.report("tune", rules, "--measure=x", "--target=37%", *SIMULATE, f"--seed={seed}")
            nearest = min(report["neighbours"], key=lambda row: abs(row["measures"][0]["value"] - 0.37))
            self.assertEqual((report["best"], nearest["knobs"]), ({"n": 37}, {"n": 37}), seed)

    def test_the_winner_is_exact_though_larger_settings_cannot_be(self) -> None:
        rules = """knob n = 4 in 1..30
            var total = 0.0
            if n > 3 { total = normal(0, 1) * normal(0, 1) }
            output total + d20 + n > 12 as "x" """
        (target,) = self.report("tune", rules, "--measure=x", "--target=50%")["targets"]
        self.assertEqual((target["value"], target["method"]), (0.5, "exact"))

    def test_tunes_enums_and_dice(self) -> None:
        rules = """enum Armor { Cloth, Mail, Plate }
            knob armor = Cloth; knob weapon: Dice = d6 in [d6, 2d6, 3d8]
            output roll(weapon) - match armor { Cloth => 0, Mail => 2, Plate => 5 } as "damage" """
        report = self.report("tune", rules, "--measure", "damage", "--target", "8.5")
        self.assertEqual(report["best"], {"armor": "Plate", "weapon": "3d8"})

    def test_meets_two_targets_with_two_knobs(self) -> None:
        rules = """knob a = 1.0 in 0..10; knob b = 1.0 in 0..10
            output a * b + d2 as "x"; output a + 1.1 * b as "y" """
        best = self.report("tune", rules, "--measure=x", "--target=13.5", "--measure=y", "--target=7.4")[
            "best"
        ]
        self.assertAlmostEqual(best["a"] * best["b"], 12, places=3)
        self.assertAlmostEqual(best["a"] + 1.1 * best["b"], 7.4, places=3)

    def test_aims_at_the_expect_lines_by_default(self) -> None:
        self.assertEqual(self.report("tune", BONUS + '; expect "hit" in 48%..54%')["best"], {"bonus": 4})
        self.assertEqual(self.report("tune", BONUS + '; expect "hit" in 52%..')["best"], {"bonus": 5})
        self.call("tune", BONUS + '; expect "hit" in 51%..54%', status=1)

    def test_leaves_out_settings_at_which_the_rules_fail(self) -> None:
        report = self.report(
            "tune", 'knob n = 3 in 0..6; output d(n) as "x"', "--measure", "x", "--target", "1.5"
        )
        self.assertEqual(report["best"], {"n": 2})
        self.assertIn("n = 0 had to be left out", report["notes"][0]["message"])

    def test_tunes_best_play(self) -> None:
        rules = "knob keep = 1 in 1..6; maximize if choose(default: false) { keep } else { d6 }"
        self.assertEqual(
            self.report("tune", rules, "--best", "--measure=goal", "--target=5")["best"], {"keep": 5}
        )
        self.call("tune", rules, "--measure=goal", "--target=5", status=1)

    def test_spends_plays_where_they_decide_and_is_the_same_on_any_threads(self) -> None:
        asked = ["tune", DUEL, "--measure", "hero wins", "--target", "60%"]
        report = self.report(*asked, *SIMULATE, "--threads=1")
        self.assertEqual(report["best"], self.report(*asked)["best"])
        self.assertLess(report["plays_spent"], 3 * report["results"][0]["plays"])
        self.assertEqual(report, self.report(*asked, *SIMULATE, "--threads=3"))

    def test_intervals_hold_the_truth_after_tuning(self) -> None:
        rules = 'knob x = 1.0 in 0..4; output chance(1 - exp(-x)) as "hit"'
        held = near = 0
        for seed in range(200):
            asked = ["--measure=hit", "--target=60%", "--precision=2%", f"--seed={seed}", "--threads=1"]
            report = self.report("tune", rules, *asked, *SIMULATE)
            truth = 1 - math.exp(-report["best"]["x"])
            found = report["targets"][0]
            held += abs(found["value"] - truth) <= 1.96 * found["error"]
            near += abs(truth - 0.6) <= 0.02
        self.assertIn(held, range(181, 199))
        self.assertGreater(near, 175)

    def test_a_median_between_two_values_does_not_take_every_play(self) -> None:
        rules = 'knob bonus = 0 in 0..9; output d20 + bonus as "total"'
        report = self.report("tune", rules, "--measure", "median(total)", "--target", "13..16", *SIMULATE)
        self.assertIn(report["best"]["bonus"], (3, 4, 5))
        self.assertLess(report["results"][0]["plays"], 2_000_000)
        for part in ("d5000 / 1000", "uniform(0, 1)"):
            rules = f'knob bonus = 0 in 0..1; output bonus + 100 * d2 + {part} as "total"'
            report = self.report(
                "tune", rules, "--measure", "median(total)", "--target", "90..210", *SIMULATE
            )
            self.assertLess(report["results"][0]["plays"], 2_000_000)

    def test_slips_get_hints(self) -> None:
        for arguments, hint in [
            (["--vary=bonsu", "--measure=hit", "--target=60%"], "did you mean `bonus`?"),
            (["--measure=hti", "--target=60%"], "`hit`"),
            (["--measure=hit", "--target=60"], "write `60%`"),
            (["--measure=hit", "--target=lots"], "is not a target"),
            (["--measure=hit", "--target=70%..60%"], "lower end first"),
            (["--measure=hit"], "each measure needs a target"),
            (["--vary=bonus"], "no target"),
        ]:
            self.assertIn(hint, self.complaint("tune", BONUS, *arguments))
        named = 'knob n = 1 in 1..3; let who = "hero"; output d6 > n as "{who} wins"'
        self.assertIn(
            "did you mean `hero wins`?", self.complaint("tune", named, "--measure=hreo wins", "--target=50%")
        )
