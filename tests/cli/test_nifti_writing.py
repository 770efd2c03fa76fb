"""What gput writes as NIfTI is read alike by nibabel and SimpleITK."""

import gzip
from pathlib import Path

import nibabel
import numpy as np
import pytest
import SimpleITK

from support.arrays import TYPES, Nrrd, load, vector
from support.compare import assert_close, assert_samples, files_in
from support.other_formats import TO_RAS, affine_of, assert_as_nibabel, samples_of_nifti
from support.programs import FAILURE, USAGE, gput, refusal, run
from support.samples import OBLIQUE, in_space, noise

# Kinds of the axes that are not spatial, before and after those that are, and NIfTI's order.
LAYOUTS = {
    "volume": ([], [], [0, 1, 2]),
    "series": ([], ["list"], [0, 1, 2, 3]),
    "time": ([], ["time"], [0, 1, 2, 3]),
    "series first": (["list"], [], [1, 2, 3, 0]),
    "colour": (["RGB-color"], [], [0, 1, 2, 3]),
    "colour last": ([], ["RGB-color"], [3, 0, 1, 2]),
    "vectors": (["vector"], [], [1, 2, 3, 0]),
    "vectors in time": (["3-vector"], ["time"], [1, 2, 3, 4, 0]),
}


def seeded_array(seed, layout, is_sheared):
    rng = np.random.default_rng(seed)
    before, after, _ = LAYOUTS[layout]
    shape = [3] * len(before) + list(rng.integers(2, 9, 3)) + [3] * len(after)
    dtype = "uint8" if "colour" in layout else rng.choice(TYPES)
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0] if seed % 4 else np.eye(3)[rng.permutation(3)]
    steps = (OBLIQUE if is_sheared else np.eye(3)) @ turn * rng.uniform(0.2, 3, (3, 1))
    steps *= rng.choice([-1, 1], (3, 1))
    fields = {
        "space": list(TO_RAS)[seed % 3],
        "space directions": " ".join(
            ["none"] * len(before) + [*map(vector, steps)] + ["none"] * len(after)
        ),
        "kinds": " ".join(before + ["domain"] * 3 + after),
        "space origin": vector(rng.uniform(-200, 200, 3)),
    }
    return Nrrd(noise(shape, dtype, seed), fields)


def assert_simpleitk_agrees(path, array, layout):
    image = SimpleITK.ReadImage(path)
    data = SimpleITK.GetArrayFromImage(image).T
    has_pixels = "colour" in layout or "vectors" in layout
    assert image.GetNumberOfComponentsPerPixel() == (3 if has_pixels else 1)
    order = LAYOUTS[layout][2]
    assert_samples(data, array.data.transpose(np.roll(order, 1) if "vectors" in layout else order))
    size = image.GetDimension()
    steps = (np.reshape(image.GetDirection(), (size, size)) * image.GetSpacing())[:3, :3]
    in_lps = np.column_stack([steps, image.GetOrigin()[:3]])
    assert_close(in_lps * [[-1], [-1], [1]], affine_of(array), absolute=2e-5)


@pytest.mark.parametrize("is_sheared", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_seeded_round_trips(layout, is_sheared):
    arrays = [seeded_array(seed, layout, is_sheared).save(f"{seed}.nrrd") for seed in range(12)]
    gput(f"save -i {' '.join(f'{seed}.nrrd' for seed in range(12))} -o '{{stem}}.nii.gz'")
    gput(f"save -i {' '.join(f'{seed}.nii.gz' for seed in range(12))} -o 'back/{{stem}}.nrrd'")
    for seed, array in enumerate(arrays):
        path = f"{seed}.nii.gz"
        image = nibabel.load(path)
        expected = array.data.transpose(LAYOUTS[layout][2])
        assert_samples(
            samples_of_nifti(image), expected[:, :, :, None] if layout == "vectors" else expected
        )
        assert_close(image.affine[:3], affine_of(array), absolute=1e-5)
        assert_close(
            np.array(image.header.get_zooms()[:3]),
            nibabel.affines.voxel_sizes(image.affine),
            relative=1e-6,
        )
        assert_as_nibabel(load(f"back/{seed}.nrrd"), path)
        qform, _ = image.get_qform(coded=True)
        if is_sheared:
            assert qform is None
        else:
            assert_close(qform, image.affine, absolute=1e-4)
            assert_simpleitk_agrees(path, array, layout)


def test_shear_gets_a_note_and_simpleitk_does_not_misplace_it():
    result = run("save -o a.nii", in_space(noise((7, 6, 5), "uint8")))
    assert "sheared" in result.stderr
    with pytest.raises(RuntimeError, match="orthonormal"):
        SimpleITK.ReadImage("a.nii")


@pytest.mark.parametrize(
    "options", ["-o a.nii", "-o A.NII.GZ", "-e gz:9 -o a.nii.gz", "-en big -o a.nii"]
)
def test_names_and_options(options):
    array = in_space(noise((7, 6, 5), "float32"), np.eye(3))
    assert run(f"save {options}", array).stderr == ""
    image = nibabel.load(options.split()[-1])
    assert_samples(samples_of_nifti(image), array.data)
    assert image.header.endianness == (">" if "big" in options else "<")
    assert image.header.get_xyzt_units()[0] == "mm"


def test_pipe_and_small_memory_give_the_bytes_of_a_file():
    in_space(noise((3, 70, 60, 50), "int16"), kind="vector").save("a.nrrd", "gzip")
    gput("save -i a.nrrd -o a.nii.gz")
    packed = Path("a.nii.gz").read_bytes()
    assert gput("save -i a.nrrd -f nifti -e gzip --memory 200K") == packed
    assert gput("save -i a.nrrd -f nifti") == gzip.decompress(packed)


@pytest.mark.parametrize("order", ["little", "big"])
def test_long_axis_makes_version_2(order):
    array = in_space(noise((40000, 2, 2), "uint16"))
    gput(f"save -en {order} -o a.nii", array)
    image = nibabel.load("a.nii")
    assert isinstance(image, nibabel.Nifti2Image)
    assert_samples(samples_of_nifti(image), array.data)
    assert_close(image.affine[:3], affine_of(array))


def test_slices_stay_in_place():
    array = in_space(noise((7, 6, 5), "uint8"), np.eye(3)[[1, 2, 0]] * [1, 2, 3])
    gput("dice -a 2 -f nifti -o s", array)
    for z in range(5):
        image = SimpleITK.ReadImage(f"s{z}.nii")
        assert_samples(SimpleITK.GetArrayFromImage(image).T, array.data[..., z : z + 1])
        in_lps = image.TransformIndexToPhysicalPoint((3, 4, 0))
        assert_close(
            np.multiply(in_lps, [-1, -1, 1]), affine_of(array) @ [3, 4, z, 1], absolute=1e-5
        )
        place = nibabel.load(f"s{z}.nii").affine @ [3, 4, 0, 1]
        assert_close(place[:3], affine_of(array) @ [3, 4, z, 1], absolute=1e-5)


@pytest.mark.parametrize(("unit", "expected", "factor"), [("nm", "micron", 1e-3), ("cm", "mm", 10)])
def test_spacings_alone_claim_no_orientation(unit, expected, factor):
    fields = {"spacings": "2 3 4", "units": f'"{unit}" ' * 3}
    assert run("save -o a.nii", Nrrd(noise((7, 6, 5), "uint8"), fields)).stderr == ""
    header = nibabel.load("a.nii").header
    assert (header["sform_code"], header["qform_code"], header.get_xyzt_units()[0]) == (
        0,
        0,
        expected,
    )
    assert_close(np.array(header.get_zooms()), np.array([2, 3, 4]) * factor, relative=1e-6)


def test_note_names_what_is_lost():
    array = in_space(noise((2, 7, 6, 5), "uint8"), np.eye(3), kind="list")
    array.fields["measurement frame"] = "(0,1,0) (1,0,0) (0,0,1)"
    array.key_values |= {"DWMRI_gradient_0000": "0 0 0", "DWMRI_gradient_0001": "1 0 0"}
    assert "cannot hold the diffusion gradients" in run("save -o a.nii", array).stderr


def test_intent_of_vectors_goes_with_them():
    array = in_space(noise((3, 7, 6, 5), "float32"), kind="vector")
    array.key_values["intent_code"] = "1006"
    gput("save -o field.nii", array)
    gput("project -a 3 -m l2 -i field.nii -o lengths.nii")
    assert [nibabel.load(name).header["intent_code"] for name in ("field.nii", "lengths.nii")] == [
        1006,
        0,
    ]


def test_what_cannot_be_written_is_refused():
    array = Nrrd(noise((5, 2, 2), "uint8"))
    assert ".nii.gz" in refusal(USAGE, "save -e gzip -o a.nii", array)
    assert "-e raw or -e gzip" in refusal(USAGE, "save -e bzip2 -o a.nii", array)
    assert ".nrrd" in refusal(FAILURE, "save -o a.nii", Nrrd(noise((5, *7 * [2]), "uint8")))
    assert files_in() == {}
