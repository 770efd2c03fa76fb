"""Plain double-precision pictures: a shaded rendering, depth as hue, colours and a slice."""

import numpy as np
from scipy import ndimage

from support.arrays import numbers
from support.options import floats, options_of
from support.reference_mip import interpolate, world_positions

# Each of gput's steps is cut into this many, so that the sum is near the integral.
SUBSTEPS = 12
IVORY = (1, 0.96, 0.86)
DEPTH_HUES = [(1, 0.15, 0.15), (1, 0.9, 0.1), (0.15, 1, 0.25), (0.1, 0.85, 1), (0.45, 0.35, 1)]


def colour_of(digits):
    return np.array(list(bytes.fromhex(digits))) / 255


def to_bytes(shares):
    """From [..., colour] to [colour, ...]."""
    return np.moveaxis(np.floor(255 * shares.clip(0, 1) + 0.5), -1, 0).astype("uint8")


def along(values, places, colours):
    return np.stack([np.interp(values, places, part) for part in np.transpose(colours)], axis=-1)


def _knots(words, parse):
    places, heights = zip(*(word.split(":") for word in words), strict=True)
    return [float(place) for place in places], [parse(height) for height in heights]


def _directions(volume):
    return numbers(volume.fields["space directions"]).reshape(3, 3)


def _indices(volume, positions):
    offsets = positions - numbers(volume.fields["space origin"])
    indices = offsets @ np.linalg.inv(_directions(volume))
    margin = 0 if "node" in volume.fields["centerings"] else 0.5
    last = np.array(volume.data.shape[-3:]) - 1
    return indices, ((indices >= -margin) & (indices <= last + margin)).all(axis=-1)


def _tent(volume, indices):
    return ndimage.map_coordinates(volume.data.astype(float), indices.T, order=1, mode="nearest")


def _lighting(gradients, options):
    """The matte and the glossy light, from gradients in units of what makes a surface."""
    eye, at, up = (np.array(floats(options, name)) for name in ("-fr", "-at", "-up"))
    forward = (at - eye) / np.linalg.norm(at - eye)
    right = np.cross(forward, up) / np.linalg.norm(np.cross(forward, up))
    lamp = -0.8 * forward - 0.36 * right - 0.48 * np.cross(forward, right)
    halfway = (lamp - forward) / np.linalg.norm(lamp - forward)
    steepness = np.linalg.norm(gradients, axis=-1)
    normals = gradients / steepness.clip(1e-30)[:, None]
    normals *= -np.sign(normals @ forward)[:, None]
    lit = 0.15 - 0.3 * normals @ forward + 0.55 * (normals @ lamp).clip(0)
    relief = steepness**2 / (1 + steepness**2)
    return relief * lit + (1 - relief) * 0.75, relief * 0.18 * (normals @ halfway).clip(0) ** 32


def render(line, volume):
    """The picture for a command line with a full camera, a step, and --opacity or --iso."""
    options = options_of(line)
    width, height = map(int, options["-s"])
    rays = 2 if "--iso" in options else 1
    step = floats(options, "-step")[0] / SUBSTEPS
    edges = world_positions(options | {"-step": [step], "-s": [rays * width, rays * height]})
    lengths = np.linalg.norm(edges[:, :, 1] - edges[:, :, 0], axis=-1, keepdims=True)
    indices, inside = _indices(volume, (edges[:, :, 1:] + edges[:, :, :-1]) / 2)
    values, opacity = np.zeros((2, *inside.shape))
    values[inside] = _tent(volume, indices[inside])
    if "--iso" in options:
        opacity[inside], relief = values[inside] >= floats(options, "--iso")[0], 1e-9
    else:
        places, heights = _knots(options["--opacity"], float)
        opacity[inside] = np.interp(values[inside], places, heights)
        relief = (places[-1] - places[0]) / 16
    passed = (1 - opacity) ** lengths
    clear = passed.cumprod(axis=-1)
    weights = np.concatenate([np.ones_like(lengths), clear[..., :-1]], axis=-1) * (1 - passed)

    shows = weights > 0
    points, directions = indices[shows], _directions(volume)
    rises = np.transpose([_tent(volume, points + d) - _tent(volume, points - d) for d in np.eye(3)])
    voxel = np.linalg.norm(directions, axis=1).min()
    matte, gloss = _lighting(rises @ np.linalg.inv(directions).T * voxel / relief, options)
    knots = _knots(options["--colors"], colour_of) if "--colors" in options else ([0], [IVORY])
    light = np.zeros((*shows.shape, 3))
    light[shows] = along(values[shows], *knots) * matte[:, None] + gloss[:, None]
    background = colour_of(options.get("--background", ["000000"])[0])
    picture = (weights[..., None] * light).sum(axis=2) + clear[..., -1:] * background
    return to_bytes(picture.reshape(width, rays, height, rays, 3).mean(axis=(1, 3)))


def windowed(values, low, high):
    """From 0 to 1, in 256 equal parts of the window."""
    return np.floor(256 * (values - low) / (high - low)).clip(0, 255) / 255


def _window(options):
    centre, width = floats(options, "--window")
    return centre - width / 2, centre + width / 2


def depth(line, volume):
    """For `mip --depth` with a full camera, a window, and planes that cut the volume."""
    options = options_of(line)
    indices, inside = _indices(volume, world_positions(options))
    samples = np.full(inside.shape, -np.inf)
    sampler = options.get("-k", ["tent"])[0]
    samples[inside] = interpolate(volume.data.astype(float), indices[inside], sampler)
    (near,), (far,), (step,) = (floats(options, name) for name in ("-dn", "-df", "-step"))
    hues = along(samples.argmax(axis=-1) * step / (far - near), np.linspace(0, 1, 5), DEPTH_HUES)
    return to_bytes(hues * windowed(samples.max(axis=-1), *_window(options))[..., None])


def color(line, array):
    """For --channels, -min and -max, of an array with square pixels and no orientation."""
    options = options_of(line)
    ramps = zip(
        options["--channels"], floats(options, "-min"), floats(options, "-max"), strict=True
    )
    return to_bytes(
        sum(
            windowed(channel.astype(float), low, high)[..., None] * colour_of(digits)
            for channel, (digits, low, high) in zip(array.data, ramps, strict=True)
        )
    )


def view(line, volume):
    """For bare panels of a volume in LPS, with --planes, -at, -s and --window."""
    options = options_of(line)
    (height,) = map(int, options["-s"])
    x, y, z = np.eye(3)
    planes = {"axial": (x, y), "coronal": (x, -z), "sagittal": (y, -z)}
    frames = [planes[name] for name in options["--planes"]]
    sizes, directions = np.array(volume.data.shape), _directions(volume)
    extents = sizes @ abs(directions)
    centre = numbers(volume.fields["space origin"]) + (sizes - 1) / 2 @ directions
    pixel = max(extents @ abs(down) for _, down in frames) / height
    panels = []
    for right, down in frames:
        width, normal = round(extents @ right / pixel), np.cross(right, down)
        middle = centre + (floats(options, "-at") - centre) @ normal * normal
        u, v = np.indices((width, height)) - (np.array([width, height])[:, None, None] - 1) / 2
        indices, inside = _indices(
            volume, middle + pixel * (u[..., None] * right + v[..., None] * down)
        )
        grey = np.zeros(inside.shape)
        values = interpolate(volume.data.astype(float), indices[inside], "cubic")
        grey[inside] = windowed(values, *_window(options))
        panels += [np.zeros((height // 64, height)), grey]
    return to_bytes(np.concatenate(panels[1:])[..., None] * np.ones(3))
