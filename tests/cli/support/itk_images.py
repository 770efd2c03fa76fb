"""What SimpleITK finds in a file: its samples, and the place of each voxel."""

import numpy as np
import SimpleITK

from support.arrays import numbers
from support.compare import assert_close, assert_samples


def samples_of_itk(image):
    """Channels are the first axis."""
    return SimpleITK.GetArrayFromImage(image).T


def steps_of_itk(image):
    """A column for each axis, in LPS."""
    return np.reshape(image.GetDirection(), (image.GetDimension(), -1)) * image.GetSpacing()


def assert_as_simpleitk(array, path):
    """For an array in LPS, or with no orientation."""
    image = SimpleITK.ReadImage(path)
    assert_samples(array.data, samples_of_itk(image))
    count, fields = image.GetDimension(), array.fields
    assert fields.get("space", "left-posterior-superior") == "left-posterior-superior"
    steps = np.diag(np.nan_to_num(numbers(fields.get("spacings", "1 " * count)), nan=1)[-count:])
    origin = np.nan_to_num(numbers(fields.get("axis mins", "0 " * count)))[-count:]
    if "space directions" in fields:
        space = min(count, 3)
        steps[:space, :space] = numbers(fields["space directions"]).reshape(space, space).T
        origin[:space] = numbers(fields["space origin"])
    assert_close(steps, steps_of_itk(image), absolute=1e-12)
    assert_close(origin, image.GetOrigin(), absolute=1e-12)
