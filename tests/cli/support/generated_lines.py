"""Random command lines that gput and unu both accept, each with its input."""

import random

from support import generated_shapes, generated_values
from support.arrays import TYPES, Nrrd
from support.programs import IS_SANITIZED
from support.samples import noise
from support.trials import Trial, any_array, reals


def _quantize(rng):
    dtype, bits = rng.choice([*((t, 8) for t in TYPES), ("float32", 16), ("float32", 32)])
    array, words = any_array(rng, [dtype]), [f"quantize -b {bits}"]
    if dtype == "uint64":
        # unu's quantize takes values from 2^63 up for negative; a golden case covers those.
        array.data //= 2
    low, high = float(array.data.min()), float(array.data.max())
    for name, fraction in (("-min", rng.uniform(-0.2, 0.4)), ("-max", rng.uniform(0.6, 1.2))):
        choices = ["", f"{name} {low + fraction * (high - low):.9g}"]
        if dtype in ("uint8", "int16", "uint16", "float32"):
            choices += [f"{name} {rng.choice([0, 0.1, 2, 7.5, 20, -5])}%"] * 2
        words.append(rng.choice(choices))
    words.append(rng.choice(["", "", f"-hb {rng.randint(5, 9000)}", "-blind8 false"]))
    return Trial(" ".join(words), array)


def _copy(rng):
    source, option = rng.choice(
        [
            ("float32", "uchar"),
            ("float32", "uchar -clamp"),
            ("uint16", "float"),
            ("int16", "uchar"),
            ("int32", "ushort -clamp"),
            ("float64", "float"),
        ]
    )
    return Trial(f"copy -t {option}", any_array(rng, [source]))


def _project(rng):
    dtype, measure = rng.choice(
        [
            ("uint16", "max"),
            ("uint16", "mean"),
            ("int16", "mean"),
            ("uint8", "sum -t uint"),
            *(("float32", name) for name in ("max", "min", "mean", "sum")),
        ]
    )
    array = any_array(rng, [dtype])
    line = f"project -a {rng.randrange(array.data.ndim)} -m {measure}"
    is_float_sum = dtype == "float32" and measure in ("mean", "sum")
    return Trial(line, array, {"relative": 2e-7} if is_float_sum else {})


def _resample(rng):
    array = any_array(rng, ["uint16", "float32"], (1, 2, 3, 3))
    forms = ["=", "x1", "x0.5", "/2", "x1.7", "x2", "+=3", "-=2", "5", "12"]
    sizes = rng.choices(forms, k=array.data.ndim)
    sizes[rng.randrange(len(sizes))] = rng.choice(forms[1:])
    kernels = ["box", "tent", "cubic:0,0.5", "cubic:1,0", "gauss:1,3", "gauss:0.7,2.5", "cheap"]
    kernel = rng.choice(["", *(f"-k {kernel}" for kernel in kernels)])
    boundaries = ["", "-b bleed", "-b wrap", "-b mirror", "-b pad -v 37"]
    words = [
        f"resample -s {' '.join(sizes)}",
        kernel,
        # With a Gaussian, unu's `-b weight` darkens even a flat picture.
        rng.choice(boundaries if "gauss" in kernel else [*boundaries, "-b weight"]),
        rng.choice(["", "-c cell", "-c node"]),
    ]
    return Trial(" ".join(words), array, {"absolute": 1 if array.data.dtype == "uint16" else 1e-3})


def _index(rng, index, size):
    return rng.choice([str(index), f"M-{size - 1 - index}" if index < size - 1 else "M"])


def _crop(rng):
    array, lows, highs = any_array(rng, TYPES), [], []
    for size in array.data.shape:
        low, high = sorted(rng.choices(range(size), k=2))
        lows.append(_index(rng, low, size))
        highs.append(rng.choice([_index(rng, high, size), f"m+{high - low}"]))
    return Trial(f"crop -min {' '.join(lows)} -max {' '.join(highs)}", array)


def _slice(rng):
    array = any_array(rng, TYPES, (2, 3, 3, 4))
    shape = array.data.shape
    axes = rng.sample(range(len(shape)), rng.choice([1, 1, len(shape) - 1]))
    places = [_index(rng, rng.randrange(shape[axis]), shape[axis]) for axis in axes]
    return Trial(f"slice -a {' '.join(map(str, axes))} -p {' '.join(places)}", array)


def _permute(rng):
    array = any_array(rng, TYPES, (2, 3, 3, 4, 5))
    order = rng.sample(range(array.data.ndim), array.data.ndim)
    return Trial(f"permute -p {' '.join(map(str, order))}", array)


def _swap(rng):
    array = any_array(rng, TYPES, (2, 3, 4))
    return Trial("swap -a {} {}".format(*rng.choices(range(array.data.ndim), k=2)), array)


def _flip(rng):
    array = any_array(rng, TYPES)
    return Trial(f"flip -a {rng.randrange(array.data.ndim)}", array)


def _pad(rng):
    array, lows, highs = any_array(rng, TYPES), [], []
    for size in array.data.shape:
        before, after = rng.choices([0, 0, 1, 3, size, 2 * size + 3], k=2)
        lows.append(str(-before))
        highs.append(
            rng.choice([f"M+{after}", str(size - 1 + after), f"m+{before + size - 1 + after}"])
        )
    boundary = rng.choice(["", "-b bleed", "-b wrap", "-b mirror", "-b pad", "-b pad -v 37.8"])
    return Trial(f"pad -min {' '.join(lows)} -max {' '.join(highs)} {boundary}", array)


def _join(rng):
    array = any_array(rng, TYPES)
    shape, inserts = array.data.shape, rng.random() < 0.3
    axis, files = rng.randrange(len(shape) + 1), {}
    for number in range(rng.choice([0, 1, 2, 6])):
        sizes = list(shape)
        if axis < len(shape) and not inserts:
            is_slice = len(shape) > 1 and rng.random() < 0.3
            sizes[axis : axis + 1] = [] if is_slice else [rng.randint(1, 20)]
        files[f"{number}.nrrd"] = Nrrd(noise(sizes, array.data.dtype, number))
    options = ["-incr" if inserts else "", rng.choice(["", "-sp 2.5", "-mm -1 7"])]
    array.key_values = {}
    return Trial(f"join -a {axis} {' '.join(options)} -i - {' '.join(files)}", array, files=files)


def _operator(rng):
    a, b = sorted(reals(rng, 2, -900, 900))
    dtype, line = rng.choice(
        [
            *(("float32", f"1op {name}") for name in ("-", "abs", "floor", "sgn", "sqrt")),
            *(("float32", f"2op {name} - {a}") for name in ("+", "x", "/", "max", "lt")),
            ("float32", f"2op - {a} -"),
            ("float32", f"3op clamp {a} - {b}"),
            ("float32", f"3op lerp 0.3 - {b}"),
            ("uint8", f"2op x - {abs(a) / 100:.3f}"),
            ("uint8", f"2op x - {a} -t float"),
            ("int16", f"2op + - {a}"),
            ("uint16", "1op sqrt"),
        ]
    )
    return Trial(line, any_array(rng, [dtype]))


def _chain(rng):
    """Two or three exact steps, so that geometry passes from one to the next."""
    array = any_array(rng, ["uint16", "float32"], (3,))
    steps = [
        f"crop -min {rng.randint(0, 2)} 1 {rng.randint(0, 2)} -max M M-1 M",
        rng.choice(["project -m max", "slice -p 1"]) + f" -a {rng.randrange(3)}",
        f"quantize -b 8 -max {rng.choice([0, 3])}%",
    ]
    return Trial(" then ".join(steps[: rng.randint(2, 3)]), array)


_GENERATORS = {
    _quantize: 90,
    _copy: 25,
    _project: 70,
    _resample: 130,
    _crop: 55,
    _slice: 50,
    _permute: 30,
    _swap: 10,
    _flip: 30,
    _pad: 60,
    _join: 50,
    _operator: 60,
    _chain: 20,
    **generated_shapes.GENERATORS,
    **generated_values.GENERATORS,
}
# The plain build runs them all. They take the same paths through the host's code many times over.
TRIAL_NAMES = [
    f"{make.__name__[1:]}-{n}"
    for make, count in _GENERATORS.items()
    for n in range(count // 3 if IS_SANITIZED else count)
]


def trial(name):
    """The trial that a name seeds."""
    make = next(make for make in _GENERATORS if name.startswith(make.__name__[1:] + "-"))
    made = make(random.Random(name))
    if make in generated_shapes.GENERATORS or make in generated_values.WORDED_AS_UNU:
        made.other_fields = ("content", "kinds", "labels")
    return made
