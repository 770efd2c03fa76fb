"""`watershed` against its rule and scikit-image; `label --split` and `--at`."""

import numpy as np
import pytest
from scipy import ndimage
from skimage import segmentation

from support import reference_watershed as reference
from support.arrays import Nrrd
from support.compare import assert_samples
from support.masks import everywhere, lumps, random_mask, serpent
from support.meanings import named, names_in, organs, scan, stacked, stored_otherwise
from support.programs import FAILURE, USAGE, apply, refusal, stats
from support.reference_masks import labelled
from support.samples import in_space, noise, with_kinds
from support.solids import solid, touching_balls

LINE = "watershed --seeds seeds.nrrd"


def scattered(shape, labels, dtype):
    seeds = np.zeros(shape, dtype)
    places = np.random.default_rng(1).choice(seeds.size, 2 * len(labels), replace=False)
    seeds.flat[places] = np.array(labels * 2, dtype)
    return seeds


def spaced(data, spacings):
    return in_space(data, np.diag(spacings))


@pytest.mark.parametrize(
    ("shape", "dtype", "labels", "seed_type"),
    [
        ((34, 34, 35), "uint8", [3, 1, 255, 2], "uint8"),
        ((130, 34, 9), "float32", [-4, 7, 2], "int16"),
        ((37, 35, 9), "float64", [5, 2**40, -3], "int64"),
        ((1, 70, 140), "int32", [2**32 - 1, 9], "uint32"),
        ((1100, 9), "int16", [-2, 70000], "float32"),
        ((300,), "uint64", [2**64 - 1, 1], "uint64"),
    ],
)
def test_noise_is_flooded_by_the_rule(shape, dtype, labels, seed_type, other_traversal):
    heights, seeds = noise(shape, dtype), scattered(shape, labels, seed_type)
    if dtype == "uint8":
        heights //= 40
    if heights.dtype.kind == "f":
        heights.flat[::7], heights.flat[::31], heights.flat[::37] = np.nan, np.inf, -np.inf
    with_kinds(seeds).save("seeds.nrrd")
    is_one_brick = shape == (300,)
    result = everywhere(LINE, with_kinds(heights), other_traversal, one_piece=is_one_brick)
    assert_samples(result.data, reference.watershed(heights, seeds))


def test_doubles_that_a_float_cannot_tell_apart_keep_their_order():
    heights = 1 + np.array([0, 1, 5, 3, 2, 1, 0]) * 2.0**-50
    Nrrd(np.array([1, 0, 0, 0, 0, 0, 2], "uint8")).save("seeds.nrrd")
    assert apply(LINE, Nrrd(heights)).data.tolist() == [1, 1, 1, 2, 2, 2, 2]


def test_a_plateau_is_divided_by_the_way_in_the_world(other_traversal):
    shape, spacings = (40, 36, 12), (0.5, 0.8, 3)
    seeds, mask = scattered(shape, [1, 2, 3], "uint8"), lumps(shape) | random_mask(shape, 0.3)
    spaced(seeds, spacings).save("seeds.nrrd")
    spaced(np.where(mask, -0.5, np.nan).astype("float32"), spacings).save("mask.nrrd")
    flat = spaced(np.zeros(shape, "int8"), spacings)
    result = everywhere(f"{LINE} --mask mask.nrrd", flat, other_traversal)
    assert_samples(result.data, reference.watershed(flat.data, seeds, mask, spacings))


def test_a_winding_way_through_many_bricks_is_followed_to_its_end(other_traversal):
    mask = serpent((67, 3, 130))
    seeds = np.zeros(mask.shape, "uint8")
    seeds[0, 0, 0], seeds[-1, -1, 0] = 2, 1
    Nrrd(seeds).save("seeds.nrrd")
    Nrrd(mask).save("mask.nrrd")
    result = everywhere(f"{LINE} --mask mask.nrrd", Nrrd(mask), other_traversal)
    assert_samples(result.data, reference.watershed(mask, seeds, mask))
    assert ((result.data != 0) == mask).all()


def test_touching_balls_are_scikit_images():
    mask, seeds = touching_balls((4, 4, 4), 11)
    heights = -ndimage.distance_transform_edt(mask).astype("float32")
    Nrrd(seeds).save("seeds.nrrd")
    Nrrd(mask).save("mask.nrrd")
    result = apply(f"{LINE} --mask mask.nrrd", Nrrd(heights)).data
    assert (result == segmentation.watershed(heights, seeds, mask=mask))[mask > 0].mean() >= 0.99


def test_smooth_noise_from_all_its_minima_is_scikit_images():
    heights = ndimage.gaussian_filter(noise((50, 40, 30), "float64"), 2)
    seeds = labelled(
        heights == ndimage.grey_erosion(heights, footprint=ndimage.generate_binary_structure(3, 1))
    )
    Nrrd(seeds).save("seeds.nrrd")
    assert_samples(
        apply(LINE, Nrrd(heights)).data, segmentation.watershed(heights, seeds).astype("uint32")
    )


def test_fractional_seeds_are_refused_and_layers_of_a_mask_are_joined():
    scan().with_data(organs().data / np.float32(4)).save("seeds.nrrd")
    assert "whole numbers" in refusal(FAILURE, LINE, scan())
    layers = stacked([organs(), organs().with_data(np.roll(organs().data, 1, 0))], "list", 0)
    layers.save("seeds.nrrd").save("mask.nrrd")
    assert "layers" in refusal(FAILURE, LINE, scan())
    organs().save("seeds.nrrd")
    result = apply(f"{LINE} --mask mask.nrrd", scan()).data
    expected = reference.watershed(scan().data, organs().data, layers.data.any(axis=0), (1, 1.5, 2))
    assert_samples(result, expected)


def test_no_seeds_give_no_labels():
    Nrrd(np.zeros((20, 9, 8), "uint16")).save("seeds.nrrd")
    assert_samples(apply(LINE, Nrrd(noise((20, 9, 8), "float32"))).data, np.zeros((20, 9, 8), "u2"))


def test_seeds_keep_their_names_and_may_be_stored_in_another_order():
    stored_otherwise(organs(), (2, 0, 1), [1], "RAS").save("seeds.nrrd")
    result = apply(LINE, scan())
    assert_samples(result.data, reference.watershed(scan().data, organs().data, None, (1, 1.5, 2)))
    assert names_in(result) == names_in(organs())


def test_seeds_on_another_grid_are_refused():
    organs().save("seeds.nrrd")
    assert "another grid" in refusal(FAILURE, LINE, spaced(scan().data, (1, 1, 1)))


@pytest.mark.parametrize(
    ("count", "spacings"), [((3, 3, 3), (1, 1, 1)), ((4, 3, 2), (0.7, 0.7, 2)), ((9, 7), (1, 1))]
)
def test_split_gives_each_ball_a_number_and_loses_no_voxel(count, spacings, other_traversal):
    mask, seeds = touching_balls(count, 9, spacings)
    source = Nrrd(mask, {"spacings": " ".join(map(str, spacings))})
    result = everywhere("label --split 9mm", source, other_traversal).data
    assert ((result != 0) == mask).all()
    assert sorted(result[seeds > 0]) == list(range(1, seeds.max() + 1))
    assert result.max() == seeds.max()
    _, firsts = np.unique(result.ravel("F"), return_index=True)
    assert (np.diff(firsts[1:]) > 0).all()


@pytest.mark.parametrize("spacings", [(1, 1, 1), (0.5, 0.5, 2)])
@pytest.mark.parametrize("halves", [(6, 6, 6), (12, 6, 5), (9, 9, 4), (18, 6, 6)])
def test_split_leaves_an_object_with_no_neck_whole(halves, spacings):
    masks = [solid("ellipsoid", np.array(halves), np.array(spacings), seed) for seed in range(6)]
    size = np.max([mask.shape for mask in masks], axis=0)
    row = np.vstack([np.pad(mask, [(0, more) for more in size - mask.shape]) for mask in masks])
    assert_samples(apply("label --split 6mm", spaced(row, spacings)).data, labelled(row))


@pytest.mark.parametrize("slices", [1, 2, 3])
def test_split_leaves_a_tilted_rod_whole(slices):
    points = (np.moveaxis(np.indices((80, 20, 48 // slices)), 0, -1) * [1, 1, slices]) - [
        40,
        9.7,
        24,
    ]
    axis = np.array([np.cos(0.35), 0, np.sin(0.35)])
    rod = np.linalg.norm(points - np.clip(points @ axis, -28, 28)[..., None] * axis, axis=-1) < 8
    assert apply("label --split 8mm", spaced(rod.astype("uint8"), (1, 1, slices))).data.max() == 1


def test_split_keeps_specks_and_an_array_with_no_background():
    specks = random_mask((40, 20, 9), 0.2)
    assert_samples(apply("label --split 5", Nrrd(specks)).data, labelled(specks))
    for value in (0, 1):
        assert (apply("label --split 5", Nrrd(np.full((9, 8, 7), value, "u1"))).data == value).all()


def test_split_never_joins_two_labels():
    mask, seeds = touching_balls((4, 1, 1), 9)
    classes = mask * np.where(np.arange(len(mask)) < 20, 3, 8)[:, None, None].astype("uint8")
    classes[58:60, 11:13, 11:13] = 5
    result = apply("label --split 9", named(Nrrd(classes), {3: "a", 5: "b", 8: "c"})).data
    assert ((result != 0) == mask).all()
    assert all(len(set(classes[result == number])) == 1 for number in range(1, result.max() + 1))
    assert len(set(result[seeds > 0])) == 4


def with_holes(mask, seeds, spacings, radius):
    """With a hole of this radius at each seed, and a stray voxel here and there."""
    is_hole = ndimage.distance_transform_edt(seeds == 0, spacings) <= radius
    is_stray = np.random.default_rng(2).random(mask.shape) < 0.01
    return mask * ~(is_hole | (is_stray & (ndimage.minimum_filter(mask, 5) > 0)))


@pytest.mark.parametrize("hole", [0, 2.5])
@pytest.mark.parametrize(
    ("count", "spacings"), [((2, 2, 2), (1, 1, 1)), ((3, 2, 1), (0.7, 0.7, 2)), ((9, 1), (1, 1))]
)
def test_small_holes_stay_empty_and_move_no_border(count, spacings, hole, other_traversal):
    mask, seeds = touching_balls(count, 9, spacings)
    fields = {"spacings": " ".join(map(str, spacings))}
    whole = apply("label --split 9mm", Nrrd(mask, fields)).data
    holed = with_holes(mask, seeds, spacings, hole)
    result = everywhere("label --split 9mm", Nrrd(holed, fields), other_traversal).data
    assert result.max() == seeds.max()
    assert_samples(result, whole * holed)


def test_holes_may_be_nan_or_in_a_label_map_or_in_one_frame():
    mask, seeds = touching_balls((4, 1, 1), 9)
    holed = with_holes(mask, seeds, 1, 2.5)
    whole = apply("label --split 9", Nrrd(mask)).data
    with_nan = np.where(holed == mask, mask, np.nan).astype("float32")
    assert_samples(apply("label --split 9", Nrrd(with_nan)).data, whole * holed)
    classes = np.array([0, 3, 3, 8, 8], "uint8")[whole]
    of_whole, of_holed = (
        apply("label --split 9", named(Nrrd(labels), {3: "a", 8: "b"})).data
        for labels in (classes, classes * holed)
    )
    assert of_holed.max() == 4
    assert_samples(of_holed, of_whole * holed)
    series = Nrrd(np.stack([mask, holed], -1), {"kinds": "space space space time"})
    assert_samples(apply("label --split 9", series).data, np.stack([whole, whole * holed], -1))


def test_holes_have_no_size():
    mask, seeds = touching_balls((2, 1, 1), 9)
    holed = with_holes(mask, seeds, 1, 2.5)
    smaller, _ = sorted(np.bincount(apply("label --split 9", Nrrd(holed)).data.ravel())[1:])
    for least, count in ((smaller, 2), (smaller + 1, 1)):
        assert apply(f"label --split 9 --min-size {least}", Nrrd(holed)).data.max() == count


def test_small_gaps_among_packed_discs_part_them():
    rows, columns = np.indices((7, 7)).reshape(2, -1)
    seeds = np.zeros((170, 140), bool)
    seeds[15 + 19 * columns + 9 * (rows % 2), 15 + np.round(16.5 * rows).astype(int)] = True
    mask = ndimage.distance_transform_edt(~seeds) <= 10
    assert (ndimage.binary_fill_holes(mask) & ~mask).sum() < 10 * seeds.sum()
    result = apply("label --split 10", Nrrd(mask.astype("uint8"))).data
    assert sorted(result[seeds]) == list(range(1, 50))


def test_split_is_refused_where_it_would_do_nothing_or_mislead():
    mask = spaced(lumps((20, 9, 8)), (1, 1, 1))
    assert "less than a voxel" in refusal(FAILURE, "label --split 0.5mm", mask)
    assert "whole array" in refusal(FAILURE, "label --split 3cm", mask)
    assert "--each" in refusal(USAGE, "label --split 3 --each", mask)
    assert "-c" in refusal(USAGE, "label --split 3 -c 3", mask)
    assert "spacing" in refusal(FAILURE, "label --split 3um", Nrrd(mask.data))


def test_at_takes_the_coordinates_that_stats_prints():
    source = in_space(random_mask((20, 12, 9), 0.2), space="RAS")
    numbers = labelled(source.data)
    row = stats("--labels - --shape", in_space(numbers, 1.3 * np.eye(3)[[1, 2, 0]], space="RAS"))[7]
    source = in_space(source.data, 1.3 * np.eye(3)[[1, 2, 0]], space="RAS")
    result = apply("label --at {peak_x} {peak_y} {peak_z}".format(**row), source)
    assert_samples(result.data, (numbers == row["label"]).astype("uint32"))


def test_at_in_a_picture_in_a_series_and_with_each():
    mask = np.zeros((9, 8, 2), "uint8")
    mask[1:3, 2:4, 0] = mask[6:, :, :] = 1
    series = Nrrd(mask, {"kinds": "domain domain time"})
    assert_samples(
        apply("label --at 2 3", series).data,
        (mask * (np.arange(9) < 5)[:, None, None]).astype("uint32"),
    )
    kept = apply("label --each --at 0 -2 -1", organs())
    assert_samples(kept.data, np.where(organs().data == 7, organs().data, 0))
    assert names_in(kept) == names_in(organs())


def test_at_names_a_point_that_misses():
    assert "outside the array" in refusal(FAILURE, "label --at 99 0 0", organs())
    assert "no object at 5 -6 -7" in refusal(FAILURE, "label --at 5 -6 -7", organs())
    assert "3 coordinates" in refusal(FAILURE, "label --at 0 0", organs())
