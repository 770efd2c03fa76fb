"""What gput writes is valid OME-Zarr, and every level has NumPy's means or modes."""

import itertools
import os
import warnings
from pathlib import Path

import numpy as np
import pytest
from ome_zarr_models import open_ome_zarr

from support.arrays import TYPES, Nrrd, load, numbers
from support.compare import assert_close, assert_samples, files_in
from support.programs import FAILURE, IS_SANITIZED, ROOT, USAGE, apply, gput, refusal, stats
from support.stores import attributes_of, by_tensorstore, levels_of, samples_of

VERSIONS = pytest.mark.parametrize("version", ["0.5", "0.4"])


def noise(shape, dtype="uint16"):
    random = np.random.default_rng(3)
    if np.dtype(dtype).kind == "f":
        return random.normal(0, 100, shape).astype(dtype)
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)


def write(array, version="0.5", kind="Image", line="copy"):
    """Returns each level's samples, on which both libraries agree, and its geometry."""
    gput(f"{line} -o a.ome.zarr {'-f ome-zarr-0.4' * (version == '0.4')}", array)
    model = open_ome_zarr("a.ome.zarr")
    assert model.ome_zarr_version == version
    assert type(model).__name__.startswith(kind if version == "0.5" else "Image")
    levels = [(samples_of(folder), stated) for folder, stated in levels_of("a.ome.zarr")]
    for number, (samples, _) in enumerate(levels):
        assert_samples(by_tensorstore(f"a.ome.zarr/{number}").read().result(), samples)
    return levels


def cells_of(finer, steps):
    """Each coarse voxel's fine ones along a first axis. At an odd end the last one counts twice."""
    padded = np.pad(
        finer, [(0, size % step) for size, step in zip(finer.shape, steps, strict=True)], "edge"
    )
    corners = itertools.product(*map(range, steps))
    return np.array([padded[tuple(map(slice, at, [None] * len(at), steps))] for at in corners])


def pairs_of(levels):
    """The cells and the samples of each coarser level, whose voxels must lie at their centres."""
    assert len(levels) > 1
    for (finer, before), (coarser, after) in itertools.pairwise(levels):
        steps = [round(after[name][0] / before[name][0]) for name in before]
        for (scale, shift), found, step in zip(before.values(), after.values(), steps, strict=True):
            np.testing.assert_allclose(
                found, (scale * step, shift + scale * (step - 1) / 2), 1e-12, 1e-12
            )
        yield cells_of(finer, steps), coarser


def assert_means(levels):
    for cells, found in pairs_of(levels):
        if found.dtype.kind == "f":
            with warnings.catch_warnings(action="ignore"):
                assert_close(
                    found, np.nanmean(cells.astype(float), 0), absolute=1e-9, relative=1e-6
                )
        else:
            total = cells.astype(object if found.itemsize == 8 else int).sum(0)
            assert_samples(found, ((total + len(cells) // 2) // len(cells)).astype(found.dtype))


def assert_modes(levels):
    for cells, found in pairs_of(levels):
        most = np.max([(cells == each).sum(0) for each in cells], axis=0)
        assert_close((cells == found).sum(0), most)


@VERSIONS
@pytest.mark.parametrize("dtype", TYPES)
def test_every_type(dtype, version):
    data = noise((131, 67, 9), dtype)
    if data.dtype.kind == "f":
        data[:9, :3] = np.nan
    levels = write(Nrrd(data), version)
    assert_samples(levels[0][0], data.T)
    assert [samples.shape for samples, _ in levels] == [(9, 67, 131), (5, 34, 66), (3, 17, 33)]
    assert_means(levels)
    assert_samples(apply("copy -i a.ome.zarr/2").data, levels[2][0].T)


@VERSIONS
@pytest.mark.parametrize("shape", [(2100, 1100), (9000, 70), (1030, 9, 140), (70, 300, 35)])
def test_levels_beyond_the_first_shards(shape, version):
    data = noise(shape, "uint8")
    data[: shape[0] // 2] = 0
    data[0] = noise(shape[1:], "uint8")
    levels = write(Nrrd(data), version, line="calc x -t uchar")
    assert_samples(levels[0][0], data.T)
    assert max(levels[-1][0].shape) <= 64 < max(levels[-2][0].shape)
    assert_means(levels)


@VERSIONS
def test_channels_time_units_and_thick_slices(version):
    fields = {
        "kinds": "list domain domain domain time",
        "spacings": "nan 0.2 0.2 1 30",
        "axis mins": "nan 5 -1 7 nan",
        "centerings": "??? cell cell node ???",
        "units": '"" "um" "um" "um" "ms"',
    }
    names = {"gput_channel0_name": 'DAPI "µ"', "gput_channel1_color": "ff8000"}
    data = noise((2, 600, 20, 8, 3))
    levels = write(Nrrd(data, fields, names), version)
    assert_samples(levels[0][0], data.transpose(4, 0, 3, 2, 1))
    assert levels[0][1] == {
        "t": (30, 0),
        "c": (1, 0),
        "z": (1, 7),
        "y": (0.2, -0.9),
        "x": (0.2, 5.1),
    }
    assert [samples.shape[2] for samples, _ in levels] == [8, 8, 8, 4, 2]
    assert_means(levels)
    attributes = attributes_of("a.ome.zarr")
    units = [axis.get("unit") for axis in attributes["multiscales"][0]["axes"]]
    assert units == ["millisecond", None, *["micrometer"] * 3]
    first, second = attributes["omero"]["channels"]
    assert (first["label"], second["color"]) == ('DAPI "µ"', "FF8000")
    assert second["window"]["end"] == levels[-1][0][0, 1].max()
    assert names.items() <= apply("copy -i a.ome.zarr").key_values.items()


def test_photograph_stays_one():
    gput(f"copy -i {ROOT}/data/colors.png -o a.zarr")
    gput("copy -i a.zarr -o a.png")
    assert_samples(load("a.png").data, load(ROOT / "data/colors.png").data)


def blocks(shape, side, values):
    coarse = np.random.default_rng(4).choice(values, [-(-size // side) for size in shape])
    return np.kron(coarse, np.ones([side] * len(shape), coarse.dtype))[tuple(map(slice, shape))]


@pytest.mark.parametrize(
    "values", [np.uint8([0, 255]), np.int32([0, 9, 500]), np.float32([0, 4, 9])]
)
def test_undeclared_labels_are_not_averaged(values):
    assert_modes(write(Nrrd(blocks((140, 50, 21), 7, values))))


@pytest.mark.skipif(IS_SANITIZED, reason="large")
def test_large_undeclared_array_is_judged_from_patches():
    data = np.zeros((260, 260, 260), "uint8")
    for inside, way in (
        (blocks((99,) * 3, 7, [0, 9, 90]), "mode"),
        (noise((99,) * 3, "u1"), "mean"),
    ):
        data[80:179, 80:179, 80:179] = inside
        gput("copy -o a.zarr", Nrrd(data))
        assert attributes_of("a.zarr")["multiscales"][0]["type"] == way
        assert (set(np.unique(samples_of("a.zarr/2"))) == {0, 9, 90}) == (way == "mode")


@pytest.mark.skipif(IS_SANITIZED, reason="large")
def test_sparse_scan_that_every_patch_misses_is_averaged():
    data = np.zeros((512, 512, 65), "uint8")
    data[500:, 490:, :9] = noise((12, 22, 9), "uint8")
    gput("copy -o a.zarr", Nrrd(data))
    assert attributes_of("a.zarr")["multiscales"][0]["type"] == "mean"


@VERSIONS
def test_segmentation_keeps_its_names(version):
    organs = ROOT / "data/organs.seg.nrrd"
    assert_modes(write(b"", version, "ImageLabel", f"copy -i {organs}"))
    found, wanted = (
        stats(f"-i {ROOT}/data/ct.nrrd --labels {own}") for own in ("a.ome.zarr", organs)
    )
    assert found == wanted


def oriented(directions, space="left-posterior-superior"):
    fields = {"space": space, "space directions": directions, "space origin": "(10,-20,30)"}
    return Nrrd(np.arange(6 * 5 * 7, dtype="float32").reshape(6, 5, 7), fields)


@pytest.mark.parametrize("space", ["left-posterior-superior", "right-anterior-superior"])
@pytest.mark.parametrize(
    "directions",
    ["(1,0,0) (0,2,0) (0,0,3)", "(-1,0,0) (0,2,0) (0,0,-3)", "(0,2,0) (0,0,-3) (-1,0,0)"],
)
def test_every_voxel_keeps_its_place(directions, space):
    array = oriented(directions, space).save("in.nrrd")
    [(samples, stated)] = write(array)
    scale, shift = np.array([stated[name] for name in "xyz"]).T
    assert (scale > 0).all()
    for index in np.ndindex(array.data.shape):
        place = index @ numbers(directions).reshape(3, 3) + [10, -20, 30]
        assert samples.T[tuple(np.rint((place - shift) / scale).astype(int))] == array.data[index]
    assert apply("copy -i a.ome.zarr").fields["space"] == space
    assert_samples(apply("reslice -i a.ome.zarr --like in.nrrd -k nearest").data, array.data)


@pytest.mark.parametrize(
    ("fields", "chain"),
    [
        ({"spacings": "1 2 3"}, "flip -a 0"),
        ({"spacings": "1 2 3", "axis mins": "4 5 6", "axis maxs": "10 15 27"}, "flip -a 1"),
        ({"space dimension": "3", "space directions": "(0,2,0) (-1,0,0) (0,0,3)"}, "copy"),
        (oriented("(-1,0,0) (0,2,0) (0,0,3)", "scanner-xyz").fields, "copy"),
        (oriented("(1,0,0) (0,2,0) (0,0,-3)").fields, "slice -a 1 -p 2"),
    ],
)
def test_mask_in_a_store_fits_its_own_scan(fields, chain):
    gput(f"{chain} -o scan.nrrd", Nrrd(noise((6, 5, 7), "uint8"), fields))
    for name in ("mask.nrrd", "mask.zarr"):
        gput(f"calc 'x > 99' -i scan.nrrd -o {name}")
    open_ome_zarr("mask.zarr")
    assert stats("scan.nrrd --labels mask.zarr") == stats("scan.nrrd --labels mask.nrrd")


def test_displacement_field_stays_one():
    gput(f"copy -i {ROOT}/data/bend.mha -o field.zarr")
    line = f"reslice -i {ROOT}/data/ct.nrrd --transform"
    assert_samples(apply(f"{line} field.zarr").data, apply(f"{line} {ROOT}/data/bend.mha").data)


def test_what_it_cannot_hold_is_refused():
    tilted = oriented("(1,0,0) (0,2,0) (0,0.5,3)")
    assert "reslice --upright" in refusal(FAILURE, "copy -o a.zarr", tilted)
    assert "write a .nrrd" in refusal(FAILURE, "copy -o a.zarr", Nrrd(noise(9)))
    assert "folder" in refusal(USAGE, "copy -f ome-zarr", Nrrd(noise((9, 9))))
    assert not any(Path().iterdir())
    write(tilted, line="reslice --upright")


def test_frames_and_batches():
    data = noise((70, 9, 8, 3))
    Nrrd(data, {"kinds": "domain domain domain time"}).save("in.nrrd")
    gput("copy -o t{frame}.ome.zarr", Path("in.nrrd").read_bytes())
    gput("copy -i t0.ome.zarr/ t2.ome.zarr -o out/{stem}.zarr/")
    assert_samples(samples_of("out/t2.zarr/0"), data[..., 2].T)
    gput("2op x - 0 -i t0.ome.zarr t1.ome.zarr -o out/{stem}.zarr --skip-existing")
    assert_samples(samples_of("out/t0.zarr/0"), data[..., 0].T)
    assert not samples_of("out/t1.zarr/0").any()


CHAINS = ["copy", "filter -k gauss:2", "permute -p 2 0 1", "calc 'x > 200' then label", "quantize"]


@pytest.mark.parametrize("chain", CHAINS[: 2 if IS_SANITIZED else None])
def test_bytes_do_not_depend_on_memory_cores_or_a_pipe(chain):
    array = Nrrd(noise((270, 262, 34 if IS_SANITIZED else 134), "uint8")).save("in.nrrd")
    gput("copy -i in.nrrd -o in.zarr")
    first, then, rest = chain.partition(" then ")
    gput(f"{first} -i in.nrrd {then} {rest} -o whole.zarr")
    assert_samples(samples_of("whole.zarr/0").T, apply(chain, array).data)
    one_core = ("taskset", "-c", str(min(os.sched_getaffinity(0))))
    for source, under in (("in.zarr", ()), ("-", ()), ("in.nrrd", one_core)):
        gput(f"{first} -i {source} {then} {rest} --memory 12M -o cut.zarr", array, under=under)
        assert files_in("cut.zarr") == files_in("whole.zarr")
