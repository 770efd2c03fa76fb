"""A segmentation as 3D Slicer reads it."""

import numpy as np

from support.arrays import numbers


def segments_of(array):
    count = sum(key.endswith("_ID") for key in array.key_values)
    names = ("Name", "LabelValue", "Layer", "Extent")
    return [{name: array.key_values[f"Segment{n}_{name}"] for name in names} for n in range(count)]


def assert_extents_cover(array, slack):
    """Slicer, which clips a layer to the extent of its first segment, would lose no voxel."""
    layers = array.data.reshape(-1, *array.data.shape[-3:])
    segments = segments_of(array)
    for segment in segments:
        labels = [int(own["LabelValue"]) for own in segments if own["Layer"] == segment["Layer"]]
        places = np.argwhere(np.isin(layers[int(segment["Layer"])], labels))
        low, high = numbers(segment["Extent"]).reshape(3, 2).T
        if len(places):
            spare = np.array([places.min(axis=0) - low, high - places.max(axis=0)])
            assert 0 <= spare.min() <= spare.max() <= slack, segment
            assert low.min() >= 0
            assert (high < layers.shape[1:]).all()
