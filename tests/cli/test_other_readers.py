"""What gput writes is read alike by unu, pynrrd, SimpleITK and pngcheck."""

import os
from pathlib import Path

import nrrd
import numpy as np
import png
import pytest
import SimpleITK

from support.arrays import TYPES, Nrrd, load, numbers
from support.compare import GEOMETRY, assert_close, assert_fields, assert_samples, files_in
from support.programs import apply, gput, report, tool, unu_read
from support.samples import OBLIQUE, in_space, noise

ORIGIN = (-120.5, 33.1, 7)


def check_pynrrd(path, array):
    data, header = nrrd.read(path)
    assert_samples(data.astype(data.dtype.newbyteorder("=")), array.data)
    assert_close(header["space directions"], OBLIQUE)
    assert_close(header["space origin"], ORIGIN)


def check_simpleitk(path, array):
    image = SimpleITK.ReadImage(path)
    assert_samples(SimpleITK.GetArrayFromImage(image).T, array.data)
    directions = np.reshape(image.GetDirection(), (3, 3)) * image.GetSpacing()
    assert_close(directions.T, OBLIQUE, absolute=1e-12)
    assert image.GetOrigin() == ORIGIN


@pytest.mark.parametrize("suffix", ["nrrd", "nhdr"])
@pytest.mark.parametrize(
    "options",
    ["-e raw", "-e raw -en big", "-e gzip", "-e gz:9 -en big", "-e bz2", "-e ascii", "-e hex"],
)
def test_every_type_in_every_encoding(options, suffix):
    arrays = {t: in_space(noise((7, 5, 3), t), origin=ORIGIN).save(f"{t}.nrrd") for t in TYPES}
    inputs = " ".join(f"{name}.nrrd" for name in arrays)
    gput(f"copy {options} -i {inputs} -o 'out/{{stem}}.{suffix}'")
    for name, array in arrays.items():
        path = f"out/{name}.{suffix}"
        for result in (load(path), unu_read(path)):
            assert_samples(result.data, array.data)
            assert_fields(result, array, (*GEOMETRY, "kinds"))
        # pynrrd has no hex, and SimpleITK no bzip2.
        if "hex" not in options:
            check_pynrrd(path, array)
        if "bz2" not in options:
            check_simpleitk(path, array)


def test_large_gzip_is_one_stream_whatever_the_cores_and_budget():
    array = in_space(noise((200, 150, 120), "uint16") // 4096, origin=ORIGIN).save("in.nrrd")
    gput("copy -i in.nrrd -e gzip -o out.nrrd")
    check_pynrrd("out.nrrd", array)
    check_simpleitk("out.nrrd", array)
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    again = gput("copy -i in.nrrd -e gzip --memory 1M", under=one_core)
    assert again == Path("out.nrrd").read_bytes()


def test_ascii_floats_round_trip():
    data = noise((5000,), "uint32").view("float32")
    array = Nrrd(data[np.isfinite(data)])
    assert_samples(apply("copy", gput("copy -e ascii", array)).data, array.data)


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_png_of_every_layout(dtype):
    shapes = [(37, 9), (1, 1), (2, 37, 9), (3, 37, 9), (4, 37, 9), (3, 700, 500)]
    arrays = [Nrrd(noise(shape, dtype)).save(f"{n}.nrrd") for n, shape in enumerate(shapes)]
    gput(f"copy -i {' '.join(sorted(files_in()))} -o '{{stem}}.png'")
    for index, array in enumerate(arrays):
        path = f"{index}.png"
        assert tool(f"pngcheck {path}").startswith(b"OK")
        assert_samples(unu_read(path).data, array.data)
        assert_samples(load(path).data, array.data)
        # SimpleITK reads grey with alpha from no writer.
        if len(array.data) != 2:
            assert_samples(SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(path)).T, array.data)


def test_png_carries_header_fields_to_and_from_unu():
    array = Nrrd(noise((6, 5), "uint8"), {"spacings": "0.5 2.25"}, {"scanner": "bench 2"})
    gput("unu save -f png -o ours.png", array)
    assert tool("pngcheck ours.png").startswith(b"OK")
    for result in (unu_read("ours.png"), apply("copy", tool("teem-unu save -f png", array))):
        assert numbers(result.fields["spacings"]).tolist() == [0.5, 2.25]
        assert result.key_values == array.key_values


def test_text_from_other_png_writers_gives_a_header_that_all_read():
    texts = [b"date:create\x001", b"date:modify\x002", b"Note: a\0b", b"Author\0M\xfcller"]
    texts.append("unit\0µm".encode())
    first, *rest = png.Reader(bytes=gput("copy -f png", Nrrd(noise((6, 5), "uint8")))).chunks()
    with open("in.png", "wb") as file:
        png.write_chunks(file, [first, *((b"tEXt", text) for text in texts), *rest])
    gput("copy -i in.png -o out.nrrd")
    lines = b"date_create:=1\ndate_modify:=2\nNote_ a:=b\nAuthor:=M\xfcller\nunit:=\xc2\xb5m\n"
    assert lines in tool("teem-unu save -f nrrd -i out.nrrd")
    assert lines in gput("copy", gput("unu save -i in.png -f png"))
    assert nrrd.read("out.nrrd")[1]["date_modify"] == "2"
    assert SimpleITK.ReadImage("out.nrrd").GetMetaData("unit") == "µm"


@pytest.mark.parametrize("line", ["copy", "filter", "quantize", "1op sqrt"])
def test_descriptive_fields_carry_through(line, volume):
    volume.fields |= {"labels": '"x" "y" "z"', "space units": '"µm" "µm" "µm"'}
    volume.key_values = {"note": r"two\nsizes: 1 1 1", "unit": "µm"}
    result = apply(line, volume)
    assert_fields(result, volume, volume.fields)
    mark = {"gput_widened_from": "ushort"} if line == "1op sqrt" else {}
    assert result.key_values == volume.key_values | mark


def read_by_all(path):
    nrrd.read(path)
    SimpleITK.ReadImage(path)
    return unu_read(path)


@pytest.mark.parametrize("space", ["right-up", "right-down"])
def test_space_that_only_teem_knows(space):
    picture = Nrrd(noise((6, 5), "uint8"), {"space": space, "space directions": "(2,0) (0,3)"})
    gput("copy -o out.nrrd", picture)
    assert read_by_all("out.nrrd").fields["space directions"] == "(2,0) (0,3)"
    assert report("head out.nrrd")["files"][0]["fields"]["space"] == space
    gput("diff - out.nrrd", picture)


@pytest.mark.parametrize("name", ["a%d.nhdr", "a%03d%d.nhdr", "100%.nhdr", "a%%d.nhdr"])
def test_header_whose_name_looks_like_a_pattern(name, volume):
    gput(f"copy -o {name}", volume)
    assert_samples(read_by_all(name).data, volume.data)


def test_key_that_looks_like_a_field():
    gput("copy -o out.nrrd", Nrrd(noise((6, 5), "uint8"), key_values={"stage: x": "y: 4"}))
    assert read_by_all("out.nrrd").key_values == {"stage_ x": "y: 4"}


def test_crop_to_one_slice_opens_in_simpleitk(volume):
    gput("crop -min 0 0 3 -max M M 3 -o out.nrrd", volume)
    assert SimpleITK.ReadImage("out.nrrd").GetSize() == (21, 18, 1)


def test_round_trip_through_simpleitk_is_the_same_within_a_tolerance():
    steps = np.linalg.qr(noise((3, 3), "float64"))[0] * 3.04687595367432
    in_space(noise((7, 5, 3), "int16"), steps).save("a.nrrd")
    SimpleITK.WriteImage(SimpleITK.ReadImage("a.nrrd"), "b.nrrd")
    line = "diff a.nrrd b.nrrd --ignore centerings 'ITK_*' 'NRRD_*'"
    (difference,) = report(line, status=1)["header_differences"]
    assert difference.startswith("space directions")
    assert report(f"{line} --rel 1e-12")["same"]
