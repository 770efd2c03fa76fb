"""Lists of linear transforms, and ANTs' binary files, against SimpleITK."""

import struct
from pathlib import Path

import numpy as np
import pytest
import SimpleITK

from support.arrays import load
from support.compare import assert_close
from support.nifti_meaning import FAULTS, REPORTS
from support.programs import FAILURE, USAGE, apply, gput, refusal
from support.samples import blobs, in_space

FIRST = SimpleITK.Euler3DTransform((1, 0, -1), 0.2, -0.1, 0.3, (1, -0.5, 0.25))
SECOND = SimpleITK.AffineTransform([1.1, 0.1, 0, -0.2, 0.9, 0.1, 0, 0.1, 1], (0, 1, -1), (2, 0, 1))
ROWS = "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n"


@pytest.fixture(autouse=True)
def _files(_empty_working_folder):
    in_space(blobs((14, 13, 12)).astype("float32"), np.diag([1, 1.2, 1.5])).save("in.nrrd")
    SimpleITK.WriteTransform(FIRST, "first.tfm")
    SimpleITK.WriteTransform(SECOND, "second.mat")


def resliced(words):
    return apply(f"reslice -i in.nrrd --transform {words}").data


def assert_as_simpleitk(found, *transforms):
    """A point goes through the first one first, which in ITK's composite is the last."""
    image = SimpleITK.ReadImage("in.nrrd")
    moved = SimpleITK.Resample(image, SimpleITK.CompositeTransform(transforms[::-1]))
    expected = SimpleITK.GetArrayFromImage(moved).T
    assert_close(found, expected, absolute=1e-4 * expected.max(), outliers=2)


def test_list_is_in_the_order_of_ants():
    assert_as_simpleitk(resliced("first.tfm second.mat"), FIRST, SECOND)
    assert_as_simpleitk(resliced("second.mat --transform first.tfm"), SECOND, FIRST)
    assert_as_simpleitk(resliced("first.tfm inverse:second.mat"), FIRST, SECOND.GetInverse())
    assert_as_simpleitk(
        resliced("first.tfm second.mat --invert"), SECOND.GetInverse(), FIRST.GetInverse()
    )


def test_bare_matrices_are_listed_with_others():
    Path("ras.txt").write_text("0 -1 0 2\n1 0 0 1\n0 0 1 0.5\n0 0 0 1\n")
    in_lps = SimpleITK.AffineTransform([0, -1, 0, 1, 0, 0, 0, 0, 1], (-2, -1, 0.5))
    assert_as_simpleitk(resliced("ras:ras.txt first.tfm"), in_lps, FIRST)
    assert_as_simpleitk(resliced("inverse:ras:ras.txt first.tfm"), in_lps.GetInverse(), FIRST)


def test_matrices_of_flirt_are_multiplied_as_by_convert_xfm():
    near, far = np.loadtxt(FAULTS / "flirt.mat"), np.eye(4)
    far[:3] = [[0.9, 0.1, 0, 1], [0, 1, 0.2, -2], [0, 0, 1, 0.5]]
    for name, matrix in {"near": near, "far": far, "both": near @ far}.items():
        np.savetxt(name, matrix)
    expected = resliced("fsl:both --like in.nrrd")
    assert expected.any()
    assert_close(
        resliced("fsl:near fsl:far --like in.nrrd"), expected, absolute=1e-4 * expected.max()
    )
    assert "cannot be listed" in refusal(
        USAGE, "reslice --like in.nrrd --transform fsl:far first.tfm"
    )


@pytest.mark.parametrize(
    ("order", "kind", "code"), [("<", "f", 10), (">", "d", 1000), (">", "f", 1010)]
)
def test_binary_file_of_floats_or_big_endian(order, kind, code):
    def matrix(name, values):
        start = struct.pack(f"{order}5i", code, len(values), 1, 0, len(name) + 1)
        return start + name + b"\0" + struct.pack(f"{order}{len(values)}{kind}", *values)

    parameters = matrix(b"AffineTransform_float_3_3", SECOND.GetParameters())
    Path("a.mat").write_bytes(parameters + matrix(b"fixed", SECOND.GetFixedParameters()))
    assert_as_simpleitk(resliced("a.mat"), SECOND)


def test_each_input_of_a_batch_has_its_own_list():
    Path("first.tfm").rename("in.tfm")
    gput("reslice --transform '{stem}.tfm' inverse:second.mat -i in.nrrd -o 'out/{stem}.nrrd'")
    assert_as_simpleitk(load("out/in.nrrd").data, FIRST, SECOND.GetInverse())


def test_others_are_refused_by_name_and_a_bad_matrix_by_its_line():
    SimpleITK.WriteTransform(SECOND, "a.h5")
    SimpleITK.WriteTransform(SimpleITK.BSplineTransform(3), "spline.tfm")
    binary = (REPORTS / "48-affine.mat").read_bytes()
    for content, cause in [
        (Path("a.h5").read_bytes(), "CompositeTransformUtil"),
        (Path("spline.tfm").read_bytes(), "BSplineTransform"),
        ((FAULTS / "disp1006.nii").read_bytes(), "displacement field"),
        (b"type = 1\nnxforms = 1\nsrc volume info\n", "lta_convert"),
        (b'(Transform "EulerTransform")\n(TransformParameters 0 0 0)\n', "elastix"),
        (b"MATLAB 5.0 MAT-file", "MATLAB 5"),
        (binary[:-1], "truncated"),
        (binary[:143], "truncated"),
        (ROWS.replace("0 1 0 0", "0 1 0").encode(), "line 2 has 3, not 4"),
        (("# a\r\n\r\n" + ROWS.replace("0 0 1 0", "0 0 l 0")).encode(), 'line 5: "l"'),
        (ROWS.replace("0 1 0 0", "0 1,5 0 0").encode(), "line 2 has both blanks and commas"),
        (ROWS.replace("0 1 0 0", "0,1,,0").encode(), "line 2 lacks a number"),
        (ROWS.replace("0 1 0 0", "0 nan 0 0").encode(), "line 2 has a number that is not finite"),
        ((ROWS + "0 0 0 1").encode(), "line 5 is a fifth row"),
    ]:
        Path("bad").write_bytes(content)
        assert cause in refusal(FAILURE, "reslice -i in.nrrd --transform first.tfm lps:bad")
    assert "inverse:a.mat" in refusal(USAGE, "reslice -i in.nrrd --transform '[a.mat,1]'")
