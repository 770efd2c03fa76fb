"""What nibabel and tifffile find in a file, to hold gput's reading and writing to."""

import re

import nibabel
import numpy as np
import tifffile

from support.arrays import numbers
from support.compare import assert_close, assert_samples

TO_RAS = {
    "right-anterior-superior": [1, 1, 1],
    "left-anterior-superior": [-1, 1, 1],
    "left-posterior-superior": [-1, -1, 1],
}
KINDS_OF_LETTERS = {
    "X": ["domain"],
    "Y": ["domain"],
    "Z": ["domain"],
    "T": ["time"],
    "C": ["list", "RGB-color"],
    "S": ["RGB-color", "RGBA-color", "list"],
    "I": ["domain", "list"],
    "Q": ["domain", "list"],
}


def in_host_order(data):
    return data.astype(data.dtype.newbyteorder("="))


def affine_of(array):
    """A column for each direction and one for the origin, in RAS."""
    columns = numbers(array.fields["space directions"] + array.fields["space origin"])
    return (columns.reshape(-1, 3) * TO_RAS[array.fields["space"]]).T


def units_of(array):
    return re.findall(r'"(.*?)"', array.fields.get("units", ""))


def samples_of_nifti(image):
    """Colours are the first axis."""
    data = np.asanyarray(image.dataobj)
    if data.dtype.names:
        return np.stack([data[name] for name in data.dtype.names])
    return in_host_order(data)


def assert_as_nibabel(array, path):
    image = nibabel.load(path)
    if image.ndim == 5 and image.shape[3] == 1:
        # That axis only fills the place of a series.
        assert_samples(array.data, samples_of_nifti(image)[:, :, :, 0])
    elif (image.dataobj.slope, image.dataobj.inter) == (1, 0):
        assert_samples(array.data, samples_of_nifti(image))
    else:
        assert array.data.dtype.kind == "f"
        assert_samples(array.data, image.get_fdata().astype(array.data.dtype))
    if not any(image.header.get(f"{form}form_code", 0) for form in "sq"):
        assert "space" not in array.fields
        steps = np.nan_to_num(numbers(array.fields.get("spacings", "1 1 1")), nan=1)[:3]
        assert np.allclose(steps, image.header.get_zooms()[: len(steps)])
        return
    assert array.fields["space"] == "right-anterior-superior"
    columns = [*range(min(3, image.ndim)), 3]
    assert_close(affine_of(array), image.affine[:3, columns], absolute=1e-5)


def assert_as_mgh(array, path):
    image = nibabel.load(path)
    assert_samples(array.data, samples_of_nifti(image))
    assert_close(affine_of(array), image.affine[:3], absolute=1e-4)


def assert_as_tifffile(array, path):
    with tifffile.TiffFile(path) as tiff:
        data, letters = tiff.series[0].asarray(), tiff.series[0].axes
    widened = {"bool": "uint8", "float16": "float32"}.get(data.dtype.name, data.dtype.name)
    assert_samples(array.data, data.T.astype(widened))
    for kind, letter, size in zip(
        array.fields["kinds"].split(), letters[::-1], data.T.shape, strict=True
    ):
        assert size == 1 or kind in KINDS_OF_LETTERS[letter], (array.fields["kinds"], letters)
