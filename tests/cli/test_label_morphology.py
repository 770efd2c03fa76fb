"""`morph`, `label` and `dist` on label maps, series and awkward grids, against SciPy."""

import numpy as np
import pytest
from scipy import ndimage

from support import reference_labels as reference
from support.arrays import Nrrd, decode
from support.compare import assert_samples
from support.masks import random_mask
from support.programs import FAILURE, USAGE, apply, gput, in_least_memory, refusal, run
from support.reference_masks import ball, distances, labelled, morphed, selected
from support.samples import in_space, with_kinds
from support.segments import assert_extents_cover, segments_of

# In millimetres and in tenths of one.
SPACINGS, TENTHS = np.array([0.8, 1.2, 2.4]), (8, 12, 24)

EXPECTATIONS = {
    "morph dilate -r 2.4mm": lambda labels: reference.spread(labels, TENTHS, 24),
    "morph dilate -r 3": lambda labels: reference.spread(labels, (1, 1, 1), 3),
    "morph erode -r 1.7mm": lambda labels: reference.eroded(labels, TENTHS, 17),
    "morph open -r 1": lambda labels: reference.opened(labels, (1, 1, 1), 1),
    "morph close -r 2.5mm": lambda labels: reference.closed(labels, TENTHS, 25),
    "morph fill": lambda labels: reference.filled(labels, TENTHS),
    "label --each --min-size 7mm3": lambda labels: reference.cleaned(labels, 4),
    "dist -inv --centers": lambda labels: reference.depths(labels, SPACINGS).astype("float32"),
}


def organs(shape, names=(3, 7, 100), dtype="uint8", seed=0):
    """Lumps that touch, with specks and holes."""
    random = np.random.default_rng(seed)
    fields = [ndimage.gaussian_filter(random.standard_normal(shape), 3) for _ in (0, *names)]
    values = np.array([0, *names], dtype)
    labels = np.where(
        random.random(shape) < 0.01, random.choice(values, shape), values[np.argmax(fields, 0)]
    )
    holes = ndimage.maximum_filter(random.random(shape) < 0.002, 3)
    return labels * ~holes


def declared(array):
    array.key_values["intent_code"] = "1002"
    return array


def in_both_ways(line, source, other_traversal):
    ample = gput(line, source)
    assert in_least_memory(line, source, "256K", env=other_traversal)[0] == ample
    return decode(ample)


@pytest.mark.parametrize("line", EXPECTATIONS)
def test_each_volume_of_a_series_keeps_its_labels_in_any_order(line, other_traversal):
    volumes = [organs((70, 21, 13), dtype="int16", seed=seed) for seed in range(2)]
    expected = np.stack([EXPECTATIONS[line](volume) for volume in volumes])
    assert (expected != volumes).any()
    source = declared(in_space(np.stack(volumes), np.diag(SPACINGS), kind="time"))
    assert_samples(in_both_ways(line, source, other_traversal).data, expected, relative=2e-7)

    def turned(data):
        return data.transpose(0, 3, 1, 2)[:, ::-1]

    directions = np.float32([[0, 0, -2400], [800, 0, 0], [0, 1200, 0]])
    other = declared(in_space(turned(source.data), directions, kind="list"))
    other.fields["space units"] = '"um" "um" "um"'
    scale = np.float32(1000) if line.startswith("dist") else 1
    assert_samples(apply(line, other).data, turned(expected) * scale, relative=4e-7)


@pytest.mark.parametrize(
    ("shape", "dtype", "names"),
    [
        ((129, 40), "uint64", (2**60 + 1, 2**60 + 2, 5)),
        ((300,), "int8", (-1, 1, 2)),
        ((1, 30, 19), "float32", (1, 2, 70000)),
    ],
)
def test_labels_of_any_type_and_shape(shape, dtype, names):
    labels, ones = organs(shape, names, dtype), (1,) * len(shape)
    stored = (
        np.where(labels == 0, np.nan, labels - 0.01).astype(dtype) if "float" in dtype else labels
    )
    source = declared(with_kinds(stored))
    assert_samples(apply("morph dilate -r 20", source).data, reference.spread(labels, ones, 20))
    assert_samples(apply("morph erode -r 2", source).data, reference.eroded(labels, ones, 2))
    assert_samples(apply("label -c 2", source).data, reference.components(labels, 2))


@pytest.mark.parametrize("connectivity", [1, 2, 3])
def test_no_component_holds_two_labels(connectivity, other_traversal):
    labels = np.random.default_rng(connectivity).integers(
        0, 3 * connectivity + 1, (131, 9, 40), "uint8"
    )
    labels[20:90, 2:5, 7:30] = 2
    result = in_both_ways(f"label -c {connectivity}", declared(Nrrd(labels)), other_traversal)
    assert_samples(result.data, reference.components(labels, connectivity))
    assert result.key_values == {"gput_values": "labels"}


def test_the_largest_of_all_and_of_each_label(other_traversal):
    labels = np.random.default_rng(4).integers(0, 6, (70, 30, 25), "uint16")
    result = in_both_ways("label --each --largest 2", Nrrd(labels), other_traversal)
    assert_samples(result.data, reference.cleaned(labels, largest=2))
    expected = selected(reference.components(labels), 3, 9)
    assert_samples(apply("label --largest 9 --min-size 3", declared(Nrrd(labels))).data, expected)


def test_signed_distances_see_borders_unless_a_threshold_is_given():
    labels = organs((40, 21, 13))
    source = declared(Nrrd(labels))
    expected = distances(labels) - reference.depths(labels, 1).astype("float32")
    assert_samples(apply("dist -sgn --centers", source).data, expected)
    assert_samples(apply("dist -inv -th 0 --centers", source).data, distances(labels == 0))


def test_one_label_has_the_depths_of_a_mask():
    mask = in_space(organs((40, 21, 13), [1]), np.diag([0.7, 1.3, 2.5]))
    expected = apply("dist -inv", mask).data
    assert_samples(apply("dist -inv", declared(mask)).data, expected)


@pytest.mark.parametrize(
    "line", ["morph dilate -r 2", "morph open -r 1", "label --each --largest 1"]
)
def test_segments_keep_their_names(line):
    labels = np.zeros((20, 14, 12), "uint8")
    labels[4:9, 4:9, 4:9], labels[9:14, 4:9, 4:9] = 3, 7
    source = in_space(labels)
    for n, (name, value, extent) in enumerate([("liver", 3, "4 8"), ("spleen", 7, "9 13")]):
        keys = {"ID": name, "Name": name, "LabelValue": value, "Layer": 0}
        keys["Extent"] = f"{extent} 4 8 4 8"
        source.key_values |= {f"Segment{n}_{key}": text for key, text in keys.items()}
    result = apply(line, source)
    assert [segment["Name"] for segment in segments_of(result)] == ["liver", "spleen"]
    assert_extents_cover(result, slack=7)


def test_closing_does_not_grow_an_object_to_the_edge():
    cube = np.pad(np.ones((8, 8, 8), "uint8"), (2, 6))
    result = apply("morph close -r 3", Nrrd(cube))
    assert_samples(result.data, cube)
    assert result.key_values == {"gput_values": "mask"}


def test_a_radius_reaches_voxels_whose_spacing_was_rounded():
    dot = np.pad(np.ones((1, 1, 1), "uint8"), 4)
    source = in_space(dot, np.diag([0.8000016, 0.8000016, 2.4000027]))
    for tenths in (8, 24):
        expected = morphed(dot, "dilate", ball(tenths, (8, 8, 24)))
        assert_samples(apply(f"morph dilate -r {tenths / 10}mm", source).data, expected)
    assert "-r 0.8" in refusal(FAILURE, "morph dilate -r 0.5mm", source)
    assert "-r 1 " in refusal(FAILURE, "morph erode -r 0.9", source)


def test_distances_do_not_cross_time_or_units():
    masks = [random_mask((9, 8, 7), share) for share in (0.02, 0)]
    fields = {"spacings": "200 200 1 2.5", "units": '"nm" "nm" "um" "s"'}
    source = Nrrd(np.stack(masks, 3), fields)
    expected = np.stack([distances(masks[0], (200, 200, 1000)), np.full((9, 8, 7), np.inf)], 3)
    assert_samples(apply("dist --centers", source).data, expected.astype("float32"), relative=2e-7)


def test_nan_is_outside_the_object():
    mask = random_mask((9, 8, 7), 0.8)
    source = Nrrd(np.where(mask, 1, np.nan).astype("float32"))
    assert_samples(apply("dist -inv --centers", source).data, distances(mask == 0))


def test_channels_that_are_guessed_are_named():
    masks = [random_mask((21, 9), 0.3, seed) for seed in range(2)]
    source = Nrrd(np.stack(masks))
    assert_samples(apply("label", source).data, np.stack([labelled(mask) for mask in masks]))
    assert "--channel-axis none" in run("dist", source).stderr
    assert_samples(apply("dist --centers --channel-axis none", source).data, distances(source.data))


def test_a_least_size_in_world_units():
    mask = random_mask((40, 30, 1), 0.4)
    source = in_space(mask, np.diag([0.5, 0.5, 3]))
    assert_samples(apply("label --min-size 1mm2", source).data, selected(labelled(mask), 4))
    assert "mm2" in refusal(FAILURE, "label --min-size 1mm3", Nrrd(mask[..., 0]))
    assert "geometry --spacing" in refusal(FAILURE, "label --min-size 1mm3", Nrrd(mask))
    assert "5mm3" in refusal(USAGE, "label --min-size 1mm", source)


@pytest.mark.parametrize("line", ["morph erode -r 1.7mm", "morph fill", "dist -inv --centers"])
def test_a_map_that_does_not_declare_itself(line):
    labels = organs((70, 21, 13))
    result = run(line, in_space(labels, np.diag(SPACINGS)))
    assert "label map" in result.stderr
    assert_samples(decode(result.stdout).data, EXPECTATIONS[line](labels), relative=2e-7)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "uint64"])
def test_one_small_label_in_a_large_mask_is_not_overlooked(dtype, other_traversal):
    labels = np.zeros((160, 128, 100), dtype)
    labels[20:60, 30:70, 50:90] = 6
    Nrrd(labels).save("mask.nrrd")
    assert apply("label -i mask.nrrd").data.max() == 1
    labels[60:63, 30, 51] = 4
    Nrrd(labels).save("labels.nrrd")
    expected = gput("label -i labels.nrrd")
    assert_samples(decode(expected).data, reference.components(labels))
    assert gput("label --memory 4M", Nrrd(labels), env=other_traversal) == expected
