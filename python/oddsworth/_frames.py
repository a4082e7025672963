"""pandas frames, in for `load` and out of answers. pandas is imported only when a frame is asked for."""

import csv
import dataclasses
import io
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from oddsworth._reading import fraction_of
from oddsworth._records import Mix, Result
from oddsworth._words import encoded, plain

Frame = Any
"""A `pandas.DataFrame`, which cannot be named where pandas is not installed."""
Table = str | os.PathLike[str] | Iterable[Mapping[str, Any]] | Frame
Data = Mapping[str, Table | Sequence[Table]] | Table | Sequence[Table] | None


def _cell(value: Any) -> Any:
    value = plain(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Mapping):
        return {str(name): _cell(each) for name, each in value.items()}
    if isinstance(value, Iterable):
        return [_cell(each) for each in value]
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


def _rows(table: Table) -> Any:
    if not hasattr(table, "columns"):
        return table
    frame: Frame = table
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    if not frame.columns.is_unique:
        raise ValueError(f"the frame has two columns called {frame.columns[frame.columns.duplicated()][0]!r}")
    return frame.to_dict("records")


def _sheets(given: Any) -> list[Table]:
    """A list is several sheets, unless its items are rows."""
    if not isinstance(given, list | tuple) or not given:
        return [given]
    first = given[0]
    holds_rows = isinstance(first, list | tuple) and any(isinstance(row, Mapping) for row in first)
    is_sheet = isinstance(first, str | os.PathLike) or hasattr(first, "columns") or holds_rows
    return list(given) if is_sheet else [given]


def swaps_of(data: Data, keeps_own: bool) -> list[tuple[bytes, bytes, bytes | None, bool]]:
    """What `--data` or `--add-data` would say. Frames go as JSON, in which no number can be misread."""
    if data is None:
        return []
    swaps: list[tuple[bytes, bytes, bytes | None, bool]] = []
    for name, sheets in data.items() if isinstance(data, Mapping) else [("", data)]:
        for table in _sheets(sheets):
            if isinstance(table, str | os.PathLike):
                swaps.append((encoded(name), os.fsencode(table), None, keeps_own))
            else:
                text = json.dumps(_cell(_rows(table)), indent=0).encode()
                swaps.append((encoded(name), encoded(f"{name or 'the table'} (as given)"), text, keeps_own))
    return swaps


def _frame(rows: Sequence[Any], columns: Sequence[str]) -> Frame:
    try:
        import pandas
    except ImportError as missing:
        raise ImportError("`to_frame` needs pandas: pip install pandas") from missing
    return pandas.DataFrame(rows, columns=columns)


def of_records(kind: Any, records: Iterable[Any]) -> Frame:
    names = [field.name for field in dataclasses.fields(kind)]
    return _frame([[getattr(record, name) for name in names] for record in records], names)


def of_outcomes(result: Result) -> Frame:
    rows: list[dict[str, Any]] = []
    for output in result.outputs:
        shared = {"label": output.label, "method": output.method, "per_play": output.per_play}
        rows += [
            {**shared, "value": r.value, "p": r.p, "error": r.error, "fraction": r.fraction}
            for r in output.rows
        ]
        rows += [{**shared, "low": b.low, "high": b.high, "p": b.p, "error": b.error} for b in output.bins]
    extras = [name for name in ("low", "high", "fraction") if any(row.get(name) is not None for row in rows)]
    return _frame(rows, ["label", "value", "p", "error", "method", "per_play", *extras])


def of_mixes(mixes: Iterable[Mix]) -> Frame:
    rows = [
        [mix.choice, mix.by, mix.knows, mix.per_play, pick.option, pick.p, pick.loses]
        for mix in mixes
        for pick in mix.options
    ]
    return _frame(rows, ["choice", "by", "knows", "per_play", "option", "p", "loses"])


def _number(title: str, cell: str) -> object:
    if not cell:
        return None
    return fraction_of(cell) if title.endswith(" (fraction)") else float(cell)


def of_settings(swept: Sequence[str], results: Sequence[Result], sheet: str) -> Frame:
    """The engine's CSV picks the columns. The knobs are taken from the results, so they keep their types."""
    headings, *lines = csv.reader(io.StringIO(sheet))
    titles = headings[len(swept) :]
    rows = [
        [
            *(result.knobs[knob] for knob in swept),
            *(_number(title, cell) for title, cell in zip(titles, line[len(swept) :], strict=True)),
            result.method,
        ]
        for result, line in zip(results, lines, strict=True)
    ]
    return _frame(rows, [*swept, *titles, "method"])
