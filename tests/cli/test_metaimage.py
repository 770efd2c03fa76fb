"""MetaImage is read and written as SimpleITK does: the samples, and the place of each voxel."""

import gzip
import zlib
from pathlib import Path

import numpy as np
import pytest
import SimpleITK
from scipy.spatial.transform import Rotation

from support.arrays import Nrrd, load, numbers, vector
from support.compare import assert_close, assert_samples, files_in
from support.itk_images import assert_as_simpleitk, samples_of_itk, steps_of_itk
from support.programs import FAILURE, ROOT, USAGE, apply, gput, refusal, run

DATA = (np.arange(4 * 3 * 2).reshape(2, 3, 4).T * 300).astype("int16")
BYTES = DATA.tobytes("F")
TURN = Rotation.from_euler("xyz", [0.3, -0.4, 0.5]).as_matrix()
SHEARED = TURN @ [[0.5, 0, 0], [0, 2, 0.7], [0, 0, 3]]
TO_LPS = np.array([-1, -1, 1])


def header(lines="", data_file="LOCAL", element="MET_SHORT"):
    start = f"NDims = 3\nDimSize = 4 3 2\nElementType = {element}\n"
    return f"{start}{lines}\nElementDataFile = {data_file}\n".encode()


def assert_all_as_simpleitk(paths):
    gput("copy --files-from - -o 'read/{index}.nrrd'", "\n".join(paths).encode())
    for index, path in enumerate(paths):
        print(path)
        assert_as_simpleitk(load(f"read/{index}.nrrd"), path)


def in_ras(data, kinds, unit=None, **fields):
    steps = iter(SHEARED.T)
    directions = [vector(next(steps)) if kind == "domain" else "none" for kind in kinds.split()]
    fields = {name.replace("_", " "): value for name, value in fields.items()}
    grid = {"space": "RAS", "space directions": " ".join(directions), "space origin": "(1,2,3)"}
    units = {"space units": f'"{unit}" "{unit}" "{unit}"'} if unit else {}
    return Nrrd(data, grid | units | {"kinds": kinds} | fields)


def test_what_simpleitk_writes():
    rng, paths = np.random.default_rng(1), []
    types = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]
    for number, dtype in enumerate(2 * types):
        dimension, channels = 2 + number % 3, [[], [3], [], [2]][number // 3 % 4]
        data = rng.integers(0, 100, [*range(2, 2 + dimension), *channels]).astype(dtype)
        image = SimpleITK.GetImageFromArray(data, isVector=bool(channels))
        direction, space = np.eye(dimension), min(dimension, 3)
        direction[:space, :space] = TURN if space == 3 else [[0.6, -0.8], [0.8, 0.6]]
        image.SetDirection(direction.ravel())
        image.SetSpacing(rng.uniform(0.5, 3, dimension))
        image.SetOrigin(rng.uniform(-9, 9, dimension))
        paths.append(f"a {number}.{['mha', 'mhd'][number % 2]}")
        SimpleITK.WriteImage(image, paths[-1], useCompression=number >= len(types))
    assert_all_as_simpleitk(paths)


def test_what_people_and_other_programs_write():
    matrix = " ".join(map(str, TURN.ravel()))
    swapped = DATA.astype(">i2").tobytes("F")
    text = " ".join(map(str, DATA.ravel("F"))).encode() + b"\n"
    files = {"skip.raw": bytes(7) + BYTES, "z.raw": zlib.compress(BYTES)}
    files |= {"g.raw": gzip.compress(BYTES), "later.raw.gz": gzip.compress(BYTES)}
    files |= {f"s {n:02}.raw": BYTES[24 * i : 24 * i + 24] for i, n in enumerate([5, 7])}
    files |= {f"t{n + 1}": b"ab" + BYTES[24 * n : 24 * n + 24] for n in range(2)}
    files |= {f"row{n}": BYTES[8 * n : 8 * n + 8] for n in range(6)}
    headers = [
        header("ElementSize = 1 2 3") + BYTES,
        header("ElementSize = 1 2 3\nElementSpacing = 4 -5 6") + BYTES,
        header(f"Position = 1 2 3\nOrientation = {matrix}") + BYTES,
        header(f"Origin = 1 2 3\nOffset = 4 5 6\nRotation = {matrix}") + BYTES,
        header("Offset: 1 2 3\n\n\tElementSpacing=2 2 2  ").replace(b"\n", b"\r\n") + BYTES,
        header("AnatomicalOrientation = LPS") + BYTES,
        header("TransformMatrix = 2 0 0 0 1 0 0 0.6 0.8") + BYTES,
        header("ElementByteOrderMSB = true") + swapped,
        header("BinaryDataByteOrderMSB = True\nElementByteOrderMSB = False") + swapped,
        header("BinaryData = False") + text,
        header(element="MET_LONG") + DATA.astype("i4").tobytes("F"),
        header("HeaderSize = 200").ljust(200) + BYTES,
        header("HeaderSize = 7", "skip.raw"),
        header("HeaderSize = -1", "skip.raw"),
        header("CompressedData = True", "z.raw"),
        header("CompressedData = True", "g.raw"),
        header("", "later.raw"),
        header("", "s %02d.raw 5 7 2"),
        header("HeaderSize = 2", "t%d"),
        header("", "LIST\ns 05.raw\ns 07.raw"),
        header("", "LIST 1D\n" + "\n".join(f"row{n}" for n in range(6))),
    ]
    named = {f"{number}.mhd": content for number, content in enumerate(headers)}
    for name, content in (files | named).items():
        Path(name).write_bytes(content)
    assert_all_as_simpleitk(list(named))
    assert "AnatomicalOrientation" in run("copy -i 5.mhd").stderr


def test_picture_is_drawn_as_the_nrrd_that_itk_makes_of_it():
    rgb = np.random.default_rng(2).integers(0, 256, (5, 7, 3), "uint8")
    for image in (
        SimpleITK.GetImageFromArray(rgb[..., 0]),
        SimpleITK.GetImageFromArray(rgb, isVector=True),
    ):
        SimpleITK.WriteImage(image, "a.mha")
        gput("copy -i a.mha -o a.png")
        assert_samples(load("a.png").data, samples_of_itk(image))
    SimpleITK.WriteImage(SimpleITK.GetImageFromArray(rgb[..., 0]), "a.mha")
    SimpleITK.WriteImage(SimpleITK.ReadImage("a.mha"), "a.nrrd")
    gput("view -i a.mha a.nrrd -o 'view{index}.png'")
    assert_samples(load("view0.png").data, load("view1.png").data)


@pytest.mark.parametrize(
    ("kinds", "order", "unit", "output"),
    [
        ("domain domain domain", (0, 1, 2), None, "a.mha"),
        ("domain domain domain", (0, 1, 2), "um", "a.mhd -e gzip -en big"),
        ("domain domain vector domain", (2, 0, 1, 3), "cm", "a.mha -e gz:6"),
        ("time domain domain domain", (1, 2, 3, 0), None, "LIST.mhd"),
        ("domain domain domain list RGB-color", (4, 0, 1, 2, 3), None, "a.mha -e gzip"),
    ],
)
def test_simpleitk_finds_each_voxel_in_its_place(kinds, order, unit, output):
    data = np.random.default_rng(3).integers(0, 999, (4, 5, 6, 2, 3)[: len(order)], "int16")
    gput(f"save -o {output}", in_ras(data, kinds, unit))
    image = SimpleITK.ReadImage(output.split()[0])
    assert_samples(samples_of_itk(image), data.transpose(order))
    scale = TO_LPS * {None: 1, "um": 0.001, "cm": 10}[unit]
    assert_close(steps_of_itk(image)[:3, :3], scale[:, None] * SHEARED, absolute=1e-12)
    assert_close(np.array(image.GetOrigin()[:3]), scale * [1, 2, 3], absolute=1e-12)
    back = apply(f"copy -i {output.split()[0]}")
    assert back.fields["kinds"].split() == [kinds.split()[axis] for axis in order]


def test_slice_keeps_its_place_as_a_thin_volume():
    gput("slice -a 2 -p 1 -o a.mha", in_ras(DATA, "domain domain domain"))
    image = SimpleITK.ReadImage("a.mha")
    assert_samples(samples_of_itk(image), DATA[:, :, 1:])
    corner = np.array(image.TransformIndexToPhysicalPoint([3, 2, 0]))
    assert_close(corner, TO_LPS * (SHEARED @ [3, 2, 1] + [1, 2, 3]), absolute=1e-12)


def test_array_with_no_orientation_gets_none():
    fields = {"spacings": "-2 nan 3", "axis mins": "10 nan 1", "centerings": "cell ??? node"}
    gput("save -o a.mha", Nrrd(DATA, fields))
    assert SimpleITK.ReadImage("a.mha").TransformIndexToPhysicalPoint([1, 1, 1]) == (7, 1, 4)
    back = apply("copy -i a.mha").fields
    assert "space directions" not in back
    assert {name: back[name] for name in fields} == fields


def test_compressed_file_is_the_same_through_a_pipe():
    data = np.random.default_rng(4).integers(0, 9, (128, 128, 40), "int16")
    gput("save -e gzip -o a.mha", Nrrd(data))
    content = gput("save -f metaimage -e gzip", Nrrd(data))
    assert content == Path("a.mha").read_bytes()
    assert_samples(samples_of_itk(SimpleITK.ReadImage("a.mha")), data)
    assert_samples(apply("copy", content).data, data)


def test_names_and_colours_of_labels_survive_even_a_copy_by_itk():
    source = ROOT / "data/organs.seg.nrrd"
    assert run(f"copy -i {source} -o a.mha").stderr == ""
    image, keys = SimpleITK.ReadImage("a.mha"), load(source).key_values
    assert image.GetMetaData("Segment2_Name") == keys["Segment2_Name"]
    SimpleITK.WriteImage(image, "b.mha")
    assert apply("copy -i b.mha").key_values.items() >= keys.items()


def test_text_cannot_forge_a_field():
    keys = {"Offset": "9 9 9", "note": "a\\nElementDataFile = x", "a=b": "=c", "long": "é" * 20000}
    gput("save -o a.mha", Nrrd(DATA, {}, keys))
    image = SimpleITK.ReadImage("a.mha")
    assert image.GetOrigin() == (0, 0, 0)
    assert_samples(samples_of_itk(image), DATA)
    assert apply("copy -i a.mha").key_values == keys


def test_gradients_and_vectors_are_stated_in_lps():
    frame = " ".join(vector(column) for column in TURN.T)
    data = np.random.default_rng(5).random((3, 2, 3, 4))
    scan = in_ras(data, "list domain domain domain", measurement_frame=frame)
    scan.key_values = {"modality": "DWMRI", "DWMRI_b-value": "1000"}
    scan.key_values |= {
        f"DWMRI_gradient_000{n}": row for n, row in enumerate(["1 0 0", "0 1 0", "0 0 1"])
    }
    gput("save -o scan.mha", scan)
    back = apply("copy -i scan.mha")
    stated = np.array([numbers(back.key_values[f"DWMRI_gradient_000{n}"]) for n in range(3)])
    assert "measurement frame" not in back.fields
    assert_close(stated, TURN.T * TO_LPS, absolute=1e-9)

    gput("save -o v.mha", in_ras(data, "3-vector domain domain domain", measurement_frame=frame))
    turned = np.tensordot(TO_LPS[:, None] * TURN, data, 1)
    assert_close(samples_of_itk(SimpleITK.ReadImage("v.mha")), turned, absolute=1e-12)

    gput("save -o v.mha", in_ras(data, "vector domain domain domain", measurement_frame=frame))
    back = apply("copy -i v.mha")
    assert_samples(back.data, data)
    columns = numbers(back.fields["measurement frame"]).reshape(3, 3)
    assert_close(columns, TURN.T * TO_LPS, absolute=1e-12)


def test_detached_data_is_not_overwritten():
    Path("a.mhd").write_bytes(header("", "b.raw"))
    Path("b.raw").write_bytes(BYTES)
    before = files_in()
    for output in ("b.mhd", "b.nhdr", "b.raw -f nrrd"):
        assert "b.raw" in refusal(USAGE, f"flip -a 0 -i a.mhd -o {output}")
    assert files_in() == before


def test_what_metaimage_cannot_hold_is_refused():
    assert "-od" in refusal(USAGE, "save -o 5%d.mhd", Nrrd(DATA))
    assert "-e raw or -e gzip" in refusal(USAGE, "save -e bzip2 -o a.mha", Nrrd(DATA))
    assert "10 axes" in refusal(FAILURE, "save -o a.mha", Nrrd(np.zeros([1] * 11)))
    assert not files_in()
