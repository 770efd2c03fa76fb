"""Finding things in the pictures that gput draws. They are indexed [colour, x, y]."""

import numpy as np
from scipy import ndimage

from support.arrays import Nrrd


def where(picture, colour):
    return (picture == np.reshape(colour, (3, 1, 1))).all(axis=0)


def centre_of(mask):
    """In pixels from the picture's corner."""
    assert mask.any()
    return np.array(ndimage.center_of_mass(mask)) + 0.5


def is_grey(picture):
    return (picture == picture[0]).all()


def segmentation(array, *segments):
    """With Slicer's keys for each (layer, label, name, colour)."""
    keys = {}
    for number, (layer, label, name, colour) in enumerate(segments):
        fields = {"ID": number, "Layer": layer, "LabelValue": label, "Name": name, "Color": colour}
        keys |= {f"Segment{number}_{key}": str(value) for key, value in fields.items()}
    return Nrrd(array.data, array.fields, keys)
