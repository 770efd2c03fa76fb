"""What SciPy makes of masks."""

import numpy as np
from scipy import ndimage


def labelled(mask, connectivity=1):
    """SciPy numbers in C order, which is the file's once the axes are reversed."""
    structure = ndimage.generate_binary_structure(mask.ndim, connectivity)
    return ndimage.label(mask.T, structure)[0].T.astype("uint32")


def selected(labels, least=0, largest=None):
    sizes = np.bincount(labels.ravel())
    kept = [label for label in range(1, len(sizes)) if sizes[label] >= least]
    if largest:
        kept = sorted(kept, key=lambda label: -sizes[label])[:largest]
    numbers = np.zeros(len(sizes), "uint32")
    numbers[kept] = np.arange(1, len(kept) + 1)
    return numbers[labels]


def distances(mask, spacings=(1, 1, 1, 1), dtype="float32"):
    return ndimage.distance_transform_edt(mask == 0, spacings[: mask.ndim]).astype(dtype)


def ball(radius, spacings):
    reach = [int(radius / spacing) for spacing in spacings]
    offsets = np.ogrid[tuple(slice(-each, each + 1) for each in reach)]
    squares = sum((offset * step) ** 2 for offset, step in zip(offsets, spacings, strict=True))
    return squares <= radius**2 * (1 + 1e-9)


def morphed(mask, operation, structure):
    dilate, erode = ndimage.binary_dilation, ndimage.binary_erosion
    steps = {
        "dilate": [dilate],
        "erode": [erode],
        "open": [erode, dilate],
        "close": [dilate, erode],
    }
    margin = max(structure.shape) if operation == "close" else 0
    padded = np.pad(mask, margin)
    for step in steps[operation]:
        padded = step(padded, structure, border_value=step is erode)
    return padded[tuple(slice(margin, margin + size) for size in mask.shape)].astype("uint8")
