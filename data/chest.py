"""A synthetic contrast CT of a chest, and its segmentation.

Lengths are mm in LPS: x runs to the patient's left, y to the back and z to the head. A shape is
an array of signed distances, negative inside, and later shapes are painted over earlier ones.
"""

import gzip
from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import CubicSpline

Floats = NDArray[np.float64]
Knots = Sequence[Sequence[float]] | Floats

SIZES = np.array([192, 144, 160])
SPACING = np.array([1.8, 1.8, 2.0])
ORIGIN = -SPACING * (SIZES - 1) / 2
X, Y, Z = np.meshgrid(
    *(ORIGIN[a] + SPACING[a] * np.arange(SIZES[a]) for a in range(3)), indexing="ij", sparse=True
)
EDGE = 2.2
FAR = 14.0

AIR, LUNG, FAT, FLUID, MUSCLE, LIVER, CARTILAGE = -1000, -850, -100, 10, 50, 110, 130
CHAMBER, ARTERY, MARROW, CORTEX = 300, 350, 320, 1000
SEGMENTS = {
    "right lung": (0.30, 0.62, 0.95),
    "left lung": (0.25, 0.80, 0.55),
    "heart": (0.90, 0.22, 0.28),
    "liver": (0.68, 0.42, 0.85),
    "aorta": (1.00, 0.58, 0.15),
    "spine": (0.96, 0.90, 0.55),
}

# Rows of z, half width, front and back.
CAGE = CubicSpline(
    [-160, -100, -40, 20, 70, 105, 130, 160],
    [
        (122, -82, 76),
        (129, -90, 84),
        (127, -90, 90),
        (118, -78, 89),
        (101, -54, 80),
        (76, -26, 68),
        (48, 0, 56),
        (12, 28, 44),
    ],
)
SKIN = CubicSpline(
    [-160, -100, -40, 20, 70, 105, 130, 160],
    [
        (143, -103, 106),
        (149, -110, 113),
        (151, -114, 118),
        (153, -108, 119),
        (160, -86, 113),
        (163, -60, 102),
        (160, -42, 91),
        (150, -34, 78),
    ],
)
SQUARENESS = 2.4
# The heights of the vertebrae from C6 to L3; the first rib is on the third.
LEVELS = 163 - np.cumsum([0, *np.linspace(15.5, 27, 16)])


class Phantom:
    def __init__(self) -> None:
        self.values = np.full(SIZES, float(AIR))
        self.labels = np.zeros(SIZES, dtype=np.uint8)

    def paint(self, shape: Floats, value: float, segment: str | None = None) -> None:
        """Blend in a shape with a soft edge. Its inside joins `segment`, or no segment."""
        self.tint(shape, value)
        self.labels[shape < 0] = list(SEGMENTS).index(segment) + 1 if segment else 0

    def tint(self, shape: Floats, value: Floats | float) -> None:
        """Blend in a detail that stays part of the segment round it."""
        near = shape < EDGE
        t = np.minimum(0.5 - shape[near] / (2 * EDGE), 1)
        change = np.broadcast_to(value, SIZES)[near] - self.values[near]
        self.values[near] += t * t * (3 - 2 * t) * change

    def bone(self, shape: Floats, marrow: float = MARROW, segment: str | None = None) -> None:
        self.paint(shape, CORTEX, segment)
        self.tint(shape + 2.8, marrow)


def union(*shapes: Floats, fillet: float = 3) -> Floats:
    def join(a: Floats, b: Floats) -> Floats:
        return np.minimum(a, b) - np.maximum(fillet - abs(a - b), 0) ** 2 / (4 * fillet)

    return reduce(join, shapes)


def common(*shapes: Floats, fillet: float = 6) -> Floats:
    return -union(*(-shape for shape in shapes), fillet=fillet)


def as_distance(field: Floats) -> Floats:
    """Scale a field to unit slope, which makes it a distance near its zeros."""
    field = np.broadcast_to(field, SIZES)
    slope = np.sqrt(sum(part**2 for part in np.gradient(field, *SPACING)))
    return field / np.maximum(slope, 1e-6)


def ellipsoid(centre: ArrayLike, radii: ArrayLike, axis: ArrayLike = (1, 0, 0)) -> Floats:
    """The first radius lies along `axis`, and the second is level."""
    first = np.asarray(axis) / np.linalg.norm(axis)
    second = np.cross((0, 0, 1), first) / np.hypot(first[0], first[1])
    frame = np.array([first, second, np.cross(first, second)]) / np.asarray(radii)[:, None]
    squares = [(a * X + b * Y + (c * Z - np.dot((a, b, c), centre))) ** 2 for a, b, c in frame]
    return as_distance(np.sqrt(sum(squares)) - 1)


def trunk(profile: CubicSpline) -> Floats:
    width, front, back = np.moveaxis(profile(Z), -1, 0)
    depth = (2 * Y - front - back) / (back - front)
    powers = abs(X / width) ** SQUARENESS + abs(depth) ** SQUARENESS
    return as_distance(powers ** (1 / SQUARENESS) - 1)


def tubes(*courses: Knots, tall: float = 1, pieces: int = 6) -> Floats:
    """Smooth tubes through knots of x, y, z and radius, `tall` times as high as they are wide."""
    shape = np.full(SIZES, FAR)
    squash = np.array([1, 1, 1 / tall])
    for course in courses:
        knots = np.asarray(course, dtype=float)
        steps = np.sqrt(np.linalg.norm(np.diff(knots[:, :3], axis=0), axis=1))
        times = np.cumsum([0, *steps])
        path = CubicSpline(times, knots)(np.linspace(0, times[-1], pieces * len(steps) + 1))
        for ends in np.stack([path[:-1], path[1:]], axis=1):
            points, radii = ends[:, :3], ends[:, 3]
            reach = (radii.max() + FAR) / squash
            low = np.floor((points.min(axis=0) - reach - ORIGIN) / SPACING).astype(int)
            high = np.ceil((points.max(axis=0) + reach - ORIGIN) / SPACING).astype(int)
            i, j, k = map(slice, np.maximum(low, 0), np.maximum(high, 0))
            grid = np.stack(np.broadcast_arrays(X[i], Y[:, j], Z[:, :, k]), axis=-1)
            offsets, axis = (grid - points[0]) * squash, (points[1] - points[0]) * squash
            along = np.clip(offsets @ axis / (axis @ axis), 0, 1)
            distance = np.linalg.norm(offsets - along[..., None] * axis, axis=-1)
            box = shape[i, j, k]
            np.minimum(box, distance - radii[0] - along * (radii[1] - radii[0]), out=box)
    return shape


def mirrored(shape: Floats) -> Floats:
    return np.minimum(shape, shape[::-1])


def branches(start: Floats, heading: Floats, targets: Floats, tip: float) -> list[Knots]:
    """Head for the middle of the targets, then fork to serve each half of them."""
    middle = targets.mean(axis=0)
    step = (middle - start) * (0.45 if len(targets) > 2 else 0.9)
    bend = start + 0.4 * step + 0.12 * np.linalg.norm(step) * heading
    radius = tip * len(targets) ** 0.3
    course = [(*start, 1.1 * radius), (*bend, radius), (*(start + step), 0.92 * radius)]
    if len(targets) <= 2:
        return [course]
    spread = targets - middle
    widest = spread[np.linalg.norm(spread, axis=1).argmax()]
    side = spread @ widest > 0
    heading = step / np.linalg.norm(step)
    forks = [branches(start + step, heading, half, tip) for half in (targets[side], targets[~side])]
    return [course, *forks[0], *forks[1]]


def tree(
    rng: np.random.Generator, organ: Floats, root: ArrayLike, count: int, tip: float
) -> Floats:
    """Vessels or airways that spread from a root through the upper and the lower organ."""
    inside = ORIGIN + SPACING * np.argwhere(organ < -3)
    targets = inside[rng.choice(len(inside), count, replace=False)]
    start = np.asarray(root, dtype=float)
    upper = targets[:, 2] > start[2]
    halves = [branches(start, np.zeros(3), half, tip) for half in (targets[upper], targets[~upper])]
    return tubes(*halves[0], *halves[1], pieces=2)


def spine_y(z: Floats | float) -> Floats:
    """Where the middle of the vertebral bodies lies."""
    return CAGE(z)[..., 2] - np.interp(z, [-160, 160], [44, 28])


def spine_radius(z: Floats | float) -> Floats:
    return np.asarray(np.interp(z, [-160, 160], [20, 10.5]))


def add_spine(phantom: Phantom) -> None:
    level = np.interp(-Z, -LEVELS, np.arange(len(LEVELS)))
    pitch = np.interp(-Z, -LEVELS, -np.gradient(LEVELS))
    from_middle = abs(level - np.round(level))
    radius, depth = spine_radius(Z), Y - spine_y(Z)
    column = np.hypot(X / 1.12, depth) - radius
    waist = 0.9 * (1 + np.cos(2 * np.pi * from_middle))
    bodies = common(column + waist, (from_middle - 0.5) * pitch + 3.0, fillet=2)
    canal = np.hypot(X / 1.1, depth - radius - 6) - 7.5
    arches: list[Knots] = []
    for z in LEVELS:
        r = float(spine_radius(z))
        y = float(spine_y(z)) + r
        arches += [
            [(9, y - 6, z + 2, 3.4), (12, y + 7, z + 1, 3.4), (0, y + 17, z - 3, 3.4)],
            [(11, y + 9, z + 1, 3.4), (19, y + 13, z + 3, 2.6), (r + 12, y + 16, z + 3, 2.8)],
            [(0, y + 17, z - 3, 3.2), (0, y + 25, z - 8, 2.2), (0, y + 32, z - 15, 2.8)],
        ]
    phantom.paint(column + 0.5, 90, "spine")
    phantom.bone(common(union(bodies, mirrored(tubes(*arches, tall=1.5))), -canal), 190, "spine")
    phantom.paint(canal + 1, FLUID)
    phantom.tint(canal + 3.5, MUSCLE)


def on_cage(angle: float, z: float) -> tuple[float, float, float]:
    """The point of the left chest wall at an angle in degrees from the back."""
    width, front, back = CAGE(z)
    across, down = np.sin(np.radians(angle)), np.cos(np.radians(angle))
    scale = (across**SQUARENESS + abs(down) ** SQUARENESS) ** (-1 / SQUARENESS)
    return width * across * scale, (front + back + (back - front) * down * scale) / 2, z


def add_ribs(phantom: Phantom) -> None:
    ends = [142, 152, 154, 153, 150, 146, 140, 131, 120, 107, 84, 58]
    drops = [30, 40, 49, 56, 62, 67, 71, 73, 71, 65, 50, 32]
    joints = [94, 70, 47, 25, 5, -12, -25]
    ribs: list[Knots] = []
    cartilages: list[Knots] = []
    for n, (z, end, drop) in enumerate(zip(LEVELS[2:14], ends, drops, strict=True)):
        r, y = float(spine_radius(z)), float(spine_y(z))
        angles = np.linspace(np.interp(n, [0, 3], [48, 25]), end, 7)
        falls = drop * np.sin(np.linspace(0.1, 1.25, 7)) ** 1.5 / np.sin(1.25) ** 1.5
        radii = [2.7, 2.7, 2.7, 2.7, 2.7, 2.7, 3.0 if n < 10 else 1.8]
        arc = [(*on_cage(a, z - f), w) for a, f, w in zip(angles, falls, radii, strict=True)]
        ribs.append([(r + 4, y + 0.6 * r, z + 4, 3), (r + 15, y + r + 7, z + 3, 2.6), *arc])
        if n < len(joints):
            dip = on_cage((end + 175) / 2, 0.65 * (z - drop) + 0.35 * joints[n])
            cartilages.append([arc[-1], (*dip, 3.2), (*on_cage(175, joints[n]), 3.2)])
    phantom.paint(mirrored(tubes(*cartilages, tall=1.5)), CARTILAGE)
    phantom.bone(mirrored(tubes(*ribs, tall=1.7)))


def add_sternum(phantom: Phantom, cage: Floats) -> None:
    half_width = CubicSpline([-50, -30, -12, 20, 55, 70, 92, 108], [1, 5, 11, 12, 10, 12, 21, 16])
    outline = abs(X) - half_width(np.clip(Z, -50, 108))
    notch = 13 - np.hypot(X, Z - 111)
    ends = np.maximum(Z - 104, -48 - Z)
    phantom.bone(common(abs(cage - 1) - 5, outline, ends, notch, Y - 10, fillet=4))


def add_shoulders(phantom: Phantom, cage: Floats) -> None:
    clavicle = [(19, -30, 108, 8), (50, -30, 114, 5.4), (92, -4, 123, 5), (134, 14, 128, 5.5)]
    ridge = [(60, 88, 92, 2.5), (100, 76, 104, 4), (132, 50, 119, 5), (142, 22, 124, 5.5)]
    border = [(85, 89, 10, 2.8), (106, 75, 52, 3.5), (130, 42, 94, 7)]
    coracoid = [(124, 40, 102, 5), (118, 22, 111, 4.5), (126, 8, 106, 4)]
    outline = common(
        55 + 0.002 * (Z - 95) ** 2 - X, Z - 116 + 0.18 * (X - 55), X - 82 - 0.5 * Z, -Z, fillet=10
    )
    sheet = as_distance(Y - (95 - 0.008 * np.maximum(X - 55, 0) ** 2 - 0.0018 * (Z - 30) ** 2))
    blade = common(abs(sheet) - 2, outline, 6 - cage, fillet=2)
    socket = ellipsoid((133, 38, 97), (6, 12, 17), axis=(1, -0.6, 0))
    scapula = union(blade, tubes(ridge, border, coracoid), socket, fillet=6)
    phantom.bone(mirrored(np.minimum(scapula, tubes(clavicle))))


def add_wall(phantom: Phantom, cage: Floats) -> None:
    shoulders = (Z - 152 + 0.0009 * X**2) / np.hypot(1, 0.0018 * X)
    neck = np.hypot(X / 1.05, Y - 20) - 54 + np.maximum(110 - Z, 0)
    body = union(common(trunk(SKIN), shoulders, fillet=30), neck, fillet=18)
    phantom.paint(body, FLUID)
    phantom.paint(body + 2.5, FAT)
    # Thin planes of fat part the sheets of muscle.
    back = mirrored(tubes([(22, float(spine_y(z)) + 44, z, 19) for z in (-170, -80, 0, 80, 160)]))
    phantom.paint(common(body + 10, 9 - cage, 2.5 - back, 4.0 - abs(X)), MUSCLE)
    phantom.paint(common(back, body + 8), MUSCLE)
    phantom.paint(common(cage - 5, body + 8), MUSCLE)
    phantom.paint(common(cage + 5, -back, Z - 132), FAT)


def add_abdomen(
    phantom: Phantom, rng: np.random.Generator, cavity: Floats, diaphragm: Floats
) -> None:
    room = common(cavity + 1, diaphragm + 3, fillet=12)
    phantom.paint(common(abs(diaphragm + 1) - 2, cavity), MUSCLE)
    kidneys = mirrored(ellipsoid((62, 40, -156), (48, 22, 26), axis=(0.25, -0.2, -1)))
    underside = as_distance(-92 + 0.4 * X - 0.002 * X**2 + 0.2 * Y + 5 * np.sin(X / 22) - Z)
    inner_side = as_distance(X - 14 + 46 * np.tanh((Y + 22) / 36))
    liver = common(room, underside, inner_side, 4 - kidneys, fillet=14)
    phantom.paint(liver, LIVER, "liver")
    phantom.tint(common(tree(rng, liver, (-36, -4, -98), 70, 1.5), liver + 3), 170)
    spleen = ellipsoid((92, 42, -92), (50, 22, 40), axis=(0.7, -0.7, -0.2))
    phantom.paint(common(spleen, room, 4 - kidneys), 120)
    stomach = tubes([(58, 0, -76, 29), (62, -26, -102, 27), (24, -50, -126, 17)])
    stomach = common(stomach, room, 3 - liver)
    phantom.paint(stomach, 70)
    phantom.tint(stomach + 5, FLUID)
    # The patient lies face up, so gas gathers at the front.
    phantom.tint(common(stomach + 5, Y + 34, fillet=2), AIR)
    bowel = [(-66, -42, -160, 13), (-20, -58, -156, 12), (40, -54, -162, 13), (92, -26, -140, 13)]
    colon = common(tubes([*bowel, (106, 0, -170, 12)]) + 1.2 * np.sin(X / 2.8), room, 3 - liver)
    phantom.paint(colon, 70)
    phantom.tint(colon + 4, FLUID)
    sinus = mirrored(ellipsoid((52, 34, -158), (24, 8, 17), axis=(0.25, -0.2, -1)))
    phantom.paint(common(kidneys, -sinus), 160)
    phantom.tint(common(kidneys + 7, -sinus), 100)


def heart_and_chambers() -> tuple[Floats, Floats]:
    to_apex = (0.68, -0.56, -0.47)
    left_ventricle = ellipsoid((42, -27, -12), (44, 24, 24), to_apex)
    right_ventricle = ellipsoid((12, -47, -12), (42, 22, 28), (0.9, -0.3, -0.3))
    right_atrium = ellipsoid((-26, -24, -4), (21, 24, 28))
    left_atrium = ellipsoid((8, 4, 16), (29, 17, 19))
    walls = (left_ventricle - 10, right_ventricle - 4, right_atrium - 3, left_atrium - 3)
    left = union(left_ventricle, left_atrium, fillet=8)
    right = common(union(right_ventricle, right_atrium, fillet=6), 7 - left)
    return union(*walls, fillet=14), np.minimum(left, right)


def aorta_and_branches() -> tuple[Floats, Floats]:
    arch = [(14, -20, 4, 13), (-6, -27, 32, 14), (-8, -25, 60, 13.5), (6, -6, 83, 12.5)]
    arch += [(22, 22, 78, 12), (26, 37, 48, 11.5), (25, 38, 0, 11), (17, 25, -70, 10.5)]
    arch += [(8, 7, -130, 10), (6, 0, -175, 9.5)]
    limbs = tubes(
        [(-4, -18, 76, 6.5), (-15, -10, 102, 5.5), (-22, -4, 126, 3.8), (-24, 2, 168, 3.6)],
        [(-16, -9, 106, 4.5), (-44, 2, 124, 4.2), (-82, 6, 111, 3.8), (-126, 12, 84, 3)],
        [(6, -8, 86, 4.5), (15, -6, 116, 3.8), (23, 2, 168, 3.6)],
        [(16, 8, 86, 5), (26, 10, 112, 4.5), (48, 4, 124, 4), (82, 6, 111, 4), (126, 12, 84, 3)],
    )
    return tubes(arch), limbs


def build() -> Phantom:
    rng = np.random.default_rng(5)
    phantom = Phantom()
    cage = trunk(CAGE)
    add_wall(phantom, cage)

    heart, chambers = heart_and_chambers()
    aorta, arteries = aorta_and_branches()
    behind_spine = np.hypot(X / 1.15, np.minimum(Y - spine_y(Z), 0)) - spine_radius(Z) - 3
    cavity = common(cage + 5, -behind_spine, Z - 128, fillet=16)
    right_dome = -22 - 0.0075 * (X + 55) ** 2 - 0.0075 * (Y + 14) ** 2
    left_dome = -36 - 0.0075 * (X - 55) ** 2 - 0.0068 * (Y + 14) ** 2
    diaphragm = as_distance(union(Z - right_dome, Z - left_dome, fillet=30))
    diaphragm = common(diaphragm, 2 - heart, fillet=12)
    add_abdomen(phantom, rng, common(cavity, 2 - aorta), diaphragm)

    pulmonary = tubes(
        [(16, -48, 4, 13), (22, -41, 32, 12), (22, -16, 52, 11), (36, 6, 52, 8), (52, 16, 42, 6)],
        [(21, -14, 50, 9), (-8, 0, 46, 8.5), (-32, 2, 42, 7.5), (-52, 8, 36, 6)],
    )
    veins = tubes([(-54, 10, 10, 5), (-20, 8, 16, 6.5), (30, 10, 16, 6.5), (56, 20, 14, 5)])
    cava = tubes([(-28, -20, 10, 10), (-31, -16, 50, 8.5), (-30, -16, 92, 7)])
    airway = tubes(
        [(0, -8, 170, 7.5), (-2, 4, 120, 7.5), (-7, 15, 84, 7.5), (-4, 20, 64, 7)],
        [(-4, 20, 64, 6.5), (-26, 21, 48, 6), (-48, 22, 36, 4.5)],
        [(-4, 20, 64, 6), (16, 18, 42, 5), (50, 22, 30, 4.5)],
    )
    vessels = union(pulmonary, veins, cava)
    septum = abs(X - 2) - np.interp(Y, [-80, -30, 20], [2, 20, 17])
    mediastinum = union(
        heart - 2, aorta - 3, vessels + np.maximum(abs(X) - 42, 0) - 1, septum, fillet=14
    )
    lungs = common(cavity, -union(diaphragm, mediastinum, fillet=12), fillet=7)
    # Contrast fades towards the twigs, which a threshold would break into specks.
    from_hilum = np.sqrt((abs(X) - 52) ** 2 + (Y - 14) ** 2 + (Z - 26) ** 2)
    fading = np.interp(from_hilum, [32, 60], [CHAMBER, 120])
    for side, name in ((-1, "right lung"), (1, "left lung")):
        lung = np.maximum(lungs, -side * X)
        phantom.paint(lung, LUNG, name)
        for root in ((side * 52, 12 + 4 * side, 39 + 3 * side), (side * 55, 15 + 5 * side, 12)):
            phantom.tint(np.maximum(tree(rng, lung, root, 260, 1.35), lung - 2), fading)
        airway = np.minimum(airway, tree(rng, lung, (side * 49, 22, 33 - 3 * side), 24, 1.6))

    heart = common(heart, cage + 6)
    phantom.paint(heart, LIVER - 20, "heart")
    phantom.tint(union(common(chambers, heart + 3), vessels, fillet=5), CHAMBER)
    phantom.tint(airway - 1.5, MUSCLE)
    phantom.tint(airway, AIR)
    phantom.tint(union(aorta, arteries, fillet=5), ARTERY)
    phantom.paint(aorta, ARTERY, "aorta")

    add_ribs(phantom)
    add_sternum(phantom, cage)
    add_shoulders(phantom, cage)
    add_spine(phantom)
    return phantom


def segment_keys(labels: NDArray[np.uint8]) -> str:
    keys = ""
    # Slicer clips a whole layer to the extent of its first segment.
    indices = np.nonzero(labels)
    for number, (name, colour) in enumerate(SEGMENTS.items()):
        fields = {
            "Color": " ".join(map(str, colour)),
            "Extent": " ".join(f"{axis.min()} {axis.max()}" for axis in indices),
            "ID": name.replace(" ", "_"),
            "LabelValue": number + 1,
            "Layer": 0,
            "Name": name,
        }
        keys += "".join(f"Segment{number}_{key}:={value}\n" for key, value in fields.items())
    return keys + (
        "Segmentation_ContainedRepresentationNames:=Binary labelmap|\n"
        "Segmentation_MasterRepresentation:=Binary labelmap\n"
        "Segmentation_ReferenceImageExtentOffset:=0 0 0\n"
    )


def write(path: Path, content: str, kind: str, samples: bytes, keys: str = "") -> None:
    header = f"""NRRD0004
# Synthetic chest made by data/generate.py; it is not a scan of anyone.
content: {content}
type: {kind}
dimension: 3
space: left-posterior-superior
sizes: {" ".join(map(str, SIZES))}
space directions: ({SPACING[0]:g},0,0) (0,{SPACING[1]:g},0) (0,0,{SPACING[2]:g})
centerings: cell cell cell
kinds: domain domain domain
endian: little
encoding: gzip
space units: "mm" "mm" "mm"
space origin: ({",".join(f"{value:g}" for value in ORIGIN)})
{keys}
"""
    path.write_bytes(header.encode() + gzip.compress(samples, mtime=0))


def write_chest(scan: Path, segmentation: Path) -> None:
    phantom = build()
    # Coarse steps in value, coarser outside soft tissue, keep the compressed file small.
    step = np.where(abs(phantom.values - 100) < 250, 10, 50)
    values = (step * np.round(phantom.values / step)).astype("<i2")
    write(scan, "synthetic chest CT", "short", values.tobytes(order="F"))
    labels = phantom.labels.tobytes(order="F")
    write(segmentation, "synthetic organs", "unsigned char", labels, segment_keys(phantom.labels))
