"""Two arrays are paired by their places in the world, and labels keep their names."""

import itertools

import numpy as np
import pytest

from support.arrays import Nrrd, load
from support.compare import assert_fields, assert_samples
from support.meanings import (
    SHAPE,
    in_micrometres,
    named,
    names_in,
    organs,
    placed,
    scan,
    stacked,
    stored_otherwise,
    with_spacings,
)
from support.programs import FAILURE, USAGE, apply, gput, piped, refusal, report, run, stats, unu
from support.samples import in_space

SCAN, ORGANS = scan(), organs()
MASK = placed((ORGANS.data == 2).astype("uint8"))
MASKING = ["calc 'x * m' m=m.nrrd", "2op x - m.nrrd", "3op ifelse m.nrrd - 0 -w 1"]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_flips_and_permutations_are_reconciled(order):
    flips = [axis for axis in range(3) if order[axis] != 1]
    stored_otherwise(MASK, order, flips[order[0] % 2 :], "RAS").save("m.nrrd")
    for line in MASKING:
        assert_samples(apply(line, SCAN).data, SCAN.data * MASK.data)
    assert_samples(apply("crop --bounds-of m.nrrd", SCAN).data, SCAN.data[1:5, 1:6, 1:6])
    [row] = stats("--labels m.nrrd", SCAN)
    assert row["mean"] == pytest.approx(SCAN.data[MASK.data == 1].mean(dtype=float))


def test_diff_inset_and_teem_reconcile_them_too():
    stored_otherwise(SCAN, (1, 0, 2), [0]).save("other.nrrd")
    found = report("diff - other.nrrd", SCAN, status=1)
    assert found["differing"] == 0
    assert found["header_differences"]
    blank = SCAN.with_data(np.zeros_like(SCAN.data))
    assert_samples(apply("inset -min 0 0 0 -s other.nrrd", blank).data, SCAN.data)
    joint = apply("jhisto -b 5 5 -i - other.nrrd", SCAN).data
    assert joint.trace() == SCAN.data.size


def test_as_unu_they_are_paired_by_position():
    stored_otherwise(MASK, (0, 1, 2), [0]).save("m.nrrd")
    assert_samples(apply("unu 2op x - m.nrrd", SCAN).data, unu("2op x - m.nrrd", SCAN).data)


@pytest.mark.parametrize(
    "line",
    [*MASKING, "stats --mask m.nrrd", "crop --bounds-of m.nrrd", "jhisto -b 2 2 -i - m.nrrd"],
)
@pytest.mark.parametrize("fault", ["shifted", "microns"])
def test_other_grids_are_refused(line, fault):
    mask = placed(MASK.data, origin=[0, 0, 0] if fault == "shifted" else None)
    if fault == "microns":
        mask.fields["space units"] = '"um" "um" "um"'
    mask.save("m.nrrd")
    message = refusal(FAILURE, line, SCAN)
    assert "reslice --like" in message
    assert "geometry --like" in message


@pytest.mark.parametrize("mask", [Nrrd(MASK.data), in_micrometres(MASK), with_spacings(MASK)])
def test_what_a_header_does_not_contradict_is_paired(mask):
    mask.save("m.nrrd")
    assert_samples(apply(MASKING[0], SCAN).data, SCAN.data * MASK.data)


def test_geometry_takes_the_grid_of_another():
    SCAN.save("scan.nrrd")
    mended = apply("geometry --like scan.nrrd", placed(MASK.data, origin=[0, 0, 0], space="RAS"))
    assert_fields(mended, SCAN)
    assert_samples(mended.data, MASK.data)
    assert "reslice --like" in refusal(FAILURE, "geometry --like scan.nrrd", Nrrd(MASK.data[1:]))


@pytest.mark.parametrize(("kind", "place"), [("time", 3), ("list", 0), ("list", 3)])
@pytest.mark.parametrize("count", [1, 3])
def test_operand_repeats_along_channels_and_time(kind, place, count):
    volumes = [scan(seed) for seed in range(count)]
    expected = np.stack([volume.data * MASK.data for volume in volumes], place)
    for mask in (stored_otherwise(MASK, (2, 0, 1), [1]), stacked([MASK], "list", 3)):
        mask.save("m.nrrd")
        for line in MASKING:
            assert_samples(apply(line, stacked(volumes, kind, place)).data, expected)


def test_series_pair_wherever_their_axis_lies():
    volumes = [scan(seed) for seed in range(3)]
    stacked(volumes, "time", 0).save("m.nrrd")
    assert not apply("2op - - m.nrrd", stacked(volumes, "time", 3)).data.any()
    assert "slice" in refusal(FAILURE, "2op - - m.nrrd", stacked(volumes[:2], "time", 3))


def test_picture_goes_with_a_volume_of_one_slice():
    Nrrd(MASK.data[..., 2]).save("m.nrrd")
    thin = Nrrd(SCAN.data[..., 2:3])
    assert_samples(apply(MASKING[0], thin).data, thin.data * MASK.data[..., 2:3])
    assert stats("--mask m.nrrd", thin)[0]["count"] == 20


def test_volumes_and_centroids_say_what_they_are_in():
    mixed = gput("geometry --spacing 200nm 200nm 1um", Nrrd(MASK.data))
    [row] = stats("--labels -", mixed)
    assert (row["unit"], row["volume"]) == ("nm", pytest.approx(100 * 200 * 200 * 1000))
    [row] = stats("--labels -", with_spacings(MASK, "1 1 nan", '"cm" "cm" ""'))
    assert row["volume"] is None
    for space in ("RAS", "LPS"):
        assert stats("--labels -", placed(MASK.data, space=space))[0]["space"] == space


@pytest.mark.parametrize(
    ("line", "labels", "names"),
    [
        ("calc 'x == 7 ? 0 : x'", [2, 0, 40], {2: "liver", 40: "spleen"}),
        ("calc 'x == 7 ? 9 : x'", [2, 9, 40], {2: "liver", 9: "tumour", 40: "spleen"}),
        ("calc 'x == 7 ? 2 : x'", [2, 2, 40], {2: "liver, tumour", 40: "spleen"}),
        ("calc 'x * (x > 2)'", [0, 7, 40], {7: "tumour", 40: "spleen"}),
        ("calc 'x == 7'", [0, 1, 0], {1: "tumour"}),
        ("calc 'm ? x : 0' m=m.nrrd", [2, 0, 0], {2: "liver", 7: "tumour", 40: "spleen"}),
    ],
)
def test_choice_among_labels_keeps_their_names(line, labels, names):
    MASK.save("m.nrrd")
    result = apply(line, ORGANS)
    table = np.zeros(41, "uint8")
    table[[2, 7, 40]] = labels
    assert_samples(result.data, table[ORGANS.data])
    assert names_in(result) == names


def test_masked_scan_is_no_label_map():
    gput("calc 'x == 2' -o named.nrrd", ORGANS)
    gput("calc 'x > 500' -o marked.nrrd", SCAN)
    small = placed((SCAN.data / 20).astype("uint8")).save("small.nrrd")
    for line in (
        "2op x - named.nrrd",
        "2op x named.nrrd -",
        "2op x marked.nrrd -",
        "calc 'm ? x : 0' m=named.nrrd",
    ):
        assert apply(line, small).key_values == {}


@pytest.mark.parametrize("line", ["2op max - b.nrrd", "inset -min 0 0 0 -s b.nrrd"])
def test_tables_are_merged_unless_they_conflict(line):
    first = named(MASK, {1: "liver"})
    named(placed((ORGANS.data == 7).astype("uint8")), {1: "tumour"}).save("b.nrrd")
    assert '"liver" in one and "tumour"' in refusal(FAILURE, line, first)
    gput("calc 'x == 1 ? 100 : x' -i b.nrrd -o b.nrrd")
    assert names_in(apply(line, first)) == {1: "liver", 100: "tumour"}


def test_length_that_shows_the_unit_to_be_no_millimetres_is_refused():
    unitless = in_space(SCAN.data)
    assert "geometry --units um" in refusal(FAILURE, "filter -k gauss:2um", unitless)
    assert gput("filter -k gauss:2000um", unitless) == gput("filter -k gauss:2mm", unitless)


def test_comparison_makes_a_mask_that_spans_the_picture():
    chain = "calc 'x > 500' then quantize"
    assert gput(chain, SCAN) == piped(chain, SCAN)
    assert_samples(apply(chain, SCAN).data, 255 * (SCAN.data > 500).astype("uint8"))
    assert apply("2op gt - -1 -t uchar then quantize", SCAN).data.min() == 255
    assert apply("quantize", ORGANS).data.max() == 255


def test_quantized_picture_holds_no_free_text():
    private = Nrrd(SCAN.data, SCAN.fields | {"content": "Doe"}, {"name": "Doe"}, ["Doe"])
    assert b"Doe" not in gput("mip -s 8 8 then quantize", private)
    assert gput("quantize", private).count(b"Doe") == 3


def test_mark_is_no_difference():
    placed((SCAN.data > 500).astype("uint8")).save("plain.nrrd")
    gput("calc 'x > 500' -o marked.nrrd", SCAN)
    assert load("marked.nrrd").key_values == {"gput_values": "mask"}
    assert report("diff marked.nrrd plain.nrrd")["same"]
    assert apply("unu 2op gt - 500", SCAN).key_values == {}


@pytest.mark.parametrize(
    "line",
    [
        "reslice --like a.nrrd --like b.nrrd",
        "view --overlay a.nrrd --overlay b.nrrd",
        "mip -at 0 0 0 -at 1 1 1",
        "resample --spacing 1 --spacing 2",
        "copy -o a.nrrd -o b.nrrd",
        "cmedian -r 1 -r 2",
    ],
)
def test_repeated_option_is_refused(line):
    assert "is given twice" in refusal(USAGE, line, SCAN)


def test_lists_grow_and_unu_takes_the_last():
    assert stats("-p 25 -p 75", SCAN) == stats("-p 25 75", SCAN)
    assert gput("flip -a 1 -a 1", SCAN) == gput("unu flip -a 0 -a 1", SCAN)


@pytest.mark.parametrize(
    "line",
    [
        "project -m max -a {}",
        "project -m median -a {}",
        "slice -p 2 -a {}",
        "flip -a {}",
        "swap -a 0 {}",
        "axinfo -l depth -a {}",
        "axsplit -s 2 4 -a {}",
        "shuffle -p 7 6 5 4 3 2 1 0 -a {}",
        "join -i - - -a {}",
    ],
)
def test_axes_of_space_have_letters(line):
    stack = stacked([SCAN, scan(1)], "list", 0)
    assert SHAPE[2] == 8
    assert gput(line.format("z"), stack) == gput(line.format(3), stack)


def test_std_and_sd_are_one():
    for line in ("project -a 0 -m {}", "calc 'x / {}(x)'"):
        assert_samples(apply(line.format("std"), SCAN).data, apply(line.format("sd"), SCAN).data)


def test_quiet_prints_no_notes_but_errors():
    assert run("slice -a 2 -p 0 -o a.png", SCAN).stderr
    assert not run("slice -a 2 -p 0 -o a.png --quiet", SCAN).stderr
    assert "outside" in refusal(FAILURE, "slice -a 2 -p 99 --quiet", SCAN)
