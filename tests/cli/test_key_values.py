"""The key/values of segmentations, diffusion scans and sequences stay true, or go with a note."""

import numpy as np
import pytest

from support.arrays import Nrrd, decode, load, numbers
from support.compare import assert_close, assert_samples
from support.programs import ROOT, apply, gput, output_of, piped, run, unu
from support.samples import in_space, noise
from support.segments import assert_extents_cover, segments_of

REPORTS = ROOT / "tests/fixtures/reports"
TWO, DWI, SEQUENCE = (
    load(REPORTS / name) for name in ("21-two.seg.nrrd", "23-dwi.nrrd", "26-xyzt.seq.nrrd")
)
OFFSET = "Segmentation_ReferenceImageExtentOffset"


def quietly(line, array):
    result = run(line, array)
    assert result.stderr == ""
    return decode(output_of(result))


def noted(line, array):
    result = run(line, array)
    assert result.stderr.count("\n") == 1, result.stderr
    return decode(output_of(result)), result.stderr


def with_keys(array, keys):
    return Nrrd(array.data, array.fields, keys)


def segmentation(boxes, layers=None):
    """Segment N has the value N + 1 throughout its box, and a tight extent."""
    data = np.zeros((max(layers or [0]) + 1, 19, 16, 11), "uint8")
    keys = {"Segmentation_MasterRepresentation": "Binary labelmap", OFFSET: "4 0 -2"}
    for number, box in enumerate(boxes):
        layer = layers[number] if layers else 0
        data[(layer, *(slice(low, high + 1) for low, high in box))] = number + 1
        own = {"ID": f"s{number}", "Name": f"organ {number}", "LabelValue": number + 1}
        own |= {"Layer": layer, "Extent": " ".join(map(str, np.ravel(box)))}
        keys |= {f"Segment{number}_{name}": str(value) for name, value in own.items()}
    return with_keys(in_space(data, kind="list") if layers else in_space(data[0]), keys)


BOXES = [((0, 4), (2, 6), (0, 3)), ((9, 13), (5, 9), (4, 6)), ((15, 18), (12, 15), (8, 10))]


@pytest.mark.parametrize(
    ("line", "slack"),
    [
        ("flip -a 1", 0),
        ("permute -p 2 0 1", 0),
        ("pad -min -2 0 -1 -max M+3 M M -b pad", 0),
        ("pad -min -9 0 0 -max M+9 M M -b mirror", 99),
    ],
)
def test_extents_follow_a_rearrangement(line, slack):
    assert_extents_cover(apply(line, segmentation(BOXES)), slack)


def test_gradients_follow_a_flip():
    flipped = apply(f"flip -a {DWI.fields['space directions'].split().index('none')}", DWI)
    names = sorted(key for key in DWI.key_values if key.startswith("DWMRI_gradient_"))
    assert [flipped.key_values[name] for name in names[::-1]] == [
        DWI.key_values[name] for name in names
    ]


def test_label_map_is_resampled_to_its_own_labels():
    result = quietly("resample --spacing 0.5", TWO)
    assert dict(zip(*np.unique(result.data, return_counts=True), strict=True)) == {
        0: 1664,
        2: 192,
        4: 192,
    }
    assert [segment["Extent"] for segment in segments_of(result)] == ["2 13 4 11 2 5"] * 2


@pytest.mark.parametrize(
    "keys", [TWO.key_values, {"intent_code": "1002"}, {"modality": "org.mitk.image.multilabel"}]
)
def test_label_map_takes_the_nearest_sample_by_default(keys):
    labels = with_keys(TWO, keys)
    expected = unu("resample -s 13 11 7 -k cheap", labels)
    assert_samples(quietly("resample -s 13 11 7", labels).data, expected.data)
    assert set(np.unique(apply("mip -s 24 20 --azimuth 30", labels).data)) == {0, 2, 4}


def test_fractional_label_map_is_interpolated():
    shares = with_keys(TWO, {"Segmentation_SourceRepresentation": "Fractional labelmap"})
    expected = unu("resample -s 13 11 7", shares)
    assert_samples(quietly("resample -s 13 11 7", shares).data, expected.data, absolute=1)


@pytest.mark.parametrize("line", ["resample -s x2 x2 x2 -k tent", "filter -t float"])
def test_blending_that_was_asked_for_drops_the_segments(line):
    result, note = noted(line, TWO)
    assert "SegmentN_*" in note
    assert_samples(result.data, apply(line, with_keys(TWO, {})).data)
    assert not segments_of(result)


def test_crop_moves_extents_and_the_offset():
    result = quietly("crop -min 1 2 1 -max 6 5 2", TWO)
    assert [segment["Extent"] for segment in segments_of(result)] == ["0 5 0 3 0 1"] * 2
    assert result.key_values[OFFSET] == "1 2 1"
    part = quietly("crop -min 8 1 1 -max 11 M M", segmentation(BOXES))
    extents = [segment["Extent"] for segment in segments_of(part)]
    assert extents == ["1 3 4 8 3 5"] * 3
    assert part.key_values[OFFSET] == "12 1 -1"


@pytest.mark.parametrize(
    ("line", "slack"),
    [
        ("resample -s x2 x3 x1.5", 1),
        ("resample -s 7 9 4", 1),
        ("resample -s 31 = 23 -c node -co", 1),
        ("resample --spacing 0.37", 1),
        ("crop -min 2 3 1 -max M-1 M M-1 then resample -s x2 x2 x2", 1),
        ("filter -k max:3", 0),
        ("filter -k max:3 -b wrap", 19),
        ("filter -k median:3", 2),
        ("copy -t float then resample -s x2 x2 x2", 1),
    ],
)
def test_extents_follow_the_samples(line, slack):
    labels = segmentation(BOXES)
    result = quietly(line, labels)
    assert len(segments_of(result)) == 3
    assert set(np.unique(result.data)) == {0, 1, 2, 3}
    assert_extents_cover(result, slack)
    assert decode(piped(line, labels)).key_values == result.key_values


@pytest.mark.parametrize("line", ["slice -a 0 -p 1", "crop -min 1 0 0 0 -max M M M M"])
def test_segments_follow_their_layer(line):
    result = quietly(line, segmentation(BOXES, layers=[0, 1, 1]))
    assert [(s["Name"], s["Layer"]) for s in segments_of(result)] == [
        ("organ 1", "0"),
        ("organ 2", "0"),
    ]
    assert_extents_cover(result, slack=0)


@pytest.mark.parametrize(
    ("line", "name"), [("2op eq - 2", "organ 1"), ("2op lt 1 -", "organ 1, organ 2")]
)
def test_mask_is_named_after_what_it_holds(line, name):
    result = quietly(line, segmentation(BOXES))
    assert [(s["Name"], s["LabelValue"]) for s in segments_of(result)] == [(name, "1")]
    assert_extents_cover(result, slack=19)


@pytest.mark.parametrize("line", ["2op x - other.nrrd", "2op max - other.nrrd", "1op abs", "copy"])
def test_labels_survive_masking_and_merging(line):
    labels = segmentation(BOXES)
    labels.with_data(noise(labels.data.shape, "uint8") % 2).save("other.nrrd")
    result = quietly(line, labels)
    assert len(segments_of(result)) == 3
    assert_extents_cover(result, slack=19)


@pytest.mark.parametrize(
    "line", ["2op + - 1", "2op eq - 0", "2op x - ct.nrrd -t short", "project -a 2 -m sum"]
)
def test_result_that_holds_no_labels_does_not_claim_to(line):
    Nrrd(noise(TWO.data.shape, "int16") // 64, TWO.fields).save("ct.nrrd")
    result, note = noted(line, with_keys(TWO, TWO.key_values | {"patient": "7"}))
    assert "SegmentN_*" in note
    assert result.key_values == {"patient": "7"} | ({"gput_values": "mask"} if "eq" in line else {})


@pytest.mark.parametrize("line", ["slice -a 1 -p 3", "project -a 2 -m max", "mip -s 8 8"])
def test_picture_keeps_names_but_no_extents(line):
    result, note = noted(line, TWO)
    assert "SegmentN_Extent" in note
    assert result.key_values == {k: v for k, v in TWO.key_values.items() if "Extent" not in k}


def test_damaged_extent_is_dropped():
    damaged = with_keys(TWO, TWO.key_values | {"Segment1_Extent": "1 6 nan"})
    result, _ = noted("crop -min 1 0 0 -max M M M", damaged)
    assert [key for key in result.key_values if key.endswith("_Extent")] == ["Segment0_Extent"]


def starting_with(prefix, array):
    return {k.removeprefix(prefix): v for k, v in array.key_values.items() if k.startswith(prefix)}


LATER_VOLUMES = "crop -min 0 0 0 1 -max M M M M"


def test_gradients_follow_their_volumes():
    gradients = starting_with("DWMRI_gradient_", quietly(LATER_VOLUMES, DWI))
    assert gradients == {"0000": "1 0 0", "0001": "0 1 0", "0002": "0 0 1"}
    assert starting_with("DWMRI_", quietly("slice -a 3 -p 2", DWI)) == {
        "b-value": "1000",
        "gradient_0000": "0 1 0",
    }


@pytest.mark.parametrize(
    "line", ["crop -min 1 1 1 0 -max M M M M", "resample --spacing 1", "filter", "2op + - 1"]
)
def test_work_within_each_volume_keeps_every_key(line):
    for array in (DWI, SEQUENCE):
        assert quietly(line, array).key_values == array.key_values


def test_repeated_and_skipped_volumes():
    keys = {"B-matrix_0000": "0 0 0 0 0 0", "NEX_0000": "2", "B-matrix_0002": "1 0 0 0 0 0"}
    keys |= {"NEX_0002": "2", "skip_0003": "true"}
    result = quietly(LATER_VOLUMES, with_keys(DWI, {f"DWMRI_{k}": v for k, v in keys.items()}))
    assert starting_with("DWMRI_", result) == {
        "B-matrix_0000": "0 0 0 0 0 0",
        "B-matrix_0001": "1 0 0 0 0 0",
        "B-matrix_0002": "1 0 0 0 0 0",
        "skip_0002": "true",
    }


def test_b_values_stay_when_the_strongest_shell_is_cut_off():
    shells = {"DWMRI_gradient_0001": "0.5 0 0", "DWMRI_gradient_0002": "0 0.25 0"}
    result = quietly("crop -min 0 0 0 0 -max M M M 2", with_keys(DWI, DWI.key_values | shells))
    gradients = np.array([numbers(v) for v in starting_with("DWMRI_gradient_", result).values()])
    squares, nominal = (gradients**2).sum(axis=1), float(result.key_values["DWMRI_b-value"])
    for b_values in (nominal * squares, nominal * squares / squares.max()):
        assert_close(b_values, [0, 250, 62.5], relative=1e-12)


@pytest.mark.parametrize("line", ["project -a 3 -m mean", "resample -s = = = 7"])
def test_mixed_volumes_have_no_gradients(line):
    result, note = noted(line, DWI)
    assert "DWMRI_*" in note
    assert result.key_values == {}


def test_each_frame_has_its_own_gradient():
    gput("copy -o '{frame}.nrrd'", DWI)
    for frame in range(4):
        expected = {"0000": DWI.key_values[f"DWMRI_gradient_000{frame}"]}
        assert starting_with("DWMRI_gradient_", load(f"{frame}.nrrd")) == expected


def test_index_values_follow_their_frames():
    items = {"axis 3 item 0000 Phase": "a", "axis 3 item 0002 Phase": "c"}
    result = quietly(LATER_VOLUMES, with_keys(SEQUENCE, SEQUENCE.key_values | items))
    assert result.key_values == {
        "axis 3 index type": "numeric",
        "axis 3 index values": "0.5 1",
        "axis 3 item 0001 Phase": "c",
    }


def test_frame_labels_of_a_multi_volume():
    keys = {"MultiVolume.FrameLabels": "0,40,80", "MultiVolume.NumberOfFrames": "3"}
    result = quietly(LATER_VOLUMES, with_keys(SEQUENCE, keys))
    assert starting_with("MultiVolume.", result) == {"FrameLabels": "40,80", "NumberOfFrames": "2"}


@pytest.mark.parametrize(
    ("line", "axis"), [("slice -a 1 -p 0", 2), ("project -a 0 -m min max", 3), ("mip -s 8 8", 2)]
)
def test_keys_follow_their_axis_to_its_new_number(line, axis):
    result = quietly(line, SEQUENCE)
    assert result.data.shape[axis] == 3
    assert result.key_values == {
        f"axis {axis} index type": "numeric",
        f"axis {axis} index values": "0 0.5 1",
    }


@pytest.mark.parametrize("line", ["slice -a 3 -p 1", "project -a 3 -m max", "resample -s = = = 5"])
def test_index_values_go_with_their_axis(line):
    result, note = noted(line, SEQUENCE)
    assert "axis" in note
    assert "axis 3 index values" not in result.key_values
