"""Everyday rules, written as they are played, are exact under default options and give their known odds."""

import re

from harness.program import ROOT, ProgramTest

MODELS = sorted((ROOT / "bench" / "models" / "natural").glob("*.odds"))


class Natural(ProgramTest):
    def test_games_of_small_counters_are_solved(self):
        for name, value in (
            ("hog", 0.529865394297),
            ("fighter", 0.869329742508),
            ("blackjack", -0.034024748630),
        ):
            with self.subTest(name):
                path = ROOT / "bench" / "models" / "solve" / f"{name}.odds"
                goal = self.report(str(path), "--best", "--measure", "goal")["results"][0]["goal"]
                self.assertEqual(goal["method"], "exact")
                self.assertAlmostEqual(goal["value"], value, delta=1e-11)

    def test_hopeless_rules_are_given_up_early(self):
        rules = "var xs = [0]; for i in 1..20 { xs.add(d20 + xs.sum() % 3) }; output xs[d20] + xs[d20]"
        [tried] = self.report(rules, "--explain", "--plays", "100")["results"][0]["explain"]
        self.assertEqual(tried["method"], "simulate")
        self.assertLess(tried["steps"], 300_000)

    def test_each_is_exact_and_right(self):
        self.assertGreaterEqual(len(MODELS), 14)
        for path in MODELS:
            with self.subTest(path.name):
                self.assertEqual(self.report(str(path))["results"][0]["method"], "exact")
                known = re.findall(r"^#= (.*) ~ (\S+)$", path.read_text("utf-8"), re.MULTILINE)
                measures = [word for measure, _ in known for word in ("--measure", measure)]
                found = self.report(str(path), *measures)["results"][0]["measures"]
                for (_, value), measure in zip(known, found, strict=True):
                    self.assertAlmostEqual(measure["value"], float(value), delta=1e-9)
