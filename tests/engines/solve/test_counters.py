"""Games of a few counters, large enough for positions to share their moves, against plain value iteration."""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from harness.program import ProgramTest, outputs_of

State = tuple[int, ...]
# A state's options, each a list of (chance, what follows), where a float is the play's result.
Options = Sequence[Sequence[tuple[float, State | float]]]
Rules = Callable[[State], tuple[int, Options]]


def value_of(start: State, rules: Rules) -> float:
    known: dict[State, tuple[int, Options]] = {}
    waiting = [start]
    while waiting:
        if (state := waiting.pop()) not in known:
            known[state] = rules(state)
            waiting += [to for option in known[state][1] for _, to in option if isinstance(to, tuple)]
    values = dict.fromkeys(known, 0.0)
    order = sorted(known, reverse=True)
    change = 1.0
    while change > 1e-14:
        change = 0.0
        for state in order:
            player, options = known[state]
            worths = [sum(p * (values[to] if isinstance(to, tuple) else to) for p, to in o) for o in options]
            best = max(worths) if player == 1 else min(worths)
            change = max(change, abs(best - values[state]))
            values[state] = best
    return values[start]


def after_turn(state: State, points: int, target: int) -> State | float:
    first, second, player = state[:3]
    scores = (first + points, second) if player == 1 else (first, second + points)
    return float(player == 1) if max(scores) >= target else (*scores, 3 - player, 0)


HOG = """var banked = [0, 0]
var player = 1
loop {
  let n = choose(OPTIONS, name: "dice", by: player, default: 2)
  let thrown = (n)d3
  SCORING
  if banked[player] >= 9 { break }
  player = 3 - player
}
maximize player == 1
output player == 1 as "won"
"""
THROWS = [
    Counter(0 if 1 in dice else sum(dice) for dice in itertools.product((1, 2, 3), repeat=n))
    for n in range(1, 8)
]


def hog(state: State) -> tuple[int, Options]:
    return state[2], [
        [(ways / throw.total(), after_turn(state, points, 9)) for points, ways in throw.items()]
        for throw in THROWS
    ]


PIG = """struct Seat { score: Int, seat: Int }
var seats = [Seat(score: 0, seat: 1), Seat(score: 0, seat: 2)]
var player = 1
var total = 0
while seats[player].score + total < 12 {
  if total > 0 and choose(name: "hold", by: seats[player].seat, default: total >= 6) {
    seats[player].score += total
  } else {
    let face = d4
    if face > 1 { total += face; continue }
  }
  total = 0
  player = 3 - player
}
maximize player == 1
output player == 1 as "won"
"""


def pig(state: State) -> tuple[int, Options]:
    first, second, player, total = state
    roll = [(0.25, after_turn(state, 0, 12))]
    for face in (2, 3, 4):
        wins = state[player - 1] + total + face >= 12
        roll.append((0.25, float(player == 1) if wins else (first, second, player, total + face)))
    return player, [roll, [(1, after_turn(state, total, 12))]] if total > 0 else [roll]


FIGHT = """var hp = 9
var ogre = 40
var tricks = 3
while ogre > 0 {
  for attack in 1..3 {
    if ogre > 0 and d4 > 1 {
      ogre -= d4
      if ogre > 0 and tricks > 0 and choose(name: "trick", default: true) { ogre -= d6; tricks -= 1 }
    }
  }
  if ogre > 0 and chance(50%) { hp -= d3 }
  if hp <= 0 { break }
}
maximize hp > 0
output hp > 0 as "won"
"""


def fight(state: State) -> tuple[int, Options]:
    """The numbers are the wounds on each side, the tricks used, and two steps for each attack made."""
    mine, its, used, step = state

    def hit(chance: float, sides: int, tricks: int) -> list[tuple[float, State | float]]:
        return [
            (chance / sides, 1.0 if its + face >= 40 else (mine, its + face, tricks, step + 1))
            for face in range(1, sides + 1)
        ]

    if step == 6:
        blows = [(1 / 6, 0.0 if mine + face >= 9 else (mine + face, its, used, 0)) for face in (1, 2, 3)]
        return 1, [[(0.5, (mine, its, used, 0)), *blows]]
    if step % 2 == 0:
        return 1, [[(0.25, (mine, its, used, step + 2)), *hit(0.75, 4, used)]]
    return 1, [[(1, (mine, its, used, step + 1))], *([hit(1, 6, used + 1)] if used < 3 else [])]


class Counters(ProgramTest):
    def check(self, rules: str, value: float) -> None:
        result: dict[str, Any] = self.report(rules, "--best", "--method", "exact")["results"][0]
        self.assertAlmostEqual(result["goal"]["value"], value, places=11)
        self.assertLess(result["goal"]["high"] - result["goal"]["low"], 1e-11)
        # The strategy is played by another engine.
        self.assertAlmostEqual(outputs_of(result)["won"]["mean"], value, places=10)

    def test_many_options_and_a_pool_that_is_read_afterwards(self) -> None:
        value = value_of((0, 0, 1, 0), hog)
        for options, scoring in (
            ("1..7", "if not thrown.any(1) { banked[player] += thrown }"),
            ("1..7", "banked[player] += if thrown.count(1) > 0 { 0 } else { thrown.sum() }"),
            ("1..7", "if thrown.min() == 1 { player = 3 - player; continue }; banked[player] += thrown"),
            ("1..max(7, banked[player] - 9)", "if 1 not in thrown { banked[player] += thrown }"),
        ):
            with self.subTest(options=options, scoring=scoring):
                self.check(HOG.replace("OPTIONS", options).replace("SCORING", scoring), value)

    def test_options_keep_their_worth_where_results_are_joined(self) -> None:
        rules = HOG.replace("OPTIONS", "1..7").replace(
            "SCORING", "if not thrown.any(1) { banked[player] += thrown }"
        )
        at = self.report("solve", rules, "--at", "player == 1, banked == [4, 6]", "--measure", "goal")["at"]
        worths = {each["option"]: each["value"] for each in at[0]["options"]}
        for dice, option in enumerate(hog((4, 6, 1, 0))[1], 1):
            worth = sum(p * (value_of(to, hog) if isinstance(to, tuple) else to) for p, to in option)
            self.assertAlmostEqual(worths[dice], worth, places=11)

    def test_scores_in_a_list_of_structs(self) -> None:
        self.check(PIG, value_of((0, 0, 1, 0), pig))

    def test_rounds_that_use_up_what_they_are_given(self) -> None:
        self.check(FIGHT, value_of((0, 0, 0, 0), fight))

    def test_a_fault_at_the_edge_of_a_range_is_found(self) -> None:
        rules = """let prizes = repeated(1, 50)
          var at = 0
          while at < 46 and choose(default: true) { at += d6 }
          maximize prizes[max(at, 1)]"""
        self.assertIn("51", self.complaint(rules, "--best"))

    def test_a_tiny_chance_in_a_cycle_keeps_its_digits(self) -> None:
        rules = """var steps = 0
          while steps < 30 {
            let face = if choose(default: true) { d10 } else { d20 }
            if face == 1 { steps += 1 } else if face > 2 { break }
          }
          maximize steps == 30"""
        self.assertAlmostEqual(
            self.report(rules, "--best")["results"][0]["goal"]["value"] * 9**30, 1, places=11
        )
