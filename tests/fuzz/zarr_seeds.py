"""Writes the seeds of the Zarr fuzzers into the folder that is named."""

import json
import struct
import sys
from pathlib import Path

import numcodecs
import numpy as np

# As in zarr_metadata_fuzzer.cpp.
PATHS = [
    "zarr.json",
    ".zattrs",
    ".zarray",
    "0/zarr.json",
    "0/.zarray",
    "0/.zattrs",
    "1/zarr.json",
    "0/0/zarr.json",
    "0/0/.zarray",
    "c/0/0",
    "0.0",
    "0/c/0/0/0",
    "0/0.0.0",
]
SAMPLES = (np.arange(256) // 5).astype("<u2")


def shard_of(chunks, is_index_first):
    offset, index = 16 * len(chunks) * is_index_first, b""
    for chunk in chunks:
        index += struct.pack("<QQ", offset, len(chunk))
        offset += len(chunk)
    return index + b"".join(chunks) if is_index_first else b"".join(chunks) + index


def write_shards(folder):
    """With the choices of zarr_shard_fuzzer.cpp."""
    codecs = [(0, None)]
    codecs += [(1, numcodecs.Blosc(name, 5, 1, 128)) for name in ("lz4", "zstd", "blosclz", "zlib")]
    names = ("zstd", "gzip", "lz4", "zlib", "bz2", "shuffle")
    codecs += [(2 + i, numcodecs.get_codec({"id": name})) for i, name in enumerate(names)]
    for number, (choice, codec) in enumerate(codecs):
        whole, half = (
            bytes(codec.encode(own) if codec else own) for own in (SAMPLES, SAMPLES[:128])
        )
        for flags, chunk in ((0, whole), (8, whole), (16, shard_of([half, half], False))):
            content = bytes([choice + flags]) + shard_of([chunk, chunk], flags == 8)
            (folder / f"{number}-{flags}").write_bytes(content)


def named(name, **settings):
    return {"name": name, "configuration": settings}


def array3(shape, *codecs, **more):
    return {
        "zarr_format": 3,
        "node_type": "array",
        "shape": shape,
        "data_type": "uint16",
        "fill_value": 0,
        "chunk_grid": named("regular", chunk_shape=shape),
        "chunk_key_encoding": named("default", separator="/"),
        "codecs": [*codecs] or [named("bytes", endian="big")],
    } | more


def array2(shape, **more):
    fields = {"shape": shape, "chunks": shape, "dtype": "<u2", "order": "F", "fill_value": None}
    return {"zarr_format": 2, "compressor": None, "filters": None} | fields | more


def group3(**attributes):
    return {"zarr_format": 3, "node_type": "group", "attributes": {"ome": attributes}}


def image(names, **more):
    types = {"c": "channel", "t": "time"}
    axes = [{"name": name, "type": types.get(name, "space"), "unit": "nanometer"} for name in names]
    steps = [{"type": kind, kind: [2.5] * len(names)} for kind in ("scale", "translation")]
    datasets = [{"path": path, "coordinateTransformations": steps} for path in "01"]
    return {"multiscales": [{"axes": axes, "datasets": datasets}]} | more


def write_stores(folder):
    raw, cube, square = SAMPLES[:8].tobytes(), [2, 2, 2], [2, 4]
    index = {"index_codecs": ["bytes"], "index_location": "start"}
    sharding = named("sharding_indexed", chunk_shape=[4, 1], codecs=["bytes"], **index)
    omero = {"channels": [{"label": "a", "color": "FF0000"}, {"color": "#00ff00"}]}
    colours = [{"label-value": 1, "rgba": [1, 2, 3, 4]}]
    label = {"image-label": {"colors": colours, "properties": [{"label-value": 2, "name": "b"}]}}
    world = {"space": "scanner-xyz", "coordinates": [2, 0, 1], "origin": [1, 2, 3]}
    levels = {"0/zarr.json": array3(cube), "0/c/0/0/0": raw, "1/zarr.json": array3([2, 1, 1])}
    delta = [{"id": "delta", "dtype": "<u2"}, {"id": "shuffle", "elementsize": 2}]
    stores = [
        {"zarr.json": array3(square, dimension_names=["c", "x"]), "c/0/0": raw},
        {"zarr.json": array3(square, data_type="float16", fill_value="0x7e00")},
        {
            "zarr.json": array3(square, named("transpose", order=[1, 0]), sharding),
            "c/0/0": shard_of([raw[:8], raw[8:]], True),
        },
        {".zarray": array2(square, filters=delta), "0.0": raw},
        {".zarray": array2([], dtype=">f8", fill_value="NaN", compressor={"id": "zlib"})},
        {"zarr.json": group3(**image("cyx", omero=omero))} | levels,
        {"zarr.json": group3(**image("zyx", **label))} | levels,
        {"zarr.json": group3(**image("xyz"))} | levels,
        {".zattrs": image("zyx", gput=world), "0/.zarray": array2(cube)},
        {
            ".zattrs": image("tyx", gput={"values": "mask"}),
            "0/.zarray": array2(cube),
            "0/0.0.0": raw,
        },
        {".zattrs": image("tczyx"), "0/.zarray": array2([1, 3, 1, 2, 2])},
        {
            ".zattrs": {"plate": {"wells": [{"path": "0"}, {"path": "1"}]}},
            "0/.zattrs": {"well": {"images": [{"path": "0"}]}},
            "0/0/.zarray": array2(square),
        },
    ]
    for number, files in enumerate(stores):
        pieces = [
            bytes([ord("a") + PATHS.index(path)])
            + (content if isinstance(content, bytes) else json.dumps(content).encode())
            for path, content in files.items()
        ]
        (folder / str(number)).write_bytes(b"FILE".join(pieces))


for name, write in (("shard", write_shards), ("metadata", write_stores)):
    (seeds := Path(sys.argv[1], f"zarr_{name}_fuzzer")).mkdir(parents=True, exist_ok=True)
    write(seeds)
