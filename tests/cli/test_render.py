"""`render` and `mip --depth`. The golden cases hold them to the references in more ways."""

import numpy as np
import pytest

from support import reference_pictures
from support.arrays import Nrrd, decode, load
from support.compare import assert_close
from support.pictures import centre_of, is_grey, segmentation
from support.programs import FAILURE, ROOT, USAGE, apply, gput, in_least_memory, refusal, run
from support.samples import blobs, in_space, with_kinds

CT = ROOT / "data/ct.nrrd"
SMALL = "render -s 40 36"
LOOK = "--opacity 600:0 1500:0.6 --colors 600:ff4020 2000:ffffc0"


def ball(size=24, radius=8, centre=(0, 0, 0)):
    """Values that fall through 1000 at the radius, by 500 in each voxel."""
    offsets = np.indices((size,) * 3).T - (size - 1) / 2 - centre
    return (1000 + 500 * (radius - np.linalg.norm(offsets, axis=-1).T)).clip(0, 2000)


def in_cubes(data, **more):
    return in_space(data, np.eye(3), **more)


@pytest.fixture(scope="module")
def small_ct():
    return apply(f"resample -s x0.4 x0.4 x0.4 -i {CT}")


def test_default_step_is_near_the_integral():
    volume = in_cubes(ball().astype("uint16"))
    camera = "-s 30 30 -fr 20 -50 30 -at 0 0 0 -up 0 0 1 -ur -11 11 -vr -11 11 -dn -12 -df 12"
    line = f"render {camera} {LOOK}"
    expected = reference_pictures.render(f"{line} -step 0.5", volume)
    assert expected.max() > 200
    assert_close(apply(line, volume).data, expected, absolute=3)


@pytest.mark.parametrize("look", ["", "--preset skin", "--preset lung", "--iso 250"])
def test_halving_the_step_barely_changes_the_picture(look):
    line = f"render -s 96 96 --azimuth 25 --elevation 10 {look} -i {CT}"
    usual, finer = (apply(f"{line} {step}").data.astype(int) for step in ("", "-step 0.45"))
    assert usual.mean() > 15
    changes = abs(usual - finer)
    assert changes.mean() < 0.5
    assert np.percentile(changes, 99) <= 6


@pytest.mark.parametrize(("spacing", "step"), [(1, 0.5), (1, 3.7), (0.25, 0.1)])
def test_opacity_is_that_of_one_world_unit(spacing, step):
    block = in_space(np.full((4, 8, 4), 5, "uint8"), spacing * np.eye(3))
    line = f"render -s 2 2 --opacity 0:0.2 --colors 0:black --background white -step {step}"
    assert_close(
        apply(line, block).data, np.full((3, 2, 2), 255 * 0.8 ** (8 * spacing)), absolute=1
    )


@pytest.mark.parametrize(
    "camera",
    [
        "--elevation 40",
        "--view superior -step 3.3",
        "-fv 70",
        "--turntable 3 --elevation 30 -up 1 0 0",
        "--elevation -60 --iso 900 -k cubic",
    ],
)
def test_slabs_and_skipping_change_no_byte(camera, other_traversal):
    volume = in_space(blobs((21, 18, 44)).astype("uint16"))
    line = f"{SMALL} {camera} {'' if 'iso' in camera else LOOK}"
    whole = gput(line, volume)
    assert decode(whole).data.max() > 100
    assert in_least_memory(line, volume)[0] == whole
    assert gput(line, volume, env={"GPUT_MIP_SKIP": 0}) == whole
    assert gput(line, volume, env=other_traversal) == whole


def test_it_shows_what_mip_shows_in_the_same_place():
    volume = in_space(ball(radius=3, centre=(6, -4, 5)).astype("float32"), space="RAS")
    camera = "-s 48 40 --view sagittal --azimuth 20 -fv 40"
    seen = apply(f"render {camera} --iso 1000", volume).data[0] > 0
    assert_close(
        centre_of(seen), centre_of(apply(f"mip {camera}", volume).data > 1000), absolute=0.5
    )


def test_each_volume_of_a_series_is_rendered_alone_with_one_look():
    volumes = [ball(radius=radius).astype("int16") for radius in (4, 9)]
    series = Nrrd(np.stack(volumes, axis=-1), {"kinds": "domain domain domain list"})
    pictures = apply(f"{SMALL} {LOOK}", series).data
    for number, volume in enumerate(volumes):
        assert (pictures[..., number] == apply(f"{SMALL} {LOOK}", Nrrd(volume)).data).all()


def test_non_finite_samples_are_clear():
    values = ball(radius=6).astype("float32")
    holed = values.copy()
    holed[:, 0], holed[:, 1, ::2] = np.nan, np.inf
    assert gput(f"{SMALL} {LOOK}", in_cubes(holed)) == gput(f"{SMALL} {LOOK}", in_cubes(values))


def test_a_ct_shows_its_bones_however_it_is_stored(small_ct):
    bones = apply(f"{SMALL} --preset bone", small_ct).data
    assert (apply(SMALL, small_ct).data == bones).all()
    assert (bones[0] > 40).mean() < 0.7 * (
        apply(f"{SMALL} --preset skin", small_ct).data[0] > 40
    ).mean()
    padded = small_ct.data.copy()
    padded[:4] = -3024
    assert (apply(SMALL, small_ct.with_data(padded)).data == bones).all()
    shifted = run(SMALL, small_ct.with_data(small_ct.data + 1024))
    assert "water at 1024" in shifted.stderr
    assert_close(decode(shifted.stdout).data, bones, absolute=1)


@pytest.mark.parametrize("scale", [1e-6, 0.1, 1e6])
def test_another_volume_shows_what_stands_out_in_any_unit(scale):
    seen = apply("render -s 48 48", in_cubes((scale * ball()).astype("float32"))).data[0] > 60
    assert 8 <= np.sqrt(seen.sum() / np.pi) / 2 <= 9.5


def test_an_angiogram_shows_vessels_and_not_the_tissue_round_them():
    picture = apply(f"render -s 96 96 -i {ROOT}/data/txs.nrrd").data
    assert 0.03 < (picture[0] > 40).mean() < 0.2


def test_rare_spots_show_and_their_noise_does_not():
    values = np.random.default_rng(0).poisson(100, (96, 96, 96)).astype("uint16")
    assert "noise" in run(SMALL, Nrrd(values)).stderr
    values[20:23, 50:53, 70:73] = 3000
    seen = apply("render -s 96 96", Nrrd(values)).data[0] > 40
    assert 9 <= seen.sum() <= 30


def test_a_preset_that_can_show_nothing_says_so():
    dim = in_cubes((ball() / 20).astype("uint8"))
    assert "Hounsfield" in run(f"{SMALL} --preset bone", dim).stderr


def test_channels_add_up_in_green_and_magenta():
    balls = np.array([ball(radius=3, centre=(x, 0, 0)) for x in (-6, 6)], "uint16")
    picture = apply("render -s 48 48", in_cubes(balls, kind="list")).data
    red, green, blue = picture[:, 12, 24].astype(int)
    assert green > 100 + max(red, blue)
    red, green, blue = picture[:, 36, 24].astype(int)
    assert min(red, blue) > 100 + green


def test_a_flat_stack_is_seen_along_its_last_axis():
    stack = with_kinds(ball()[:, :, 8:16].astype("uint16"))
    assert gput(SMALL, stack) == gput(f"{SMALL} --view axial", stack)


def test_labels_have_their_own_colours_and_thin_ones_stay(other_traversal):
    labels = np.zeros((24, 12, 24), "uint8")
    labels[2:10, 2:10, 4:20], labels[18, 6, 2:22] = 3, 7
    named = segmentation(in_cubes(labels), (0, 3, "block", "0 0 1"), (0, 7, "thread", "1 0 0"))
    whole = gput("render -s 120 120", named)
    picture = decode(whole).data.astype(int)
    assert picture[2, 30, 60] > 100 + picture[0, 30, 60]
    assert picture[0, 92, 60] > 50 + picture[2, 92, 60]
    assert in_least_memory("render -s 120 120", named, env=other_traversal)[0] == whole
    assert not is_grey(apply(f"{SMALL} --labels", in_cubes(labels)).data)


def test_depth_runs_from_red_to_violet_and_the_nearest_of_equals_wins():
    points = np.zeros((9, 20, 5), "uint8")
    points[1, 0], points[4, 19], points[7, 0], points[7, 19] = 200, 200, 200, 200
    line = "mip -s 9 5 --depth -k nearest"
    whole = gput(line, in_cubes(points))
    front, back, both = decode(whole).data[:, [1, 4, 7], 2].T
    assert front.argmax() == 0
    assert back.argmax() == 2
    assert (both == front).all()
    assert not decode(whole).data[:, 0].any()
    assert gput(line, in_cubes(points), env={"GPUT_MIP_SKIP": 0}) == whole


def test_two_frames_are_not_taken_for_channels():
    assert apply("mip -s 8 6 --depth --turntable 2", in_cubes(ball(8))).data.shape == (3, 8, 6, 2)


def test_a_turntable_makes_pictures_of_each_frame():
    gput(f"{SMALL} --turntable 4 -o 'turn/{{frame}}.png'", in_cubes(ball(centre=(3, 0, 0))))
    assert [load(f"turn/{frame}.png").data.shape for frame in range(4)] == 4 * [(3, 40, 36)]
    assert centre_of(load("turn/0.png").data[0])[0] > 20 > centre_of(load("turn/2.png").data[0])[0]


@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (USAGE, "render --opacity 5:0 3:1", "must rise"),
        (USAGE, "render --opacity 5", "such as 300:0.5"),
        (USAGE, "render --opacity 5:30", "from 0 to 1"),
        (USAGE, "render --opacity " + " ".join(f"{n}:0" for n in range(33)), "up to 32"),
        (USAGE, "render --colors 5:rde", "red"),
        (USAGE, "render --iso 5 --opacity 5:1", "--iso"),
        (USAGE, "render --labels --preset bone", "--labels"),
        (USAGE, "mip --depth -m sum", "maximum"),
        (USAGE, "mip --window soft", "--depth"),
        (FAILURE, "slice -a 2 -p 0 then render", "render needs a 3-D volume"),
        (FAILURE, "join -a 0 -incr -i - - then mip --depth", "one channel"),
        (FAILURE, "join -a 0 -incr -i - - then render --colors 0:red", "one channel"),
    ],
)
def test_refusals(status, line, cause):
    assert cause in refusal(status, line, with_kinds(ball(8).astype("uint16")))
