"""Any chain, on any shape, in any memory and from any kind of input, gives the bytes of its
commands run one by one on whole arrays.
"""

import math
import os
import random
from pathlib import Path

import numpy as np
import pytest

from support.arrays import TYPES, Nrrd, decode, type_name
from support.programs import IS_SANITIZED, counted, counted_within, gput
from support.samples import noise
from support.trials import factors, some_of, spaced

BOUNDARIES = ["bleed", "wrap", "mirror", "pad -v 100"]
MOST_BYTES = 2_000_000
ALL_SPACE = "--channel-axis none"


def some_array(shape, dtype, seed=0):
    """Samples of 64 bits are small enough for a double, since arithmetic refuses others."""
    data = noise(shape, dtype, seed)
    return Nrrd(data >> 12 if data.dtype.name in ("int64", "uint64") else data)


def some_file(rng, shape, dtype):
    name = f"{rng.getrandbits(32)}.nrrd"
    some_array(shape, dtype, rng.getrandbits(32)).save(name, rng.choice(["raw", "gzip"]))
    return name


def some_filter(rng, data):
    kernel = rng.choice(["gauss:1.5", "box:3", "median:3", "max:5", "max:41"])
    # What `label` has numbered can be blended only into floats.
    cast = "-t float" if data.dtype == "uint32" and kernel in ("gauss:1.5", "box:3") else ""
    return f"filter -k {kernel} -b {rng.choice([*BOUNDARIES[:3], 'weight'])} {cast} {ALL_SPACE}"


def some_resample(rng, data):
    sizes = [size * 2 if size < 300 else "=" for size in data.shape]
    return f"resample -s {spaced(sizes)} -k nearest -b {rng.choice(BOUNDARIES[:3])}"


def some_crop(rng, data):
    lows = [rng.choice([0, rng.randrange(size // 2 + 1)]) for size in data.shape]
    highs = [rng.choice([size - 1, rng.randrange(size // 2, size)]) for size in data.shape]
    return f"crop -min {spaced(lows)} -max {spaced(highs)}"


def some_pad(rng, data):
    lows = [-rng.choice([0, 1, 3, min(size + 2, 20)]) for size in data.shape]
    highs = [f"M+{rng.choice([0, 2, min(2 * size + 1, 20)])}" for size in data.shape]
    return f"pad -min {spaced(lows)} -max {spaced(highs)} -b {rng.choice(BOUNDARIES)}"


def some_reshape(rng, data):
    sizes = factors(rng, data.size, rng.randint(1, 4))
    return f"reshape -s {spaced(sizes)}"


def some_inset(rng, data):
    sizes = [rng.randint(1, size) for size in data.shape]
    corner = [rng.randint(0, whole - size) for whole, size in zip(data.shape, sizes, strict=True)]
    return f"inset -s {some_file(rng, sizes, data.dtype)} -min {spaced(corner)}"


def some_reslice(rng, data):
    """Through a small turn and shear about the centre."""
    matrix = np.eye(4)
    matrix[:3, :3] += [[rng.uniform(-0.1, 0.1) for _ in range(3)] for _ in range(3)]
    centre = np.array(data.shape[:3]) / 2
    matrix[:3, 3] = centre - matrix[:3, :3] @ centre
    name = f"{rng.getrandbits(32)}.txt"
    Path(name).write_text("\n".join(spaced(row) for row in matrix))
    kernel = some_of(rng, ["-k nearest", "-k tent -t float", "-k cubic -t float"])
    return f"reslice --transform lps:{name} {kernel} {ALL_SPACE}"


def some_mip(rng, data):
    eye = rng.choice(["--view superior", "--view left", "--azimuth 30 --elevation 20"])
    measure = some_of(rng, ["-m min", "-m mean", "-m sum"])
    return f"mip -s {rng.randint(20, 60)} {rng.randint(20, 60)} {eye} {measure} {ALL_SPACE}"


def on_a_mask(*commands):
    """Noise has next to no zeros, so these take a threshold of it, in its own type."""

    def step(rng, data):
        level = f"min(x) + {rng.choice([0.3, 0.5, 0.8])} * (max(x) - min(x))"
        mask = f"calc 'x > {level}' -t {type_name(data.dtype)}"
        return f"{mask} then {rng.choice(commands)} {ALL_SPACE}"

    return step


def some_dist(rng, data):
    level = np.quantile(data, rng.choice([0.5, 0.99]), method="lower")
    return f"dist -th {level} {some_of(rng, '-inv', '-sgn', '--centers', '-t double')} {ALL_SPACE}"


def one_of(*templates):
    def step(rng, data):
        template = rng.choice(templates)
        same = some_file(rng, data.shape, data.dtype) if "{same}" in template else None
        return template.format(axis=rng.randrange(data.ndim), same=same, type=type_name(data.dtype))

    return step


STEPS = [
    some_filter,
    some_mip,
    some_reshape,
    on_a_mask("label", "label -c 2 --min-size 3", "label --largest 5"),
    some_reslice,
    one_of("calc 'x > percentile(x, 40) ? x : a' a={same}", "calc '(x - mean(x)) / (1 + std(x))'"),
    on_a_mask("morph dilate -r 2", "morph open -r 1", "morph close -r 3", "morph fill"),
    some_dist,
    some_pad,
    some_filter,
    some_resample,
    some_crop,
    some_reshape,
    some_inset,
    one_of("project -a {axis} -m sd -t {type}"),
    one_of("heq -b 300"),
    lambda rng, data: f"permute -p {spaced(rng.sample(range(data.ndim), data.ndim))}",
    one_of("flip -a {axis}"),
    one_of("slice -a {axis} -p M"),
    one_of("project -a {axis} -m max"),
    one_of("project -a {axis} -m mean -t {type}"),
    one_of("join -a {axis} -i - {same}"),
    one_of("join -a {axis} -incr -i - {same} - {same} {same}"),
    one_of("2op max - {same}"),
    one_of("quantize -b 16 -min 2% -max 1%"),
]
TRIALS = int(os.environ.get("GPUT_CHAIN_TRIALS", 0))
SEEDS = range(TRIALS or (10 if IS_SANITIZED else 68))


def type_and_first_step(seed):
    """They go by turns, so that few seeds have each of them, and many have each pair."""
    shift = seed // math.lcm(len(TYPES), len(STEPS))
    return TYPES[(seed + shift) % len(TYPES)], STEPS[seed % len(STEPS)]


def suits(step, shape):
    return len(shape) >= 3 or step not in (some_mip, some_reslice)


def some_shape(rng, dtype):
    """With planes so large that small budgets must cut them, or of any other kind."""

    def row(least, most):
        return rng.randint(least, most) * 2 // np.dtype(dtype).itemsize

    return rng.choice(
        [
            (row(90, 260), rng.randint(70, 200), rng.randint(3, 12)),
            (row(90, 260), rng.randint(70, 200), rng.randint(3, 12)),
            (row(17, 60), rng.randint(17, 60), rng.randint(17, 60), rng.randint(2, 4)),
            (3, row(100, 300), rng.randint(100, 300)),
            (row(300, 900), rng.randint(100, 400)),
            (row(20_000, 200_000),),
            tuple(rng.randint(1, 9) for _ in range(rng.randint(1, 5))),
        ]
    )


def reading(chain, name):
    names_its_input = chain[0].startswith(("join", "2op"))
    first = chain[0].replace(" - ", f" {name} ") if names_its_input else f"{chain[0]} -i {name}"
    return " then ".join([first, *chain[1:]])


def may_be_one_piece(array, chain):
    """It is small or one line, or the chain needs little of it or only hands it on."""
    verbs = {command.split()[0] for command in chain}
    takes_whole_line = array.data.ndim == 1 and verbs & {"project", "label", "morph", "dist"}
    needs_part = verbs & {"crop", "slice"}
    return array.data.nbytes < 30_000 or takes_whole_line or needs_part or verbs == {"reshape"}


def parts_in(run):
    """Of each projection, on average. What follows one may be too small to cut."""
    parts = sum(count for name, count in run.counts.items() if name.startswith("kernel project"))
    return parts / max(1, run.counts["kernel finishProjection"])


@pytest.mark.parametrize("seed", SEEDS)
def test_chain_equals_its_commands_one_by_one(seed):
    rng = random.Random(seed)
    dtype, step = type_and_first_step(seed)
    while not suits(step, shape := some_shape(rng, dtype)):
        pass
    array = some_array(shape, dtype, seed).save("raw.nrrd").save("gzip.nrrd", "gzip")
    data, expected, chain, largest = array.data, array.encode(), [], array.data.nbytes
    for _ in range(rng.randint(1, 4)):
        for command in step(rng, data).split(" then "):
            expected = gput(command, expected)
            chain.append(command)
            largest = max(largest, len(expected))
        data = decode(expected).data
        if data.nbytes > MOST_BYTES:
            break
        step = rng.choice([step for step in STEPS if suits(step, data.shape)])

    print(dtype, shape, *chain, sep="\n")
    whole = counted(reading(chain, "raw.nrrd"))
    assert whole.output == expected
    are_cut = []
    for name, share in zip(("raw.nrrd", "-", "gzip.nrrd"), rng.sample([1, 3, 10], 3), strict=True):
        memory = max(largest // share, 4000)
        print(name, "within", memory)
        tight, _ = counted_within(reading(chain, name), array if name == "-" else b"", memory)
        assert tight.output == expected
        are_cut.append(tight.has_more_tiles_than(whole) or parts_in(tight) > parts_in(whole))
    assert any(are_cut) or may_be_one_piece(array, chain)
