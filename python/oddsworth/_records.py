"""The parts of an answer. Chances run from 0 to 1, and every `error` is a standard error, or 0 if exact."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import fsum, isclose
from numbers import Integral, Real
from typing import Any, Literal

from oddsworth._errors import Diagnostic, refusal
from oddsworth._reading import named

Value = Any
"""A bool, int or float; a str for a Text, enum or Dice; a tuple for a tuple or list; a dict for a struct
or a dictionary; None for `none`."""
Method = Literal["exact", "simulate"]

_TOLERANCE = 1e-12


def _same(a: Value, b: Value) -> bool:
    """As in the rules, where `0.1 * 3 == 0.3`."""
    if (
        isinstance(a, Real)
        and isinstance(b, Real)
        and not (isinstance(a, Integral) and isinstance(b, Integral))
    ):
        return isclose(a, b, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[name], b[name]) for name in a)
    return bool(a == b)


@dataclass(frozen=True, kw_only=True, slots=True)
class Row:
    """One outcome. A `tiny` one is possible, but too rare for a float."""

    value: Value
    p: float
    error: float = 0.0
    fraction: Fraction | None = None
    tiny: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class Bin:
    """A stretch of a continuous output, from `low` up to `high`."""

    low: float
    high: float
    p: float
    error: float = 0.0


@dataclass(frozen=True, kw_only=True, slots=True)
class Output:
    """All that was recorded under one label. Its chances are shares of those records."""

    label: str
    method: Method
    mean: float | None = None
    mean_error: float = 0.0
    mean_fraction: Fraction | None = None
    sd: float | None = None
    min: Value = None
    max: Value = None
    per_play: float
    per_play_error: float = 0.0
    conditional: bool = False
    """Some plays record it once and the rest never, so `per_play` is a chance."""
    unresolved: float
    """The chance that was not followed, which is in no row."""
    bounded: bool = True
    """False when the mean has not settled."""
    sd_bounded: bool = True
    """False when the sd has not."""
    rows: tuple[Row, ...] = field(repr=False)
    bins: tuple[Bin, ...] = field(default=(), repr=False)

    def chance(self, value: Value) -> float | Fraction:
        """Of exactly this outcome. Like the two below, a `Fraction` if fractions were asked for."""
        return self._total(lambda each: _same(each, value))

    def at_least(self, value: float) -> float | Fraction:
        return self._total(lambda each: each is not None and (each > value or _same(each, value)))

    def at_most(self, value: float) -> float | Fraction:
        return self._total(lambda each: each is not None and (each < value or _same(each, value)))

    def _total(self, counts: Callable[[Value], object]) -> float | Fraction:
        if self.bins:
            raise refusal(
                "too-large",
                f"`{self.label}` has too many values to have been counted one by one",
                "make the comparison an output of its own, as in `output x >= 10`",
            )
        rows = [row for row in self.rows if counts(row.value)]
        if self.rows and all(row.fraction is not None for row in self.rows):
            return sum((row.fraction for row in rows if row.fraction), Fraction(0))
        return min(1.0, fsum(row.p for row in rows))


@dataclass(frozen=True, kw_only=True, slots=True)
class Reading:
    """The number that a `measure` asked for. Its value is None if no play gave it one."""

    measure: str
    value: float | None
    error: float = 0.0
    fraction: Fraction | None = None
    bounded: bool = True
    """False when the value has not settled, and may be far off."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Goal:
    """The expected total of what `maximize` or `minimize` adds; None where there is no finite one."""

    play: Literal["as-written", "best", "look-ahead", "seats"]
    method: Method
    value: float | None
    error: float = 0.0
    fraction: Fraction | None = None
    low: float | None = None
    high: float | None = None
    unresolved: float = 0.0
    as_written: float | None = None
    as_written_error: float = 0.0
    as_written_fraction: Fraction | None = None
    loss: tuple[float | None, ...] = ()
    """What each player gives up by playing the defaults, against a best reply."""
    loss_error: tuple[float, ...] = ()
    """For each loss, if any was simulated."""
    bounded: bool = True
    """False when `value` has not settled, and may be far off."""
    as_written_bounded: bool = True
    game: str = ""
    """Under best play, who opposes whom, and what they see."""
    exploitability: float | None = None
    """With secrets or several goals, the most that any player gains by changing alone."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Player:
    """One seat, in rules that give each player a goal. The `goal` is None where there is no finite one."""

    player: int
    seat: str
    """Who plays it, such as "written", "best" or "bot"."""
    wants: str = ""
    """Such as "win" or "maximize score"."""
    method: Method
    goal: float | None
    error: float = 0.0
    fraction: Fraction | None = None
    unresolved: float = 0.0
    bounded: bool = True
    """False when `goal` has not settled, and may be far off."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Result:
    """The odds at one setting of the knobs. `result["damage"]` is the output with that label."""

    knobs: Mapping[str, Value]
    method: Literal["exact", "simulate", "mixed"]
    outputs: tuple[Output, ...]
    measures: tuple[Reading, ...] = ()
    goal: Goal | None = None
    players: tuple[Player, ...] = ()
    endless: float | None = None
    plays: int | None = None
    seed: int | None = None

    def __getitem__(self, label: str) -> Output:
        for output in self.outputs:
            if output.label == label:
                return output
        raise KeyError(f"{label!r} is none of the labels {[output.label for output in self.outputs]}")

    def __contains__(self, label: str) -> bool:
        return any(output.label == label for output in self.outputs)


@dataclass(frozen=True, kw_only=True, slots=True)
class Skipped:
    """A setting of a sweep that an `assert` rules out."""

    knobs: Mapping[str, Value]
    why: Diagnostic


@dataclass(frozen=True, kw_only=True, slots=True)
class Rule:
    """One line of a strategy. Of the rules for a choice and a player, the first that fits applies."""

    choice: str
    by: int
    when: str
    pick: Value
    described: bool = False
    """The pick is no option, but says how to find one."""
    margin: float = field(metadata=named("margin", "cost"))
    """How much better it is than the next best; in a mistake, what that one change to the defaults gains."""
    error: float = 0.0
    exact: bool = False
    """Of a mistake, as in `Loss`."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Loss:
    """What one player gives up by following the strategy's rules, and what they gain over the defaults."""

    by: int
    loss: float
    error: float = 0.0
    exact: bool = False
    """Solved against a best reply. Otherwise it is sampled, against perfect play."""
    gain: float | None = None
    gain_error: float = 0.0


@dataclass(frozen=True, kw_only=True, slots=True)
class Points:
    """One line of a scorecard. An option gets the points if its `trait` holds, or for each unit of it."""

    choice: str
    by: int
    points: float
    trait: str = field(metadata=named("if", "times"))
    when: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Option:
    """What the goal is worth with best play after this option; None if that has no bound."""

    option: Value
    value: float | None
    may_not_end: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class Advice:
    """What to do in one position. The options are best first."""

    choice: str
    by: int
    when: str
    pick: Value
    options: tuple[Option, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Pick:
    """How often a mix takes one option, and how much worse than the best it does for the chooser."""

    option: Value
    p: float
    fraction: Fraction | None = None
    loses: float = 0.0


@dataclass(frozen=True, kw_only=True, slots=True)
class Mix:
    """How to play a choice, for a player who knows just so much. The options are in the order offered."""

    choice: str
    by: int
    knows: str
    per_play: float
    """How often a play comes to it."""
    options: tuple[Pick, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Verdict:
    """How a target or an `expect` line stands."""

    measure: str
    verdict: Literal["met", "close", "nearest", "missed", "unsettled", "best", "best-found"]
    value: float | None
    error: float = 0.0
    method: Method | None = None
    low: float | None = None
    high: float | None = None
    line: int | None = None
    bounded: bool = True
    """False if a tail that was cut could still move the figure. There is then no `value`."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Weight:
    """What a step of one knob does to the measure. `rate` is how much more of the unit does as much."""

    knob: str
    start: Value = field(metadata=named("from"))
    end: Value = field(metadata=named("to"))
    per_step: float
    error: float
    method: Method
    rate: float | None = None
    rate_error: float | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Difference:
    """The second side less the first. It is `real` if too large for rounding or luck."""

    label: str
    change: float
    error: float
    method: Method
    real: bool


@dataclass(frozen=True, kw_only=True, slots=True)
class Replay:
    """What `trace` needs, beside the playtest's own options and the finding's `at`, to show a play."""

    play: int
    seats: tuple[str, ...]
    command: str = ""


@dataclass(frozen=True, kw_only=True, slots=True)
class Finding:
    """Something amiss in a design, such as a `dead-knob` or a `cliff`."""

    kind: str
    subject: str
    at: Mapping[str, Value]
    message: str
    method: Method
    line: int | None = None
    replay: Replay | None = None
    """From a playtest, for a play that stalled or failed."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Sampled:
    """A figure from some plays, with its standard error."""

    value: float
    error: float


@dataclass(frozen=True, kw_only=True, slots=True)
class Length:
    """The decisions in a play. Nine plays in ten have from `shortest` to `longest`."""

    decisions: Sampled
    shortest: int
    longest: int
    options: float
    """At the average decision."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Tension:
    """How long a play stays open."""

    leader_wins: Sampled
    """How often whoever has the best chance at halfway does win."""
    lead_changes: Sampled
    settled: Sampled
    """The share of the play after which the winner's chance stays at 90% or more."""
    winner: tuple[Sampled, ...]
    """The eventual winner's chance, at each tenth of the play."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Study:
    """What a playtest measured at one setting. The counts are of its plays with any seats."""

    at: Mapping[str, Value]
    verdict: str
    cooperative: bool
    draws: Sampled | None = None
    length: Length | None = None
    tension: Tension | None = None
    plays: int
    stalled: int
    failed: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Skill:
    """What one bot gets among rivals of one kind, and the `fair` share that one of them gets in its place."""

    against: str
    goal: float
    error: float
    fair: float
    plays: int
    at: Mapping[str, Value]


@dataclass(frozen=True, kw_only=True, slots=True)
class OptionUse:
    """How often an option is offered and picked in a play, and what a player loses who may never pick it."""

    choice: str
    option: Value
    offered: float
    picked: float
    worth: float | None
    error: float | None
    at: Mapping[str, Value]


@dataclass(frozen=True, kw_only=True, slots=True)
class Event:
    """One thing that happened in a traced play."""

    kind: Literal["roll", "choice", "log", "output", "note", "show", "offer"]
    line: int
    text: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Token:
    """How one piece on the map stands `after` so many of a trace's events."""

    after: int
    name: str
    side: str
    x: float | None = None
    y: float | None = None
    hp: float | None = None
    of: float | None = None
    status: str
    out: bool


@dataclass(frozen=True, kw_only=True, slots=True)
class Rating:
    """One row's strength, with its 95% range. A `bound` has only one end."""

    name: str
    rating: float
    error: float
    low: float | None = None
    high: float | None = None
    bound: Literal["at least", "at most"] | None = None
    rivals: int
    outclasses: int
    outclassed_by: int
    level: float | None = None
    fights_like: float | None = None
    off: bool


@dataclass(frozen=True, kw_only=True, slots=True)
class Unrated:
    """A row that could not be rated."""

    name: str
    why: Diagnostic
