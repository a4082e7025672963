"""Fills typed records from the JSON that the engine writes. Fields that a record lacks are ignored."""

import dataclasses
import functools
import types
import typing
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

Record = TypeVar("Record")
Reader = Callable[[Any], Any]


def named(*keys: str) -> dict[str, tuple[str, ...]]:
    """The metadata of a field that JSON calls something else."""
    return {"keys": keys}


def fraction_of(text: str) -> Fraction:
    # `int` refuses a text of over 4,300 digits, which exact odds can reach.
    top, _, bottom = text.partition("/")
    return Fraction(int(Decimal(top)), int(Decimal(bottom or 1)))


def _value_of(found: Any) -> Any:
    if isinstance(found, list):
        return tuple(map(_value_of, found))
    if isinstance(found, dict):
        return {name: _value_of(each) for name, each in found.items()}
    return found


def _reader(kind: Any) -> Reader:
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        present = _reader(parts[0])
        return lambda found: None if found is None else present(found)
    if origin is tuple:
        item = _reader(parts[0])
        return lambda found: tuple(map(item, found))
    if dataclasses.is_dataclass(kind):
        return functools.partial(read, kind)
    return fraction_of if kind is Fraction else _value_of


@functools.cache
def _fields(kind: Any) -> dict[str, tuple[str, Reader]]:
    # `Diagnostic` holds its own kind, which it can only name in quotes.
    hints = typing.get_type_hints(kind, localns={kind.__name__: kind})
    return {
        key: (field.name, _reader(hints[field.name]))
        for field in dataclasses.fields(kind)
        for key in field.metadata.get("keys", [field.name])
    }


def read(kind: type[Record], found: Mapping[str, Any], **given: Any) -> Record:
    fields = _fields(typing.cast(Any, kind))
    for key, value in found.items():
        if key in fields:
            name, reader = fields[key]
            given[name] = reader(value)
    return kind(**given)
