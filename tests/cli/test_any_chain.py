"""Any chain, on any shape, in any memory and from any kind of input, gives the bytes of its
commands run one by one on whole arrays.
"""

import math
import os
import random
import re

import pytest

from support.arrays import Nrrd, decode
from support.programs import IS_SANITIZED, gput, in_least_memory
from support.samples import noise
from support.trials import factors, spaced

SEEDS = range(int(os.environ.get("GPUT_CHAIN_TRIALS", 9 if IS_SANITIZED else 65)))
BOUNDARIES = ["bleed", "wrap", "mirror", "pad -v 300"]
MOST_SAMPLES = 3_000_000


def some_filter(rng, shape):
    kernel = rng.choice(["gauss:1.5", "box:3", "median:3", "max:5", "max:41"])
    return f"filter -k {kernel} -b {rng.choice([*BOUNDARIES[:3], 'weight'])} --channel-axis none"


def some_resample(rng, shape):
    sizes = [size * 2 if size < 300 else "=" for size in shape]
    return f"resample -s {spaced(sizes)} -k nearest -b {rng.choice(BOUNDARIES[:3])}"


def some_crop(rng, shape):
    lows = [rng.choice([0, rng.randrange(size // 2 + 1)]) for size in shape]
    highs = [rng.choice([size - 1, rng.randrange(size // 2, size)]) for size in shape]
    return f"crop -min {spaced(lows)} -max {spaced(highs)}"


def some_pad(rng, shape):
    lows = [-rng.choice([0, 1, 3, min(size + 2, 20)]) for size in shape]
    highs = [f"M+{rng.choice([0, 2, min(2 * size + 1, 20)])}" for size in shape]
    return f"pad -min {spaced(lows)} -max {spaced(highs)} -b {rng.choice(BOUNDARIES)}"


def some_reshape(rng, shape):
    sizes = factors(rng, math.prod(shape), rng.randint(1, 4))
    return f"reshape -s {spaced(sizes)}"


def some_inset(rng, shape):
    sizes = [rng.randint(1, size) for size in shape]
    corner = [rng.randint(0, whole - size) for whole, size in zip(shape, sizes, strict=True)]
    name = f"patch-{spaced(sizes)}.nrrd".replace(" ", "x")
    Nrrd(noise(sizes, "uint16")).save(name, rng.choice(["raw", "gzip"]))
    return f"inset -s {name} -min {spaced(corner)}"


def some_axis(template):
    return lambda rng, shape: template.format(rng.randrange(len(shape)))


STEPS = [
    some_filter,
    some_filter,
    some_resample,
    some_crop,
    some_pad,
    some_reshape,
    some_reshape,
    some_inset,
    some_axis("project -a {} -m sd -t ushort"),
    lambda rng, shape: "heq -b 300",
    lambda rng, shape: f"permute -p {spaced(rng.sample(range(len(shape)), len(shape)))}",
    some_axis("flip -a {}"),
    some_axis("slice -a {} -p M"),
    some_axis("project -a {} -m max"),
    some_axis("project -a {} -m mean -t ushort"),
    some_axis("join -a {} -i - {{same}}"),
    some_axis("join -a {} -incr -i - {{same}} - {{same}} {{same}}"),
    lambda rng, shape: "2op max - {same}",
    lambda rng, shape: "quantize -b 16 -min 2% -max 1%",
]


def some_shape(rng):
    """With planes so large that small budgets must cut them, or of any other kind."""
    return rng.choice(
        [
            (rng.randint(90, 260), rng.randint(70, 200), rng.randint(3, 24)),
            (rng.randint(90, 260), rng.randint(70, 200), rng.randint(3, 24)),
            (rng.randint(17, 60), rng.randint(17, 60), rng.randint(17, 60), rng.randint(2, 4)),
            (3, rng.randint(100, 300), rng.randint(100, 300)),
            (rng.randint(300, 900), rng.randint(100, 400)),
            (rng.randint(20_000, 200_000),),
            tuple(rng.randint(1, 9) for _ in range(rng.randint(1, 5))),
        ]
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_chain_equals_its_commands_one_by_one(seed):
    rng = random.Random(seed)
    array = Nrrd(noise(some_shape(rng), "uint16", seed))
    expected, chain, largest = array.encode(), [], array.data.nbytes
    for number in range(rng.randint(1, 4)):
        data = decode(expected).data
        if data.size > MOST_SAMPLES:
            break
        Nrrd(noise(data.shape, "uint16", number)).save(
            f"{number}.nrrd", rng.choice(["raw", "gzip"])
        )
        step = rng.choice(STEPS)(rng, data.shape).format(same=f"{number}.nrrd")
        expected = gput(step, expected)
        chain.append(step)
        largest = max(largest, len(expected))

    for source in ("raw", "pipe", "gzip"):
        array.save("in.nrrd", "gzip" if source == "gzip" else "raw")
        memory = str(max(largest // rng.choice([1, 3, 10]), 4000))
        name = "-" if source == "pipe" else "in.nrrd"
        first = re.sub(r" -(?= |$)", f" {name}", chain[0])
        if not first.startswith(("join", "2op")):
            first += f" -i {name}"
        line = " then ".join([first, *chain[1:]])
        print(array.data.shape, source, memory, line)
        assert in_least_memory(line, array, memory)[0] == expected
