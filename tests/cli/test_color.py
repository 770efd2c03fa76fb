"""`color`, and the windows that all pictures share."""

import numpy as np
import pytest
from PIL import Image

from support.arrays import Nrrd, load
from support.compare import assert_close
from support.pictures import centre_of, is_grey, segmentation, where
from support.programs import FAILURE, ROOT, USAGE, apply, gput, refusal, run
from support.reference_pictures import to_bytes, windowed
from support.samples import in_space, noise, with_kinds

RAMP = Nrrd(np.tile(np.arange(256, dtype="uint8")[:, None], 2))
FULL = "-min 0 -max 256"
REPORTS = ROOT / "tests/fixtures/reports"

# At levels 0, 64, 128, 192 and 255, from Matplotlib 3.6.
PUBLISHED = {
    "gray": "000000 404040 808080 c0c0c0 ffffff",
    "bone": "000000 38384e 707b90 a9c8c8 ffffff",
    "hot": "0b0000 b30000 ff5c00 ffff07 ffffff",
    "viridis": "440154 3b528b 21918c 5ec962 fde725",
    "magma": "000004 51127c b73779 fc8961 fcfdbf",
    "coolwarm": "3b4cc0 8db0fe dddcdc f4987a b40426",
}


@pytest.fixture(scope="module")
def ct_slice():
    return Nrrd(load(ROOT / "data/ct.nrrd").data[:, :, 72])


@pytest.mark.parametrize("name", PUBLISHED)
def test_maps_are_the_published_ones(name):
    found = apply(f"color --map {name} {FULL}", RAMP).data[:, [0, 64, 128, 192, 255], 0]
    expected = np.array([list(bytes.fromhex(colour)) for colour in PUBLISHED[name].split()]).T
    # Matplotlib's hot starts a little above black, and bends sooner.
    assert_close(found, expected, absolute=11 if name == "hot" else 1)


@pytest.mark.parametrize("scale", [1, 255])
def test_a_file_of_colours_is_a_map(scale):
    Nrrd(scale * np.array([[0, 1], [1, 0], [0, 0]], "float32")).save("map.nrrd")
    levels = np.arange(256)
    found = apply(f"color --map map.nrrd {FULL}", RAMP).data[..., 0]
    assert (found == [levels, 255 - levels, 0 * levels]).all()


@pytest.mark.parametrize(
    ("name", "centre", "width"),
    [
        ("lung", -600, 1500),
        ("soft", 40, 400),
        ("bone", 400, 1800),
        ("brain", 40, 80),
        ("angio", 300, 600),
    ],
)
def test_named_windows(name, centre, width, ct_slice):
    levels = windowed(ct_slice.data.astype(float), centre - width / 2, centre + width / 2)
    expected = to_bytes(levels[..., None] * np.ones(3))
    assert (apply(f"color --window {name}", ct_slice).data == expected).all()
    assert (apply(f"quantize --window {name}", ct_slice).data == expected[0]).all()


@pytest.mark.parametrize(
    "spoil",
    [
        (np.s_[:12], -3024),
        (np.s_[:12], -32768),
        (np.s_[:12], np.linspace(-2048, -1030, 144)),
        (np.s_[:12], 32767),
        (np.s_[0, 0], 30000),
    ],
    ids=["padding", "least padding", "resampled padding", "high padding", "hot voxel"],
)
def test_the_default_window_is_not_spoilt(spoil, ct_slice):
    spoilt = ct_slice.data.copy()
    spoilt[spoil[0]] = spoil[1]
    clean = apply("color", ct_slice).data[:, 12:]
    assert (clean.min(), clean.max()) == (0, 255)
    assert_close(apply("color", Nrrd(spoilt)).data[:, 12:], clean, absolute=8)


def test_a_few_specks_in_a_large_picture_show():
    specks = np.zeros((700, 700), "float32")
    specks[301, 407], specks[5, 6] = 2, 1
    assert apply("color", Nrrd(specks)).data[0, [301, 5], [407, 6]].tolist() == [255, 128]


@pytest.mark.parametrize("value", [0, 7, np.nan])
def test_a_level_picture_is_black(value):
    picture = apply("color --bar", Nrrd(np.full((5, 5), value, "float32"))).data
    assert not picture[:, :5].any()


@pytest.mark.parametrize(("end", "level"), [("-min 5000", 0), ("-max -5000", 255)])
def test_one_end_beyond_the_values_does_not_invert(end, level, ct_slice):
    assert (apply(f"color {end}", ct_slice).data == level).all()


def test_a_named_window_notices_other_units(ct_slice):
    assert run("color --window soft", ct_slice).stderr == ""
    assert "x - 1024" in run("color --window soft", Nrrd(ct_slice.data + 1024)).stderr


@pytest.mark.parametrize(("units", "height"), [('"nm" "um"', 8), ('"um" "s"', 4)])
def test_only_lengths_are_squared(units, height):
    picture = Nrrd(noise((6, 4), "uint8"), {"spacings": "500 1", "units": units})
    assert apply("color", picture).data.shape == (3, 6, height)


def test_stretching_does_not_widen_a_hole():
    values = np.ones((8, 8), "float32")
    values[4, 4] = np.nan
    picture = apply("color -min 0 -max 1", Nrrd(values, {"spacings": "1 4"})).data
    assert (picture[0] == 0).sum() <= 4


def test_a_long_list_is_a_series():
    series = with_kinds(noise((9, 6, 5), "uint8"), "list")
    assert apply("color", series).data.shape == (3, 6, 5, 9)


def test_what_is_quantized_keeps_its_window(ct_slice):
    quantized = apply("quantize -min -3000 -max 3000", ct_slice)
    assert (apply("color", quantized).data == quantized.data).all()


def test_nan_is_black_and_a_diverging_map_centres_on_zero():
    values = Nrrd(np.array([[-1, 0, 4, np.nan, np.inf]] * 5, "float32").T)
    result = run("color --map coolwarm -o out.png", values)
    assert result.stderr == ""
    low, zero, high, hole, infinite = load("out.png").data[..., 0].T.astype(int)
    assert np.ptp(zero) <= 2
    assert 0 < low[2] - low[0] < high[0] - high[2]
    assert not hole.any()
    assert (infinite == high).all()


@pytest.mark.parametrize(
    "arrange",
    [
        "join -a 0 -incr -i a.nrrd b.nrrd then color",
        "join -a 2 -incr -i a.nrrd b.nrrd then color --channel-axis 2",
        "join -a 2 -incr -i a.nrrd b.nrrd then axinfo -a 2 -k list "
        "then color --channels green magenta",
    ],
)
def test_two_channels_are_green_and_magenta_each_with_its_range(arrange):
    with_kinds(RAMP.data.astype("uint16")).save("a.nrrd")
    with_kinds(100 * RAMP.data[::-1].astype("uint16")).save("b.nrrd")
    red, green, blue = apply(f"{arrange} -min 0% -max 0%").data
    assert (green == RAMP.data).all()
    assert (red == RAMP.data[::-1]).all()
    assert (blue == red).all()


def test_the_stacks_of_two_channels_stay_channels_through_mip():
    with_kinds(noise((9, 8, 7), "uint8")).save("a.nrrd")
    assert apply("join -a 0 -incr -i a.nrrd a.nrrd then mip -s 6 5 then color").data.shape == (
        3,
        6,
        5,
    )


def test_a_photograph_is_left_as_it_is():
    path = ROOT / "data/colors.png"
    assert (apply(f"color -i {path}").data == load(path).data).all()


@pytest.mark.parametrize("storage", ["LPS", "RAS", "SRP"])
def test_a_slice_is_upright_with_square_pixels(storage):
    volume = apply(f"reorient --to {storage} -i {REPORTS}/30-thick.nrrd")
    axis = [letter in "AP" for letter in storage].index(True)
    place = np.argwhere(volume.data == volume.data.max())[0][axis]
    picture = apply(f"slice -a {axis} -p {place} then color", volume).data
    assert picture.shape == (3, 12, 12)
    x, y = centre_of(picture[0] > 128)
    assert x > 7
    assert y < 5


def test_a_series_shares_one_range():
    series = Nrrd(np.stack([RAMP.data // 2, RAMP.data], -1), {"kinds": "domain domain list"})
    assert (apply("color -min 0% -max 0%", series).data == series.data).all()


def test_labels_have_the_colours_of_their_segments_with_later_layers_on_top():
    layers = np.zeros((2, 4, 1, 1), "uint8")
    layers[0, 1:3], layers[1, 2:] = 1, 1
    segments = (0, 1, "a", "1 0.2 0"), (1, 1, "b", "0 0.4 1")
    result = run(
        "color -o out.nrrd", segmentation(in_space(layers, np.eye(3), kind="list"), *segments)
    )
    assert result.stderr == ""
    found = load("out.nrrd").data[:, :, 0, 0].T.tolist()
    assert found == [[0, 0, 0], [255, 51, 0], [0, 102, 255], [0, 102, 255]]


@pytest.mark.parametrize("dtype", ["uint8", "int32", "float32"])
def test_other_labels_have_distinct_colours_whatever_their_type(dtype):
    colours = apply("color --labels", Nrrd(RAMP.data.astype(dtype))).data[..., 0].T.astype(int)
    assert (
        colours == apply("color --labels", Nrrd(RAMP.data.astype("uint16"))).data[..., 0].T
    ).all()
    assert not colours[0].any()
    assert len(np.unique(colours, axis=0)) == 256
    assert min(abs(a - b).max() for n, a in enumerate(colours[:12]) for b in colours[:n]) > 40


def test_huge_and_negative_labels_have_colours():
    labels = Nrrd(np.array([[-5, 2**60 + 1, 2**60 + 2]] * 5, "int64").T)
    result = run("color --labels --bar --channel-axis none -o out.png", labels)
    assert result.stderr == ""
    picture = load("out.png").data
    colours = picture[:, :3, 0].T
    assert all(where(picture[:, 3:], colour).any() for colour in colours)
    assert colours.any(axis=1).all()
    assert len(np.unique(colours, axis=0)) == 3


def test_the_bar_stands_beside_the_picture_and_runs_upward():
    square = Nrrd(np.tile(RAMP.data, 128))
    plain, keyed = (
        apply(f"color --map viridis {FULL} {bar}", square).data for bar in ("", "--bar")
    )
    assert (keyed[:, :256] == plain).all()
    key = keyed[:, 256:]
    assert centre_of(where(key, plain[:, 255, 0]))[1] < 20
    assert centre_of(where(key, plain[:, 0, 0]))[1] > 236
    numbers = key[:, 30:]
    assert is_grey(numbers)
    assert len(np.unique(numbers)) > 50


def test_the_legend_lists_the_labels_that_show():
    labels = np.ones((100, 100), "uint8")
    named = segmentation(Nrrd(labels), (0, 1, "here", "1 0 0"), (0, 2, "absent", "0 1 0"))
    legend = apply("color --bar", named).data[:, 100:]
    assert where(legend, (255, 0, 0)).any()
    assert not where(legend, (0, 255, 0)).any()
    crowd = apply("color --labels --bar", Nrrd(np.arange(10000, dtype="int32").reshape(100, 100)))
    assert crowd.data.shape[2] == 100


def test_a_picture_goes_on_to_a_film():
    gput(f"color --window soft -i {REPORTS}/30-thick.nrrd -o film.gif")
    assert Image.open("film.gif").n_frames == 4


@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (USAGE, "color --map virdis", "viridis"),
        (USAGE, "color --window sfot", "soft"),
        (USAGE, "color --window 40", "WIDTH"),
        (USAGE, "color --window soft -min 3", "both ends"),
        (USAGE, "color --channels '#12'", "#RRGGBB"),
        (USAGE, "color --map hot --channels red", "one of them"),
        (USAGE, "color --labels --map hot", "their own colours"),
        (FAILURE, "color --channels red green", "2 colours, for 1 channel"),
        (FAILURE, "color -min 1 2", "2 values, for 1 channel"),
        (FAILURE, "color --map absent.nrrd", "absent.nrrd"),
        (FAILURE, "slice -a 1 -p 0 then color", "two axes"),
        (FAILURE, "join -a 0 -incr -i - - then color --map hot", "one channel"),
        (FAILURE, "reshape -s 8 8 8 then color --channel-axis 0", "8 channels"),
    ],
)
def test_refusals(status, line, cause):
    assert cause in refusal(status, line, RAMP)
