"""NumPy arrays as NRRDs, in both directions."""

import io
import json
import math
import weakref
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

# For one axis: the size of a voxel, or that it holds channels or time.
Step = float | Literal["c", "t"]

# NumPy's names for NRRD's types, as gput writes them.
_DTYPES = {
    "signed char": "int8",
    "unsigned char": "uint8",
    "short": "int16",
    "unsigned short": "uint16",
    "int": "int32",
    "unsigned int": "uint32",
    "long long int": "int64",
    "unsigned long long int": "uint64",
    "float": "float32",
    "double": "float64",
}
_NRRD_TYPES = {dtype: name for name, dtype in _DTYPES.items()}

# An axis's spacing, kind, label and unit.
_OTHER_AXES: dict[Step, tuple[str, str, str, str]] = {
    "c": ("nan", "list", '"channel"', '""'),
    "t": ("nan", "time", '""', '""'),
}

# The results that gput marked as label maps, by id. A plain array has no place for the mark.
_label_maps: weakref.WeakValueDictionary[int, NDArray[Any]] = weakref.WeakValueDictionary()


def _geometry_fields(spacing: Sequence[Step], unit: str) -> list[str]:
    axes = []
    for step in reversed(spacing):
        if step in _OTHER_AXES:
            axes.append(_OTHER_AXES[step])
        elif isinstance(step, int | float | np.number) and 0 < step < math.inf:
            axes.append((repr(float(step)), "domain", '""', json.dumps(unit, ensure_ascii=False)))
        else:
            raise ValueError(f'spacing has {step!r}, not a positive number, "c" or "t"')
    fields = zip(("spacings", "kinds", "labels", "units"), zip(*axes, strict=True), strict=True)
    return [f"{name}: {' '.join(values)}" for name, values in fields]


def _marks(array: NDArray[Any]) -> list[str]:
    if array.dtype == bool:
        return ["gput_values:=mask"]
    is_labels = id(array) in _label_maps or id(array.base) in _label_maps
    return ["gput_values:=labels"] if is_labels else []


class Nrrd:
    """A header, and samples that are copied only if their order or type requires it."""

    def __init__(self, array: NDArray[Any], spacing: Sequence[Step] | None, unit: str) -> None:
        if isinstance(array, np.ma.MaskedArray):
            raise TypeError("fill a masked array first; gput takes NaN for a missing sample")
        if array.dtype.kind not in "biuf" or array.itemsize > 8:
            raise TypeError(f"gput takes booleans, integers and floats, not {array.dtype}")
        if array.size == 0:
            raise ValueError(f"the array of shape {array.shape} is empty")
        plain = array.view(np.uint8) if array.dtype == bool else array
        dtype = "float32" if plain.dtype.name == "float16" else plain.dtype.name
        self.samples = np.ascontiguousarray(plain, dtype)
        lines = [
            "NRRD0005",
            f"type: {_NRRD_TYPES[dtype]}",
            f"dimension: {self.samples.ndim}",
            f"sizes: {' '.join(map(str, self.samples.shape[::-1]))}",
            "endian: little",
            "encoding: raw",
            *(_geometry_fields(spacing, unit) if spacing else []),
            *_marks(array),
        ]
        self.header = "\n".join([*lines, "\n"]).encode()


def read_array(stream: io.BufferedReader) -> NDArray[Any] | None:
    """Return None unless the stream has a raw NRRD. A mask of 0 and 1 becomes bool."""
    if not stream.peek().startswith(b"NRRD"):
        return None
    lines = [line.decode(errors="replace") for line in iter(lambda: stream.readline()[:-1], b"")]
    fields = {name: value for name, _, value in (line.partition(": ") for line in lines)}
    if fields.get("encoding") != "raw" or fields.get("endian") == "big":
        return None
    shape = [int(size) for size in fields["sizes"].split()[::-1]]
    array = np.empty(shape, _DTYPES[fields["type"]])
    stream.readinto(array.data)
    if "gput_values:=mask" in lines and array.dtype == np.uint8 and array.max() <= 1:
        return array.view(bool)
    if "gput_values:=labels" in lines or any(line.startswith("Segment0_") for line in lines):
        _label_maps[id(array)] = array
    return array
