"""Everyday rules, written as they are played, are exact under default options and give their known odds."""

import re

from harness.program import ROOT, ProgramTest

MODELS = sorted((ROOT / "bench" / "models" / "natural").glob("*.odds"))


class Natural(ProgramTest):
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
