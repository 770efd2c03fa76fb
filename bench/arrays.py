"""Just enough NRRD for the benchmarks to read results without the program that wrote them."""

import gzip
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
NRRD_TYPES = {
    "uint8": "unsigned char",
    "int16": "short",
    "int32": "int",
    "uint16": "unsigned short",
    "uint32": "unsigned int",
    "float32": "float",
    "float64": "double",
}
# What is compared of a table of labels.
LABEL_COLUMNS = ["label", "count", "min", "max", "mean", "std"]


def header(dtype: str, shape: tuple[int, ...], more_fields: str = "") -> bytes:
    """`shape` has the slowest axis first, as in NumPy."""
    return (
        f"NRRD0004\ntype: {NRRD_TYPES[dtype]}\ndimension: {len(shape)}\n"
        f"sizes: {' '.join(map(str, reversed(shape)))}\n{more_fields}"
        "endian: little\nencoding: raw\n\n"
    ).encode()


def write(path: Path, array: Array) -> None:
    with path.open("wb") as file:
        file.write(header(array.dtype.name, array.shape))
        array.tofile(file)


def read(path: Path) -> Array:
    if path.suffix == ".png":
        import cv2

        return np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))
    if path.suffix == ".csv":
        with path.open() as table:
            names = table.readline().strip().split(",")
            return np.loadtxt(table, delimiter=",", usecols=[*map(names.index, LABEL_COLUMNS)])
    if path.suffix == ".tif":
        import tifffile

        return np.asarray(tifffile.imread(path))
    if path.suffix == ".gz":
        import nibabel

        return np.asarray(nibabel.Nifti1Image.from_filename(path).dataobj).T
    with path.open("rb") as file:
        lines = [line.decode().strip() for line in iter(file.readline, b"\n")]
        fields = dict(line.split(": ", 1) for line in lines if ": " in line)
        dtype = next(name for name, spelt in NRRD_TYPES.items() if fields["type"] in (name, spelt))
        shape = tuple(int(size) for size in reversed(fields["sizes"].split()))
        if fields["encoding"] == "gzip":
            return np.frombuffer(gzip.decompress(file.read()), dtype).reshape(shape)
        return np.memmap(path, dtype, "r", file.tell(), shape)


def sample_bytes(path: Path) -> int:
    """Of a DICOM slice, the file's size will do."""
    return path.stat().st_size if path.suffix == ".dcm" else read(path).nbytes


def share_differing(result: Array, expected: Array, tolerance: float) -> float:
    result, expected = result.squeeze(), expected.squeeze()
    if result.shape != expected.shape:
        return 1
    size = expected.size
    ours, theirs = (np.array_split(each.reshape(-1), 256) for each in (result, expected))
    count = sum(
        np.count_nonzero(~np.isclose(a.astype(np.float64), b, 0, tolerance))
        for a, b in zip(ours, theirs, strict=True)
    )
    return count / size
