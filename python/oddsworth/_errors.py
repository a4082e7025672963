"""Exceptions, and the notes that share their form."""

import json
import re
import shlex
from dataclasses import dataclass

from oddsworth._reading import read

# Where the engine's advice names a flag, these take its `knob=value` in a dict.
_DICTS = {"set": "knobs", "step": "steps", "vary": "vary", "against": "against", "data": "data"}
_SWITCHES = {"all_rows", "best", "explain", "fractions", "look_ahead"}
_RENAMED = {"target": "targets", "strategy": "table"}


def _as_keyword(found: re.Match[str]) -> str:
    try:
        flag, *values = shlex.split(found[1])
    except ValueError:
        return found[0]
    name = flag.replace("-", "_")
    if len(values) == 3 and values[1] == "--target":
        return f'`targets={{"{values[0]}": "{values[2]}"}}`'
    keyword = _DICTS.get(name) or _RENAMED.get(name, name)
    if not values:
        return f"`{keyword}={'True' if name in _SWITCHES else ''}`"
    value = " ".join(values)
    if name in _DICTS and "=" in value:
        knob, _, value = value.partition("=")
        return f'`{keyword}={{"{knob}": {_literal(value)}}}`'
    return f"`{keyword}={_literal(value)}`"


def _literal(value: str) -> str:
    return value if value.isdigit() or value == "..." else f'"{value}"'


def in_python(text: str) -> str:
    """The engine words its advice for the command line. This turns `--plays 100` into `plays=100`."""
    return re.sub(r"`--([a-z][^`\n]*)`", _as_keyword, text)


@dataclass(frozen=True)
class Diagnostic:
    """An error or a note, with its place when it has one. Lines and columns count from 1."""

    message: str
    hint: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    length: int | None = None
    rolls: tuple[str, ...] = ()
    """For an error during a play, the rolls that led to it."""
    related: "tuple[Diagnostic, ...]" = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "message", in_python(self.message))
        object.__setattr__(self, "hint", self.hint and in_python(self.hint))


class Error(Exception):
    """A fault in the rules, their data or the options. The other attributes are the first diagnostic's."""

    def __init__(self, text: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(text)
        self.diagnostics = diagnostics or (Diagnostic(text),)
        first = self.diagnostics[0]
        self.message, self.hint = first.message, first.hint
        self.file, self.line, self.column = first.file, first.line, first.column


class LimitError(Error):
    """The question is too large for its time, its memory or the exact engine."""


class ClusterError(Error):
    """The cluster cannot be reached, or cannot do the work."""


def refusal(message: str, hint: str, kind: type[Error] = Error) -> Error:
    return kind(f"{message}\n  hint: {hint}", (Diagnostic(message, hint),))


def from_native(is_limit: bool, document: bytes, page: bytes) -> Error:
    """The native module calls this for each error that it raises."""
    diagnostics = tuple(read(Diagnostic, each) for each in json.loads(document)["errors"])
    text = in_python(page.decode(errors="replace")).removeprefix("error: ").rstrip()
    return (LimitError if is_limit else Error)(text, diagnostics)
