"""Advice does what it promises: written into the rules as their defaults, it loses just what was printed."""

import re
from typing import Any

from engines.solve.pasting import with_advice
from engines.solve.random_games import Program
from engines.solve.test_solve import PIGLET, Solving

MULLIGAN = """
struct Card { land: Bool, cost: Int }
let full = pool{Card(land: true, cost: 0): 24, Card(land: false, cost: 4): 8, Card(land: false, cost: 2): 28}
var deck = full
var hand = deck.draw(7)
if choose(name: "mulligan", default: hand.count(c => c.land) not in 3..5) {
  deck = full
  hand = deck.draw(7)
}
hand = hand.plus(deck.draw(3))
maximize hand.count(c => c.land) >= 4 and hand.any(c => c.cost == 4)
"""
BLACKJACK = """
fn card() { min(d13, 10) }
fn value(total, ace) { if ace and total + 10 <= 21 { total + 10 } else { total } }
enum Move { Hit, Stand }
let up = card()
var hand = pool(card(), card())
while hand.sum() <= 21 {
  let usual = if value(hand.sum(), 1 in hand) < 17 { Hit } else { Stand }
  if choose([Hit, Stand], name: "move", default: usual) == Stand { break }
  hand.add(card())
}
let mine = value(hand.sum(), 1 in hand)
if mine > 21 { maximize -1; return }
var dealer = up
while dealer < 17 { dealer += card() }
maximize if dealer > 21 or mine > dealer { 1 } else if mine < dealer { -1 } else { 0 }
"""


class Following(Solving):
    def losses(self, rules: str, *options: str) -> list[float]:
        self.save("pasted.odds", rules)
        losses: list[float] = self.goal("pasted.odds", "--measure", "goal", *options)["loss"]
        return losses

    def assert_kept(self, promised: float, figure: Any, found: float) -> None:
        self.assertAlmostEqual(found, promised, delta=1e-9 + 4 * figure["error"], msg=figure)

    def follow(self, rules: str, *options: str, meanings: dict[str, str] | None = None) -> Any:
        """Checks the summary and each mistake, and returns the report."""
        self.save("game.odds", rules)
        report = self.report("solve", "game.odds", *options)
        as_written = report["results"][0]["goal"]["loss"]
        lists = [(rule["choice"], rule["by"]) for rule in report["strategy"] + report.get("points", [])]
        self.assertLessEqual(max(map(lists.count, lists), default=0), 5 + ("points" in report))
        losses = self.losses(with_advice(rules, report["strategy"], report.get("points"), meanings), *options)
        for loss in report["strategy_loss"]:
            self.assert_kept(loss["loss"], loss, losses[loss["by"] - 1])
            self.assertLessEqual(losses[loss["by"] - 1], as_written[loss["by"] - 1] + 1e-9)
        for mistake in report["mistakes"]:
            place = mistake["by"] - 1
            gain = as_written[place] - self.losses(with_advice(rules, [mistake]), *options)[place]
            self.assertGreater(gain, 0, mistake)
            self.assert_kept(mistake["cost"], mistake, gain)
        return report

    def example(self, name: str) -> str:
        return self.call("examples", name).stdout


def words_of(report: Any) -> str:
    return "\n".join(rule["when"] for rule in report["strategy"])


class Promises(Following):
    def test_a_mulligan_goes_by_the_lands_and_the_four_drops(self) -> None:
        report = self.follow(MULLIGAN)
        self.assertIn("hand.count(c => c.land)", words_of(report))
        self.assertIn("c.cost == 4", words_of(report))
        self.assertLess(report["strategy_loss"][0]["loss"], 0.002)

    def test_pig_has_one_list_for_both_players(self) -> None:
        report = self.follow(self.example("pig"), "--set", "target=40")
        lists = [[(r["when"], r["pick"]) for r in report["strategy"] if r["by"] == by] for by in (1, 2)]
        self.assertEqual(lists[0], lists[1])
        self.assertIn("banked[player]", words_of(report))
        self.assertTrue(report["mistakes"])
        text = self.call("solve", "pig", "--set", "target=40").stdout
        self.assertEqual(text.count("How to play"), 1)

    def test_advice_that_is_too_dear_to_solve_is_sampled(self) -> None:
        rules = """var lead = 0
        for turn in 1..40 {
          if choose(name: "gamble", default: false) { lead += d200 - 101 } else { lead += d2 - 1 }
          if lead * lead == 1_000_003 { break }  # Never, but now no two positions share their moves.
        }
        maximize lead >= 100"""
        report = self.follow(rules)
        self.assertGreater(report["strategy_loss"][0]["error"], 0)
        self.assertGreater(report["mistakes"][0]["error"], 0)

    def test_other_games(self) -> None:
        for rules in (PIGLET, BLACKJACK, self.example("push-your-luck")):
            with self.subTest(rules):
                self.assertTrue(self.follow(rules)["strategy_loss"])

    def test_random_games(self) -> None:
        mistakes = 0
        for seed in range(25):
            rules = Program(seed).text
            with self.subTest(rules):
                report = self.report("solve", rules, "--as-written", "3")
                if "points" not in report:
                    mistakes += len(self.follow(rules, "--as-written", "3")["mistakes"])
        self.assertGreater(mistakes, 5)

    def test_a_held_choice_keeps_its_default(self) -> None:
        rules = """var x = d10
        if choose(name: "first", default: x <= 2) { x = d10 }
        if choose(name: "second", default: x <= 9) { x = d10 }
        maximize x"""
        report = self.report("solve", rules, "--as-written", "second")
        self.assertEqual({rule["choice"] for rule in report["strategy"] + report["mistakes"]}, {"first"})
        self.assertEqual(report["strategy_loss"][0]["loss"], 0)


class AtTheTable(Following):
    def lists(self, report: Any) -> list[list[tuple[str, Any]]]:
        return [[(r["when"], r["pick"]) for r in report["strategy"] if r["by"] == by] for by in (1, 2)]

    def test_a_duel_between_equals_has_one_short_list(self) -> None:
        report = self.follow("""enum Act { Attack, Heal, Heavy }
        var hp = [12, 12]
        var potions = [1, 1]
        var p = 1
        loop {
          let act = choose([Attack, Heal, Heavy], name: "act", by: p, default: Attack)
          if act == Attack { hp[3 - p] -= d4 }
          if act == Heavy and d6 >= 5 { hp[3 - p] -= 7 }
          if act == Heal and potions[p] > 0 { potions[p] -= 1; hp[p] = min(12, hp[p] + 5) }
          if hp[3 - p] <= 0 { break }
          p = 3 - p
        }
        maximize p == 1""")
        first, second = self.lists(report)
        self.assertEqual(first, second)
        self.assertLessEqual(len(re.findall(r"[<>=]=| in |\.\.", " ".join(when for when, _ in first))), 8)
        for loss in report["strategy_loss"]:
            self.assertGreater(loss["gain"], 5 * loss["loss"])

    def test_nim_goes_by_the_remainder(self) -> None:
        report = self.follow("""var left = 21
        var p = 1
        loop {
          left -= choose(1..min(3, left), name: "take", by: p, default: 1)
          if left == 0 { break }
          p = 3 - p
        }
        maximize p == 1""")
        first, second = self.lists(report)
        self.assertEqual(first, second)
        self.assertIn("left % 4", words_of(report))
        self.assertEqual([loss["loss"] for loss in report["strategy_loss"]], [0, 0])

    def test_dice_are_kept_by_their_faces(self) -> None:
        for aim, pick in [("maximize", "every 4 or higher"), ("minimize", "every 3 or lower")]:
            report = self.follow(f"""let dice = 4d6
            let kept = choose(dice.subsets(), name: "keep", default: dice)
            {aim} kept.sum() + (4 - kept.size())d6""")
            self.assertEqual(self.lists(report)[0], [("true", pick)])

    def test_unlike_numbers_are_not_added_up(self) -> None:
        report = self.follow("""var face = d6
        for attempt in 1..2 { if choose(default: false) { face = d6 } else { break } }
        maximize face""")
        self.assertNotRegex(words_of(report), " [-+] ")
        self.assertEqual(report["strategy_loss"][0]["loss"], 0)

    def test_of_two_wordings_of_a_mistake_the_one_that_gains_more_is_told(self) -> None:
        report = self.follow("""var turn = 0
        while turn < 3 {
          turn += 1
          let r = d6
          if choose(name: "keep", default: r > 5) { maximize r; break }
        }""")
        # Keeping a 4 or more is worth 5 * 7/8, and keeping only a 6 is worth 6 * 91/216.
        self.assertAlmostEqual(report["mistakes"][0]["cost"], 5 * 7 / 8 - 6 * 91 / 216)

    def test_one_mistake_is_told_once(self) -> None:
        report = self.follow("""for day in 1..10 {
          let offer = d100
          if day == 10 or choose(name: "sell", default: offer >= 50) { maximize offer; break }
        }""")
        (mistake,) = report["mistakes"]
        self.assertGreater(mistake["cost"], 10)


class NoHarm(Following):
    def test_the_defaults_stand_when_nothing_short_beats_them(self) -> None:
        # The default nearly always knows the good numbers, which no short rule can tell.
        rules = """fn prize(n) { n * n * n % 401 % 2 }
        fn hunch(n) { d20 == 1 or prize(n) == 1 }
        let x = d400
        let won = if choose(name: "take", default: hunch(x)) { var n = x; prize(n) } else { 0.5 }
        maximize won"""
        (rule,) = self.follow(rules)["strategy"][-1:]
        self.assertEqual((rule["when"], rule["pick"]), ("true", "the default"))

    def test_a_cure_that_only_pays_after_better_play_is_not_told(self) -> None:
        rules = """if choose(name: "enter", default: false) {
          maximize if choose(name: "open", default: false) { 10 } else { -10 }
        }"""
        report = self.follow(rules)
        self.assertEqual(report["mistakes"], [])
        self.assertEqual(report["strategy_loss"][0]["loss"], 0)


class Words(Following):
    def test_a_name_means_what_it_does_at_the_choice(self) -> None:
        rules = """var a = d6
        let kept = a
        a = 7 - d2
        maximize if choose(default: false) { kept } else { 3.5 }"""
        self.assertIn("kept", words_of(self.follow(rules)))

    def test_a_function_s_own_names(self) -> None:
        rules = """fn again(face) { choose(name: "again", default: false) }
        let first = d6
        maximize if again(7 - first) { d6 } else { first }"""
        self.assertEqual(self.follow(rules)["strategy_loss"][0]["loss"], 0)

    def test_a_variable_of_the_caller(self) -> None:
        rules = """fn bold() { choose(name: "bold", default: false) }
        for round in 1..6 { if bold() { maximize round - 3.5 } }"""
        report = self.report("solve", rules)
        self.assertRegex(words_of(report), "round [<>]= [34]")
        self.assertEqual(report["strategy_loss"][0]["loss"], 0)

    def test_a_variable_that_is_lent_goes_by_the_parameter_s_name(self) -> None:
        rules = """var purse = 0
        fn gamble(inout coins) { coins += d6; if choose(default: false) { coins = d6 } }
        gamble(purse)
        maximize purse"""
        self.assertRegex(words_of(self.follow(rules)), "coins [<>]= [34]")

    def test_an_expression_that_may_fail_or_never_end_is_left_out(self) -> None:
        rules = """fn steps(n) { var left = n; while left != 0 { left -= 2 }; n }
        let x = d6 - 1
        let takes = choose(default: false)
        if x > 0 and 12 // x <= 4 { maximize if takes { 1 } else { 0 } } else if takes { maximize -1 }
        if x % 2 == 0 and steps(x) > 9 { maximize 1 }"""
        self.assertEqual(self.follow(rules)["strategy_loss"][0]["loss"], 0)

    def test_what_has_no_bearing_is_not_mentioned(self) -> None:
        rules = """let x = d20
        let shadow = x + d2
        if choose(default: false) { maximize x * x * x % 7 - 3 }
        output shadow"""
        self.assertNotIn("shadow", words_of(self.follow(rules)))

    def test_a_limit_on_a_real_has_few_digits(self) -> None:
        rules = "let share = d7 / 7\nmaximize if choose(default: false) { share } else { 0.5 }"
        self.assertRegex(words_of(self.follow(rules)), r"^share [<>]= 0\.5\n")

    def test_rules_that_read_other_files(self) -> None:
        self.save("cards.csv", "name,worth\nace,5\nking,3\ntwo,1\n")
        self.save("helpers.odds", "fn doubled(n) { 2 * n }")
        rules = """use "helpers.odds"
        struct Card { name: Text, worth: Int }
        let card = d(load(Card, "cards.csv"))
        maximize if choose(default: false) { doubled(card.worth) } else { 5 }"""
        self.assertEqual(self.follow(rules)["strategy_loss"][0]["loss"], 0)
