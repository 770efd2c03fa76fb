"""Describing a NumPy array to gput, as a NRRD."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Spacing = Sequence[float | None]

_FLOAT_TYPES = {"float32": "float", "float64": "double"}


def _geometry_fields(spacing: Spacing | None, unit: str) -> list[str]:
    if spacing is None:
        return []
    if not all(step is None or 0 < step < math.inf for step in spacing):
        raise ValueError(f"spacing {tuple(spacing)} must have only positive numbers and None")
    quoted_unit = json.dumps(unit, ensure_ascii=False)
    axes = [
        ("nan", "list", '""') if step is None else (repr(float(step)), "domain", quoted_unit)
        for step in reversed(spacing)
    ]
    fields = zip(("spacings", "kinds", "units"), zip(*axes, strict=True), strict=True)
    return [f"{name}: {' '.join(values)}" for name, values in fields]


class Nrrd:
    """A header, and samples that are copied only if their order or type requires it."""

    def __init__(self, array: NDArray[Any], spacing: Spacing | None, unit: str) -> None:
        if isinstance(array, np.ma.MaskedArray):
            raise TypeError("fill a masked array first; gput takes NaN for a missing sample")
        if array.dtype.kind not in "biuf" or array.itemsize > 8:
            raise TypeError(f"gput takes booleans, integers and floats, not {array.dtype}")
        if array.size == 0:
            raise ValueError(f"the array of shape {array.shape} is empty")
        is_mask = array.dtype == bool
        plain = array.view(np.uint8) if is_mask else array
        name = "float32" if plain.dtype.name == "float16" else plain.dtype.name
        self.samples = np.ascontiguousarray(plain, name)
        lines = [
            "NRRD0005",
            f"type: {_FLOAT_TYPES.get(name, name)}",
            f"dimension: {self.samples.ndim}",
            f"sizes: {' '.join(map(str, self.samples.shape[::-1]))}",
            "endian: little",
            "encoding: raw",
            *_geometry_fields(spacing, unit),
            *(["gput_values:=mask"] if is_mask else []),
        ]
        self.header = "\n".join([*lines, "\n"]).encode()
