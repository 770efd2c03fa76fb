"""What the sweep runs. The cases of a family differ in one thing, a little at a time."""

import math
from dataclasses import dataclass, replace

Shape = tuple[int, ...]
CUBE = (256, 256, 256)
SAMPLES = math.prod(CUBE)
TYPES = ["uint8", "int16", "uint16", "int32", "float32", "float64"]
SHAPES = [
    CUBE,
    (257, 255, 257),
    (65, 509, 509),
    (16, 1024, 1024),
    (5, 1832, 1832),
    (1832, 5, 1832),
    (1832, 1832, 5),
    (4096, 4096),
    (1 << 20, 16),
    (16, 1 << 20),
    (SAMPLES,),
]
CHANNELS = [1, 2, 3, 4, 8, 17, 40, 100]


@dataclass(frozen=True)
class Case:
    words: str
    # Both may name the input as $IN. Empty where the peer has no such operation.
    unu: str = ""
    scipy: str = ""
    # Multiplications or comparisons for each sample of the input, done the plain way.
    taps: float | None = None
    shape: Shape = CUBE  # fastest axis first
    dtype: str = "uint16"
    has_channels: bool = False
    computes: bool = True
    # How far unu's samples may be from gput's. None where they are not compared.
    tolerance: float | None = 1

    @property
    def name(self) -> str:
        words = self.words.replace("$IN", "a")
        return f"`{words}`, {'×'.join(map(str, self.shape))} {self.dtype}"


def as_unu(words: str) -> Case:
    return Case(words, words)


def gauss(sigma: float, shape: Shape = CUBE, channels: int | None = None) -> Case:
    taps = (2 * math.ceil(3 * sigma) - 1) * len(shape)
    sizes = " ".join(["="] * bool(channels) + ["x1"] * len(shape))
    return Case(
        f"filter -k gauss:{sigma}",
        f"resample -s {sizes} -k gauss:{sigma},3",
        f"gauss:{sigma}",
        taps,
        (channels, *shape) if channels else shape,
        has_channels=bool(channels),
    )


def gauss_along(axis: int) -> Case:
    kernels, sizes = ["="] * 3, ["="] * 3
    kernels[axis], sizes[axis] = "gauss:8", "x1"
    unu = f"resample -s {' '.join(sizes)} -k gauss:8,3"
    return Case(f"filter -k {' '.join(kernels)}", unu, f"gauss{axis}:8", 47)


def resample(factor: float, shape: Shape = CUBE, channels: int | None = None) -> Case:
    sizes = " ".join(["="] * bool(channels) + [f"x{factor}"] * len(shape))
    taps = sum(4 * max(1, factor) * factor**axis for axis in range(len(shape)))
    words = f"resample -s {sizes}"
    shape = (channels, *shape) if channels else shape
    return Case(words, words, f"zoom:{factor}", taps, shape, has_channels=bool(channels))


def reslice(spacing: float, shape: Shape = CUBE, channels: int | None = None) -> Case:
    taps = 8 / spacing ** len(shape)
    shape = (channels, *shape) if channels else shape
    return Case(f"reslice --spacing {spacing}", taps=taps, shape=shape, has_channels=bool(channels))


def median(width: int, shape: Shape = CUBE) -> Case:
    # unu bins the values, so it is given a bin for each.
    unu = f"cmedian -r {width // 2} -p -b 256"
    words = f"filter -k median:{width}"
    return Case(words, unu, f"median:{width}", width ** len(shape), shape, tolerance=None)


def maximum(width: int, shape: Shape = CUBE) -> Case:
    return Case(f"filter -k max:{width}", "", f"max:{width}", width * len(shape), shape)


def mip(options: str = "") -> Case:
    return Case(f"mip -s 640 640 {options}".strip())


def with_channels(channels: int) -> Shape:
    side = math.ceil((SAMPLES / channels) ** (1 / 3))
    return (side, side, side)


def over_types(case: Case, types: list[str] = TYPES) -> list[Case]:
    return [replace(case, dtype=dtype) for dtype in types]


def over_shapes(case: Case, rank: int = 3) -> list[Case]:
    return [replace(case, shape=shape) for shape in SHAPES if len(shape) == rank]


def move(words: str) -> Case:
    return replace(as_unu(words), computes=False)


FUNCTIONS = ["abs", "floor", "sqrt", "exp", "log", "sin", "atan", "erf"]
EXPRESSIONS = ["x > 99", "(x - 5) * 0.3", "x > otsu(x)", "x > percentile(x, 90)", "x / std(x)"]
BOUNDARIES = ["bleed", "mirror", "wrap", "pad", "weight"]

FAMILIES: dict[str, list[Case]] = {
    "filter: width": [gauss(sigma) for sigma in (0.5, 1, 2, 3, 5, 8, 12, 20, 32, 50)],
    "filter: width in a picture": [gauss(s, (4096, 4096)) for s in (2, 5, 12, 30, 90, 250)],
    "filter: axis": [gauss_along(axis) for axis in range(3)],
    "filter: type": over_types(gauss(2)),
    "filter: channels": [gauss(2, with_channels(count), count) for count in CHANNELS],
    "filter: shape": [gauss(2, shape) for shape in SHAPES],
    "filter: shape, wide": [gauss(12, shape) for shape in SHAPES],
    # With `weight`, unu darkens by the part of the Gaussian that is cut off.
    "filter: boundary": [
        replace(
            case,
            words=f"{case.words} -b {name}",
            unu=f"{case.unu} -b {name}",
            tolerance=2 if name == "weight" else 1,
        )
        for case in [gauss(5)]
        for name in BOUNDARIES
    ],
    "resample: factor": [resample(f) for f in (0.02, 0.05, 0.1, 0.25, 0.5, 0.7, 1.1, 1.5, 2)],
    "resample: type": over_types(resample(0.5)),
    "resample: channels": [resample(0.5, with_channels(count), count) for count in CHANNELS],
    "resample: shape": [resample(0.5, shape) for shape in SHAPES],
    "reslice: spacing": [reslice(spacing) for spacing in (0.7, 0.9, 1.1, 1.5)],
    "reslice: type": over_types(reslice(1.1)),
    "reslice: channels": [reslice(1.1, with_channels(count), count) for count in CHANNELS],
    "reslice: shape": [reslice(1.1, shape) for shape in SHAPES],
    "median: width": [median(width) for width in (3, 5, 7)],
    "median: width in a picture": [median(width, (4096, 4096)) for width in (3, 5, 7, 9, 13)],
    "median: type": over_types(median(3)),
    "median: shape": over_shapes(median(3)),
    "maximum: width": [maximum(width) for width in (3, 7, 15, 31, 63)],
    "maximum: shape": over_shapes(maximum(5)),
    "label: shape": [Case("calc 'x > 200' -i $IN then label", shape=shape) for shape in SHAPES],
    "dist: shape": [replace(as_unu("dist -th 200"), shape=shape) for shape in SHAPES],
    "morph: radius": [Case(f"morph erode -r {radius}") for radius in (1, 3, 10, 30)],
    "denoise: shape": [Case("denoise", shape=shape) for shape in SHAPES],
    "debias: shape": [Case("debias", shape=shape) for shape in SHAPES],
    "deconvolve: sigma": [Case(f"deconvolve --psf gauss:{sigma}") for sigma in (1, 2, 4, 8)],
    "vesselness: scale": [Case(f"vesselness --scales {scale}") for scale in (1, 2, 4, 8)],
    "mip: view": [mip(f"--view {view}") for view in ("anterior", "left", "superior")],
    "mip: type": over_types(mip()),
    "render: type": over_types(Case("render -s 640 640 --azimuth 20")),
    "view: type": over_types(Case("view")),
    "mip: oblique": [mip(f"--azimuth {angle}") for angle in (1, 20, 45)],
    **{
        f"project: {measure}": [as_unu(f"project -a {axis} -m {measure}") for axis in range(3)]
        for measure in ("max", "mean", "sd")
    },
    "project: type": over_types(as_unu("project -a 2 -m max")),
    **{
        f"project: shape, axis {axis}": over_shapes(as_unu(f"project -a {axis} -m max"))
        for axis in range(3)
    },
    "quantize: type": over_types(as_unu("quantize -b 8")),
    "quantize: percentiles": over_types(as_unu("quantize -b 8 -min 1% -max 1%")),
    "quantize: gamma": over_types(as_unu("quantize -b 8 -g 2.2"), ["float32", "float64"]),
    "histo: type": over_types(as_unu("histo -b 1000")),
    "heq: type": over_types(as_unu("heq -b 3000")),
    "gamma: type": over_types(as_unu("gamma -g 2.2")),
    "affine: type": over_types(as_unu("affine 0 $IN 200 0 100")),
    "1op: function": [replace(as_unu(f"1op {name}"), dtype="float32") for name in FUNCTIONS],
    "2op: type": over_types(as_unu("2op max $IN $IN")),
    "2op: operator": [
        replace(as_unu(f"2op {name} $IN 1.7"), dtype="float32")
        for name in ("+", "gt", "/", "fmod", "^", "atan2")
    ],
    "3op: type": over_types(as_unu("3op clamp 20 $IN 90")),
    "calc: expression": [Case(f"calc '{text}'") for text in EXPRESSIONS],
    "copy: type": over_types(Case("copy -t float", "convert -t float", computes=False)),
    "sepia: channels": [
        Case("sepia", shape=(count, 4096, 4096 // count + 1), dtype="uint8", has_channels=True)
        for count in (1, 2, 3, 4)
    ],
    "minmax: type": over_types(Case("minmax $IN", "minmax $IN", tolerance=None)),
    "stats: type": over_types(Case("stats")),
    "stats: percentiles": over_types(Case("stats -p 5 50 95")),
    "stats: type of labels": over_types(Case("stats --labels -")),
    "stats: shape of labels": over_shapes(Case("stats --labels -")),
    "crop: shape of bounds": over_shapes(Case("crop --bounds-of -")),
    "diff: type": over_types(Case("diff $IN $IN", "diff $IN $IN", tolerance=None)),
    "head": [Case("head $IN", "head $IN", computes=False, tolerance=None)],
    "crop: shape": over_shapes(move("crop -min 1 1 1 -max M-1 M-1 M-1")),
    "pad: shape": over_shapes(move("pad -min -1 -1 -1 -max M+1 M+1 M+1")),
    "flip: shape": over_shapes(move("flip -a 0")),
    "permute: shape": over_shapes(move("permute -p 2 0 1")),
    "tile: type": over_types(move("tile -a 2 0 1 -s 16 16")),
    "swap: type": over_types(move("swap -a 0 2")),
    "slice: axis": [move(f"slice -a {axis} -p 9") for axis in range(3)],
    "join: axis": [move(f"join -a {axis} -i $IN $IN") for axis in range(3)],
    "dice: axis": [Case(f"dice -a {axis}", computes=False) for axis in range(3)],
}
