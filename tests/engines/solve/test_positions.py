"""Positions hold only what the rest of the play can tell apart, and are still named as a designer would."""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness.program import ProgramTest

HAND = """
var hand = [d4]
while hand.sum() < 7 and choose(name: "hit", default: false) { hand.add(d4) }
maximize if hand.sum() > 7 { 0 } else if 1 in hand { 2 * hand.sum() } else { hand.sum() }
output hand
"""
CARDS = """
struct Card { number: Int, good: Bool }
var cards = deck([Card(number: n, good: n % 2 == 0) for n in 1..40])
var score = 0
while cards.size() > 0 and choose(name: "draw", default: false) {
  let card = cards.draw()
  score += if card.good { 1 } else { -1 }
  if cards.size() == 39 { output card.number as "first" }
}
maximize score
"""


def red_and_black(good: int, bad: int) -> float:
    """The worth of a deck from which one may stop drawing at any time."""
    worth = [[0.0] * (bad + 1) for _ in range(good + 1)]
    for g in range(1, good + 1):
        for b in range(bad + 1):
            drawn = g * (1 + worth[g - 1][b]) + (b * (worth[g][b - 1] - 1) if b else 0)
            worth[g][b] = max(0.0, drawn / (g + b))
    return worth[good][bad]


class Positions(ProgramTest):
    def at(self, conditions: str) -> Any:
        return self.report("solve", HAND, "--at", conditions)["at"]

    def test_a_hand_is_named_by_its_readings(self) -> None:
        (position,) = self.at("hand.sum() == 5, hand.contains(1) == true")
        self.assertEqual(position["when"], "hand.sum() == 5, hand.contains(1) == true")
        self.assertEqual([option["value"] for option in position["options"]], [10, 6.5])

    def test_a_whole_hand_finds_the_one_that_stands_for_it(self) -> None:
        (position,) = self.at("hand == [4, 1]")
        self.assertEqual(position["when"], "hand == [1, 4]")
        self.assertEqual([option["value"] for option in position["options"]], [10, 6.5])

    def test_a_condition_on_an_item_keeps_the_order(self) -> None:
        self.assertEqual([each["when"] for each in self.at("hand[1] == 4, hand[2] == 2")], ["hand == [4, 2]"])

    def test_a_count_without_end_stops_at_its_threshold(self) -> None:
        rules = """
var turn = 0
while d4 > 1 {
  turn += 1
  if choose(name: "leave", default: false) { maximize if turn >= 3 { 8 } else { 1 }; return }
}
"""
        (position,) = self.report("solve", rules, "--at", "turn == 2")["at"]
        self.assertEqual([option["value"] for option in position["options"]], [6, 1])
        self.assertIn("also stands for all beyond it", self.complaint("solve", rules, "--at", "turn == 9"))

    def test_a_reading_that_no_position_has_is_refused(self) -> None:
        said = self.complaint("solve", HAND, "--at", "hand.max() == 3")
        self.assertIn("no position is named by `hand.max()`", said)
        self.assertIn("hand.sum()", said)

    def test_a_reading_of_a_larger_hand_does_not_name_that_of_the_hand(self) -> None:
        rules = """
            var hand = 1d4
            while hand.size() < 4 and choose(name: "more") { hand.add(d4) }
            let s = hand.plus(pool(5)).sum()
            maximize if s > 12 { 0 } else { s }"""
        self.assertIn(
            "no position is named", self.complaint("solve", rules, "--at", "hand.plus(pool(5)).sum() == 6")
        )

    def test_check_judges_a_small_game_whose_default_must_be_simulated(self) -> None:
        rules = """
            var pot = 0
            for t in 1..3 {
              pot += if choose(name: "m", default: normal(0, 1) * uniform(0, 1) > 0) { d6 } else { -1 }
            }
            maximize pot"""
        self.assertIn("`m` is no real decision", self.call("check", rules).stdout)

    def test_the_table_has_a_column_for_each_reading(self) -> None:
        with TemporaryDirectory() as folder:
            table = Path(folder, "table.csv")
            self.report("solve", HAND, "--strategy", str(table))
            rows = list(csv.reader(table.read_text("utf-8-sig").splitlines()))
        self.assertEqual(rows[0][2:4], ["hand.sum()", "hand.contains(1)"])
        self.assertEqual(len(rows), 1 + 11)

    def test_alike_cards_are_solved_as_one_and_played_as_they_are(self) -> None:
        result = self.report(CARDS, "--best", "--measure", "goal")["results"][0]
        self.assertAlmostEqual(result["goal"]["value"], red_and_black(20, 20), places=9)
        self.assertEqual(result["goal"]["positions"], 21 * 21 - 1)
        played = self.report(CARDS, "--best", "--method", "simulate", "--plays", "500")["results"][0]
        self.assertGreater(len(played["outputs"][0]["rows"]), 30)
