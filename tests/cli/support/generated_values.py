"""Random lines for the verbs that count or map values, and for more measures and kernels."""

import numpy as np

from support.arrays import TYPES, Nrrd
from support.samples import noise
from support.trials import Trial, any_array, some_of, spaced

# unu takes a 64-bit integer through a double, and then casts it back in an undefined way.
_EXACT_TYPES = [name for name in TYPES if "int64" not in name]

KERNELS = [
    *[
        "ctmr",
        "ctmrd",
        "ctmrdd",
        "c4hexic",
        "c4hai",
        "c4hd",
        "c5septic",
        "c5septicai",
        "c3quintic",
        "quartic:0.25",
    ],
    *[
        "bspln1",
        "bspln2",
        "bspln3",
        "bspln3d",
        "bspln3ai",
        "bspln4",
        "bspln5",
        "bspln5dd",
        "bspln6",
        "bspln7",
        "zero",
    ],
    *[
        "dgauss:1.5,4",
        "gaussd:1,4",
        "gdd:1.2,4",
        "cubicd:0,0.5",
        "cubic:2,1,0",
        "tentd",
        "cendif",
        "tmf:0,1,2",
    ],
    *["black:3", "blackd:3", "hannd:4", "boxsup:2", "cos4sup:2", "ctmrsup:3", "GAUSS:1,3"],
]


def _with_holes(rng, array):
    if array.data.dtype.kind == "f":
        for value in (np.nan, np.nan, np.inf, -np.inf):
            array.data[tuple(rng.randrange(size) for size in array.data.shape)] = value
    return array


def _scan(rng):
    """Now and then large enough that each 8-bit or 16-bit value is mapped only once."""
    if rng.random() < 0.2:
        return Nrrd(noise((81, 67, 49), rng.choice(TYPES[:4]), rng.getrandbits(32)))
    return any_array(rng, _EXACT_TYPES)


def _range(rng, array, *more):
    low, high = np.percentile(array.data[np.isfinite(array.data)], [15, 80])
    return some_of(rng, f"-min {low:.7g}", f"-max {high:.7g}", "-blind8 false", *more)


def _convert(rng):
    line = f"convert -t {rng.choice(['int16', 'FLOAT', 'uchar', 'int'])} {some_of(rng, '-clamp')}"
    return Trial(line, any_array(rng, ["uint8", "int16", "float32"]))


def _histo(rng):
    array = _scan(rng)
    if rng.random() < 0.3:
        ends = f"-min {rng.choice([0, 2, 10])}% -max {rng.choice([0.5, 20])}%"
    else:
        ends = _range(rng, _with_holes(rng, array))
    counts = some_of(rng, ["-t uchar", "-t float", "-t short"])
    return Trial(f"histo -b {rng.choice([1, 7, 256, 9001])} {ends} {counts}", array)


def _heq(rng):
    options = some_of(rng, ["-a 0.3", "-a 0.85"], "-s 0")
    return Trial(f"heq -b {rng.choice([5, 64, 3000])} {options}", _with_holes(rng, _scan(rng)))


def _gamma(rng):
    array = any_array(rng, ["uint8", "int16", "uint16", "float32", "float64"])
    line = f"gamma -g {rng.choice([2.2, 0.5, 1, -1, -1.7])} {_range(rng, array)}"
    # The power may differ in its last place.
    tolerance = {"absolute": 1e-10, "relative": 2e-7}
    return Trial(line, array, tolerance if array.data.dtype.kind == "f" else {})


def _affine(rng):
    array = any_array(rng, ["uint8", "int16", "float32", "float64"])
    files = {"other.nrrd": Nrrd(noise(array.data.shape, "float32", 1) + 2000)}
    operands = rng.choice(
        ["-90 - 120 3 100", "0 - 255 1 0", "-300 - other.nrrd 0 100", "-300 77 other.nrrd - 100"]
    )
    options = some_of(rng, "-t float", ["-clamp true", "-clamp false"])
    return Trial(f"affine {operands} {options}", array, files=files)


def _unquantize(rng):
    array = any_array(rng, TYPES[:6])
    if rng.random() < 0.5:
        array.fields |= {"old min": "-3.5", "old max": "900"}
    return Trial(f"unquantize -i - {some_of(rng, '-min -1000', '-max 3071', '-double')}", array)


def _lookup(rng, verb):
    array = _with_holes(rng, _scan(rng))
    shape = [*rng.choice([[], [], [1], [3], [4], [19]]), rng.choice([2, 5, 256])]
    table = Nrrd(noise(shape, rng.choice(["uint8", "int16", "float32", "float64"]), 2))
    if rng.random() < 0.5:
        others = "nan " * (len(shape) - 1)
        table.fields = {"axis mins": f"{others}-50", "axis maxs": f"{others}700.5"}
    options = _range(rng, array, "-r", ["-t float", "-t short"])
    return Trial(f"{verb} -m map.nrrd {options}", array, files={"map.nrrd": table})


def _lut(rng):
    return _lookup(rng, "lut")


def _rmap(rng):
    return _lookup(rng, "rmap")


def _measure(rng):
    array = any_array(rng, ["uint8", "int16", "uint16", "float32"])
    measure = rng.choice(["l1", "L2", "linf", "variance", "var", "sd", "stdv", "product", "prod"])
    if measure.startswith("prod"):
        array.data = (array.data % 3 + 1).astype(array.data.dtype)
    line = f"project -a {rng.randrange(array.data.ndim)} -m {measure} {some_of(rng, '-t double')}"
    is_exact = array.data.dtype.kind != "f" and not measure.startswith("prod")
    return Trial(line, _with_holes(rng, array), {} if is_exact else {"relative": 2e-7})


def _sizes(rng, array):
    sizes = rng.choices(["=", "x1", "x0.5", "x1.7"], k=array.data.ndim)
    sizes[rng.randrange(len(sizes))] = rng.choice(["x1", "x0.6", "x2"])
    return spaced(sizes)


def _kernel(rng):
    array = any_array(rng, ["float64"], (1, 2, 3))
    options = some_of(rng, ["-b wrap", "-b mirror"], "-c node -co", "-nrn")
    line = f"resample -s {_sizes(rng, array)} -k {rng.choice(KERNELS)} {options}"
    return Trial(line, array, {"absolute": 1e-8, "relative": 1e-11})


def _nonexistent(rng):
    array = _with_holes(rng, any_array(rng, ["float32", "float64", "uint16"], (1, 2, 3)))
    rule = rng.choice(["renorm", "renormalize", "wght", "weight"])
    kernel = rng.choice(["tent", "box", "gauss:1,3", "bspln3"])
    boundary = some_of(rng, ["-b wrap", "-b pad -v 9"])
    line = f"resample -s {_sizes(rng, array)} -k {kernel} -ne {rule} {boundary}"
    return Trial(line, array, {"absolute": 1 if array.data.dtype == "uint16" else 1e-4})


def _spelling(rng):
    """Teem's other names for operators, and its values for "not given"."""
    lines = ["1op neg", "1op fabs -s 3", "1op roundup", "2op '*' - 3", "2op '>=' - 0 -w -1"]
    lines += ["2op sub 5 - -t default", "2op minimum - 9", "3op if - 1 2", "3op times - 2 3"]
    return Trial(rng.choice(lines), any_array(rng, ["int16", "float32"]))


WORDED_AS_UNU = {_convert, _histo, _heq, _gamma, _unquantize, _lut, _rmap}
GENERATORS = {
    _convert: 10,
    _histo: 35,
    _heq: 25,
    _gamma: 25,
    _affine: 20,
    _unquantize: 15,
    _lut: 30,
    _rmap: 30,
    _measure: 50,
    _kernel: 70,
    _nonexistent: 25,
    _spelling: 20,
}
