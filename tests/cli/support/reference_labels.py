"""Operations on label maps, one label at a time. Spacings are whole numbers, so ties are exact."""

import numpy as np
from scipy import ndimage

from support.reference_masks import ball, labelled, selected


def labels_in(labels):
    return np.unique(labels[labels != 0])


def spread(labels, spacings, radius=np.inf):
    """Each voxel takes the nearest label within the radius, and of those the least."""
    names = labels_in(labels)
    squares = np.rint([ndimage.distance_transform_edt(labels != n, spacings) ** 2 for n in names])
    return np.where(squares.min(0) <= radius**2, names[squares.argmin(0)], 0).astype(labels.dtype)


def eroded(labels, spacings, radius):
    result = np.zeros_like(labels)
    for name in labels_in(labels):
        result[ndimage.binary_erosion(labels == name, ball(radius, spacings), border_value=1)] = (
            name
        )
    return result


def opened(labels, spacings, radius):
    result, cores = np.zeros_like(labels), eroded(labels, spacings, radius)
    for name in labels_in(cores):
        result[ndimage.binary_dilation(cores == name, ball(radius, spacings))] = name
    return result


def closed(labels, spacings, radius):
    margin = int(radius / min(spacings)) + 1
    result = eroded(spread(np.pad(labels, margin), spacings, radius), spacings, radius)
    return np.where(labels != 0, labels, result[(slice(margin, -margin),) * labels.ndim])


def filled(labels, spacings):
    return spread(labels, spacings) * ndimage.binary_fill_holes(labels != 0)


def depths(labels, spacings):
    return sum(ndimage.distance_transform_edt(labels == n, spacings) for n in labels_in(labels))


def components(labels, connectivity=1):
    """Numbered in the order of the file."""
    pieces = np.zeros(labels.shape, "uint32")
    for name in labels_in(labels):
        pieces += (labelled(labels == name, connectivity) + pieces.max()) * (labels == name)
    firsts = np.unique(pieces.ravel("F"), return_index=True)[1]
    numbers = np.zeros(len(firsts), "uint32")
    numbers[1 + np.argsort(firsts[1:])] = np.arange(1, len(firsts))
    return numbers[pieces]


def cleaned(labels, least=0, largest=None):
    result = np.zeros_like(labels)
    for name in labels_in(labels):
        result[selected(labelled(labels == name), least, largest) != 0] = name
    return result
