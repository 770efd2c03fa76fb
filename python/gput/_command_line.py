"""Turning a call's arguments into the words and arrays of a command line."""

import os
import re
import shlex
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gput._nrrd import Nrrd, Spacing

Word = str | os.PathLike[str] | float | np.number[Any] | NDArray[Any]

# These name all their arrays, so the input needs a word too.
_COMMANDS_OF_OPERANDS = {"2op", "3op", "diff", "join"}


def _spacing_of(operand: NDArray[Any], spacing: Spacing | None) -> Spacing | None:
    """An operand has the input's axes, or only its axes of space, or else no spacing."""
    if spacing is None or operand.ndim == len(spacing):
        return spacing
    spatial = [step for step in spacing if step is not None]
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
    def __init__(self, words: Sequence[Word], spacing: Spacing | None, unit: str) -> None:
        self._words = [part for word in words for part in _split(word)]
        if not any(self._words):
            raise ValueError("name a command")
        arrays = [word for word in words if isinstance(word, np.ndarray)]
        if (spacing is not None and not arrays) or (unit and spacing is None):
            raise ValueError("unit needs a spacing, and spacing an array; a file has its own")

        self.has_input = isinstance(words[-1], np.ndarray)
        if self.has_input:
            self._words.pop()
            self._name_input()
            if spacing is not None and len(spacing) != arrays[-1].ndim:
                raise ValueError(
                    f"spacing needs an entry for each axis of the shape {arrays[-1].shape}; "
                    "give None for one of channels or time"
                )
        self.arrays = [Nrrd(array, _spacing_of(array, spacing), unit) for array in arrays]
        texts = list(filter(None, self._words))
        self.has_output = any(re.match(r"(-o|--output)(=|$)", word) for word in texts)
        self.last_command = [b for a, b in pairwise(["then", *texts]) if a == "then"][-1]

    def _name_input(self) -> None:
        first = self._words[: [*self._words, "then"].index("then")]
        if first and first[0] in _COMMANDS_OF_OPERANDS and "-" not in first:
            self._words.insert(len(first), "-")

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
