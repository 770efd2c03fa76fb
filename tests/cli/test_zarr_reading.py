"""Stores from zarr-python and tensorstore: their samples, their meaning, and their faults."""

import json
import shutil
from pathlib import Path

import numcodecs
import numpy as np
import pytest
import zarr
from zarr import codecs

from support.arrays import TYPES, Nrrd, load, numbers
from support.compare import assert_close, assert_samples
from support.programs import FAILURE, IS_SANITIZED, apply, gput, refusal, run, stats
from support.stores import assert_level, by_tensorstore, edit_json, levels_of, write_image

SEEDS = range(12 if IS_SANITIZED else 60)


def noise(shape, dtype="uint16", seed=0):
    return np.random.default_rng(seed).integers(0, 120, shape).astype(dtype)


def pick(random, *choices):
    return choices[random.integers(len(choices))]


def random_layout(random):
    """A shape, its chunks, a shard of whole chunks, and a box to fill."""
    shape = random.integers(1, 24, random.integers(1, 5))
    chunks = random.integers(1, 12, len(shape)).clip(shape // 4)
    box = tuple(slice(random.integers(size), None) for size in shape)
    return (
        shape.tolist(),
        chunks.tolist(),
        (chunks * random.integers(1, 4, len(shape))).tolist(),
        box,
    )


def assert_read_whole_and_in_part(expected, random):
    assert_close(apply("save -f nrrd -i a.zarr").data.T, expected)
    low, high = np.sort(random.integers(0, expected.shape, (2, expected.ndim)), axis=0)
    words = [" ".join(map(str, corner[::-1])) for corner in (low, high)]
    part = apply(f"crop -min {words[0]} -max {words[1]} -i a.zarr").data.T
    assert_close(part, expected[tuple(map(slice, low, high + 1))])


def random_version_2(random, dtype):
    compressors = [None, *(numcodecs.get_codec({"id": id}) for id in ("zstd", "gzip", "zlib"))]
    compressors += [numcodecs.LZ4(), numcodecs.BZ2()]
    blosc = numcodecs.Blosc(pick(random, "lz4", "zstd", "blosclz"), 5, int(random.integers(3)), 256)
    dtype = dtype.newbyteorder(pick(random, "<", ">"))
    filters = [None, None, [numcodecs.Shuffle(dtype.itemsize)]]
    if dtype.isnative and dtype.name in TYPES:
        filters.append([numcodecs.Delta(dtype)])
    return {
        "zarr_format": 2,
        "dtype": dtype,
        "order": pick(random, "C", "F"),
        "compressors": pick(random, blosc, pick(random, *compressors)),
        "filters": pick(random, *filters),
        "chunk_key_encoding": {"name": "v2", "separator": pick(random, ".", "/")},
    }


def random_version_3(random, dtype, shards):
    blosc = codecs.BloscCodec(shuffle=pick(random, "shuffle", "bitshuffle"), blocksize=256)
    compressor = pick(random, blosc, codecs.ZstdCodec(checksum=True), codecs.GzipCodec())
    place = pick(random, "start", "end")
    return {
        "dtype": dtype,
        "shards": pick(random, None, {"shape": tuple(shards), "index_location": place}),
        "filters": [codecs.TransposeCodec(order=random.permutation(len(shards)).tolist())],
        "serializer": codecs.BytesCodec(endian=pick(random, "little", "big")),
        "compressors": pick(random, None, [compressor], [compressor, codecs.Crc32cCodec()]),
        "chunk_key_encoding": {
            "name": pick(random, "default", "v2"),
            "separator": pick(random, ".", "/"),
        },
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_arrays_of_zarr_python(seed):
    random = np.random.default_rng(seed)
    shape, chunks, shards, box = random_layout(random)
    dtype = np.dtype([*TYPES, "bool", "float16"][seed // 2 % 12])
    fills = [np.nan, -np.inf, 0.5] if dtype.kind == "f" else [0, 1]
    fills += [np.iinfo(dtype).max] if dtype.kind in "iu" else []
    options = (
        random_version_2(random, dtype) if seed % 2 else random_version_3(random, dtype, shards)
    )
    array = zarr.create_array(
        "a.zarr", shape=shape, chunks=chunks, fill_value=pick(random, *fills), **options
    )
    array[box] = noise(shape, dtype, seed)[box]
    assert_read_whole_and_in_part(array[...], random)


@pytest.mark.parametrize("seed", SEEDS)
def test_arrays_of_tensorstore(seed):
    """It also transposes whole shards, and nests them."""
    random = np.random.default_rng(1000 + seed)
    shape, chunks, shards, box = random_layout(random)
    order = random.permutation(len(shape)).tolist()
    compressor = {"name": pick(random, "blosc", "zstd", "gzip", "crc32c")}
    chain = [{"name": "bytes", "configuration": {"endian": "big"}}, compressor]
    for inner in [chunks, shards][: seed % 3]:
        settings = {"chunk_shape": [inner[axis] for axis in order], "codecs": chain}
        settings["index_location"] = pick(random, "start", "end")
        chain = [{"name": "sharding_indexed", "configuration": settings}]
    metadata = {
        "shape": shape,
        "data_type": TYPES[seed % 10],
        "fill_value": 7,
        "chunk_grid": {
            "name": "regular",
            "configuration": {"chunk_shape": [size * (1 + seed % 2) for size in shards]},
        },
        "codecs": [{"name": "transpose", "configuration": {"order": order}}, *chain],
    }
    array = by_tensorstore("a.zarr", driver="zarr3", metadata=metadata, create=True)
    array[box] = noise(shape, TYPES[seed % 10], seed)[box]
    assert_read_whole_and_in_part(array.read().result(), random)


@pytest.mark.parametrize(
    ("fill", "value"), [("0x3fc00000", 1.5), ("0", 0), (None, 0), (np.nan, np.nan), (1e300, np.inf)]
)
def test_fill_values_as_writers_spell_them(fill, value):
    zarr.create_array("a.zarr", shape=(3,), dtype="float32")
    edit_json("a.zarr/zarr.json", lambda array: array.update(fill_value=fill))
    assert_samples(apply("copy -i a.zarr").data, np.full(3, value, "float32"))


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("names", ["yx", "zyx", "xyz", "cyx", "tczyx"])
def test_each_level_has_its_scale_and_translation_and_then_the_image_s(version, names):
    random = np.random.default_rng(len(names))
    count = len(names)
    levels = [noise([size] * count) for size in (5, 3, 2)]
    transforms = [random.uniform([[0.1], [-9]], 9, (2, count)).tolist() for _ in levels]
    common = [{"type": kind, kind: [1.5] * count} for kind in ("scale", "translation")]
    paths = ["full", "s1/image", "0"]
    write_image(
        "a.zarr", levels, names, version=version, paths=paths, transforms=transforms, common=common
    )
    stated = list(levels_of("a.zarr"))
    for name, number in (("", 0), ("/", 0), ("/1", 1), ("/s1/image", 1), ("/2", 2), ("/0", 2)):
        assert_level(apply(f"copy -i a.zarr{name}"), *stated[number])
    assert "3 levels" in refusal(FAILURE, "copy -i a.zarr/3")


def test_units_channels_and_padding_axes():
    axes = [{"name": "t", "type": "time", "unit": "minute"}, {"name": "c", "type": "channel"}]
    units = {"z": "micrometer", "y": "nanometer", "x": "nanometer"}
    axes += [{"name": name, "type": "space", "unit": unit} for name, unit in units.items()]
    omero = {"channels": [{"label": "DAPI\nµ", "color": "0000FF"}, {"color": "not one"}]}
    transforms = [([2, 1, 0.5, 80, 80], [0] * 5)]
    for shape, kept in (((3, 2, 4, 5, 6), [6, 5, 4, 2, 3]), ((1, 2, 1, 5, 6), [6, 5, 2])):
        write_image(
            "a.zarr", [noise(shape)], "tczyx", axes=axes, transforms=transforms, omero=omero
        )
        array = apply("copy -i a.zarr")
        assert list(array.data.shape) == kept
        assert array.key_values == {
            "gput_channel0_name": "DAPI\\nµ",
            "gput_channel0_color": "0000ff",
        }
        if len(kept) == 5:
            assert_close(numbers(array.fields["spacings"]), [80, 80, 500, np.nan, 2])
            assert array.fields["units"] == '"nm" "nm" "nm" "" "min"'
            assert array.fields["kinds"] == "domain domain domain list time"


def test_orientation_of_another_writer_claims_no_place_in_a_patient():
    """As ngff-zarr writes an ITK image that runs toward R, A and S: its origin is in LPS."""
    ways = {"z": "inferior-to-superior", "y": "posterior-to-anterior", "x": "left-to-right"}
    axes = [
        {"name": name, "type": "space", "orientation": {"type": "anatomical", "value": way}}
        for name, way in ways.items()
    ]
    write_image("a.zarr", [noise((4, 5, 6))], "zyx", axes=axes, transforms=[([3, 2, 1], [7, 8, 9])])
    array = apply("copy -i a.zarr")
    assert "space" not in array.fields
    assert_level(array, *next(levels_of("a.zarr")))


def test_labels_have_their_names_and_are_never_blended():
    write_image("a.zarr", [noise((4, 6, 8))], "zyx")
    zarr.open_group("a.zarr/labels", mode="w")
    labels = np.random.default_rng(1).choice(np.uint8([0, 3, 90]), (4, 6, 8))
    described = {"properties": [{"label-value": 90, "name": "nucleus"}]}
    write_image("a.zarr/labels/cells", [labels], "zyx", **{"image-label": described})
    rows = stats("-i a.zarr --labels a.zarr/labels/cells")
    assert [(row["name"], row["count"]) for row in rows if row["label"] == 90] == [
        ("nucleus", (labels == 90).sum())
    ]
    enlarged = apply("resample -s x2 x2 x2 -i a.zarr/labels/cells/0").data
    assert set(np.unique(enlarged)) == {0, 3, 90}


def test_plate_lists_its_fields_and_a_missing_well_keeps_its_number():
    wells = [{"path": path} for path in ("B/2", "A/1", "A/10")]
    zarr.open_group("p.zarr", mode="w").attrs["ome"] = {"plate": {"wells": wells}}
    for seed, path in enumerate(("B/2", "A/10")):
        well = zarr.open_group(f"p.zarr/{path}", mode="w")
        well.attrs["ome"] = {"well": {"images": [{"path": "0"}]}}
        write_image(f"p.zarr/{path}/0", [noise((4, 5), seed=seed)], "yx")
    assert "3 images" in refusal(FAILURE, "copy -i p.zarr")
    assert "p.zarr#2: 5x4 of ushort, A/10/0" in gput("head p.zarr").decode()
    assert "missing" in refusal(FAILURE, "copy -i p.zarr#1")
    gput("copy -i p.zarr/B/2/0/ p.zarr#2 -o {stem}.nrrd")
    assert_samples(load("p_B_2_0.nrrd").data.T, noise((4, 5)))
    assert_samples(load("p_2.nrrd").data.T, noise((4, 5), seed=1))


@pytest.mark.parametrize("path", ["../b.zarr/0", "0/../../b.zarr/0", "ABSOLUTE", "link", "."])
def test_no_path_leads_outside_the_store(path):
    for name in ("a.zarr", "b.zarr"):
        write_image(name, [noise((4, 5))], "yx", version=2)
    outside = Path("b.zarr/0").resolve()
    Path("a.zarr/link").symlink_to(outside)
    path = path.replace("ABSOLUTE", str(outside))
    edit_json("a.zarr/.zattrs", lambda own: own["multiscales"][0]["datasets"][0].update(path=path))
    assert "does not lie inside the store" in refusal(FAILURE, "copy -i a.zarr")


def regular(*sizes):
    return {"name": "regular", "configuration": {"chunk_shape": sizes}}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"codecs": ["bytes", {"name": "zfpy"}]}, '"zfpy" is not supported'),
        ({"storage_transformers": [{"name": "manifest"}]}, '"manifest"'),
        ({"chunk_grid": {"name": "rectilinear"}}, '"rectilinear"'),
        ({"offset": {"by": 3}}, '"offset"'),
        ({"data_type": "string"}, '"string"'),
        ({"data_type": "complex64"}, "complex"),
        ({"fill_value": -1}, "fill_value"),
        ({"shape": [2**40, 2**40]}, "limit"),
        ({"shape": [2**20, 2**20], "chunk_grid": regular(1, 1)}, "limit"),
        ({"chunk_grid": regular(2**20, 2**20)}, "limit"),
        ({"shape": [4, -5]}, "not a size"),
        ({"shape": [0, 5]}, "empty"),
        ({"chunk_grid": regular(4)}, "2 axes"),
        ({"zarr_format": 4}, "zarr_format"),
    ],
    ids=str,
)
def test_what_cannot_be_read_is_named(change, cause):
    zarr.create_array("a.zarr", data=noise((4, 5)))
    edit_json("a.zarr/zarr.json", lambda array: array.update(change))
    assert cause in refusal(FAILURE, "copy -i a.zarr")


def test_other_places_than_a_store_are_named():
    assert "URL" in refusal(FAILURE, "head s3://bucket/a.zarr")
    Path("a.zarr/0").mkdir(parents=True)
    assert "hidden files" in refusal(FAILURE, "head a.zarr")
    Path("a.zarr/.zattrs").write_text('{"multiscales": [')
    assert ".zattrs: it is not valid JSON" in refusal(FAILURE, "head a.zarr")


def test_metadata_as_editors_and_python_save_it():
    write_image("a.zarr", [noise((4, 5))], "yx", version=2)
    clean = gput("copy -i a.zarr")
    attributes = json.loads(Path("a.zarr/.zattrs").read_text()) | {"x": [np.nan, -np.inf, '"NaN']}
    Path("a.zarr/.zattrs").write_text(json.dumps(attributes, indent=1), "utf-8-sig", newline="\r\n")
    assert gput("copy -i a.zarr") == gput("copy -i a.zarr/.zattrs") == clean


@pytest.mark.parametrize("shards", [None, (8, 16)])
@pytest.mark.parametrize("compressor", [None, "blosc", "zstd", "gzip"])
@pytest.mark.parametrize("damage", ["empty", "cut", "link", "folder"])
def test_damaged_chunk_is_named(damage, compressor, shards):
    made = {"blosc": codecs.BloscCodec, "zstd": codecs.ZstdCodec, "gzip": codecs.GzipCodec}
    options = {"chunks": (8, 8), "shards": shards, "compressors": compressor and made[compressor]()}
    zarr.create_array("a.zarr", data=noise((16, 16)), **options)
    file = Path("a.zarr/c/1/0")
    file.write_bytes(file.read_bytes()[:-9] if damage == "cut" else b"")
    if damage == "link":
        file.unlink()
        file.symlink_to("nowhere")
    if damage == "folder":
        shutil.rmtree(file.parent)
        file.parent.symlink_to("nowhere")
    assert "a.zarr/c/1/0" in refusal(FAILURE, "copy -i a.zarr -o out.nrrd")
    assert not Path("out.nrrd").exists()
    assert_samples(apply("slice -a 1 -p 7 -i a.zarr").data, noise((16, 16))[7])


def test_flipped_bit_in_a_store_that_gput_wrote_is_refused():
    Nrrd(noise((40, 30, 40))).save("in.nrrd")
    gput("copy -i in.nrrd -o a.zarr")
    file = Path("a.zarr/0/c/0/0/0")
    clean = file.read_bytes()
    for place in [*np.random.default_rng(2).integers(len(clean), size=10), -1, -9, -30]:
        content = bytearray(clean)
        content[place] ^= 4
        file.write_bytes(content)
        assert "checksum" in refusal(FAILURE, "copy -i a.zarr -o out.nrrd")


def test_file_order_in_little_memory_and_a_long_join():
    data = noise((70, 200, 190))
    zarr.create_array("a.zarr", data=data, chunks=(64, 16, 16), shards=(64, 64, 64))
    assert_samples(apply("copy -i a.zarr --memory 2M").data.T, data)
    joined = apply("join -a 2 -i" + " a.zarr" * 5 + " then slice -a 2 -p 283")
    assert_samples(joined.data.T, data[3])


def spoil_chunks(level, is_spared):
    spoiled = 0
    for file in Path(level, "c").glob("*/*/*"):
        if not is_spared(*map(int, file.parts[-3:])):
            spoiled += file.write_text("x")
    assert spoiled > 0


@pytest.mark.skipif(IS_SANITIZED, reason="large")
def test_view_of_a_large_store_reads_one_level_or_only_its_slices():
    z, y, x = np.ogrid[:272, :336, :400]
    ball = (z - 136) ** 2 + (y - 150) ** 2 + (x - 210) ** 2 < 100**2
    data = ball * np.uint8(100) + np.tile(noise((16, 16, 16), "uint8") // 4, (17, 21, 25))
    Nrrd(data.T, {"spacings": "1 1 1"}).save("in.nrrd")
    gput("copy -i in.nrrd -o a.zarr")
    small = gput("view a.zarr/1 -s 150 -min 0 -max 130")
    shutil.rmtree("a.zarr/0/c")
    result = run("view a.zarr -s 150 -min 0 -max 130")
    assert result.stdout == small
    assert "level 1" in result.stderr

    spot = np.zeros_like(data)
    spot[9, 9, 9] = 3
    gput("copy -o spot.zarr", Nrrd(spot.T, {"spacings": "1 1 1"}, {"gput_values": "labels"}))
    assert not run("view a.zarr --overlay spot.zarr -s 150").stderr.count("spot.zarr")

    array = zarr.create_array("b.zarr", data=data, chunks=(32, 32, 32), compressors=None)
    spoil_chunks("b.zarr", lambda z, y, x: z in (4, 5) or y == 5 or x == 6)
    Nrrd(data.T).save("in.nrrd")
    assert array.nchunks > 1000
    assert gput("view b.zarr -min 0 -max 130") == gput("view in.nrrd -min 0 -max 130")
    assert_close(apply("view b.zarr").data, apply("view in.nrrd").data, absolute=4)
