"""Run gput's commands on NumPy arrays.

    smooth = gput.run("filter -k gauss:2mm", volume, spacing=(3, 1, 1))
    rows = gput.table("stats --shape --labels", labels, volume)

Both functions take the words of a command line. A string is split as a shell would split it, and a
path or a number is one word. An array among the words is an operand, and a last one is the input.

Arrays and `spacing` are in NumPy's order: z, y, x. When the input is an array, so are the numbers
of axes in the words, and their lists with a value for each axis.
"""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any, TypeAlias

from numpy.typing import NDArray

from gput._command_line import CommandLine, Word
from gput._nrrd import Step, read_array
from gput._process import Error, call

__all__ = ["Error", "run", "table"]

# Any stands for None, so that callers need not check for it.
ArrayOrNone: TypeAlias = "NDArray[Any] | Any"
Cell = bool | int | float | str | None

# Columns whose text may look like a number, as a label named 7 does.
_TEXT_COLUMNS = {"file", "reference", "name", "channel_name", "unit", "time_unit"}
_LITERALS: dict[str, Cell] = {"": None, "true": True, "false": False}


def run(*words: Word, spacing: Iterable[Step] | None = None, unit: str = "") -> ArrayOrNone:
    """Return the array that a command gives, or None if the words send it to a file with -o.

    `spacing` has the size of a voxel along each axis of the input, or "c" for channels and "t" for
    time. `unit` is its unit, such as "um"; by default, whichever unit the words use.
    A failure raises `Error`.
    """
    return call(CommandLine(words, spacing, unit), read_array)


def table(
    *words: Word, spacing: Iterable[Step] | None = None, unit: str = ""
) -> list[dict[str, Any]]:
    """Return the rows that `stats`, `diff` or `head` gives as CSV, with None for an empty cell.

    The arguments are those of `run`. If `diff` finds a difference, `same` is False.
    """
    line = CommandLine(words, spacing, unit)
    if line.has_output:
        raise ValueError("gput.table returns the rows; to write them with -o, use gput.run")
    return call(line, _read_rows, "--csv") or []


def _read_rows(stream: io.BufferedReader) -> list[dict[str, Any]]:
    text = stream.read().decode(errors="surrogateescape")
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return [
        {column: _parse_cell(column, cell) for column, cell in row.items() if column != "error"}
        for row in csv.DictReader(io.StringIO(text, newline=""))
    ]


def _parse_cell(column: str, text: str) -> Cell:
    if column in _TEXT_COLUMNS:
        # The apostrophe is there for spreadsheets.
        return re.sub(r"^'(?=[-=+@\t\r])", "", text) or None
    if text.lstrip("-").isdigit():
        return int(text)
    try:
        return float(text)
    except ValueError:
        return _LITERALS.get(text, text)
