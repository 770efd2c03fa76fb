"""Turning a call's arguments into the words and arrays of a command line."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gput._axis_order import in_gputs_order
from gput._nrrd import Nrrd, Step

Word = str | os.PathLike[str] | float | np.number[Any] | NDArray[Any]

# These name all their arrays, so the input needs a word too. The first word of 2op may be a minus.
_FIRST_OPERAND = {"2op": 2, "3op": 2, "diff": 1, "join": 1}


def _spacing_of(operand: NDArray[Any], spacing: Sequence[Step] | None) -> Sequence[Step] | None:
    """An operand has the input's axes, or only its axes of space, or else no spacing."""
    if spacing is None or operand.ndim == len(spacing):
        return spacing
    spatial = [step for step in spacing if not isinstance(step, str)]
    return spatial if operand.ndim == len(spatial) else None


def _split(word: Word) -> Sequence[str | None]:
    """None stands for an array."""
    if isinstance(word, np.ndarray):
        return [None]
    if isinstance(word, str):
        return shlex.split(word)
    if isinstance(word, os.PathLike):
        name = os.fspath(word)
        return [f"./{name}" if name.startswith("-") or name == "then" else name]
    if isinstance(word, int | float | np.number):
        return [str(word)]
    raise TypeError(f"a word is a str, a path, a number or a NumPy array, not {type(word)}")


class CommandLine:
    def __init__(self, words: Sequence[Word], spacing: Iterable[Step] | None, unit: str) -> None:
        self._words = [part for word in words for part in _split(word)]
        if not self._words or not self._words[0]:
            raise ValueError("name a command")
        arrays = [word for word in words if isinstance(word, np.ndarray)]
        self.has_input = isinstance(words[-1], np.ndarray)
        steps = None if spacing is None else list(spacing)
        if (steps is not None and not self.has_input) or (unit and steps is None):
            raise ValueError(
                "unit needs a spacing, and spacing an array as the last word; a file has its own"
            )
        if steps is not None and len(steps) != arrays[-1].ndim:
            raise ValueError(
                f"spacing needs an entry for each axis of the shape {arrays[-1].shape}; "
                'give "c" for one of channels, and "t" for time'
            )
        if self.has_input:
            self._words.pop()
            self._words = in_gputs_order(self._words, arrays[-1].ndim)
            self._name_input()
        self.arrays = [Nrrd(array, _spacing_of(array, steps), unit) for array in arrays]
        pairs = list(pairwise(["then", *(word or "" for word in self._words)]))
        self.last_command = [word for before, word in pairs if before == "then"][-1]
        self.has_output = any(
            re.match("(-o|--output)=", word) or (before in ("-o", "--output") and word != "-")
            for before, word in pairs
        )

    def _name_input(self) -> None:
        """So that no other file can take its place unnoticed."""
        end = [*self._words, "then"].index("then")
        command = str(self._words[0])
        if "-" not in self._words[_FIRST_OPERAND.get(command, 1) : end]:
            self._words[end:end] = ["-"] if command in _FIRST_OPERAND else ["-i", "-"]

    def words(self, files: Sequence[str]) -> list[str]:
        """Put these files in the places of the operands. One completes the NAME= of `calc`."""
        unused = iter(files)
        words: list[str] = []
        for word in self._words:
            if word is not None:
                words.append(word)
            elif words and re.fullmatch(r"\w+=", words[-1]):
                words[-1] += next(unused)
            else:
                words.append(next(unused))
        return words
