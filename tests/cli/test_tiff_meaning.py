"""What a TIFF says of its values, its units and its axes is applied, and a copy says it again."""

from pathlib import Path

import nibabel
import numpy as np
import pytest
import SimpleITK
import tifffile

from support.arrays import Nrrd, numbers
from support.compare import assert_close, assert_samples
from support.other_formats import units_of
from support.programs import FAILURE, apply, gput, refusal, stats
from support.samples import noise
from support.tiff_facts import assert_same_tiff, fixture, ome_channels, ome_image


def scales_of(array):
    return list(zip(numbers(array.fields["spacings"]).tolist(), units_of(array), strict=True))


def imagej_metadata(path):
    with tifffile.TiffFile(path) as tiff:
        return tiff.imagej_metadata


def test_calibrated_ct_is_read_in_hounsfield_units():
    path = fixture("imagej_calibrated.tif")
    expected = tifffile.imread(path).astype("float32") - 1024
    array = apply(f"save -i {path}")
    assert_samples(array.data, expected.T)
    assert array.fields["sample units"].strip('"') == "HU"
    gput(f"save -i {path} -o a.tif")
    assert_samples(tifffile.imread("a.tif"), expected)
    assert imagej_metadata("a.tif")["vunit"] == "HU"


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16"])
def test_calibration_functions(dtype):
    data = (np.arange(42).reshape(6, 7) * 6).astype(dtype)
    x = data + (32768.0 if dtype == "int16" else 0.0)
    a, b, c, d, e = 3, 1e-4, 5, 7, 1e-3
    expected = {
        0: a + b * x,
        1: np.polyval([c, b, a], x),
        2: np.polyval([d, c, b, a], x),
        3: np.polyval([e, d, c, b, a], x),
        4: a * np.exp(b * x),
        5: a * x**b,
        7: d + (a - d) / (1 + (x / c) ** b),
        11: a * np.exp(-b * x) + c,
        12: a + (b - a) * np.exp(-((x - c) ** 2) / (2 * d * d)),
        13: a * (1 - np.exp(-b * x)) + c,
        20: data,
        21: np.log10(255 / (255 - x)) if dtype == "uint8" else data,
    }
    for function in expected:
        lines = f"ImageJ=1.54f\ncf={function}\nc0={a}\nc1={b}\nc2={c}\nc3={d}\nc4={e}\nvunit=OD\n"
        tifffile.imwrite(f"{function}.tif", data, description=lines, metadata=None)
    gput(f"save -i {' '.join(f'{function}.tif' for function in expected)} -o '{{stem}}.npy'")
    for function, values in expected.items():
        assert np.allclose(np.load(f"{function}.npy"), values, rtol=1e-6), function


def test_calibration_that_clips_or_is_unknown():
    data = noise((6, 7), "uint8")
    metadata = {"cf": 0, "c0": -99, "c1": 1, "vunit": "HU", "zeroclip": True}
    tifffile.imwrite("a.tif", data, imagej=True, metadata=metadata)
    assert_samples(apply("save -i a.tif").data, np.maximum(data.T.astype("float32") - 99, 0))
    tifffile.imwrite("a.tif", data, imagej=True, metadata=metadata | {"cf": 8})
    assert "Gamma Variate" in refusal(FAILURE, "save -i a.tif")


def test_imagej_microns_with_a_resolution_in_centimetres():
    path = fixture("imagej_cm_um.tif")
    assert scales_of(apply(f"save -i {path}")) == [(0.5, "um")] * 2
    gput(f"save -i {path} -o a.tif")
    assert_same_tiff("a.tif", path)


def test_imagej_units_of_each_axis_and_of_time():
    metadata = {"axes": "TZYX", "unit": "\\u00C5", "yunit": "nm", "zunit": "\\u00B5m"}
    metadata |= {"spacing": 2, "finterval": 5, "tunit": "\\u00B5sec"}
    data = noise((2, 3, 6, 7), "uint8")
    tifffile.imwrite("a.tif", data, imagej=True, resolution=(0.5, 2), metadata=metadata)
    expected = [(2, "angstrom"), (5, "angstrom"), (20000, "angstrom"), (5, "us")]
    assert scales_of(apply("save -i a.tif")) == expected
    assert scales_of(apply("save", gput("save -i a.tif -f tiff"))) == expected


def test_unit_that_is_not_ascii_is_written_with_an_escape():
    array = Nrrd(noise((7, 6), "uint8"), {"spacings": "2 2", "units": '"°" "°"'})
    gput("save -o a.tif", array)
    assert imagej_metadata("a.tif")["unit"] == "\\u00B0"
    assert units_of(apply("save -i a.tif")) == ["°", "°"]


def test_minutes_are_kept_or_converted():
    path = fixture("imagej_minutes.tif")
    for suffix in ("tif", "ome.tif", "nii"):
        gput(f"save -i {path} -o a.{suffix}")
    assert_same_tiff("a.tif", path)
    pixels = ome_image("a.ome.tif")["Pixels"]
    assert (pixels["TimeIncrement"], pixels["TimeIncrementUnit"]) == (5, "min")
    header = nibabel.load("a.nii").header
    assert (header.get_zooms()[3], header.get_xyzt_units()[1]) == (300, "sec")


@pytest.mark.parametrize("name", ["angstrom.ome.tif", "microseconds.ome.tif", "modulo.ome.tif"])
def test_copy_of_an_ome_tiff_has_its_units_and_axes(name):
    gput("save -o a.ome.tif", gput(f"save -i {fixture(name)}"))
    assert_same_tiff("a.ome.tif", fixture(name))


def test_angstroms_and_microseconds_reach_other_formats():
    gput(f"save -i {fixture('angstrom.ome.tif')} -o a.nii")
    assert SimpleITK.ReadImage("a.nii").GetSpacing() == pytest.approx([1e-6] * 3)
    gput(f"save -i {fixture('microseconds.ome.tif')} -o a.tif")
    assert imagej_metadata("a.tif")["tunit"] == "us"


def test_every_kind_of_ome_unit():
    metres = {"Mm": 1e6, "km": 1e3, "dam": 10, "dm": 0.1, "mm": 1e-3, "pm": 1e-12, "fm": 1e-15}
    metres |= {"Å": 1e-10, "thou": 25.4e-6, "in": 0.0254, "ft": 0.3048, "pt": 0.0254 / 72, "m": 1}
    seconds = {"Ms": 1e6, "ks": 1e3, "cs": 0.01, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9, "ps": 1e-12}
    seconds |= {"fs": 1e-15, "as": 1e-18, "min": 60, "h": 3600, "d": 86400, "s": 1}
    units = list(zip(metres, seconds, strict=True))
    for number, (length, time) in enumerate(units):
        metadata = {"axes": "TYX", "PhysicalSizeX": 3, "PhysicalSizeXUnit": length}
        metadata |= {"TimeIncrement": 7, "TimeIncrementUnit": time}
        tifffile.imwrite(f"{number}.ome.tif", noise((2, 6, 7), "uint8"), metadata=metadata)
    gput(f"save -i {' '.join(f'{n}.ome.tif' for n in range(len(units)))} -o 'out/{{stem}}.ome.tif'")
    for number, (length, time) in enumerate(units):
        pixels = ome_image(f"out/{number}.ome.tif")["Pixels"]
        step = pixels["PhysicalSizeX"] * metres[pixels["PhysicalSizeXUnit"]]
        interval = pixels["TimeIncrement"] * seconds[pixels.get("TimeIncrementUnit", "s")]
        assert_close(
            np.array([step / metres[length], interval / seconds[time]]), [3, 7], relative=1e-9
        )


def test_times_and_stage_position_of_the_planes():
    planes = {"DeltaT": [1, 3.02, 5], "PositionX": [40.5] * 3, "PositionXUnit": ["mm"] * 3}
    metadata = {"axes": "TYX", "Name": "well B2", "Plane": planes, "Channel": {"Fluor": "Cy5"}}
    tifffile.imwrite("a.ome.tif", noise((3, 6, 7), "uint8"), metadata=metadata)
    gput("save -i a.ome.tif -o b.ome.tif")
    image = ome_image("b.ome.tif")
    assert (image["Name"], image["Pixels"]["TimeIncrement"]) == ("well B2", 2)
    assert image["Pixels"]["Plane"]["PositionX"] == 40.5
    assert ome_channels("b.ome.tif")[0]["Fluor"] == "Cy5"
    gput("crop -min 2 0 0 -max M M M -i a.ome.tif -o b.ome.tif")
    assert "Plane" not in ome_image("b.ome.tif")["Pixels"]


@pytest.mark.parametrize("axes", ["ZAYX", "HYX", "TRCEZPYX", "AZYX", "CQYX"])
def test_modulo_axes_are_split_and_written_again(axes):
    data = noise([2, 3, 2, 3, 2, 3, 6, 7][-len(axes) :], "uint8")
    tifffile.imwrite("a.ome.tif", data, photometric="minisblack", metadata={"axes": axes})
    assert_samples(apply("save -i a.ome.tif").data, data.T)
    gput("save -i a.ome.tif -o b.ome.tif")
    assert_same_tiff("b.ome.tif", "a.ome.tif")


def test_angles_are_no_slices():
    data = np.zeros((5, 2, 6, 7), "uint8")
    data[:, 1] = 200
    tifffile.imwrite("a.ome.tif", data, metadata={"axes": "ZAYX"})
    assert_samples(apply("filter -k gauss:1 -i a.ome.tif").data, data.T)


def test_printers_default_is_no_spacing_and_a_copy_keeps_it():
    for resolution in (28.35, 37.795):
        options = {"resolution": (resolution, resolution), "resolutionunit": "CENTIMETER"}
        tifffile.imwrite("a.tif", noise((6, 7), "uint8"), **options)
        assert "spacings" not in apply("save -i a.tif").fields
    gput(f"save -i {fixture('dpi72_in_cm.tif')} -o a.tif")
    assert "spacings" not in apply("save -i a.tif").fields
    assert_same_tiff("a.tif", fixture("dpi72_in_cm.tif"))


def test_copy_keeps_the_pixel_size_that_simpleitk_wrote():
    image = SimpleITK.GetImageFromArray(noise((6, 7), "uint8"))
    image.SetSpacing([0.5, 0.25])
    SimpleITK.WriteImage(image, "a.tif")
    gput("save -i a.tif -o b.tif")
    assert SimpleITK.ReadImage("b.tif").GetSpacing() == pytest.approx([0.5, 0.25])
    assert scales_of(apply("save -i b.tif")) == [(0.5, "mm"), (0.25, "mm")]


@pytest.mark.parametrize("name", ["60-json-units.tif", "60-json-no-inch.tif"])
def test_unit_and_spacing_in_tifffiles_description(name):
    assert scales_of(apply(f"save -i {fixture(name)}")) == [(0.13, "um"), (0.13, "um"), (0.2, "um")]
    [row] = stats(f"-i {fixture(name)} --labels -")
    assert (row["volume"], row["unit"]) == (pytest.approx(1.352), "um")


def test_list_of_spacings_in_tifffiles_description():
    metadata = {"spacing": [3, 0.5, 0.25], "unit": "µm"}
    tifffile.imwrite("a.tif", noise((5, 6, 7), "uint8"), metadata=metadata)
    assert scales_of(apply("save -i a.tif")) == [(0.25, "um"), (0.5, "um"), (3, "um")]


def test_appended_frames_keep_their_channels_apart():
    path = fixture("60-appended.tif")
    with tifffile.TiffFile(path) as tiff:
        frames = np.stack([series.asarray() for series in tiff.series])
    array = apply("filter -k gauss:1", Path(path).read_bytes())
    assert_samples(array.data, frames.T)
    assert array.fields["kinds"] == "domain domain list time"


def test_stack_that_was_appended_in_unequal_pieces_is_one():
    data = noise((7, 6, 8), "uint8")
    for piece in (data[:5], data[5:]):
        tifffile.imwrite("a.tif", piece, append=True)
    assert_samples(apply("save -i a.tif").data, data.T)


@pytest.mark.parametrize("mask", ["mask.tif", "mask.ome.tif"])
def test_mask_that_lost_the_sign_of_its_spacing_is_not_mirrored(mask):
    data = np.arange(60, dtype="uint8").reshape(5, 4, 3)
    Nrrd(data, {"spacings": "-1 1 2"}).save("scan.nrrd")
    gput(f"calc 'x > 40' -i scan.nrrd -o {mask}")
    assert "geometry --like" in refusal(FAILURE, f"stats scan.nrrd --labels {mask}")
    gput(f"geometry --like scan.nrrd -i {mask} -o mended.nrrd")
    gput("copy -i scan.nrrd -o scan.tif")
    for pair in ("scan.nrrd --labels mended.nrrd", f"scan.tif --labels {mask}"):
        assert [row["min"] for row in stats(pair)] == [41]
