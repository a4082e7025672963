"""A figure that a cut tail could move is right, or is marked as unsettled."""

import json

from harness.program import ProgramTest


def growing(start, die, factor):
    return f"var p = {start}; while {die} == 1 {{ p *= {factor} }}; "


JACKPOT = "var n = 0; while d2 == 1 { n += 1 }; let p = if n >= 70 { 2.0 ^ 70 } else { 0.0 }; "
WALK = "var x = 1; var p = 0; while x > 0 { x += d{-1, 1}; p += 1 }; "


class Tails(ProgramTest):
    def test_a_simulated_goal_stops_when_many_plays_do_not_end(self) -> None:
        rules = "var x = 0; if d4 == 1 { loop { x = 1 - x } }; maximize d6"
        [result] = self.report(rules, "--method", "simulate", "--plays", "100000")["results"]
        self.assertLess(result["plays"], 200)
        self.assertGreater(result["goal"]["unresolved"], 0.1)

    def result(self, rules, *options):
        return json.loads(self.call(rules, "--format=json", *options).stdout)["results"][0]

    def output(self, rules, *options):
        return self.result(rules + 'output p as "p"', *options)["outputs"][0]

    def goal(self, rules, *options):
        return self.result(rules + "maximize p", *options)["goal"]

    def test_a_heavy_tail_is_followed_until_the_mean_settles(self):
        for rules, mean in (
            (growing("1.0", "d3", 2), 2),
            (growing("1", "d3", 2), 2),
            (growing("1.0", "d6", 5), 5),
            (JACKPOT, 1),
        ):
            with self.subTest(rules):
                for found, value in ((self.output(rules), "mean"), (self.goal(rules), "value")):
                    self.assertNotIn("bounded", found)
                    self.assertAlmostEqual(found[value], mean, delta=1e-9)

    def test_a_mean_or_goal_that_goes_on_moving_is_unsettled_at_any_scale(self):
        for rules in (
            growing("1", "d2", 2),
            growing("1.0", "d2", 2),
            growing("1e-15", "d2", 2),
            growing("-1.0", "d4", 5),
            growing("1", "d6", 5),  # It would settle at 5, but only far beyond the largest Int.
        ):
            with self.subTest(rules):
                self.assertIs(self.output(rules)["bounded"], False)
                self.assertIs(self.goal(rules)["bounded"], False)

    def test_an_sd_can_be_unsettled_beside_a_mean_that_is_right(self):
        found = self.output(growing("1", "d4", 2))
        self.assertAlmostEqual(found["mean"], 1.5, delta=1e-9)
        self.assertEqual((found.get("bounded"), found["sd_bounded"]), (None, False))
        settled = self.output(growing("1.0", "d5", 2))
        self.assertNotIn("sd_bounded", settled)
        self.assertAlmostEqual(settled["sd"], (4 - (4 / 3) ** 2) ** 0.5, delta=1e-9)

    def test_no_format_shows_an_unsettled_figure_as_a_number(self):
        rules = "knob k = 1 in 1..2; " + growing("k", "d2", 2) + 'output p as "p"; maximize p'
        for command in ("run", "sweep"):
            for measure in ("p", "sd(p)", "goal", "percentile(p, 100)"):
                with self.subTest(command=command, measure=measure):
                    asked = (command, rules, "--measure", measure)
                    for form in ("text", "markdown", "html"):
                        self.assertIn("unsettled", self.call(*asked, "--format", form).stdout)
                    self.assertRegex(self.call(*asked, "--format=csv").stdout, r'(,|\n|"")\r?\n\Z')
                    found = json.loads(self.call(*asked, "--format=json").stdout)
                    self.assertIs(found["results"][0]["measures"][0]["bounded"], False)

    def test_best_play_has_no_value_when_its_goal_is_unsettled(self):
        rules = growing("1.0", "d2", 2) + "maximize if choose() { p } else { 3.0 }"
        self.assertIn("unsettled", self.complaint("solve", rules))

    def test_ordinary_open_ended_rolls_are_settled(self):
        for rules in (
            "let p = 3d6!; ",
            "let p = 1000000 * d10!; ",
            "let p = d6! - d6!; ",
            "let p = d6! // 19; ",
        ):
            with self.subTest(rules):
                self.assertFalse({"bounded", "sd_bounded"} & self.output(rules).keys())
                self.assertNotIn("bounded", self.goal(rules))

    def test_a_simulated_power_law_is_unsettled_though_every_play_ends(self):
        doubling = "var p = 1\nwhile d{} == 1 {{ p *= 2 }}\n"
        for seed in range(1, 6):
            simulated = ("--method=simulate", "--plays=100000", f"--seed={seed}")
            self.assertIs(self.output(doubling.format(2), *simulated)["bounded"], False)
            self.assertIs(self.goal(doubling.format(2), *simulated)["bounded"], False)
            no_sd = self.output(doubling.format(3), *simulated)
            self.assertIs(no_sd["sd_bounded"], False)

    def test_jackpots_and_long_ordinary_tails_stay_settled(self):
        for rules in (
            "let p = d20 + if d2000 == 1 { 5000 + d100 } else { 0 }",
            "let p = if d1500 == 1 { d100 * d100 } else { 0 }",
            "var p = 1\nwhile d50 > 1 { p += 1 }",
            "let p = exp(normal(0, 0.7))",
        ):
            for plays in (3000, 100000):
                found = self.output(rules + "\n", "--method=simulate", f"--plays={plays}")
                self.assertEqual(
                    (found.get("bounded", True), found.get("sd_bounded", True)), (True, True), rules
                )

    def test_plays_that_are_only_long_unsettle_a_simulated_mean(self):
        simulated = ("--method=simulate", "--max-steps=10000", "--plays=20000")
        self.assertIs(self.output(WALK, *simulated)["bounded"], False)
        self.assertIs(self.goal(WALK, *simulated)["bounded"], False)
