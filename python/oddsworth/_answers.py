"""What each question returns."""

import base64
import contextlib
import html
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from oddsworth import _frames, _native
from oddsworth._errors import Diagnostic, Error, refusal
from oddsworth._files import Originals, replace
from oddsworth._frames import Frame
from oddsworth._reading import named
from oddsworth._records import (
    Advice,
    Difference,
    Event,
    Finding,
    Goal,
    Loss,
    Mix,
    OptionUse,
    Output,
    Player,
    Points,
    Rating,
    Reading,
    Result,
    Rule,
    Skill,
    Skipped,
    Study,
    Token,
    Unrated,
    Value,
    Verdict,
    Weight,
)
from oddsworth._words import Words
from oddsworth._work import see_through

Format = Literal["text", "json", "csv", "markdown", "svg", "html"]
View = Literal["exactly", "at-least", "at-most", "summary"]

_EXTENSIONS: dict[str, Format] = {
    ".txt": "text",
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".svg": "svg",
    ".html": "html",
}


class Pages:
    """Renders an answer. The engine's copy cannot be pickled, so each format's plain page goes instead."""

    def __init__(self, native: _native.Answer, originals: Originals) -> None:
        self.originals = originals
        self.native: _native.Answer | None = native
        self.notes = native.notes().decode(errors="replace")
        self.kept: dict[str, str] = {}

    def render(self, format: str, style: Words) -> str:
        if self.native is not None:
            style.add("format", format)
            work = _native.Work(0, 0)
            work.render(self.native, style.encoded())
            see_through(work)
            return work.text().decode(errors="replace")
        if style.flags or format not in self.kept:
            raise refusal(
                "unavailable", "an answer that was pickled has only its plain pages", "ask the question again"
            )
        return self.kept[format]

    def __getstate__(self) -> dict[str, Any]:
        kept = {}
        for format in _EXTENSIONS.values():
            with contextlib.suppress(Error):
                kept[format] = self.render(format, Words())
        return {"native": None, "notes": self.notes, "kept": kept, "originals": self.originals}

    def __deepcopy__(self, memo: object) -> "Pages":
        return self


@dataclass(frozen=True, kw_only=True, repr=False)
class Answer:
    """What all answers share. One prints as the program would print it, and is a chart in a notebook."""

    notes: tuple[Diagnostic, ...]
    _pages: Pages = field(compare=False, metadata=named())

    def render(
        self,
        format: Format = "text",
        *,
        view: View | None = None,
        all_rows: bool = False,
        width: int | None = None,
        detail: bool = False,
    ) -> str:
        """As the program's `--format` writes it. Only JSON and HTML include the notes."""
        style = Words()
        for option, value in (("view", view), ("all_rows", all_rows), ("width", width), ("detail", detail)):
            style.add(option, value)
        return self._pages.render(format, style)

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        view: View | None = None,
        all_rows: bool = False,
        detail: bool = False,
    ) -> None:
        """Writes a file in the format of its extension, but never over rules or a table that these name."""
        format = _EXTENSIONS.get(Path(path).suffix.lower())
        if format is None:
            raise refusal(
                "bad-option",
                f"`{path}` does not name a format",
                f"end it with one of {', '.join(_EXTENSIONS)}",
            )
        page = self.render(format, view=view, all_rows=all_rows, detail=detail)
        replace(Path(path), page.encode(), self._pages.originals)

    def __repr__(self) -> str:
        return (self.render() + self._pages.notes).rstrip()

    def _repr_html_(self) -> str:
        # As an image, the chart's styles cannot leak into the notebook.
        picture = base64.b64encode(self.render("svg").encode()).decode()
        chart = f'<img src="data:image/svg+xml;base64,{picture}" alt="{html.escape(self.render())}">'
        return chart + (f"<pre>{html.escape(self._pages.notes)}</pre>" if self._pages.notes else "")


@dataclass(frozen=True, kw_only=True, repr=False)
class Report(Answer):
    """The odds at one setting. `report["damage"]` is the output with that label."""

    result: Result
    verdict: str = ""
    """The sentence that opens a short report, if the rules ask for one."""

    @property
    def outputs(self) -> tuple[Output, ...]:
        return self.result.outputs

    @property
    def measures(self) -> tuple[Reading, ...]:
        return self.result.measures

    @property
    def goal(self) -> Goal | None:
        return self.result.goal

    @property
    def players(self) -> tuple[Player, ...]:
        return self.result.players

    def __getitem__(self, label: str) -> Output:
        return self.result[label]

    def __contains__(self, label: str) -> bool:
        return label in self.result

    def to_frame(self) -> Frame:
        """A row for each outcome; or for each player, if they have goals and there are no outputs."""
        if self.players and not self.outputs:
            return _frames.of_records(Player, self.players)
        return _frames.of_outcomes(self.result)


@dataclass(frozen=True, kw_only=True, repr=False)
class Sweep(Answer):
    """A sequence of results, one for each setting, with the last knob changing fastest."""

    swept: tuple[str, ...]
    results: tuple[Result, ...]
    skipped: tuple[Skipped, ...] = ()
    """The settings that an `assert` rules out, which have no result."""

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    def to_frame(self, view: View | None = None) -> Frame:
        """A row for each setting, with the columns of the CSV."""
        return _frames.of_settings(self.swept, self.results, self.render("csv", view=view))


@dataclass(frozen=True, kw_only=True, repr=False)
class Solution(Report):
    """The odds under best play, and how to play it."""

    strategy: tuple[Rule, ...] = ()
    points: tuple[Points, ...] = ()
    """The scorecard, for a rule that is to take the option with the most points."""
    mistakes: tuple[Rule, ...] = ()
    advice: tuple[Advice, ...] = field(default=(), metadata=named("at"))
    """For the positions that `at=` asked about. If `more_advice`, others fit too."""
    more_advice: bool = field(default=False, metadata=named("at_more"))
    advice_leaves_out_total: bool = field(default=False, metadata=named("at_leaves_out_total"))
    """An option's value does not count a running total that the play has already made."""
    table: str | None = None
    """With `table=True`, the best option in every position, as CSV."""
    strategy_loss: tuple[Loss, ...] = ()
    """What following `strategy` costs each player."""
    mixes: tuple[Mix, ...] = ()
    """With secrets or several goals, in place of `strategy` and `advice`: the commonest, or `at=`'s."""
    mixes_left_out: int = 0
    exploitability: float | None = None
    """For such a game, the most that any player gains by changing alone."""

    def to_frame(self) -> Frame:
        """A row for each rule of the strategy, or for each option of each mix."""
        if self.mixes:
            return _frames.of_mixes(self.mixes)
        return _frames.of_records(Rule, self.strategy)


@dataclass(frozen=True, kw_only=True, repr=False)
class Tuning(Report):
    """The `best` setting that was found, and the odds there."""

    best: Mapping[str, Value]
    reached: bool
    targets: tuple[Verdict, ...]
    settings_tried: int = 0
    settings_in_all: float | None = None
    """How many settings there are. None if a Real may take any value in its range."""
    exhaustive: bool = False
    """Every setting was tried."""
    out_of_reach: bool = False
    """It was shown that no setting meets the targets, and not just that none was found."""
    settings_allowed: float | None = None
    """How many settings no `assert` rules out, if all were tried. From here on, only for a best setting."""
    ties: int = 0
    """How many other settings are as good as the best, or cannot be told from it."""
    local_best: bool = False
    """No step of one knob, or trade between two, was seen to do better."""
    idle: tuple[str, ...] = ()
    """The knobs that have no say in the measures."""

    def to_frame(self) -> Frame:
        """A row for each target."""
        return _frames.of_records(Verdict, self.targets)


@dataclass(frozen=True, kw_only=True, repr=False)
class Weights(Report):
    """What a step of each knob is worth, and the odds from which the steps were taken."""

    measure: str
    unit: str | None = None
    weights: tuple[Weight, ...]

    def to_frame(self) -> Frame:
        """A row for each knob."""
        return _frames.of_records(Weight, self.weights)


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison(Answer):
    """The results of two sides, and how they differ."""

    results: tuple[Result, ...]
    differences: tuple[Difference, ...]

    def to_frame(self) -> Frame:
        """A row for each difference."""
        return _frames.of_records(Difference, self.differences)


@dataclass(frozen=True, kw_only=True, repr=False)
class Review(Report):
    """What is amiss in a design, and its odds as it is set."""

    expectations: tuple[Verdict, ...]
    findings: tuple[Finding, ...]

    @property
    def holds(self) -> bool:
        """No `expect` line is missed or unsettled."""
        return all(each.verdict not in ("missed", "unsettled") for each in self.expectations)

    def to_frame(self) -> Frame:
        """A row for each finding."""
        return _frames.of_records(Finding, self.findings)


@dataclass(frozen=True, kw_only=True, repr=False)
class Playtest(Report):
    """How a game plays with bots. Each setting has a result and a study; `players` are those of the first."""

    results: tuple[Result, ...]
    studies: tuple[Study, ...]
    findings: tuple[Finding, ...]
    skill: tuple[Skill, ...]
    options: tuple[OptionUse, ...]

    def to_frame(self) -> Frame:
        """A row for each option."""
        return _frames.of_records(OptionUse, self.options)


@dataclass(frozen=True, kw_only=True, repr=False)
class Ratings(Answer):
    """The rows of a table on one scale, highest first."""

    ratings: tuple[Rating, ...]
    unrated: tuple[Unrated, ...]
    scale: Literal["points", "elo", "measure"]
    measure: str
    unit: str | None = None
    pairs: int
    misfit: float | None = None
    """How far one pair typically is from what its ratings say: a factor, or a gap in Elo."""
    level_column: str | None = None
    correlation: float | None = None
    """Spearman's, of the ratings with the stated levels."""

    def to_frame(self) -> Frame:
        """A row for each rating."""
        return _frames.of_records(Rating, self.ratings)


@dataclass(frozen=True, kw_only=True, repr=False)
class Trace(Answer):
    """One play. It is not `finished` if it ran past its steps."""

    knobs: Mapping[str, Value]
    seed: int
    play: int
    finished: bool
    events: tuple[Event, ...]
    as_player: int | None = None
    tokens: tuple[Token, ...] = ()
    """Each change that the rules made with `draw_token`."""

    def to_frame(self) -> Frame:
        """A row for each event."""
        return _frames.of_records(Event, self.events)
