"""Rules, and the questions that can be put to them."""

import contextlib
import functools
import inspect
import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from oddsworth import _native
from oddsworth._answers import (
    Answer,
    Comparison,
    Pages,
    Playtest,
    Ratings,
    Report,
    Review,
    Solution,
    Sweep,
    Trace,
    Tuning,
    Weights,
)
from oddsworth._errors import refusal
from oddsworth._files import Originals
from oddsworth._frames import Data, swaps_of
from oddsworth._game import Game
from oddsworth._reading import read
from oddsworth._records import Value
from oddsworth._words import (
    OPTIONS,
    Words,
    by_name,
    check_known,
    check_unambiguous,
    encoded,
    holds_lists,
    is_several,
    target_of,
    text_of,
)
from oddsworth._work import see_through

Source = str | os.PathLike[str]
Names = str | Iterable[str] | Mapping[str, Any]
Asked = TypeVar("Asked", bound=Answer)
Given = TypeVar("Given")
Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class Knob:
    """A setting that the rules leave open: its value as written, and the values that a sweep tries."""

    value: Value
    range: tuple[Value, ...]


class Model:
    """Rules that have been checked. A model keeps its files' contents, so it can be pickled or shared.

    `source` is a file, the name of an example, or the rules themselves. `data` replaces the tables that
    they `load`, each with a frame, a list of dicts or a path: `{"monsters.csv": frame}`, or just the frame if
    there is only one. A list of those is joined. `add_data` is the same, but keeps the rules' own rows, and
    `columns` matches fields with headings: `{"hp": "Health"}`. The limits here are for reading the rules and
    their tables, and not for questions.

    Every question takes knobs as keywords, or in a dict as `knobs=`, and the program's options: `method`,
    `fractions`, `measure`, `only`, `explain`, `best`, `look_ahead`, `seats`, `as_written`, `plays`,
    `precision`, `seed`, `threads`, `max_steps`, `time_limit` and `memory_limit`.
    """

    def __init__(
        self,
        source: Source,
        *,
        data: Data = None,
        dialect: Literal["anydice", "roll20", "foundry", "avrae"] | None = None,
        time_limit: float | str | timedelta | None = None,
        memory_limit: int | str | None = None,
        add_data: Data = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        self._source = os.fsdecode(source)
        # The program would read a missing path as rules, and `-` from the keyboard.
        if self._source == "-" or (isinstance(source, os.PathLike) and not os.path.isfile(source)):
            raise refusal(
                "cannot-read",
                f"there is no file called `{self._source}`",
                "give a file, an example or the rules",
            )
        flags = Words()
        flags.add("dialect", dialect)
        flags.add("time_limit", time_limit)
        flags.add("memory_limit", memory_limit)
        flags.vary("column", columns or {})
        work = _native.Work(0, 0)
        sheets = swaps_of(data, keeps_own=False) + swaps_of(add_data, keeps_own=True)
        work.compile(encoded(self._source), sheets, flags.encoded())
        see_through(work)
        self._native = work.model()
        self._originals = Originals(tuple(work.rules()), tuple(work.tables()))

    @functools.cached_property
    def knobs(self) -> Mapping[str, Knob]:
        """By name, in the order declared."""
        return {name: Knob(value, tuple(values)) for name, value, values in self._native.knobs()}

    def run(self, /, *, cluster: Any = None, **keywords: Any) -> Report:
        """What are the odds? `cluster` is a Dask client or a scheduler's address, for a long simulation."""
        return self._ask(Report, "run", self._words(keywords, {"cluster": cluster}), cluster=cluster)

    def sweep(
        self,
        /,
        vary: Names | None = None,
        *,
        cluster: Any = None,
        sort: str | None = None,
        lowest_first: bool | None = None,
        top: int | None = None,
        where: Mapping[str, Any] | None = None,
        **keywords: Any,
    ) -> Sweep:
        """How do the odds change with the knobs?

        A knob that is given several values, as in `ac=range(12, 17)`, is varied. `vary` names knobs to try
        over their own ranges, or is a dict such as `{"ac": "12..16"}`. By default, each of your own knobs
        that has a range is varied. `cluster` is a Dask client or a scheduler's address.

        `sort` is a measure by which to list the results, and `top` keeps the first so many. `where` keeps
        those whose measures are in a range, as in `{"hero wins": (0.4, 0.6)}`.
        """
        rows: dict[str, Any] = {"sort": sort, "lowest_first": lowest_first, "top": top, "where": where}
        # These keywords give way to knobs of the same name.
        keywords |= {
            name: rows.pop(name) for name in [*rows] if name in self.knobs and rows[name] is not None
        }
        words = self._words(keywords, {"cluster": cluster}, by_name(vary))
        for measure, wanted in (rows.pop("where", None) or {}).items():
            words.add("where", f"{measure} in {target_of(measure, wanted)}")
        for option, value in rows.items():
            words.add(option, value)
        return self._ask(Sweep, "sweep", words, cluster=cluster)

    def solve(
        self, /, *, at: str | Iterable[str] | None = None, table: bool = False, **keywords: Any
    ) -> Solution:
        """What is the best play, and what does the tactic as written lose?

        `at` asks what to do in some positions, as in `"total == 18"`, and `table` for the pick in all.
        """
        words = self._words(keywords, {"at": at, "table": table or None})
        words.add("at", at)
        return self._ask(Solution, "solve", words, table=table)

    def tune(
        self, /, targets: Mapping[str, Any] | None = None, vary: Names | None = None, **keywords: Any
    ) -> Tuning:
        """Which setting meets the targets, or with none, the rules' `expect` lines?

        A target is a measure and what it should be: `{"hero wins": 0.6}`, `(0.55, 0.65)`, `(None, 5)` or
        `"55%..65%"`; `"max"` or `"min"`; or a curve, as `"2d6"` or `{1: 0.25, 2: 0.75}`. Knobs are varied as
        in `sweep`.
        """
        if targets is not None and not isinstance(targets, Mapping):
            raise TypeError('`targets` takes a dict, such as {"hero wins": 0.6}')
        words = self._words(keywords, {}, by_name(vary))
        for measure, wanted in (targets or {}).items():
            words.add("measure", measure)
            words.add("target", target_of(measure, wanted))
        return self._ask(Tuning, "tune", words)

    def weights(
        self,
        /,
        measure: str | None = None,
        *,
        steps: Names | None = None,
        unit: str | None = None,
        **keywords: Any,
    ) -> Weights:
        """What is a step of each knob worth?

        `steps` names the knobs to weigh, or is a dict such as `{"hp": 10}`. They are priced in `unit`.
        """
        words = self._words({**keywords, "measure": measure}, {"steps": steps, "unit": unit})
        words.vary("step", by_name(steps))
        words.add("unit", unit)
        return self._ask(Weights, "weights", words)

    def compare(
        self,
        second: "Model | Source | None" = None,
        /,
        *,
        against: Mapping[str, Any] | None = None,
        **keywords: Any,
    ) -> Comparison:
        """What did my change do? The other side is `second`, or these rules, with the knobs in `against`."""
        other = None if second is None else _model_of(second, keywords)
        words = self._words(keywords, {"against": against})
        words.set("against", against or {})
        return self._ask(Comparison, "compare", words, other)

    def check(self, /, vary: Names | None = None, **keywords: Any) -> Review:
        """Is the design sound, and do its `expect` lines hold? Knobs are varied as in `sweep`."""
        return self._ask(Review, "check", self._words(keywords, {}, by_name(vary)))

    def playtest(self, /, vary: Names | None = None, *, cluster: Any = None, **keywords: Any) -> Playtest:
        """Is the game fair, does skill count, and which options matter, when bots play it?

        Each setting of the knobs that are varied, as in `players=range(2, 5)`, is tested. `cluster` is a
        Dask client or a scheduler's address.
        """
        words = self._words(keywords, {"cluster": cluster}, by_name(vary))
        return self._ask(Playtest, "playtest", words, cluster=cluster)

    def rate(
        self,
        /,
        vary: Names | None = None,
        *,
        unit: str | None = None,
        level: str | None = None,
        **keywords: Any,
    ) -> Ratings:
        """How strong is each creature or item, and whose stated level is off?

        `vary` names the knobs that hold the rows, `unit` the row that counts as 1, and `level` a column.
        """
        words = self._words(keywords, {"unit": unit, "level": level}, by_name(vary))
        words.add("unit", unit)
        words.add("level", level)
        return self._ask(Ratings, "rate", words)

    def trace(
        self,
        /,
        play: int | None = None,
        *,
        where: str | None = None,
        as_player: int | None = None,
        story: bool = False,
        **keywords: Any,
    ) -> Trace:
        """What does one play look like? It is number `play`, or the first in which `where` happens.

        With `as_player`, it holds only what that player saw, and with `story`, only the `log` lines.
        """
        own = {"play": play, "where": where, "as_player": as_player, "story": story or None}
        words = self._words(keywords, own)
        words.add("story", story)
        words.add("as", as_player)
        words.add("play", play)
        words.add("where", where)
        return self._ask(Trace, "trace", words)

    def play(self, /, **keywords: Any) -> Game:
        """Takes a seat at the table: the first, against bots, or each that `seats` calls "you"."""
        words = Words(["play", *self._words(keywords, {}).flags, "--", _name_of(self._source)])
        seat, work = _native.Seat(), _native.Work(0, 0)
        work.sit(seat, self._native, words.encoded())
        see_through(work)
        return Game(seat)

    def _words(
        self, keywords: dict[str, Any], own: dict[str, Any], varied: dict[str, Any] | None = None
    ) -> Words:
        """Sorts keywords into options and knobs. `own` are those that the question took for itself."""
        placed = dict(keywords.pop("knobs", None) or {})
        options = {name: keywords.pop(name) for name in OPTIONS if name in keywords}
        used = [name for name, value in {**options, **own}.items() if value is not None]
        check_unambiguous(used, self.knobs, [*placed, *(varied or ())])
        check_known(keywords, self.knobs, [*OPTIONS, *own, "knobs"])
        words = Words()
        words.vary("vary", varied or {})
        for knob, value in [*placed.items(), *keywords.items()]:
            is_list = knob in self.knobs and isinstance(self.knobs[knob].value, tuple)
            if varied is not None and is_several(value) and (not is_list or holds_lists(value)):
                words.vary("vary", {knob: value})
            elif knob in self.knobs and not is_list:
                words.set("set", {knob: text_of(knob, value)})
            else:
                words.set("set", {knob: value})
        for option, value in options.items():
            words.add(option, value)
        return words

    def _ask(
        self,
        kind: type[Asked],
        command: str,
        words: Words,
        second: "Model | None" = None,
        *,
        cluster: Any = None,
        table: bool = False,
    ) -> Asked:
        sources = [self._source] if second is None else [self._source, second._source]
        line = Words([command, *words.flags, "--", *map(_name_of, sources)]).encoded()
        with contextlib.ExitStack() as stack:
            work, carry = _native.Work(0, 0), None
            if cluster is not None:
                from oddsworth._cluster import reach

                courier = stack.enter_context(reach(cluster))
                work, carry = courier.new_work(), courier.carry
            work.ask(self._native, (second or self)._native, line, table)
            see_through(work, carry)
        pages = Pages(work.take_answer(), self._originals | (second or self)._originals)
        # Without a hook to call, Python would not see Ctrl-C until it had read the whole page.
        found = json.loads(pages.render("json", Words()), object_hook=lambda fields: fields)
        if issubclass(kind, Report):
            found["result"] = found["results"][0]
        found["verdict"] = found.get("overview", {}).get("verdict", "")
        found["tokens"] = found.get("board", {}).get("tokens", [])
        if text := work.text():
            found["table"] = text.decode()
        return read(kind, found, _pages=pages)

    def __repr__(self) -> str:
        knobs = "".join(f" {name}={knob.value!r}" for name, knob in self.knobs.items())
        return f"<oddsworth.Model {_name_of(self._source)!r}{knobs}>"

    def __getstate__(self) -> tuple[str, bytes, Originals]:
        return self._source, self._native.packed(), self._originals

    def __setstate__(self, state: tuple[str, bytes, Originals]) -> None:
        work = _native.Work(0, 0)
        work.unpack(state[1])
        see_through(work)
        self._source, self._native, self._originals = state[0], work.model(), state[2]


def _name_of(source: str) -> str:
    """What reports call a model. Rules that were written out are named by their start."""
    first, *rest = source.strip().splitlines() or [""]
    return f"{first[:40]} ..." if rest else first


def _model_of(source: Model | Source, keywords: Mapping[str, Any]) -> Model:
    """A question's limits also hold while its rules are read."""
    if isinstance(source, Model):
        return source
    return Model(source, time_limit=keywords.get("time_limit"), memory_limit=keywords.get("memory_limit"))


def _of_any_source(
    question: Callable[Concatenate[Model, Arguments], Given],
) -> Callable[Concatenate[Model | Source, Arguments], Given]:
    @functools.wraps(question)
    def ask(source: Model | Source, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Given:
        return question(_model_of(source, keywords), *arguments, **keywords)

    ask.__qualname__ = question.__name__
    own = inspect.signature(question)
    first, *rest = own.parameters.values()
    vars(ask)["__signature__"] = own.replace(parameters=[first.replace(name="source"), *rest])
    return ask


run = _of_any_source(Model.run)
sweep = _of_any_source(Model.sweep)
solve = _of_any_source(Model.solve)
tune = _of_any_source(Model.tune)
weights = _of_any_source(Model.weights)
compare = _of_any_source(Model.compare)
check = _of_any_source(Model.check)
playtest = _of_any_source(Model.playtest)
rate = _of_any_source(Model.rate)
trace = _of_any_source(Model.trace)
play = _of_any_source(Model.play)
