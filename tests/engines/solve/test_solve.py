"""`solve` and `--best`, as a designer would use them."""

import csv
import json
import math
import re
import signal
import time
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from harness.program import ProgramTest, outputs_of

PIGLET = """
var banked = [0, 0]
var player = 1
var total = 0
while banked[player] + total < 2 {
  let holds = total > 0 and choose(name: "hold", by: player, default: true)
  if not holds and chance(50%) {
    total += 1
  } else {
    if holds { banked[player] += total }
    total = 0
    player = 3 - player
  }
}
maximize player == 1
"""
PASSING = """
enum Move { Pass, Flip }
while choose(Move, name: "move", default: Pass) == Pass { }
let wins = chance(50%)
maximize wins
output wins
"""
REROLL = """
var face = d6
if choose(name: "reroll", default: face <= 1) { face = d6 }
maximize face
output face
"""


class Solving(ProgramTest):
    def goal(self, *arguments: str) -> Any:
        return self.report("solve", *arguments)["results"][0]["goal"]


class Values(Solving):
    def test_piglet_in_fractions(self) -> None:
        self.assertEqual(self.goal(PIGLET, "--fractions")["fraction"], "4/7")

    def test_a_reroll_and_what_the_default_loses(self) -> None:
        report = self.report("solve", REROLL, "--fractions")
        goal = report["results"][0]["goal"]
        self.assertEqual((goal["fraction"], goal["as_written_fraction"]), ("17/4", "47/12"))
        self.assertAlmostEqual(goal["loss"][0], 1 / 3)
        self.assertEqual(outputs_of(report["results"][0])["face"]["mean_fraction"], "17/4")
        picks = [
            [rule["pick"] for rule in report["strategy"] if eval_when(rule, face=face)][0]
            for face in range(1, 7)
        ]
        self.assertEqual(picks, [True] * 3 + [False] * 3)
        self.assertEqual(report["strategy_loss"][0]["loss"], 0)
        self.assertAlmostEqual(report["mistakes"][0]["cost"], 1 / 3)

    def test_sampled_figures_say_how_far_off_they_may_be(self) -> None:
        # A reroll wins 2.5, 1.5 or 0.5, in half of the plays.
        for rule in self.report("solve", REROLL)["strategy"]:
            self.assertAlmostEqual(rule["margin"], 1.5, delta=4 * rule["error"])
            self.assertAlmostEqual(rule["error"], math.sqrt(2 / 3 / 20000), delta=2e-4)

    def test_a_chance_that_no_play_met_is_not_called_impossible(self) -> None:
        rules = "maximize choose(default: true) and 12d6 == 72"
        self.assertIn("<0.3%", self.call("solve", rules, "--look-ahead", "--plays", "1000").stdout)

    def test_a_goal_of_several_lines_is_not_named_after_one(self) -> None:
        self.assertIn("maximize the total of 2 lines", self.call("solve", "maximize d4; maximize d6").stdout)
        twice = "fn score(n) { maximize n }; score(d6); score(0.5)"
        self.assertIn("maximize n\n", self.call("solve", twice).stdout)

    def test_an_open_ended_roll_has_a_fraction_or_says_why_not(self) -> None:
        rules = "var t = 0; while d6 > 1 { t += 1 }; if choose(default: false) { t += d4 }; maximize "
        goal = self.goal(rules + "t", "--fractions")
        self.assertEqual((goal["fraction"], goal["as_written_fraction"]), ("15/2", "5"))
        notes = self.report("solve", rules + "t * t", "--fractions")["notes"]
        self.assertEqual(sum("has no fraction" in note["message"] for note in notes), 2)

    def test_a_lone_player_does_not_pass_for_ever(self) -> None:
        for verb in ("maximize", "minimize"):
            report = self.report("solve", PASSING.replace("maximize", verb))
            self.assertEqual(report["results"][0]["goal"]["value"], 0.5)
            self.assertEqual(outputs_of(report["results"][0])["wins"]["per_play"], 1)
            self.assertEqual(
                [(rule["when"], rule["pick"]) for rule in report["strategy"]], [("true", "Flip")]
            )

    def test_a_player_who_is_behind_holds_out_for_ever(self) -> None:
        report = self.report("solve", "let first = choose()\nwhile not choose(by: 2) { }\nmaximize 1")
        self.assertEqual(report["results"][0]["goal"]["value"], 0)
        self.assertTrue(any("may never end" in note["message"] for note in report["notes"]))

    def test_a_running_total_does_not_count_in_a_play_that_never_ends(self) -> None:
        rules = "var total = 0\nif choose() { total += 5 }\nwhile not choose(by: 2) { }\nmaximize total"
        self.assertEqual(self.goal(rules)["value"], 0)

    def test_a_way_out_that_is_very_rare(self) -> None:
        rules = """loop {
          if choose(name: "give up") { maximize 0.4; break }
          let roll = 8d6
          if roll.all(6) { maximize 1; break }
          if roll.all(1) { break }
        }"""
        goal = self.goal(rules)
        self.assertTrue(0.5 - 1e-10 < goal["low"] <= 0.5 <= goal["high"] < 0.5 + 1e-10, goal)

    def test_a_long_cycle_with_a_slow_way_out(self) -> None:
        rules = """var money = 100
          while money in 1..399 { money += if chance(if choose() { 50% } else { 40% }) { 1 } else { -1 } }
          maximize money == 400"""
        self.assertAlmostEqual(self.goal(rules)["value"], 0.25, places=11)

    def test_a_roll_is_seen_before_a_choice_and_not_after(self) -> None:
        self.assertAlmostEqual(self.goal("let r = 3d6\nmaximize choose() == (r > 10)")["value"], 1)
        self.assertAlmostEqual(self.goal("let guess = choose()\nmaximize guess == (3d6 > 10)")["value"], 0.5)

    def test_choices_while_going_through_a_pool(self) -> None:
        rules = """var taken = false
          for (face, n) in groups(2d6) { if not taken and choose() { taken = true; minimize face - 7 } }"""
        self.assertAlmostEqual(self.goal(rules)["value"], 91 / 36 - 7)

    def test_exploding_dice(self) -> None:
        goal = self.goal("var x = d6!\nif choose() { x = d6! }\nmaximize x")
        self.assertAlmostEqual(goal["value"], (4 * 4.2 + 5 + 6 + 4.2) / 6, places=10)

    def test_yahtzee_with_one_box(self) -> None:
        self.assertAlmostEqual(self.goal("yahtzee", "--set", "boxes=1")["value"], 5 * (1 - (5 / 6) ** 3))

    def test_as_written_holds_a_player_or_a_choice(self) -> None:
        game = ("pig", "--set", "target=25")
        goal = self.goal(*game)
        self.assertAlmostEqual(
            self.goal(*game, "--as-written", "1")["value"], goal["value"] - goal["loss"][0]
        )
        self.assertAlmostEqual(
            self.goal(*game, "--as-written", "2")["value"], goal["value"] + goal["loss"][1]
        )
        self.assertAlmostEqual(self.goal(*game, "--as-written", "hold")["value"], goal["as_written"])
        self.assertAlmostEqual(self.outputs(*game)["first player wins"]["mean"], goal["as_written"])

    def test_holding_a_player_who_never_chooses_changes_nothing(self) -> None:
        rules = "let who = min(1, d2) + d2 // 3\nwhile choose(by: who, default: false) { }\nmaximize -5"
        report = self.report("solve", rules, "--as-written", "2")
        self.assertEqual(report["results"][0]["goal"]["value"], -5)
        self.assertIn("changes nothing", report["notes"][0]["message"])

    def test_a_player_who_is_held_is_still_an_opponent(self) -> None:
        rules = "for who in [2, d1] { while choose(by: who, default: false) { } }\nmaximize -5"
        report = self.report("solve", rules, "--as-written", "2")
        self.assertEqual(report["results"][0]["goal"]["value"], 0)
        self.assertFalse(any("changes nothing" in note["message"] for note in report["notes"]))

    def test_bounds_stay_close_over_a_long_game(self) -> None:
        turns = {
            "var x = d6\nif choose() { x = d6 }\nt += x": Fraction(17, 4),
            "while d3 == 1 and choose() { t += 1 }": Fraction(1, 2),
        }
        for turn, each in turns.items():
            rules = f"var t = 0\nfor i in 1..70000 {{\n{turn}\n}}\nmaximize t"
            goal = self.report(rules, "--best")["results"][0]["goal"]
            self.assertTrue(goal["low"] <= 70000 * each <= goal["high"], goal)
            self.assertLess(goal["high"] - goal["low"], 1e-13 * goal["value"])

    def test_rounding_hides_neither_nothing_nor_certainty(self) -> None:
        self.assertEqual(
            self.goal("let a = d6\nmaximize if choose() { a / 10 - d6 / 10 } else { -9 }")["value"], 0
        )
        rules = "var n = 0\nwhile n < 5 { n = max(0, n + choose([0, 1]) - d7 // 7) }\nmaximize n == 5"
        self.assertRegex(self.call("solve", rules).stdout, r"best play +100%")

    def test_a_divided_goal_in_fractions(self) -> None:
        rules = "var x = d6\nlet y = d20\nif choose() { x = d6 }\nmaximize (x + 100 - y) / 10 - 10"
        self.assertEqual(self.goal(rules, "--fractions")["fraction"], "-5/8")

    def test_a_sweep_solves_each_setting(self) -> None:
        rules = "knob sides = 6 in 2..6\nvar x = d(sides)\nif choose() { x = d(sides) }\nmaximize x"
        for result in self.report("sweep", rules, "--best")["results"]:
            n = result["knobs"]["sides"]
            self.assertAlmostEqual(
                result["goal"]["value"], sum(max(x, (n + 1) / 2) for x in range(1, n + 1)) / n
            )

    def test_the_simulator_earns_the_value(self) -> None:
        for name, setting, amount in [
            ("pig", "target=30", "player == 1"),
            ("farkle", "must_bank_at=2000", "total"),
            ("yahtzee", "boxes=2", "total"),
            ("push-your-luck", "limit=7", "distance"),
        ]:
            with self.subTest(name):
                self.save("game.odds", self.call("examples", name).stdout + f'output {amount} as "earned"\n')
                options = f"game.odds --best --set {setting} --method simulate --plays 10000".split()
                result = self.report(*options)["results"][0]
                earned = outputs_of(result)["earned"]
                self.assertEqual(earned["method"], "simulate")
                self.assertLess(abs(earned["mean"] - result["goal"]["value"]), 4 * earned["mean_error"])


@cache
def compiled(when: str) -> Any:
    python = re.sub(r"in (-?\d+)\.\.(-?\d+)", r"in range(\1, \2 + 1)", when).replace("true", "True")
    return compile(python, "rule", "eval")


def eval_when(rule: Any, **variables: object) -> bool:
    return bool(eval(compiled(rule["when"]), {}, variables))


class Strategies(Solving):
    def test_pig(self) -> None:
        report = self.report("solve", "pig")
        goal = report["results"][0]["goal"]
        self.assertAlmostEqual(goal["value"], 0.530592725274, places=11)
        self.assertAlmostEqual(goal["as_written"], 0.534698326165, places=11)
        self.assertLess(goal["high"] - goal["low"], 1e-10)
        self.assertAlmostEqual(
            outputs_of(report["results"][0])["first player wins"]["mean"], goal["value"], places=9
        )
        self.assertTrue(all(each["loss"] + 2 * each["error"] < 0.015 for each in report["strategy_loss"]))
        self.assertTrue(report["mistakes"])

    def test_the_whole_strategy_as_csv(self) -> None:
        self.call("solve", REROLL, "--strategy", "all.csv")
        with open(self.folder / "all.csv", encoding="utf-8") as table:
            rows = [
                (r["face"], r["pick"], float(r["goal"]), float(r["margin"])) for r in csv.DictReader(table)
            ]
        self.assertEqual(
            sorted(rows), [(str(x), json.dumps(x <= 3), max(x, 3.5), abs(x - 3.5)) for x in range(1, 7)]
        )

    def test_advice_in_one_position(self) -> None:
        at = "open == [Ones], hand == [6, 1, 5, 1, 3], reroll == 2"
        (advice,) = self.report("solve", "yahtzee", "--set", "boxes=1", "--at", at)["at"]
        self.assertEqual((advice["choice"], advice["pick"]), ("keep", [1, 1]))
        self.assertAlmostEqual(advice["options"][0]["value"], 2 + 3 / 6)
        self.assertEqual(len(advice["options"]), 24)

    def test_options_that_never_pay(self) -> None:
        rules = 'let x = d4\nlet y = choose([0, 1, 2], name: "y")\nmaximize [2.5, x, 0][y + 1]'
        (facts,) = self.report("solve", rules)["choices"]
        self.assertEqual((facts["never_best"], facts["positions"], "always_best" in facts), ([2], 4, False))

    def test_a_choice_without_a_default_is_said_to_be_random(self) -> None:
        self.assertIn("made at random", self.call("solve", "maximize choose()").stderr)
        self.assertEqual(self.call("maximize choose()", "--best").stderr, "")

    def test_a_trace_shows_each_margin(self) -> None:
        events = self.report("trace", REROLL, "--best", "--where", "face == 6")["events"]
        (choice,) = [event["text"] for event in events if event["kind"] == "choice"]
        self.assertRegex(choice, r"margin [012]\.5 over (true|false)")

    def test_dragon_farkle_alone_attacks_as_soon_as_it_is_worth_it(self) -> None:
        game = ("solve", "dragon-farkle-game", "--set", "players=1", "--set", "cap=3000")
        for minimum, always in ((600, False), (650, True)):
            choices = self.report(*game, "--set", f"minimum={minimum}")["choices"]
            (facts,) = [each for each in choices if each["choice"] == "attack"]
            self.assertEqual(facts.get("always_best", False), always)

    def test_dragon_farkle_in_a_race_rewards_the_early_attacker(self) -> None:
        options = [
            "--vary",
            "players=2,5",
            "--vary",
            "rivals_wait_for",
            "--method",
            "simulate",
            "--plays",
            "10000",
        ]
        for result in self.report("sweep", "dragon-farkle-game", *options)["results"]:
            wins = outputs_of(result)["early attacker wins"]
            errors = (wins["mean"] - 1 / result["knobs"]["players"]) / wins["mean_error"]
            self.assertTrue(
                abs(errors) < 4 if result["knobs"]["rivals_wait_for"] == 5000 else errors > 4, result
            )


class LookingAhead(Solving):
    def test_it_recovers_half_of_what_the_farkle_defaults_lose(self) -> None:
        goal = self.goal("farkle", "--method", "simulate", "--plays", "40000")
        self.assertEqual(goal["play"], "look-ahead")
        self.assertGreater(goal["value"] - 2 * goal["error"], (goal["as_written"] + 446.5714403437) / 2)

    def test_it_cannot_see_rolls_to_come(self) -> None:
        rules = "let x = d1000\nlet guess = choose(default: false)\nmaximize guess == ((d1000 + x) % 2 == 0)"
        goal = self.goal(rules, "--look-ahead", "--plays", "100")
        self.assertLess(abs(goal["value"] - 0.5), 4 * math.sqrt(0.25 / 100))

    def test_a_game_that_is_too_large_is_estimated(self) -> None:
        rules = (
            "var x = normal(0, 1)\nif choose(default: false) { x = normal(0, 1) }\nmaximize x\noutput x > 0"
        )
        report = self.report("solve", rules, "--plays", "300")
        goal = report["results"][0]["goal"]
        self.assertEqual((goal["play"], "low" in goal), ("look-ahead", False))
        self.assertLess(abs(goal["value"] - 1 / math.sqrt(2 * math.pi)), 4 * goal["error"])
        self.assertIn("continuous", report["notes"][0]["message"])
        self.assertIn("--look-ahead", self.complaint("solve", rules, "--method", "exact", status=3))

    def test_a_vast_game_is_given_up_long_before_its_work_is_spent(self) -> None:
        rules = """var hand = [0, 0, 0, 0, 0, 0]
          for turn in 1..12 { hand[choose([1, 2, 3, 4, 5, 6])] += d100 }
          maximize hand.min()"""
        # Exploring it would fill the memory first.
        report = self.report(rules, "--best", "--memory-limit", "500M", "--plays", "2")
        self.assertIn("than can be solved quickly", report["notes"][0]["message"])

    def test_too_little_memory_is_no_refusal_either(self) -> None:
        done = self.call("solve", "pig", "--memory-limit", "4M", "--plays", "2")
        self.assertIn("not the optimum", done.stdout)


class Refusals(Solving):
    def refused(self, rules: str, *parts: str) -> None:
        self.save("game.odds", rules)
        complaint = self.complaint("solve", "game.odds")
        for part in parts:
            self.assertIn(part, complaint)

    def test_no_goal(self) -> None:
        self.refused("let x = d6\noutput choose()", "no goal", "game.odds:2", "maximize")

    def test_no_options(self) -> None:
        rules = "let most = choose([1, 0], default: 1)\nmaximize choose([x for x in 1..most])"
        self.refused(rules, "no options", "game.odds:2", ".size()")

    def test_an_unbounded_goal(self) -> None:
        rules = 'var gold = 0\nwhile choose(name: "dig", default: false) { gold += d6 }\nmaximize gold'
        self.refused(rules, "`gold` is unbounded", "game.odds:3", "`dig`", "limit")

    def test_a_stake_that_grows_as_fast_as_its_chance_dwindles(self) -> None:
        for start, otherwise in (("1", "5000"), ("1.0", "600")):
            rules = (
                f"var g = {start}\nif choose() {{ while d2 == 1 {{ g *= 2 }} }} else {{ g = {otherwise} }}"
            )
            self.refused(rules + "\nmaximize g", "under best play is unsettled", "game.odds:3", "limit")

    def test_a_count_without_limit_behind_a_dead_end(self) -> None:
        rules = "var n = 0\nwhile choose() and d6 > 1 { n += 1 }\nmaximize n % 4 == 3"
        self.refused(rules, "`n` can grow without limit")

    def test_a_count_beyond_its_last_threshold_is_one_position(self) -> None:
        rules = "var n = 0\nwhile choose() and d6 > 1 { n += 1 }\nmaximize n >= 3"
        goal = self.goal(rules)
        self.assertAlmostEqual(goal["value"], (5 / 6) ** 3)
        self.assertEqual(goal["positions"], 4)

    def test_advice_may_name_a_count_that_has_a_threshold(self) -> None:
        rules = """var wood = 0
            var brick = 0
            while wood < 3 or brick < 3 {
              minimize 1
              if choose(name: "forest") { wood += d2 } else { brick += d2 }
            }"""
        self.assertRegex(self.report("solve", rules)["strategy"][0]["when"], "wood|brick")

    def test_endlessly_many_positions(self) -> None:
        rules = "var pot = 0\nwhile choose() {\n  pot += 1\n  if d6 == 1 { return }\n}\nmaximize pot * pot"
        self.refused(rules, "`pot` can grow without limit", "game.odds:3", "min(pot")

    def test_a_growing_variable_is_named_wherever_it_is_met(self) -> None:
        for turn in ("g *= 2\nif choose() { break }", "g += 1\nif choose([g * 3, 0]) == 0 { break }"):
            rules = f"var g = 1\nloop {{ {turn}\nif d6 == 1 {{ return }} }}\nmaximize g * g % 7"
            self.refused(rules, "`g` can grow without limit")

    def test_an_unbounded_goal_says_who_moves_it_and_which_way(self) -> None:
        rules = "var g = 0\nwhile choose(by: {}, default: false) {{ g += 1 }}\n{}"
        self.refused(rules.format(2, "maximize 0 - g"), "player 2 can go on lowering it")
        self.refused(rules.format(2, "minimize g"), "player 2 can go on adding to it")
        self.refused(rules.format(1, "minimize 0 - g"), "best play can go on lowering it")

    def test_slips_on_the_command_line(self) -> None:
        self.assertIn("did you mean `reroll`", self.complaint("solve", REROLL, "--as-written", "rerol"))
        self.assertIn("did you mean `face`", self.complaint("solve", REROLL, "--at", "fase == 2"))
        self.assertIn("not a value of `face`", self.complaint("solve", REROLL, "--at", "face == two"))
        self.assertIn("no play comes to", self.complaint("solve", REROLL, "--at", "face == 7"))
        self.assertIn("add `--best`", self.complaint(REROLL, "--as-written", "1"))


class Stopping(Solving):
    def test_an_interrupted_solve_gives_bounds(self) -> None:
        process = self.start(
            "solve", "pig", "--set", "target=100000", "--format", "json", "--method", "exact"
        )
        # Compiling is over once positions have begun to fill the memory.
        while (
            process.poll() is None and int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) < 8000
        ):
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate()
        self.assertEqual(process.returncode, 130)
        goal = json.loads(output)["results"][0]["goal"]
        self.assertEqual((goal["value"], goal["low"], goal["high"]), (None, 0, 1))

    def test_the_bounds_close_in_as_the_work_goes_on(self) -> None:
        rules = """var wins = d4 == 1
          if not wins and d3 > 1 and choose(default: false) {
            var at = (0, 0)
            while at[1] + at[2] < 40000 {
              at = if choose() { (at[1] + d2, at[2]) } else { (at[1], at[2] + d2) }
            }
            wins = at[1] % 7 == at[2] % 5
          } else if not wins { wins = choose(default: false) and d2 == 1 }
          maximize wins"""
        process = self.start("solve", rules, "--format", "json", "--method", "exact", "--time-limit", "250")
        # Only the search for best play takes this many pages of memory.
        while (
            process.poll() is None and int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) < 25000
        ):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        goal = json.loads(process.communicate()[0])["results"][0]["goal"]
        self.assertEqual((goal["value"], goal["as_written"]), (None, 0.25))
        self.assertAlmostEqual(goal["low"], 1 / 4 + 3 / 8)
        self.assertAlmostEqual(goal["high"], 1 / 4 + 1 / 2 + 1 / 8)
