"""GIF pictures and films, read back with Pillow."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support.arrays import Nrrd
from support.compare import assert_samples
from support.programs import FAILURE, USAGE, apply, gput, in_least_memory, refusal, run
from support.samples import noise

FILM_KINDS = {"kinds": "RGB-color domain domain list"}


def opened(content):
    return Image.open(io.BytesIO(content), formats=["GIF"])


def frames_of(content):
    """3xWxHxN, whatever was written."""
    frames = ImageSequence.Iterator(opened(content))
    return np.stack([np.asarray(frame.convert("RGB")) for frame in frames]).T


def delays_of(content):
    return [frame.info["duration"] // 10 for frame in ImageSequence.Iterator(opened(content))]


def as_gif(data, fields=None, options=""):
    return gput(f"save -f gif {options}", Nrrd(data, fields or {}))


def grey_frames(data):
    return np.stack([data.reshape(*data.shape[:2], -1)] * 3)


def shading(frames):
    """One hue on black, with a white highlight, in a light that grows from frame to frame."""
    x, y, frame = np.indices((200, 40, frames))
    light = x / 199 * (frame + 1) / frames
    colours = np.multiply.outer([255, 200, 140], light) + 60 * (y / 39 * light) ** 4
    colours[:, -1, -1] = 255
    return colours.clip(0, 255).round().astype("uint8")


@pytest.mark.parametrize(
    ("shape", "fields"),
    [
        ((300, 200), {}),
        ((3, 7), {}),
        ((1, 1), {}),
        ((65535, 1), {}),
        ((37, 21, 5), {}),
        ((37, 21, 3), {}),
        ((3, 21, 5), {"kinds": "space space space"}),
    ],
)
def test_grey_is_exact(shape, fields):
    data = noise(shape, "uint8")
    assert_samples(frames_of(as_gif(data, fields)), grey_frames(data))


@pytest.mark.parametrize("shape", [(9, 7), (9, 7, 5)])
def test_one_channel_is_grey(shape):
    data = noise(shape, "uint8")
    assert as_gif(data[np.newaxis]) == as_gif(data)


@pytest.mark.parametrize("count", [1, 2, 256])
@pytest.mark.parametrize("extremes", [[], [0], [0, 255]])
def test_few_colours_are_exact(count, extremes):
    colours = noise((3, 256), "uint8")
    colours[:, : len(extremes)] = extremes
    data = colours[:, np.arange(20 * 10 * 4).reshape(20, 10, 4) % count]
    assert_samples(frames_of(as_gif(data, FILM_KINDS)), data)


@pytest.mark.parametrize("fields", [{}, {"kinds": "RGB-color space space"}])
def test_a_colour_picture_is_one_still_frame(fields):
    data = noise((3, 16, 12), "uint8")
    content = as_gif(data, fields)
    assert_samples(frames_of(content), data[..., np.newaxis])
    assert "loop" not in opened(content).info


def test_shading_stays_smooth_with_exact_black_and_white():
    data = shading(6)
    assert np.unique(data.reshape(3, -1), axis=1).shape[1] > 1000
    found = frames_of(as_gif(data, FILM_KINDS))
    error = abs(found.astype(int) - data)
    assert error.max() <= 6
    assert error.mean() < 0.7
    for level in (0, 255):
        assert (found[:, (data == level).all(axis=0)] == level).all()


def test_every_frame_takes_the_nearest_colours_of_the_global_palette():
    data = noise((3, 128, 100, 4), "uint8")
    content = as_gif(data, FILM_KINDS)
    palette = np.array(opened(content).getpalette()).reshape(256, 3)
    found, pixels = frames_of(content).reshape(3, -1).T, data.reshape(3, -1).T.astype(int)
    nearest = ((palette**2).sum(axis=1) - 2 * pixels @ palette.T).argmin(axis=1)
    assert_samples(found, palette[nearest].astype("uint8"))
    # A lattice of 256 equal cubes would leave 11.6.
    assert (found - pixels).std() < 12.5


def test_other_types_are_quantized_with_one_range():
    film = Nrrd(noise((9, 7, 4), "float32") * np.float32([1, 2, 3, 4]))
    result = run("save -f gif", film)
    assert "quantized" in result.stderr
    assert_samples(frames_of(result.stdout), grey_frames(apply("quantize -b 8", film).data))


@pytest.mark.parametrize(
    ("options", "delays"),
    [
        ("", [4] * 6),
        ("--fps 30", [3, 4, 3] * 2),
        ("--fps 50", [2] * 6),
        ("--fps 0.002", [50000] * 6),
    ],
)
def test_a_film_loops_for_ever_at_its_rate(options, delays):
    content = as_gif(noise((9, 7, 6), "uint8"), options=options)
    assert opened(content).info["loop"] == 0
    assert delays_of(content) == delays


@pytest.mark.parametrize("data", [shading(5), shading(5)[0]], ids=["colour", "grey"])
def test_the_same_bytes_in_a_file_on_standard_output_and_in_the_least_memory(data):
    Nrrd(data).save("in.nrrd")
    gput("flip -a 1 -i in.nrrd -o out.GIF")
    content = Path("out.GIF").read_bytes()
    assert gput("flip -a 1 -i in.nrrd -f gif") == content
    assert in_least_memory("flip -a 1 -i in.nrrd -f gif")[0] == content


def test_a_file_for_each_frame():
    data = noise((3, 9, 7, 2), "uint8")
    gput("save -o '{frame}.gif'", Nrrd(data, FILM_KINDS))
    found = [frames_of(path.read_bytes()) for path in sorted(Path().glob("*.gif"))]
    assert_samples(np.concatenate(found, axis=3), data)


@pytest.mark.parametrize(
    ("shape", "fields", "advice"),
    [
        ((2, 9, 7), {}, "colour them with `color`"),
        ((4, 9, 7, 5), {}, "colour them with `color`"),
        ((6, 9, 7), {"kinds": "list space space"}, "colour them with `color`"),
        ((9, 7, 3), {"kinds": "space space RGB-color"}, "permute"),
        ((3, 9, 7), {"kinds": "time space space"}, "permute"),
        ((9,), {}, "WxHxN"),
        ((9, 7, 5, 2), {}, "{frame}"),
        ((3, 9, 7, 5, 2), {}, "{frame}"),
        ((65536, 1), {}, "65535"),
        ((3, 1, 65536), {}, "65535"),
    ],
)
def test_other_shapes_are_refused(shape, fields, advice):
    assert advice in refusal(FAILURE, "save -o out.gif", Nrrd(np.zeros(shape, "uint8"), fields))
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "option", ["--fps 0", "--fps -1", "--fps 0.001", "--fps 51", "--fps nan", "-e gzip"]
)
def test_bad_options_are_usage_errors(option):
    picture = Nrrd(noise((9, 7), "uint8"))
    assert option.split()[0] in refusal(USAGE, f"save -o out.gif {option}", picture)


def test_a_gif_is_not_read():
    assert "GIF, which gput does not read" in refusal(
        FAILURE, "save", as_gif(noise((9, 7), "uint8"))
    )
