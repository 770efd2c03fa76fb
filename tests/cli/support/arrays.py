"""NRRD and PNG files as NumPy arrays whose axes are in NRRD order, fastest first."""

import bz2
import gzip
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import png

_TYPE_SPELLINGS = {
    "int8": ["char", "signed char"],
    "uint8": ["uchar", "unsigned char"],
    "int16": ["short"],
    "uint16": ["ushort", "unsigned short"],
    "int32": ["int"],
    "uint32": ["uint", "unsigned int"],
    "int64": ["longlong", "long long int"],
    "uint64": ["ulonglong", "unsigned long long int"],
    "float32": ["float"],
    "float64": ["double"],
}
TYPES = list(_TYPE_SPELLINGS)
_LAYOUT_FIELDS = ("type", "dimension", "sizes", "endian", "encoding", "data file")
_DECODERS = {
    "raw": bytes,
    "gzip": gzip.decompress,
    "bzip2": bz2.decompress,
    "hex": lambda text: bytes.fromhex(text.decode()),
}


def type_name(dtype):
    """The one-word name that NRRD headers, unu and gput all accept."""
    name = np.dtype(dtype).name
    return _TYPE_SPELLINGS[name][0] if name.startswith("float") else name


def dtype_of(name):
    return np.dtype(next(t for t, names in _TYPE_SPELLINGS.items() if name in (t, *names)))


def numbers(text):
    """Every number in the value of a field, NaN included."""
    return np.array([float(word) for word in re.findall(r"nan|-?inf|-?[\d.]+(?:e[-+]?\d+)?", text)])


def vector(values):
    return "(" + ",".join(repr(float(value)) for value in values) + ")"


@dataclass
class Nrrd:
    data: np.ndarray
    fields: dict = field(default_factory=dict)
    key_values: dict = field(default_factory=dict)
    comments: list = field(default_factory=list)

    def with_data(self, data):
        return Nrrd(data, dict(self.fields), dict(self.key_values))

    def encode(self, encoding="raw"):
        lines = [
            "NRRD0005",
            *(f"# {comment}" for comment in self.comments),
            f"type: {type_name(self.data.dtype)}",
            f"dimension: {self.data.ndim}",
            f"sizes: {' '.join(map(str, self.data.shape))}",
            *(f"{name}: {value}" for name, value in self.fields.items()),
            "endian: little",
            f"encoding: {encoding}",
            *(f"{key}:={value}" for key, value in self.key_values.items()),
        ]
        samples = self.data.astype(self.data.dtype.newbyteorder("<")).tobytes(order="F")
        if encoding == "gzip":
            samples = gzip.compress(samples, compresslevel=1, mtime=0)
        return "\n".join([*lines, "", ""]).encode() + samples

    def save(self, path, encoding="raw"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(self.encode(encoding))
        return self


def parse_header(content):
    """The fields, key/value pairs and comments of a NRRD file."""
    magic, *lines = content.partition(b"\n\n")[0].decode(errors="replace").strip("\n").split("\n")
    assert magic.startswith("NRRD000"), f"not a NRRD file: {content[:80]!r}"
    fields, key_values, comments = {}, {}, []
    for line in lines:
        if line.startswith("#"):
            comments.append(line[1:].strip())
            continue
        name, separator, value = re.split("(:=|: )", line, maxsplit=1)
        (key_values if separator == ":=" else fields)[name] = value
    return fields, key_values, comments


def _decode_nrrd(content, folder):
    fields, key_values, comments = parse_header(content)
    dtype, encoding = dtype_of(fields["type"]), fields["encoding"].lower()
    if "data file" in fields:
        body = (folder / fields["data file"]).read_bytes()
    else:
        body = content.partition(b"\n\n")[2]
    if encoding == "ascii":
        convert = float if dtype.kind == "f" else int
        samples = np.array([convert(word) for word in body.split()], dtype)
    else:
        stored = dtype.newbyteorder(">" if fields.get("endian") == "big" else "<")
        samples = np.frombuffer(_DECODERS[encoding](body), stored).astype(dtype)
    data = samples.reshape([int(size) for size in fields["sizes"].split()], order="F")
    others = {name: value for name, value in fields.items() if name not in _LAYOUT_FIELDS}
    return Nrrd(data, others, key_values, comments)


def _decode_png(content):
    width, height, rows, info = png.Reader(bytes=content).read()
    assert info["bitdepth"] in (8, 16)
    data = np.array(list(rows), f"uint{info['bitdepth']}").reshape(height, width, -1).T
    return Nrrd(data[0] if len(data) == 1 else data)


def decode(content, folder=Path()):
    return _decode_png(content) if content.startswith(b"\x89PNG") else _decode_nrrd(content, folder)


def load(path):
    return decode(Path(path).read_bytes(), Path(path).parent)


def save_png(path, data):
    channels = len(data) if data.ndim == 3 else 1
    mode = f"{['L', 'LA', 'RGB', 'RGBA'][channels - 1]};{8 * data.itemsize}"
    png.from_array(data.T.reshape(data.shape[-1], -1).tolist(), mode).save(path)
