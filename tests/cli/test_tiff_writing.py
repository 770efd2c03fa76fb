"""What gput writes as TIFF is read alike by tifffile and SimpleITK."""

from pathlib import Path

import numpy as np
import pytest
import SimpleITK
import tifffile

from support.arrays import TYPES, Nrrd, load, numbers
from support.compare import assert_close, assert_samples, files_in
from support.other_formats import assert_as_tifffile
from support.programs import FAILURE, USAGE, apply, gput, refusal, run
from support.samples import OBLIQUE, in_space, noise
from support.trials import spaced

# Kinds, what each axis should become, and tifffile's order.
LAYOUTS = [
    ("domain domain", "XY", "YX"),
    ("domain domain domain", "XYZ", "ZYX"),
    ("RGB-color domain domain", "SXY", "YXS"),
    ("RGBA-color domain domain domain", "SXYZ", "ZYXS"),
    ("domain domain RGB-color", "XYS", "YXS"),
    ("list domain domain domain", "CXYZ", "ZCYX"),
    ("domain domain domain list", "XYZT", "TZYX"),
    ("time domain domain", "TXY", "TYX"),
    ("domain domain domain time vector", "XYZTC", "TZCYX"),
]


def seeded_array(seed, kinds, letters):
    rng = np.random.default_rng(seed)
    shape = [
        len(kind.split("-")[0]) if "color" in kind else rng.integers(2, 9) for kind in kinds.split()
    ]
    steps = [rng.uniform(0.01, 9) if letter in "XYZT" else np.nan for letter in letters]
    units = ['"s"' if letter == "T" else '"um"' if letter in "XYZ" else '""' for letter in letters]
    fields = {"kinds": kinds, "spacings": spaced(steps), "units": spaced(units)}
    return Nrrd(noise(shape, TYPES[seed], seed), fields), dict(zip(letters, steps, strict=True))


def steps_in(tiff):
    if tiff.is_ome:
        pixels = tifffile.xml2dict(tiff.ome_metadata)["OME"]["Image"]["Pixels"]
        return {name: pixels.get(f"PhysicalSize{name}") for name in "XYZ"} | {
            "T": pixels.get("TimeIncrement")
        }
    metadata = tiff.imagej_metadata
    assert metadata["unit"] == "um"
    x, y = 1 / np.array(tiff.pages[0].resolution)
    return {"X": x, "Y": y, "Z": metadata.get("spacing"), "T": metadata.get("finterval")}


@pytest.mark.parametrize(
    "options", ["-o {stem}.tif", "-e gzip -en big -o {stem}.tif", "-e gz:6 -o {stem}.ome.tif"]
)
@pytest.mark.parametrize(("kinds", "letters", "expected"), LAYOUTS, ids=[row[1] for row in LAYOUTS])
def test_seeded_round_trips(kinds, letters, expected, options):
    seeds = [
        seed for seed, dtype in enumerate(TYPES) if "ome" not in options or "int64" not in dtype
    ]
    paths = [options.split()[-1].format(stem=seed) for seed in seeds]
    for seed in seeds:
        seeded_array(seed, kinds, letters)[0].save(f"{seed}.nrrd")
    result = run(f"save -i {spaced(f'{seed}.nrrd' for seed in seeds)} {options}")
    assert (result.returncode, result.stderr) == (0, "")
    gput(f"save -i {spaced(paths)} -o 'back/{{stem}}.nrrd'")
    for seed, path in zip(seeds, paths, strict=True):
        array, steps = seeded_array(seed, kinds, letters)
        # In a stack, ImageJ takes deeper colours only as channels.
        names = "ZCYX" if expected == "ZYXS" and array.data.dtype != "uint8" else expected
        with tifffile.TiffFile(path) as tiff:
            assert (tiff.series[0].axes, tiff.is_bigtiff) == (names, False)
            order = [letters.index(name if name in letters else "S") for name in names]
            assert_samples(tiff.asarray(), array.data.transpose(order))
            for letter in set(letters) & set("XYZT"):
                assert steps_in(tiff)[letter] == pytest.approx(steps[letter], 1e-9)
        back = load(f"back/{seed}.nrrd")
        assert_as_tifffile(back, path)
        assert_close(
            numbers(back.fields["spacings"]),
            [steps[letters[axis]] for axis in order[::-1]],
            relative=2e-7,
        )


@pytest.mark.parametrize("options", ["", "-e gzip"])
@pytest.mark.parametrize("kind", [None, "RGB-color"])
def test_simpleitk_reads_a_stack_and_the_pixel_size_of_ome(kind, options):
    for dtype in ("uint8",) if kind else ("uint8", "int16", "uint16", "float32"):
        array = in_space(noise((3, 7, 6, 5)[kind is None :], dtype), kind=kind)
        for path in ("a.tif", "a.ome.tif"):
            gput(f"save {options} -o {path}", array)
            image = SimpleITK.ReadImage(path)
            assert_samples(SimpleITK.GetArrayFromImage(image).T, array.data)
        assert image.GetSpacing()[:2] == pytest.approx(np.linalg.norm(OBLIQUE, axis=1)[:2])


@pytest.mark.parametrize("shape", [(9,), (2, 3, 4), (5, 6, 2), (2, 5, 6, 7), (2, 3, 4, 5, 6)])
def test_array_that_says_nothing_of_its_axes_keeps_their_order(shape):
    np.save("a.npy", data := noise(shape, "float32"))
    gput("save -i a.npy -o a.tif")
    assert_samples(tifffile.imread("a.tif").squeeze(), data)


def test_planes_lie_back_to_back_as_imagej_requires():
    gput("save -o a.tif", Nrrd(data := noise((7, 5, 9), "uint8")))
    assert np.array_equal(tifffile.memmap("a.tif"), data.T)
    with tifffile.TiffFile("a.tif") as tiff:
        assert_samples(np.stack([page.asarray() for page in tiff.pages]), data.T)


@pytest.mark.parametrize("options", ["", "-e gzip"])
def test_pipe_and_small_memory_give_the_bytes_of_a_file(options):
    array = Nrrd(noise((2, 701, 500, 3), "uint16") // 99, {"kinds": "vector domain domain domain"})
    gput(f"save {options} -o a.tif", array)
    assert gput(f"save -f tiff {options} --memory 300K", array) == Path("a.tif").read_bytes()
    assert_samples(tifffile.imread("a.tif"), array.data.transpose(3, 0, 2, 1))


def test_round_spacings_and_axis_mins_come_back_as_they_were():
    fields = {"spacings": "0.3 0.065 2", "axis mins": "-1.5 0.13 8"}
    back = apply("save", gput("save -f tiff", Nrrd(noise((7, 6, 5), "uint8"), fields)))
    for name, value in fields.items():
        assert list(numbers(back.fields[name])) == list(numbers(value))


def test_oriented_scan_keeps_its_spacing():
    result = run("save -o a.tif", in_space(noise((7, 6, 5), "uint8")))
    assert (result.returncode, result.stderr) == (0, "")
    with tifffile.TiffFile("a.tif") as tiff:
        assert tiff.imagej_metadata["unit"] == "mm"
        assert tiff.imagej_metadata["spacing"] == pytest.approx(np.linalg.norm(OBLIQUE[2]))


def test_each_frame_gets_its_channels_in_place():
    array = Nrrd(noise((2, 7, 6, 5, 3), "uint8"), {"kinds": "vector domain domain domain time"})
    gput("save -o 'f{frame}.tif'", array)
    for frame in range(3):
        assert_samples(
            tifffile.imread(f"f{frame}.tif"), array.data[..., frame].transpose(3, 0, 2, 1)
        )


def test_what_cannot_be_written_is_refused():
    assert "-e raw or -e gzip" in refusal(
        USAGE, "save -e hex -o a.tif", Nrrd(noise((5, 2), "uint8"))
    )
    assert ".nrrd" in refusal(FAILURE, "save -o a.tif", Nrrd(noise((5, *5 * [2]), "uint8")))
    assert "pages" in refusal(FAILURE, "save -o a.tif", Nrrd(noise((1, 1, 2**20 + 1), "uint8")))
    assert "64-bit" in refusal(FAILURE, "save -o a.ome.tif", Nrrd(noise((5, 2), "int64")))
    assert files_in() == {}
