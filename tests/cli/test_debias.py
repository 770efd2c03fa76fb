"""`debias` against its method in double precision, against known shading, and against N4."""

import numpy as np
import pytest
import SimpleITK
from scipy import ndimage

from support import reference_debias as reference
from support.arrays import Nrrd, load
from support.compare import assert_close, assert_samples
from support.masks import everywhere
from support.programs import FAILURE, IS_SANITIZED, apply, refusal, run
from support.samples import in_space, with_kinds

SHAPE = (26, 24, 20)
X, Y, Z = np.meshgrid(*(np.linspace(-1, 1, size) for size in SHAPE), indexing="ij")
BODY = X**2 + Y**2 + Z**2 < 0.95
SHADINGS = {
    "slope": 0.3 * X - 0.2 * Z,
    "bowl": -0.5 * (X**2 + Y**2),
    "coil": -0.4 * np.log(0.3 + (Y - 1.2) ** 2 + X**2),
}


def shaded(shading):
    rng = np.random.default_rng(0)
    tissue = np.where(ndimage.gaussian_filter(rng.normal(size=SHAPE), 1.5) > 0, 100, 160) * BODY
    return rng.normal(tissue * np.exp(SHADINGS[shading]), 2).astype("float32")


@pytest.mark.parametrize("is_masked", [False, True])
def test_it_follows_the_method_and_keeps_the_mean(is_masked, other_traversal):
    data, spacings = shaded("coil"), (1, 1, 2.5)
    data.flat[::41] = np.nan
    inside = np.isfinite(data) & ((X < 0.6) | (not is_masked))
    in_space(inside.astype("uint8"), np.diag(spacings)).save("mask.nrrd")
    line = "debias --mask mask.nrrd" if is_masked else "debias"
    source = in_space(data, np.diag(spacings))
    result = everywhere(line, source, other_traversal).data
    expected = data / reference.bias_field(data.T, spacings, inside.T if is_masked else None).T
    expected *= data[inside].mean(dtype=float) / expected[inside].mean()
    assert_close(result, expected, relative=1e-5)
    apply(f"{line} --save-field field.nrrd", source)
    assert_close(result * load("field.nrrd").data, data, relative=1e-6)
    assert (
        load("field.nrrd").fields["space directions"]
        == apply("copy", source).fields["space directions"]
    )


@pytest.mark.skipif(IS_SANITIZED, reason="other tests take the same paths")
@pytest.mark.parametrize("shading", SHADINGS)
def test_it_leaves_no_more_than_n4(shading):
    data = shaded(shading)
    ours = np.log(abs(data / apply("debias", Nrrd(data)).data))
    left = (ours - SHADINGS[shading])[BODY].std()
    assert left < 0.2 * SHADINGS[shading][BODY].std()
    if IS_SANITIZED:
        return
    image, mask = (SimpleITK.GetImageFromArray(each) for each in (data, BODY.astype("uint8")))
    n4 = SimpleITK.N4BiasFieldCorrectionImageFilter()
    n4.SetNumberOfThreads(1)
    n4.Execute(*(SimpleITK.Shrink(each, [2] * 3) for each in (image, mask)))
    theirs = SimpleITK.GetArrayFromImage(n4.GetLogBiasFieldAsImage(image))
    assert left <= (theirs - SHADINGS[shading])[BODY].std()


def test_a_large_picture_gets_a_smooth_field_for_each_channel():
    x, y = np.meshgrid(np.linspace(-1, 1, 400), np.linspace(-1, 1, 300), indexing="ij")
    tiles = 100 + 60 * (np.sin(25 * x) * np.sin(21 * y) > 0)
    fields = np.exp([0.3 * x, -0.2 * y * y])
    result = apply("debias", with_kinds(tiles * fields, "list")).data
    assert (np.log(result / tiles).std((1, 2)) < 0.01).all()


def test_images_with_no_shading_to_find_are_unchanged():
    for data in (np.full(SHAPE, 7.0), 90.0 * BODY, -abs(shaded("bowl")), np.zeros((1, 1))):
        assert_samples(apply("debias", Nrrd(data)).data, data)
    assert "too few positive" in run("debias", Nrrd(np.zeros(SHAPE))).stderr


def test_an_empty_mask_and_one_on_another_grid_are_refused():
    source = Nrrd(shaded("bowl"))
    Nrrd(np.zeros(SHAPE, "uint8")).save("empty.nrrd")
    Nrrd(np.ones((9, 9, 9), "uint8")).save("other.nrrd")
    assert "mask covers too few" in refusal(FAILURE, "debias --mask empty.nrrd", source)
    assert "another grid" in refusal(FAILURE, "debias --mask other.nrrd", source)
