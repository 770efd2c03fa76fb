"""One small scan, and the other things that an array of its size can mean."""

import numpy as np

from support.arrays import Nrrd, numbers, vector
from support.samples import blobs, in_space

SHAPE = (12, 10, 8)
SPACINGS = np.array([1.0, 1.5, 2.0])


def placed(data, **options):
    """On the grid that they all share, in millimetres."""
    array = in_space(data, np.diag(SPACINGS), **options)
    array.fields["space units"] = '"mm" "mm" "mm"'
    return array


def scan(seed=0):
    return placed(blobs(SHAPE, seed).round().astype("float32"))


def named(array, names):
    """As 3D Slicer saves a segmentation. `names` is by label."""
    array = array.with_data(array.data)
    for number, (label, name) in enumerate(names.items()):
        entries = {"ID": name, "Name": name, "LabelValue": label, "Layer": 0}
        array.key_values |= {f"Segment{number}_{key}": str(text) for key, text in entries.items()}
    return array


def names_in(array):
    keys = array.key_values
    starts = [key.removesuffix("Name") for key in keys if key.endswith("_Name")]
    return {int(keys[f"{start}LabelValue"]): keys[f"{start}Name"] for start in starts}


def organs(dtype="uint8"):
    """Two labels that touch, and one apart."""
    data = np.zeros(SHAPE, dtype)
    data[1:5, 1:6, 1:6], data[5:8, 1:6, 1:6], data[9:, 7:, 3:] = 2, 7, 40
    return named(placed(data), {2: "liver", 7: "tumour", 40: "spleen"})


def stacked(volumes, kind, place):
    """Volumes of one grid along a new axis, which is number 0 or 3."""
    array = volumes[0].with_data(np.stack([volume.data for volume in volumes], place))
    for name, word in (("space directions", "none"), ("centerings", "???"), ("kinds", kind)):
        words = array.fields[name].split()
        array.fields[name] = " ".join([*words[:place], word, *words[place:]])
    return array


def grid_of(array):
    """The steps along its axes and its origin, in LPS."""
    signs = [-1, -1, 1] if array.fields["space"].startswith("right") else [1, 1, 1]
    steps = numbers(array.fields["space directions"]).reshape(-1, 3)
    return steps * signs, numbers(array.fields["space origin"]) * signs


def stored_otherwise(array, order, flips, space="LPS"):
    """The same volume in the world, with its axes flipped and then permuted."""
    steps, origin = grid_of(array)
    for axis in flips:
        origin = origin + (array.data.shape[axis] - 1) * steps[axis]
        steps[axis] *= -1
    signs = [-1, -1, 1] if space == "RAS" else [1, 1, 1]
    data = np.flip(array.data, flips).transpose(order)
    stored = in_space(data, steps[list(order)] * signs, origin=origin * signs, space=space)
    return Nrrd(data, array.fields | stored.fields, dict(array.key_values))


def in_lps_order(array):
    """An upright volume or slice with its axes toward left, back and top."""
    steps, _ = grid_of(array)
    toward = abs(steps).argmax(axis=1)
    flips = [axis for axis, coordinate in enumerate(toward) if steps[axis, coordinate] < 0]
    return np.flip(array.data, flips).transpose(np.argsort(toward))


def in_micrometres(array):
    steps, origin = grid_of(array)
    fields = {
        "space": "left-posterior-superior",
        "space directions": " ".join(vector(1000 * step) for step in steps),
        "space origin": vector(1000 * origin),
        "space units": '"um" "um" "um"',
    }
    return Nrrd(array.data, array.fields | fields, dict(array.key_values))


def with_spacings(array, spacings="1 1.5 2", units='"mm" "mm" "mm"'):
    """With no orientation."""
    fields = {"spacings": spacings, "units": units, "kinds": "domain domain domain"}
    return Nrrd(array.data, fields | {"centerings": "cell cell cell"}, dict(array.key_values))
