"""A plain double-precision ray caster, and the same picture from teem-mrender."""

import itertools
import math

import numpy as np

from support.arrays import decode, numbers
from support.options import floats, options_of
from support.programs import tool
from support.reference_filter import cubic_weights

# Further from the look-at point than any corner of a test volume.
REACH = 40


def _unit(vector):
    return vector / np.linalg.norm(vector)


def _planes(options):
    """The near plane, the far plane and the step."""
    (step,) = floats(options, "-step")
    (near,) = floats(options, "-dn", [-step * math.ceil(REACH / step)])
    (far,) = floats(options, "-df", [REACH])
    return near, far, step


def world_positions(options):
    """Every sample's position, indexed [column, row, depth, coordinate]."""
    eye, at, up = (np.array(floats(options, name)) for name in ("-fr", "-at", "-up"))
    width, height = map(int, options["-s"])
    forward, distance = _unit(at - eye), np.linalg.norm(at - eye)
    right = _unit(np.cross(forward, up))
    down = np.cross(forward, right)
    if "-fv" in options:
        half = math.tan(math.radians(floats(options, "-fv")[0]) / 2) * distance
        windows = [(-half * width / height, half * width / height), (-half, half)]
    else:
        windows = [floats(options, "-ur"), floats(options, "-vr")]
    centres = [
        low + (high - low) * (np.arange(count) + 0.5) / count
        for (low, high), count in zip(windows, (width, height), strict=True)
    ]
    near, far, step = _planes(options)
    depths = near + step * np.arange(math.floor((far - near) / step) + 1)
    u, v, depth = (grid[..., None] for grid in np.meshgrid(*centres, depths, indexing="ij"))
    spread = (distance + depth) / distance if "-fv" in options else 1
    return at + depth * forward + spread * (u * right + v * down)


def interpolate(data, indices, sampler):
    last = np.array(data.shape) - 1

    def fetch(places):
        return data[tuple(places.astype(int).clip(0, last).T)]

    if sampler == "nearest":
        return fetch(np.floor(indices + 0.5))
    total = 0
    for offset in itertools.product((-1, 0, 1, 2) if sampler == "cubic" else (0, 1), repeat=3):
        places = np.floor(indices) + offset
        distances = indices - places
        weights = cubic_weights(distances) if sampler == "cubic" else 1 - abs(distances)
        total = total + weights.prod(axis=-1) * fetch(places)
    return total


def _cast(data, indices, margin, options):
    inside = ((indices >= -margin) & (indices <= np.array(data.shape) - 1 + margin)).all(axis=-1)
    samples = np.full(inside.shape, np.nan)
    with np.errstate(invalid="ignore"):
        samples[inside] = interpolate(data, indices[inside], options.get("-k", ["tent"])[0])
    measured = getattr(np.ma.masked_invalid(samples), options.get("-m", ["max"])[0])(axis=-1)
    least = data[np.isfinite(data)].min()
    if options.get("-m") == ["sum"]:
        least = min(least, measured.filled(np.inf).min())
    return measured.filled(floats(options, "--background", [least])[0])


def mip(line, volume):
    """The picture for a command line with a full camera, a size and a step."""
    options = options_of(line)
    directions = numbers(volume.fields["space directions"]).reshape(3, 3)
    offsets = world_positions(options) - numbers(volume.fields["space origin"])
    indices = offsets @ np.linalg.inv(directions)
    margin = 0 if "node" in volume.fields["centerings"] else 0.5
    channels = volume.data.reshape(-1, *volume.data.shape[-3:]).astype(float)
    pictures = np.array([_cast(channel, indices, margin, options) for channel in channels])
    return (pictures if volume.data.ndim == 4 else pictures[0]).astype("float32")


def mrender(line, path):
    """What teem-mrender draws for such a line. Its background is always 0."""
    options = options_of(line)
    near, far, step = _planes(options)
    sampler = {"tent": "tent", "nearest": "box", "cubic": "cubic:0,0.5"}
    same = [name for name in ("-fr", "-at", "-up", "-fv", "-ur", "-vr") if name in options]
    words = [
        f"teem-mrender -i {path} -k scalar -q val -rh -ar -di 0 -dn {near} -df {far} -step {step}",
        f"-m {options.get('-m', ['max'])[0]} -k00 {sampler[options.get('-k', ['tent'])[0]]}",
        f"-is {' '.join(options['-s'])}",
        "" if "-fv" in options else "-or -fv nan",
        *(" ".join([name, *options[name]]) for name in same),
    ]
    return decode(tool(" ".join(words))).data.astype("float32")
