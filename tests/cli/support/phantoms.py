"""Volumes with a mark at a known place in the patient, stored in several ways."""

import numpy as np
from scipy.spatial.transform import Rotation

from support.arrays import numbers
from support.pictures import centre_of, segmentation
from support.samples import in_space

# To the patient's left, front and top, by different amounts.
MARK = np.array([9.0, -6.0, 12.0])
AT_MARK = "-at 9 -6 12"
STEPS = np.diag([1.0, 1.25, 2.0])

# Each axis's step in LPS, and the space that the file is in.
STORAGES = {
    "LPS": (STEPS, "LPS"),
    "RAS": (STEPS * [-1, -1, 1], "RAS"),
    "LAS": (STEPS * [1, -1, 1], "RAS"),
    "sagittal": (np.array([[0, 1, 0], [0, 0, -1.25], [-2, 0, 0]]), "LPS"),
    "gantry tilt": (np.array([[1, 0, 0], [0, 1.2, -0.4], [0, 0, 2]]), "LPS"),
    "oblique": (Rotation.from_rotvec([0.3, -0.2, 0.4]).apply(STEPS), "RAS"),
}

# Where the mark is from the centre, rightward and downward, and the letters at the four edges.
PLANES = {
    "axial": ((9, -6), "RLAP"),
    "coronal": ((9, -12), "RLSI"),
    "sagittal": ((-6, -12), "APSI"),
}
RED = (255, 0, 0)


def marked(storage, shape=(44, 36, 22), radius=None):
    """A bright spot at MARK in a volume about the origin, or a ball of label 1."""
    steps, space = STORAGES[storage]
    points = (np.indices(shape).T - (np.array(shape) - 1) / 2) @ steps
    distances = np.linalg.norm(points - MARK, axis=-1).T
    data = distances < radius if radius else 1000 * np.exp(-((distances / 3.5) ** 2))
    signs = [-1, -1, 1] if space == "RAS" else 1
    return in_space(data.astype("int16"), steps * signs, space=space)


def red_ball(storage, shape):
    return segmentation(marked(storage, shape, radius=5), (0, 1, "ball", "1 0 0"))


def offset_in_world(mask, picture):
    return (centre_of(mask) - np.array(mask.shape) / 2) * numbers(picture.fields["spacings"])[1:]
