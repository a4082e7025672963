"""Python's values as the words of a command line, which is how every face puts a question to the engine."""

import difflib
import enum
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from oddsworth._errors import SWITCHES, refusal

REPEATED = ("measure", "only", "as_written", "at", "seats")
OPTIONS = (
    *SWITCHES,
    *REPEATED,
    *("method", "plays", "precision", "seed", "threads", "max_steps", "time_limit", "memory_limit"),
)
_HOMES = {
    "data": "`Model`",
    "add_data": "`Model`",
    "columns": "`Model`",
    "dialect": "`Model`",
    "cluster": "`run`, `sweep` or `playtest`",
    "format": "an answer's `render`",
    "detail": "an answer's `render`",
    "view": "an answer's `render`",
}


def encoded(word: str) -> bytes:
    return word.encode(errors="surrogateescape")


def plain(value: Any) -> Any:
    """Unwraps NumPy's values and enums."""
    if isinstance(value, enum.Enum):
        return value.name
    return value.tolist() if hasattr(value, "tolist") else value


def is_several(value: Any) -> bool:
    return isinstance(plain(value), Iterable) and not isinstance(value, str | bytes | Mapping | enum.Enum)


def holds_lists(values: Any) -> bool:
    """For a knob that is a list: whether these are values to try, and not its one value."""
    return isinstance(values, range) or any(is_several(each) for each in values)


def text_of(name: str, value: Any) -> str:
    value = plain(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, timedelta):
        return str(value.total_seconds())
    if isinstance(value, str | int | float | Fraction | Decimal):
        return str(value)
    raise TypeError(f"`{name}` takes one number, bool or str, not {type(value).__name__}")


def _setting(knob: str, value: Any) -> str:
    if is_several(value):
        return f"[{','.join(_listed(knob, item) for item in value)}]"
    text = text_of(knob, value)
    # Quotes keep a Text from being trimmed or unwrapped.
    return f'"{text}"' if not text or text != text.strip() or text[0] == '"' else text


def _listed(knob: str, value: Any) -> str:
    text = _setting(knob, value)
    if is_several(value):
        return text
    if text.count('"') % 2 or ('"' in str(value) and "," in text):
        raise refusal(
            "bad-knob-value",
            f"the quotes in `{value}` cannot be part of a list",
            f"ask about that `{knob}` by itself",
        )
    return (
        f'"{text}"'
        if text[0] != '"' and ("," in text or text[0] == "[" or (".." in text and " " in text))
        else text
    )


def _values(knob: str, values: Any) -> str:
    if not is_several(values):
        return text_of(knob, values)
    if isinstance(values, range) and values and values.step > 0:
        return f"{values[0]}..{values[-1]} step {values.step}"
    texts = [_listed(knob, value) for value in values]
    if not texts:
        raise refusal("bad-knob-value", f"`{knob}` has no values to try", "give it at least one")
    return ",".join(texts)


def by_name(given: str | Iterable[str] | Mapping[str, Any] | None) -> dict[str, Any]:
    """One knob, several, or a dict of them. None stands for a knob's own range or step."""
    if isinstance(given, Mapping):
        return dict(given)
    return dict.fromkeys([given] if isinstance(given, str) else given or ())


def target_of(measure: str, wanted: Any) -> str:
    if isinstance(wanted, Mapping):
        return ", ".join(f"{text_of(measure, value)}: {float(p)!r}" for value, p in wanted.items())
    ends = wanted if is_several(wanted) else [wanted]
    numbers = [float(end) if isinstance(end, Fraction) else end for end in ends]
    return "..".join("" if end is None else text_of(measure, end) for end in numbers)


@dataclass
class Words:
    flags: list[str] = field(default_factory=list)

    def add(self, option: str, value: Any) -> None:
        """Leaves out an option that is None."""
        flag = "--" + option.replace("_", "-")
        if value is None:
            return
        if option in (*SWITCHES, "all_rows", "detail", "story", "lowest_first"):
            self.flags += [flag] if value else []
            return
        for each in value if option in REPEATED and is_several(value) else [value]:
            self.flags.append(f"{flag}={text_of(option, each)}")

    def set(self, option: str, knobs: Mapping[str, Any]) -> None:
        for knob, value in knobs.items():
            self.add(option, f"{knob}={_setting(knob, value)}")

    def vary(self, option: str, knobs: Mapping[str, Any]) -> None:
        for knob, values in knobs.items():
            self.add(option, knob if values is None else f"{knob}={_values(knob, values)}")

    def encoded(self) -> list[bytes]:
        return [encoded(flag) for flag in self.flags]


def check_unambiguous(options: Iterable[str], known: Collection[str], placed: Collection[str]) -> None:
    """A guess at which was meant could give a wrong answer that looks right."""
    for name in options:
        if name in known and name not in placed:
            raise refusal(
                "bad-option",
                f"`{name}` is both an option and a knob of these rules",
                f'set the knob with `knobs={{"{name}": ...}}`; beside that, `{name}=` is the option',
            )


def check_known(keywords: Iterable[str], known: Collection[str], options: Collection[str]) -> None:
    """The engine can suggest a knob for a slip, but not an option."""
    for name in keywords:
        if name in _HOMES and name not in known:
            raise refusal(
                "bad-option",
                f"`{name}` is no knob, and no option of this question",
                f"it goes to {_HOMES[name]}",
            )
        near = difflib.get_close_matches(name, [*known, *options], 1, 0.7)
        if name not in known and near and near[0] not in known and near[0] != name:
            raise refusal(
                "unknown-knob", f"there is no knob or option called `{name}`", f"did you mean `{near[0]}`?"
            )
