"""Write the synthetic data beside this file: txs.nrrd, bend.mha, colors.png and the chest."""

import gzip
from pathlib import Path

import numpy as np
import png
from chest import write_chest
from numpy.typing import NDArray

Floats = NDArray[np.float64]

SIZES = np.array([280, 208, 192])
SPACING = np.array([0.4, 0.5, 0.6])
ORIGIN = -SPACING * (SIZES - 1) / 2
LOBE_CENTRES = [np.array([side * 22.0, 0.0, 12.0]) for side in (-1, 1)]
LOBE_RADII = np.array([30.0, 48.0, 41.0])
GROWTH_STEP = 0.9
TIP_RADIUS = 0.2
BRANCHING_EXPONENT = 2.7


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def feeding_artery(side: int) -> Floats:
    """Points of a winding trunk that rises from the bottom face into one lobe."""
    t = np.linspace(0, 1, 60)
    x = side * (10 + 7 * t**2 + 3.0 * np.sin(8 * t))
    return np.stack([x, 5 * np.sin(6 * t + side), -57 + 44 * t], axis=1)


def grow_tree(rng: np.random.Generator, trunk: Floats, centre: Floats) -> tuple[Floats, list[int]]:
    """Grow branches towards points that still lack a vessel; return nodes and their parents."""
    count = 330
    targets = unit(rng.normal(size=(count, 3))) * rng.random((count, 1)) ** 0.2
    targets = centre + 0.95 * LOBE_RADII * targets
    nodes, parents = trunk, list(range(-1, len(trunk) - 1))
    headings = np.tile([0.0, 0.0, 1.0], (len(trunk), 1))
    first_bud = len(trunk) - 8
    for _ in range(130):
        distances = np.linalg.norm(targets[:, None] - nodes[None, first_bud:], axis=2)
        unserved = distances.min(axis=1) > 2.5
        targets, nearest = targets[unserved], first_bud + distances[unserved].argmin(axis=1)
        if len(targets) == 0:
            break
        pull = np.zeros_like(nodes)
        np.add.at(pull, nearest, unit(targets - nodes[nearest]))
        buds = np.unique(nearest)
        wander = 0.55 * rng.normal(size=(len(buds), 3))
        heading = unit(1.6 * headings[buds] + unit(pull[buds]) + wander)
        nodes = np.concatenate([nodes, nodes[buds] + GROWTH_STEP * heading])
        headings = np.concatenate([headings, heading])
        parents += buds.tolist()
    return nodes, parents


def vessel_radii(parents: list[int]) -> Floats:
    """Each vessel is wide enough to feed the tips below it (Murray's law)."""
    tips = np.zeros(len(parents))
    for node in range(len(parents) - 1, 0, -1):
        tips[node] = max(tips[node], 1)
        tips[parents[node]] += tips[node]
    tips[0] = tips[1]
    return TIP_RADIUS * tips ** (1 / BRANCHING_EXPONENT)


def world_grid(low: NDArray[np.int_], high: NDArray[np.int_]) -> Floats:
    """World positions of a box of voxels, indexed [x, y, z, coordinate]."""
    ranges = [np.arange(a, b) for a, b in zip(low, high, strict=True)]
    return ORIGIN + SPACING * np.stack(np.meshgrid(*ranges, indexing="ij"), axis=-1)


def draw_segment(volume: Floats, start: Floats, end: Floats, radius: float) -> None:
    reach = 2 * radius + 1.2
    low = np.floor((np.minimum(start, end) - reach - ORIGIN) / SPACING).astype(int)
    high = np.ceil((np.maximum(start, end) + reach - ORIGIN) / SPACING).astype(int) + 1
    low, high = np.clip(low, 0, SIZES), np.clip(high, 0, SIZES)
    offsets, axis = world_grid(low, high) - start, end - start
    along = np.clip(offsets @ axis / (axis @ axis), 0, 1)
    distance = np.linalg.norm(offsets - along[..., None] * axis, axis=-1)
    brightness = 1250 * (1 - np.exp(-radius / 0.42))
    values = brightness * np.exp(-((distance / (radius + 0.3)) ** 2.2))
    box = volume[low[0] : high[0], low[1] : high[1], low[2] : high[2]]
    np.maximum(box, values, out=box)


def tissue(rng: np.random.Generator) -> Floats:
    """Two faint lobes with soft folds."""
    points = world_grid(np.zeros(3, dtype=int), SIZES)
    folds = np.zeros(SIZES)
    for wave in 0.3 * unit(rng.normal(size=(10, 3))):
        folds += np.sin(points @ wave + rng.uniform(0, 2 * np.pi)) / 5
    reach = np.min([np.linalg.norm((points - c) / LOBE_RADII, axis=-1) for c in LOBE_CENTRES], 0)
    inside = np.clip((1.04 + 0.03 * folds - reach) / 0.25, 0, 1)
    return inside * (170 + 24 * folds)


def write_volume(path: Path) -> None:
    rng = np.random.default_rng(7)
    vessels = np.zeros(SIZES)
    for side, centre in zip((-1, 1), LOBE_CENTRES, strict=True):
        nodes, parents = grow_tree(rng, feeding_artery(side), centre)
        radii = vessel_radii(parents)
        for node in range(1, len(nodes)):
            draw_segment(vessels, nodes[parents[node]], nodes[node], radii[node])
    # Coarse steps in value keep the compressed file small.
    samples = (8 * np.round(np.maximum(vessels, tissue(rng)) / 8)).astype("<u2")
    header = f"""NRRD0004
# Synthetic angiogram made by data/generate.py; it is not a scan of anyone.
content: synthetic angiogram
type: unsigned short
dimension: 3
space: left-posterior-superior
sizes: {" ".join(map(str, SIZES))}
space directions: ({SPACING[0]},0,0) (0,{SPACING[1]},0) (0,0,{SPACING[2]})
centerings: cell cell cell
kinds: domain domain domain
endian: little
encoding: gzip
space units: "mm" "mm" "mm"
space origin: ({",".join(f"{value:g}" for value in ORIGIN)})

"""
    path.write_bytes(header.encode() + gzip.compress(samples.tobytes(order="F"), mtime=0))


def blend(picture: Floats, colour: Floats | tuple[int, int, int], cover: Floats) -> Floats:
    return picture + np.clip(cover, 0, 1)[..., None] * (np.asarray(colour) - picture)


def add_balloon(picture: Floats, x: Floats, y: Floats) -> Floats:
    """Paint a striped balloon of radius 1 at the origin of the coordinates x and y."""
    stripes = np.array([(226, 56, 60), (250, 204, 70), (36, 160, 120), (50, 110, 214)], dtype=float)
    half_width = np.where(y < 0.5, np.sqrt(np.clip(1 - y**2, 1e-6, 1)), 0.866 - 0.8 * (y - 0.5))
    longitude = np.arcsin(np.clip(x / np.maximum(half_width, 1e-3), -1, 1))
    cloth = stripes[np.floor(longitude * 2.6).astype(int) % 4]
    cloth *= (0.8 + 0.2 * np.cos(longitude - 0.6))[..., None]
    picture = blend(picture, cloth, 1.0 * ((abs(x) < half_width) & (y > -1) & (y < 1.3)))
    ropes = (abs(abs(x) - 0.13) < 0.015) & (abs(y - 1.4) < 0.1)
    basket = (abs(x) < 0.15) & (abs(y - 1.58) < 0.1)
    return blend(picture, (84, 52, 34), 1.0 * (ropes | basket))


def write_picture(path: Path) -> None:
    """Balloons over hills and a lake at sunset, drawn at twice the size for smooth edges."""
    rng = np.random.default_rng(11)
    width, height, shore = 384, 256, 0.72
    y, x = np.mgrid[: 2 * height, : 2 * width] / (2 * height)
    in_lake = y > shore
    ripple = 0.006 * np.sin(60 / (y - shore + 0.25)) * in_lake
    across, down = x + ripple, np.where(in_lake, shore - 1.5 * (y - shore), y)
    sky = np.array([(38, 84, 170), (130, 150, 215), (250, 170, 140), (255, 220, 130)])
    picture = np.stack([np.interp(down, [0, 0.25, 0.45, 0.62], tint) for tint in sky.T], axis=-1)
    from_sun = np.hypot(across - 1.02, down - 0.44)
    picture = blend(picture, (255, 246, 205), 0.7 * np.exp(-9 * from_sun) + (from_sun < 0.055))
    for level, colour in ((0.53, (150, 112, 160)), (0.6, (78, 92, 140)), (0.67, (34, 88, 78))):
        ridge = np.full_like(across, level)
        for octave in 2.1 ** np.arange(5):
            ridge += 0.032 / octave * np.sin(5 * octave * across + rng.uniform(0, 2 * np.pi))
        picture = blend(picture, colour, 1.0 * (down > ridge))
    picture = blend(picture, (20, 70, 120), 0.35 * in_lake)
    for left, top, radius in ((0.36, 0.23, 0.13), (0.74, 0.3, 0.05), (1.28, 0.16, 0.075)):
        picture = add_balloon(picture, (x - left) / radius, (y - top) / radius)
    pixels = picture.reshape(height, 2, width, 2, 3).mean(axis=(1, 3)).round().astype(np.uint8)
    png.from_array(pixels.reshape(height, -1), "RGB").save(path)


def write_field(path: Path) -> None:
    """A coarse displacement field that bends txs.nrrd sideways, as a MetaImage."""
    shifts = [0, 4, 6, 4, 0]
    steps = SPACING * (SIZES - 1) / [1, 1, len(shifts) - 1]
    lines = [
        "ObjectType = Image",
        "NDims = 3",
        "BinaryData = True",
        "BinaryDataByteOrderMSB = False",
        "TransformMatrix = 1 0 0 0 1 0 0 0 1",
        "Offset = " + " ".join(f"{value:g}" for value in ORIGIN),
        "ElementSpacing = " + " ".join(f"{value:g}" for value in steps),
        f"DimSize = 2 2 {len(shifts)}",
        "ElementNumberOfChannels = 3",
        "ElementType = MET_FLOAT",
        "ElementDataFile = LOCAL",
    ]
    vectors = np.array([[(shift, 0, 0)] * 4 for shift in shifts], "<f4")
    path.write_bytes(("\n".join(lines) + "\n").encode() + vectors.tobytes())


if __name__ == "__main__":
    write_volume(Path(__file__).with_name("txs.nrrd"))
    write_picture(Path(__file__).with_name("colors.png"))
    write_field(Path(__file__).with_name("bend.mha"))
    write_chest(Path(__file__).with_name("ct.nrrd"), Path(__file__).with_name("organs.seg.nrrd"))
