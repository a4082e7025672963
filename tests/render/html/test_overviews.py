"""Short reports, stories and replays, for rules that owe nothing to the battle kit."""

import re
import shutil
import subprocess
import unittest
from xml.etree.ElementTree import fromstring

from harness.program import PATIENCE, ProgramTest

CROWD = """
for i in 1..13 {
  output d20 <= i as "rat {i} bites"
  if d2 == 1 or i > 1 { output i as "rat {i} teeth" }
}
output d4 == 1 as "Cats: anyone bites"
output d6 as "mine"
tabulate(["bites", "teeth"], rows: ["rat {i}" for i in 1..13], under: "Rats")
tabulate(["bites", "teeth"], rows: ["Cats: anyone"], under: "Cats")
"""
EVIL = "</script><img src=x onerror=alert(1)>]]>"
WALK = f"""
draw_board(4, 2, cells: "squares")
draw_terrain("{EVIL}", 2, 2)
for x in 1..3 {{
  let hp = 4 - x + d1
  log "{EVIL} {{x}}"
  let e = "{EVIL}"
  for again in 1..2 {{ draw_token(e, x, 1, side: e, hp: hp, of: 4, status: e, out: x == 3) }}
}}
output 1
"""


class Overviews(ProgramTest):
    def verdict(self, a: str, b: str, *options: str) -> str:
        rules = f'let r = d100; output {a} as "A"; output {b} as "B"; verdict(["A", "B"])'
        return str(self.report(rules, *options)["overview"]["verdict"])

    def test_a_verdict_says_what_the_odds_support(self) -> None:
        for a, b, said in [
            ("r > 0", "false", "Every time, A (100%)."),
            ("r < 3", "r > 3", "Almost always, B (97.00%)."),
            ("r <= 80", "r <= 75", "Usually, A (80.00%) and B (75.00%)."),
            ("r <= 60", "r > 60", "More often than not, A (60.00%)."),
            ("r <= 48", "r > 48", "It is close: B (52.00%), and A (48.00%)."),
            ("r <= 40", "r > 70", "The likeliest end is that A (40.00%)."),
            ("r <= 40", "r > 60", "No one end is likeliest: A (40.00%), and B (40.00%)."),
            ("r <= 20", "r > 90", "Less often than not, A (20.00%)."),
        ]:
            self.assertEqual(self.verdict(a, b), said)

    def test_few_plays_claim_little(self) -> None:
        self.assertIn("no favourite", self.verdict("true", "false", "--method=simulate", "--plays=3"))
        self.assertIn("Usually", self.verdict("true", "false", "--method=simulate", "--plays=20"))

    def test_an_ending_that_only_some_plays_record_gets_no_verdict(self) -> None:
        self.assertEqual(
            self.report('if d6 == 1 { output true as "A" }; verdict(["A"])')["overview"]["verdict"], ""
        )

    def test_a_crowd_shares_a_row_of_pooled_figures(self) -> None:
        shown = self.call(CROWD).stdout
        self.assertRegex(shown, rf"Rats +rat ×13 +35.00% +{(91 - 0.5) / 12.5}\nCats +anyone +25.00%\n")
        self.assertIn("Under `teeth`, a figure", shown)
        self.assertIn("mine  (exact)", shown)
        apart = self.call(CROWD, "--all-rows").stdout
        self.assertRegex(apart, r"rat 1 +5.00% +1 \(0.5 times a play\)\n")
        self.assertRegex(apart, r"rat 4 +20.00% +4\n")

    def test_every_format_has_the_table_and_the_detail_is_an_option_away(self) -> None:
        for format in ("markdown", "svg", "html"):
            self.assertIn("rat ×13", self.call(CROWD, "--format", format).stdout)
        for option in ("--detail", "--view=summary", "--only=rat 4 bites", "--fractions"):
            self.assertIn("rat 4 bites", self.call(CROWD, option).stdout)

    def test_a_simulation_pays_nothing(self) -> None:
        plain = 'let hp = [d6, d8]; output hp[1] as "a"'
        drawn = plain + '; for x in hp { draw_token("t", hp[x], 1 / x) }; headline("{hp[d1 + 5]}")'
        self.assertIn("`headline` cannot roll", self.complaint(drawn))
        codes = [self.call(rules, "--dump=bytecode").stdout for rules in (plain, drawn.replace("d1 + ", ""))]
        self.assertEqual(*codes)


class Replays(ProgramTest):
    def test_a_story_has_only_the_log_and_a_board_only_the_changes(self) -> None:
        told = self.call("trace", WALK, "--story").stdout
        self.assertEqual(told.splitlines()[1:], [f"  {EVIL} {x}" for x in (1, 2, 3)])
        tokens = self.report("trace", WALK, "--story")["board"]["tokens"]
        self.assertEqual(
            [(t["after"], t["x"], t["hp"], t["out"]) for t in tokens],
            [(x, x, 5 - x, x == 3) for x in (1, 2, 3)],
        )
        self.assertIn("no story", self.call("trace", "d6", "--story").stdout)

    def test_a_player_sees_no_tokens(self) -> None:
        self.assertNotIn("board", self.report("trace", WALK, "--as=1"))
        self.assertIn("no player sees", self.complaint("trace", WALK, "--as=1", "--story"))

    def test_text_stays_text(self) -> None:
        page = fromstring(self.call("trace", WALK, "--format=html").stdout)
        (script,) = page.iter("script")
        self.assertNotIn("alert", script.text or "")
        self.assertEqual(list(page.iter("img")), [])
        self.assertEqual([each.get("data-words") for each in page.iter("data")][0], f"4 of 4, {EVIL}")

    def test_a_wrong_board_is_refused(self) -> None:
        self.assertIn('"flat hexes"', self.complaint("trace", 'draw_board(2, 2, cells: "hex"); output 1'))

    @unittest.skipUnless(shutil.which("chromium"), "needs chromium")
    def test_the_page_shows_the_step_that_its_address_names(self) -> None:
        self.call("trace", WALK, "--story", "-o", "walk.html")
        browser = [
            "chromium",
            "--headless",
            "--no-sandbox",
            f"--user-data-dir={self.folder}/profile",
            "--dump-dom",
        ]
        address = (self.folder / "walk.html").as_uri() + "#2"
        shown = subprocess.run([*browser, address], capture_output=True, text=True, timeout=PATIENCE).stdout
        self.assertRegex(shown, r'<li class="now">[^<]* 2\n')
        self.assertIn("<span>3 of 4, ", shown)
        (x,) = re.findall(r"translate: ([\d.]+)px", shown)
        self.assertAlmostEqual(float(x), 600 * 1.65 / 4.3, delta=1)
