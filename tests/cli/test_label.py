"""`label` and `morph fill` against SciPy."""

import numpy as np
import pytest
from scipy import ndimage

from support.arrays import TYPES, Nrrd
from support.compare import assert_fields, assert_samples
from support.masks import SHAPES, everywhere, random_mask, serpent
from support.programs import FAILURE, USAGE, apply, refusal
from support.reference_masks import labelled, selected
from support.samples import in_space, with_kinds


@pytest.mark.parametrize("connectivity", [1, 2, 3])
@pytest.mark.parametrize("shape", SHAPES)
def test_components_are_scipys(shape, connectivity, other_traversal):
    # Near these shares, components begin to span the volume.
    mask = random_mask(shape, [0.33, 0.15, 0.11][connectivity - 1] * 3 / max(len(shape), 2))
    line, is_one_row = f"label -c {connectivity}", len(shape) == 1
    result = everywhere(line, with_kinds(mask), other_traversal, one_piece=is_one_row)
    assert_samples(result.data, labelled(mask, connectivity))


@pytest.mark.parametrize("share", [0, 0.7, 0.98, 1])
def test_long_runs_and_uniform_masks(share, other_traversal):
    mask = random_mask((200, 7, 9), share)
    assert_samples(everywhere("label", Nrrd(mask), other_traversal).data, labelled(mask))


def test_a_path_through_every_slab_is_one_component(other_traversal):
    mask = serpent((67, 21, 40))
    assert_samples(everywhere("label", Nrrd(mask), other_traversal).data, mask.astype("uint32"))


def test_a_checkerboard_has_a_component_for_every_other_voxel(other_traversal):
    mask = (np.indices((65, 30, 41)).sum(axis=0) % 2 == 0).astype("uint8")
    assert_samples(everywhere("label", Nrrd(mask), other_traversal).data, labelled(mask))


@pytest.mark.parametrize(("least", "largest"), [(4, None), (0, 1), (0, 40), (9, 999), (10**6, 2)])
def test_selection_by_size(least, largest, other_traversal):
    mask = random_mask((70, 19, 31), 0.27)
    line = f"label --min-size {least}" + (f" --largest {largest}" if largest else "")
    expected = selected(labelled(mask), least, largest)
    assert_samples(everywhere(line, Nrrd(mask), other_traversal).data, expected)


def test_the_largest_of_very_many(other_traversal):
    mask = random_mask((130, 60, 50), 0.2)
    expected = selected(labelled(mask), largest=25)
    assert_samples(everywhere("label --largest 25", Nrrd(mask), other_traversal).data, expected)


@pytest.mark.parametrize("line", ["label", "morph fill", "morph open -r 2", "dist"])
def test_a_crop_afterwards_changes_nothing(line, other_traversal):
    source = Nrrd(random_mask((70, 19, 45), 0.3 if line == "label" else 0.97))
    result = everywhere(f"{line} then crop -min 66 3 35 -max M 9 40", source, other_traversal)
    assert_samples(result.data, apply(line, source).data[66:, 3:10, 35:41])


@pytest.mark.parametrize("dtype", TYPES)
def test_any_nonzero_sample_counts(dtype):
    if np.dtype(dtype).kind == "f":
        values = [0, np.nan, -0.0, np.finfo(dtype).smallest_subnormal, -0.5, np.inf, -np.inf]
    else:
        values = [0, 0, 0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max]
    data = np.random.default_rng(1).choice(np.array(values, dtype), (37, 6, 5))
    assert_samples(apply("label", Nrrd(data)).data, labelled((data != 0) & (data == data)))


@pytest.mark.parametrize("axis", [0, 2, 3])
def test_each_channel_counts_from_one(axis, other_traversal):
    masks = [random_mask((21, 9, 8), 0.3, seed) for seed in range(3)]
    kinds = ["domain"] * 3
    kinds.insert(axis, "list")
    source = Nrrd(np.stack(masks, axis), {"kinds": " ".join(kinds)})
    result = everywhere("label --min-size 2", source, other_traversal)
    assert_samples(result.data, np.stack([selected(labelled(mask), 2) for mask in masks], axis))
    assert result.fields["kinds"] == source.fields["kinds"]


def test_geometry_is_kept():
    source = in_space(random_mask((9, 8, 7), 0.3))
    assert_fields(apply("label", source), source)


@pytest.mark.parametrize("shape", SHAPES)
def test_fill_is_scipys(shape, other_traversal):
    mask = random_mask(shape, 0.7 if len(shape) == 3 else 0.45)
    result = everywhere("morph fill", with_kinds(mask), other_traversal, one_piece=len(shape) == 1)
    expected = ndimage.binary_fill_holes(mask.squeeze()).reshape(shape)
    assert_samples(result.data, expected.astype("uint8"))


@pytest.mark.parametrize("words", ["-c 0", "-c 26", "--largest 0", "--min-size -1"])
def test_bad_options_are_named(words):
    assert words.split()[0] in refusal(USAGE, f"label {words}", Nrrd(random_mask((9, 8), 0.5)))


def test_an_array_with_no_spatial_axis_is_refused():
    source = Nrrd(random_mask((9,), 0.5), {"kinds": "list"})
    assert "--channel-axis none" in refusal(FAILURE, "label", source)
