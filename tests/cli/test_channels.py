"""The names and colours of channels are kept true, written, drawn and tabled."""

import numpy as np
import pytest
import tifffile

from support.arrays import load
from support.compare import assert_samples
from support.pictures import centre_of, where
from support.programs import apply, gput, stats
from support.samples import noise
from support.tiff_facts import assert_same_tiff, fixture, ome_channels

STAINS = fixture("58-colours.ome.tif")
BLUE, GREEN, RED = (0, 0, 255), (0, 255, 0), (255, 0, 0)
COLOURS = {"DAPI": 0x0000FFFF, "GFP": 0x00FF00FF, "mCherry": 0xFF0000FF - 2**32}


def names_and_colours(path):
    return [(channel.get("Name"), channel.get("Color")) for channel in ome_channels(path)]


def strongest_from_the_left(picture):
    """Of red, green and blue."""
    return np.argsort([centre_of(plane > 0.6 * plane.max())[0] for plane in picture]).tolist()


@pytest.mark.parametrize(
    ("chain", "names"),
    [
        ("copy", "DAPI GFP mCherry"),
        ("filter -k gauss:1 then calc 'x * 2' then resample --spacing 1", "DAPI GFP mCherry"),
        ("calc 'x > 99' then label then dist then quantize -b 16", "DAPI GFP mCherry"),
        ("permute -p 2 0 1", "DAPI GFP mCherry"),
        ("flip -a 2", "mCherry GFP DAPI"),
        ("crop -min 0 0 1 -max M M M", "GFP mCherry"),
        ("shuffle -a 2 -p 1 2 0", "GFP mCherry DAPI"),
        (
            f"crop -min 0 0 2 -max M M 2 then inset -min 0 0 0 -s - -i {STAINS}",
            "mCherry GFP mCherry",
        ),
        ("slice -a 2 -p 1", "GFP"),
        (f"slice -a 2 -p 2 then join -a 2 -i - {STAINS}", "mCherry DAPI GFP mCherry"),
        ("project -a 2 -m max", "?"),
        ("reshape -s 24 60", "?"),
    ],
)
def test_names_and_colours_follow_their_channels(chain, names):
    gput("save -o a.ome.tif", gput(chain, STAINS.read_bytes()))
    expected = [(name if name in COLOURS else None, COLOURS.get(name)) for name in names.split()]
    assert names_and_colours("a.ome.tif") == expected


def test_figure_keeps_the_colours_and_not_the_names():
    gput(f"slice -a 2 -p 0 -i {STAINS} then quantize -b 8 -o a.ome.tif")
    assert names_and_colours("a.ome.tif") == [(None, COLOURS["DAPI"])]


def test_channels_that_were_diced_are_joined_again():
    gput(f"dice -a 2 -f nrrd -i {STAINS} -o c")
    gput("join -a 0 -incr -i c2.nrrd c0.nrrd c1.nrrd -o a.ome.tif")
    assert [name for name, _ in names_and_colours("a.ome.tif")] == ["mCherry", "DAPI", "GFP"]


@pytest.mark.parametrize("byte_order", ["little", "big"])
def test_names_and_colours_pass_through_imagejs_tags(byte_order):
    gput(f"save -i {STAINS} -en {byte_order} -o a.tif")
    with tifffile.TiffFile("a.tif") as tiff:
        assert tiff.imagej_metadata["Labels"] == list(COLOURS)
        assert [tuple(lut[:, -1]) for lut in tiff.imagej_metadata["LUTs"]] == [BLUE, GREEN, RED]
    gput("save -i a.tif -o b.ome.tif")
    assert_same_tiff("b.ome.tif", STAINS)


def test_any_name_stays_text():
    name = 'β-tubulin <"&> 𝛽\\n'
    metadata = {"axes": "ZCYX", "Labels": [name, "B"] * 3}
    tifffile.imwrite("a.tif", noise((3, 2, 6, 7), "uint8"), imagej=True, metadata=metadata)
    gput("save -o b.tif", gput("save", gput("save -i a.tif -f ome-tiff")))
    assert_same_tiff("b.tif", "a.tif")


def test_labels_of_planes_are_kept_while_they_are_true_and_name_no_channel():
    metadata = {"axes": "ZYX", "Labels": ["top", "middle", "bottom"]}
    tifffile.imwrite("a.tif", noise((3, 6, 7), "uint8"), imagej=True, metadata=metadata)
    assert stats("a.tif")[0]["channel_name"] is None
    for command, labels in [("flip -a 0", metadata["Labels"]), ("flip -a 2", None)]:
        gput(f"{command} -i a.tif -o b.tif")
        with tifffile.TiffFile("b.tif") as tiff:
            assert tiff.imagej_metadata.get("Labels") == labels


@pytest.mark.parametrize("command", ["color", "view --bare", "sheet --bare"])
def test_channels_are_drawn_in_their_colours(command):
    assert strongest_from_the_left(apply(f"{command} -i {STAINS}").data) == [2, 1, 0]


def test_rendering_has_the_channels_colours_and_options_overrule_them():
    gput(f"axinsert -a 2 -k domain -i {STAINS} then pad -min 0 0 0 0 -max M M 3 M -o a.nrrd")
    own = apply("render -s 48 40 -i a.nrrd").data
    assert_samples(own, apply("render -s 48 40 --channels blue green red -i a.nrrd").data)
    picture = apply(f"color --channels red green blue -i {STAINS}").data
    assert strongest_from_the_left(picture) == [0, 1, 2]


def test_channels_that_are_all_white_get_the_usual_colours():
    data = noise((2, 6, 7), "uint8")
    tifffile.imwrite("a.ome.tif", data, metadata={"axes": "CYX", "Channel": {"Color": [-1, -1]}})
    expected = apply("color --channels green magenta -i a.ome.tif").data
    assert_samples(apply("color -i a.ome.tif").data, expected)


@pytest.mark.parametrize("command", ["color --bar", "view"])
def test_keys_name_the_channels(command):
    gput(f"save -i {STAINS} -o a.nrrd")
    array = load("a.nrrd")
    named = apply(command, array)
    assert where(named.data[:, -named.data.shape[1] // 3 :], RED).any()
    array.key_values["gput_channel2_name"] = "Texas Red"
    assert not np.array_equal(apply(command, array).data, named.data)
    assert b"DAPI" not in gput(f"{command} -i a.nrrd -f png")


def test_stats_names_each_channel_of_each_frame():
    metadata = {"axes": "CTYX", "Channel": {"Name": ["DAPI", "GFP"]}}
    tifffile.imwrite("a.ome.tif", noise((2, 3, 6, 7), "uint8"), metadata=metadata)
    assert [row["channel_name"] for row in stats("a.ome.tif")] == 3 * ["DAPI"] + 3 * ["GFP"]
    assert gput("stats a.ome.tif").split()[:2] == [b"channel", b"channel_name"]
    lines = gput(f"stats --csv {fixture('named.ome.tif')}").decode().splitlines()
    assert [line.split(",")[-3] for line in lines] == ["channel_name", "DAPI", "GFP"]
