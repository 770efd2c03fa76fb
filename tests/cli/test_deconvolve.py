"""`deconvolve` against Richardson-Lucy in double precision; its FFT, edges, blocks and PSFs."""

import functools

import numpy as np
import pytest
from scipy import ndimage, signal
from skimage import restoration

from support import reference_restore as reference
from support.arrays import Nrrd
from support.compare import assert_close, assert_samples
from support.masks import everywhere
from support.meanings import with_spacings
from support.programs import FAILURE, USAGE, apply, counted, gput, piped, refusal, run
from support.samples import blobs, in_space, with_kinds

LINE = "deconvolve --psf psf.nrrd"
SHAPE = (30, 26, 20)


def random_psf(shape, seed=0):
    psf = np.random.default_rng(seed).random(shape) + 0.1
    with_kinds(psf).save("psf.nrrd")
    return psf


def spots(shape):
    rng = np.random.default_rng(0)
    return 20 + ndimage.gaussian_filter(3000.0 * (rng.random(shape) < 0.01), 1)


def test_it_follows_the_rule_with_negative_and_missing_samples(other_traversal):
    data, psf = (blobs(SHAPE) - 400).astype("float32"), random_psf((5, 3, 7))
    data.flat[::29], data[8:20, 9:16, 5:] = np.inf, np.nan
    result = everywhere(f"{LINE} -n 7", Nrrd(data), other_traversal)
    convolve = functools.partial(signal.convolve, method="direct")
    assert_close(result.data, reference.deconvolved(data, psf, 7, convolve), absolute=0.05)


def test_away_from_the_edges_it_is_scikit_images():
    data, psf = spots((90, 80)), random_psf((5, 3))
    theirs = restoration.richardson_lucy(data, psf / psf.sum(), 6, clip=False)
    inside = np.s_[25:-25, 25:-25]
    assert_close(apply(f"{LINE} -n 6", Nrrd(data)).data[inside], theirs[inside], relative=1e-4)


@pytest.mark.parametrize(
    "shape",
    [
        *((n - 2, 6, 6) for n in (16, 48, 80, 96, 240, 400)),
        *((14, 2 * n - 2, 6) for n in (3, 5, 18, 25, 27, 64, 150)),
        *((14, 6, n - 2) for n in (6, 9, 15, 16, 32, 125, 216)),
    ],
    ids=str,
)
def test_one_round_is_a_correlation_by_numpys_fft(shape):
    data, psf = np.random.default_rng(1).random(shape), random_psf((3, 3, 3))
    sizes = np.add(shape, 2)
    response = np.fft.fftn(np.flip(psf), sizes)
    sums, weights = (
        np.fft.ifftn(np.fft.fftn(part, sizes) * response).real[1:-1, 1:-1, 1:-1]
        for part in (data, np.ones(shape))
    )
    assert_close(apply(f"{LINE} -n 1", Nrrd(data)).data, sums / weights, absolute=5e-6)


def test_edges_neither_ring_nor_wrap():
    data = np.full((70, 64, 12), 2, "uint16")
    data[:6], data[:, :6] = 60000, 60000
    result = apply("deconvolve --psf gauss:1.2", Nrrd(data)).data
    assert_close(result[35:, 35:], np.full((35, 29, 12), 2.0), relative=0.03)
    assert_close(result[..., 0], result[..., 6], relative=0.002, absolute=0.5)


@pytest.mark.parametrize("value", [0, 7, -3.5, 1e30])
def test_a_constant_image_is_unchanged(value):
    data = np.full(SHAPE, value, "float32")
    assert_samples(apply("deconvolve --psf gauss:1.5", Nrrd(data)).data, data, relative=1e-4)


def test_a_spike_spoils_nothing_far_away_and_a_fill_value_is_refused():
    data, line = spots((90, 80)).astype("float32"), "deconvolve --psf gauss:1.5"
    usual = apply(line, Nrrd(data)).data
    data[3, 3] = 1e8
    assert_close(apply(line, Nrrd(data)).data[45:], usual[45:], relative=0.05)
    for data[3, 3] in (1e12, -3e38):
        assert "fill value" in refusal(FAILURE, line, Nrrd(data))


def test_a_noiseless_point_on_black_keeps_its_light():
    point = np.zeros((40, 36, 30))
    point[20, 18, 15] = 1e9
    psf = reference.gaussian_psf([1.5] * 3)
    for blurred in (ndimage.convolve(point, psf), signal.fftconvolve(point, psf, "same")):
        result = apply("deconvolve --psf gauss:1.5 -n 50", Nrrd(blurred)).data
        assert result.sum() == pytest.approx(1e9, rel=1e-4)
        assert result.max() > 10 * blurred.max()


def test_blocks_leave_no_seams_and_do_not_depend_on_the_memory():
    psf = reference.gaussian_psf([2, 1.5])
    source = Nrrd(ndimage.convolve(spots((9000, 40)), psf).astype("float32"))
    line = "deconvolve --psf gauss:2,1.5"
    assert counted(line, source).counts["kernel copyFromBlock"] > 2
    result = apply(line, source).data
    assert_close(result, reference.deconvolved(source.data, psf), relative=0.003)
    assert_samples(apply(f"{line} --memory 8M", source).data, result)
    chain = f"{line} then crop -min 4000 3 -max 6000 30"
    assert gput(chain, source) == piped(chain, source)
    gput(f"{line} -o out.ome.zarr --memory 12M", source)
    assert_samples(apply("copy -i out.ome.zarr").data, result)


def test_a_psf_on_another_grid_is_resampled():
    source = with_spacings(Nrrd(spots(SHAPE)), "0.1 0.1 0.3", '"um" "um" "um"')
    expected = apply("deconvolve --psf gauss:0.15um,0.15um,0.4um", source).data
    fine = Nrrd(reference.gaussian_psf([150 / 60, 150 / 60, 400 / 200]))
    with_spacings(fine, "60 60 200", '"nm" "nm" "nm"').save("psf.nrrd")
    assert_close(apply(LINE, source).data, expected, relative=0.03, absolute=1)


def test_a_psf_turns_with_its_axes():
    data, psf = spots(SHAPE), np.random.default_rng(0).random((5, 3, 7))
    in_space(psf[::-1].transpose(1, 0, 2), [[0, 2, 0], [-2, 0, 0], [0, 0, 2]]).save("psf.nrrd")
    result = apply(LINE, in_space(data, 2 * np.eye(3))).data
    assert_close(result, reference.deconvolved(data, psf), relative=1e-3)


@pytest.mark.parametrize(
    "kind", ["bead", "hot pixel", "padded", "counts", "corners", "aside", "spacings of 1"]
)
def test_psfs_as_users_save_them_give_the_clean_ones_result(kind):
    clean = np.pad(reference.gaussian_psf([1.5, 1.5, 1]), [(7, 7), (5, 5), (4, 4)])
    source = with_spacings(Nrrd(ndimage.gaussian_filter(spots(SHAPE), 1.5)), "2 2 3")
    aside = np.roll(clean, (5, -3, 2), (0, 1, 2))
    rng = np.random.default_rng(0)
    bead = rng.normal(100 + 1e5 * aside, 3).astype("uint16")
    hot = bead.copy()
    hot[3, 19] = 30000
    saved = {
        "bead": Nrrd(bead),
        "hot pixel": Nrrd(hot),
        "padded": Nrrd(np.pad(bead, 2)),
        "counts": Nrrd(rng.poisson(3e4 * np.roll(clean, (2, -1), (0, 1))).astype("uint16")),
        "corners": Nrrd(np.fft.ifftshift(clean + 1e-6)),
        "aside": Nrrd(aside),
        "spacings of 1": in_space(clean, np.eye(3)),
    }
    saved[kind].save("psf.nrrd")
    assert "the PSF" in run(LINE, source).stderr
    expected = apply("deconvolve --psf gauss:1.5,1.5,1", source).data
    tolerance = {"aside": 1e-3, "spacings of 1": 1e-3, "counts": 0.1}.get(kind, 0.04)
    assert_close(apply(LINE, source).data, expected, relative=tolerance)


def test_channels_may_each_have_a_psf_and_a_flat_one_takes_each_slice():
    data = np.stack([spots(SHAPE), 9 * np.flip(spots(SHAPE))])
    psfs = np.random.default_rng(0).random((2, 5, 3, 1))
    with_kinds(psfs, "list").save("psf.nrrd")
    result = apply(f"{LINE} -n 3", with_kinds(data, "list")).data
    expected = [reference.deconvolved(*pair, 3) for pair in zip(data, psfs, strict=True)]
    assert_close(result, expected, relative=1e-4)
    Nrrd(psfs[1, ..., 0]).save("psf.nrrd")
    assert_close(apply(f"{LINE} -n 3", Nrrd(data[1])).data, expected[1], relative=1e-4)


@pytest.mark.parametrize(
    ("psf", "message"),
    [
        (np.zeros((5, 5, 5)), "PSF is empty"),
        (-np.ones((5, 5, 5)), "PSF is empty"),
        (np.full((5, 5, 5), np.nan), "NaN"),
        (np.ones((5, 5, 21)), "larger than the image"),
        (np.ones((5, 5, 5, 2)), "2 channels or frames"),
        ("gauss:9", "larger than the image"),
        ("gauss:0.01", "too fine"),
        ("gauss:1,1", "3 spatial axes"),
        ("gauss:1um", "no spacing"),
    ],
    ids=lambda value: value if isinstance(value, str) else None,
)
def test_bad_psfs_are_refused(psf, message):
    if not isinstance(psf, str):
        Nrrd(psf).save(psf := "psf.nrrd")
    assert message in refusal(FAILURE, f"deconvolve --psf {psf}", Nrrd(spots(SHAPE)))


@pytest.mark.parametrize(
    "options", ["", "--psf gauss:1,1,2um", "--psf gauss:-1", "--psf gauss:1 -n 0"]
)
def test_bad_options_are_refused(options):
    refusal(USAGE, f"deconvolve {options}", Nrrd(spots(SHAPE)))
