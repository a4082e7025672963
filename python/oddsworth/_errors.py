"""Exceptions, and the notes that share their form."""

import json
from dataclasses import dataclass

from oddsworth._reading import read

SWITCHES = ("fractions", "explain", "best", "look_ahead")
_KEYWORDS = {"set": "knobs", "step": "steps", "target": "targets", "strategy": "table", "column": "columns"}


def spelled(command: str, option: str, name: str, value: str) -> str:
    """A remedy as Python would write it, such as `plays=100`. The native module calls this too."""
    literal = value if value.isdigit() or value in ("", "...") else json.dumps(value, ensure_ascii=False)
    if name:
        literal = f'{{"{name}": {literal}}}' if value else f'"{name}"'
    elif option in SWITCHES:
        literal = "True"
    argument = option and f"{_KEYWORDS.get(option, option)}={literal}"
    return f"`{command}({argument})`" if command else f"`{argument}`"


@dataclass(frozen=True)
class Remedy:
    """One clause of a hint, with the option or command that it is about. With neither, it is plain advice."""

    text: str
    """The first `{}` is where the option is named."""
    option: str = ""
    value: str = ""
    name: str = ""
    """The knob, table or measure that the value is for."""
    command: str = ""
    leave_out: bool = False
    joiner: str = ""

    def __str__(self) -> str:
        if not self.option and not self.command:
            return self.text
        return self.text.replace("{}", spelled(self.command, self.option, self.name, self.value), 1)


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
    code: str = ""
    """Its kind, such as "unknown-name". The wording may change between releases, but this does not."""
    remedies: tuple[Remedy, ...] = ()
    """The whole of the hint, clause by clause, if it names an option or a command."""

    def __post_init__(self) -> None:
        if self.remedies:
            object.__setattr__(self, "hint", "".join(f"{each.joiner}{each}" for each in self.remedies))


class Error(Exception):
    """A fault in the rules, their data or the options. The other attributes are the first diagnostic's."""

    def __init__(self, text: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(text)
        self.diagnostics = diagnostics or (Diagnostic(text),)
        first = self.diagnostics[0]
        self.code, self.message, self.hint = first.code, first.message, first.hint
        self.file, self.line, self.column = first.file, first.line, first.column


class LimitError(Error):
    """The question is too large for its time, its memory or the exact engine."""


class ClusterError(Error):
    """The cluster cannot be reached, or cannot do the work."""


def refusal(code: str, message: str, hint: str) -> Error:
    kind = ClusterError if code == "cluster" else Error
    return kind(f"{message}\n  hint: {hint}", (Diagnostic(message, hint, code=code),))


def from_native(is_limit: bool, document: bytes, page: bytes) -> Error:
    """The native module calls this for each error that it raises."""
    diagnostics = tuple(read(Diagnostic, each) for each in json.loads(document)["errors"])
    text = page.decode(errors="replace").removeprefix("error: ").rstrip()
    return (LimitError if is_limit else Error)(text, diagnostics)
