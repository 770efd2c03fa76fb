"""Masks and label maps in `stats`, `crop --bounds-of` and `diff --labels`, against NumPy."""

import numpy as np
import pytest

from support.arrays import TYPES, Nrrd
from support.programs import FAILURE, USAGE, gput, in_least_memory, refusal, report, run
from support.samples import OBLIQUE, in_space, noise

SHAPE = (45, 11, 9)
TROUBLE = 2
USES = [
    (FAILURE, "stats --mask mask.nrrd"),
    (FAILURE, "stats --labels mask.nrrd"),
    (FAILURE, "crop --bounds-of mask.nrrd"),
    (TROUBLE, "diff mask.nrrd - --labels"),
]


def speckled_box(dtype="uint8"):
    """Its bounds are 3 2 4 and 40 7 6."""
    mask = np.zeros(SHAPE, dtype)
    mask[3:41, 2:8, 4:7] = noise((38, 6, 3), "uint8") % 3
    return mask


@pytest.mark.parametrize("dtype", TYPES)
def test_a_mask_of_any_type(dtype, other_traversal):
    array, mask = in_space(noise(SHAPE, "int16")), speckled_box(dtype)
    in_space(mask / -4 if mask.dtype.kind == "f" else mask).save("mask.nrrd")
    (row,) = report("stats --mask mask.nrrd", array)["files"][0]["rows"]
    inside = array.data[mask != 0]
    assert (row["count"], row["mean"], row["max"]) == (inside.size, inside.mean(), inside.max())
    cropped = in_least_memory("crop --bounds-of mask.nrrd", array, "2K", env=other_traversal)[0]
    assert cropped == gput("crop -min 3 2 4 -max 40 7 6", array)


def test_a_mask_narrows_labels():
    labels, mask = noise(SHAPE, "uint8", 1) % 4, speckled_box()
    Nrrd(mask).save("mask.nrrd")
    rows = report("stats --labels - --mask mask.nrrd", Nrrd(labels))["files"][0]["rows"]
    assert [row["count"] for row in rows] == np.bincount(labels[mask != 0])[1:].tolist()


@pytest.mark.parametrize(
    ("margin", "corners"),
    [
        ("1", "-min 2 1 3 -max 41 8 7"),
        ("3", "-min 0 0 1 -max 43 10 8"),
        ("1.2mm", "-min 0 1 3 -max 43 8 7"),
        ("1e30", "-min 0 0 0 -max M M M"),
    ],
)
def test_margin(margin, corners):
    mask = in_space(speckled_box(), np.diag([np.float32(0.4), 1.2, 5]))
    assert gput(f"crop --bounds-of - --margin {margin}", mask) == gput(f"crop {corners}", mask)


def test_bounds_hold_every_layer_and_channel():
    layers = np.zeros((2, *SHAPE), "uint8")
    layers[0, 5, 9, 2] = layers[1, 30, 1, 3] = 1
    in_space(layers, kind="list").save("mask.nrrd")
    colours = in_space(noise((3, *SHAPE), "uint8"), kind="RGB-color")
    expected = gput("crop -min 0 5 1 2 -max M 30 9 3", colours)
    assert gput("crop --bounds-of mask.nrrd", colours) == expected


def test_later_commands_see_the_cropped_shape():
    Nrrd(noise((38, 6, 3), "uint8")).save("small.nrrd")
    line = "1op abs then crop {} then 2op + - small.nrrd -t short then quantize -b 8"
    mask = Nrrd(speckled_box()).encode("gzip")
    expected = gput(line.format("-min 3 2 4 -max 40 7 6"), mask)
    assert gput(line.format("--bounds-of -"), mask) == expected
    assert in_least_memory(line.format("--bounds-of -"), mask, "8K")[0] == expected


def test_an_empty_mask():
    array = in_space(noise(SHAPE, "float32"))
    in_space(np.zeros(SHAPE, "uint8")).save("mask.nrrd")
    (row,) = report("stats --mask mask.nrrd -p 50", array)["files"][0]["rows"]
    assert [row[name] for name in ("count", "volume", "mean", "p50")] == [0, 0, None, None]
    assert report("stats --labels mask.nrrd -p 50", array)["files"][0]["rows"] == []
    assert len(gput("stats --labels mask.nrrd --csv", array).splitlines()) == 1
    assert report("diff mask.nrrd mask.nrrd --labels")["labels"] == []
    assert "0 everywhere" in refusal(FAILURE, "crop --bounds-of mask.nrrd", array)


@pytest.mark.parametrize(("status", "line"), USES)
def test_another_grid_is_refused(status, line):
    mask = speckled_box()
    for other in (
        in_space(mask[1:]),
        in_space(mask, origin=(0, 0, 0)),
        in_space(mask, 2 * OBLIQUE),
    ):
        other.save("mask.nrrd")
        assert "reslice --like" in refusal(status, line, in_space(mask))


@pytest.mark.parametrize("line", [line for _, line in USES[:3]])
def test_the_same_grid_in_other_words_or_none_is_accepted(line):
    mask, to_ras = speckled_box(), np.array([-1, -1, 1])
    in_space(mask).save("mask.nrrd")
    expected = gput(line, in_space(mask))
    for same in (Nrrd(mask), in_space(mask, OBLIQUE * to_ras, space="RAS")):
        same.save("mask.nrrd")
        assert gput(line, in_space(mask)) == expected


@pytest.mark.parametrize(
    "options", ["--margin 2 -min 0 0 0 -max M M M", "--bounds-of - -min 0 0 0"]
)
def test_options_that_contradict(options, volume):
    assert "--bounds-of" in refusal(USAGE, f"crop {options}", volume)


@pytest.mark.parametrize("types", [("int8", "float32"), ("int64", "int16")])
def test_dice(types, other_traversal):
    a, b = noise(SHAPE, "int8") // 50, noise(SHAPE, "int8") // 40
    Nrrd(a.astype(types[0])).save("a.nrrd")
    Nrrd(b.astype(types[1])).save("b.nrrd")
    line = "diff a.nrrd b.nrrd --labels"
    facts = report(line, status=1)
    assert report(f"{line} --memory 16K", status=1, env=other_traversal) == facts
    entries = facts.pop("labels")
    assert facts == report("diff a.nrrd b.nrrd", status=1)
    assert [entry["label"] for entry in entries] == [-4, -3, -2, -1, 1, 2, 3]
    text = run(line).stdout.decode()
    assert text.startswith(run("diff a.nrrd b.nrrd").stdout.decode())
    for entry in entries:
        in_a, in_b = a == entry["label"], b == entry["label"]
        counts = [in_a.sum(), in_b.sum(), (in_a & in_b).sum()]
        assert [entry["in_a"], entry["in_b"], entry["in_both"]] == counts
        assert entry["dice"] == 2 * counts[2] / (counts[0] + counts[1])
        assert f"\nlabel {entry['label']}: Dice {entry['dice']:.6f};" in text


def test_dice_of_overlapping_segments():
    layers = np.zeros((2, *SHAPE), "uint8")
    layers[0, :10] = layers[1, :30] = 1
    truth = in_space(layers, kind="list")
    truth.key_values = {"Segment0_Name": "liver", "Segment0_Layer": 1, "Segment0_LabelValue": 1}
    truth.save("truth.seg.nrrd")
    layers[1, 10:] = 0
    facts = report("diff - truth.seg.nrrd --labels", in_space(layers, kind="list"), status=1)
    found = [(entry["layer"], entry["name"], entry["dice"]) for entry in facts["labels"]]
    assert found == [(0, None, 1), (1, "liver", 0.5)]
    line = "diff - truth.seg.nrrd --labels"
    assert "layers" in refusal(TROUBLE, line, in_space(layers[0]))
