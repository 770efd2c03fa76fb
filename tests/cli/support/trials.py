"""What the generators of command lines share."""

import math
from dataclasses import dataclass, field

from support.arrays import Nrrd, vector
from support.samples import noise


@dataclass
class Trial:
    line: str
    array: Nrrd
    tolerance: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    other_fields: tuple = ()

    @property
    def unu_line(self):
        return self.line.replace("copy -t", "convert -t")


def reals(rng, count, low, high):
    return [round(rng.uniform(low, high), 3) for _ in range(count)]


def _geometry(rng, dimension):
    fields, style = {}, rng.choice(["none", "spacings", "extent", "space", "space"])
    if style == "spacings":
        fields["spacings"] = " ".join(map(str, reals(rng, dimension, 0.2, 3)))
    elif style == "extent":
        fields["axis mins"] = " ".join(map(str, reals(rng, dimension, -9, 0)))
        fields["axis maxs"] = " ".join(map(str, reals(rng, dimension, 1, 9)))
    elif style == "space":
        directions = [vector(reals(rng, 3, -2, 2)) for _ in range(min(dimension, 3))]
        fields["space"] = "right-anterior-superior"
        fields["space directions"] = " ".join(["none"] * (dimension - 3) + directions)
        fields["space origin"] = vector(reals(rng, 3, -200, 200))
    if rng.random() < 0.6:
        fields["centerings"] = " ".join(rng.choices(["cell", "node"], k=dimension))
    return fields


def any_array(rng, dtypes, dimensions=(1, 2, 3, 3, 4)):
    dimension = rng.choice(dimensions)
    shape = [rng.choice([4, 7, 16, 19, 37]), *(rng.randint(4, 9) for _ in range(dimension - 1))]
    data = noise(shape, rng.choice(dtypes), rng.getrandbits(32))
    if data.dtype.kind != "f" and rng.random() < 0.4:
        data //= 5
    return Nrrd(data, _geometry(rng, dimension), {"scanner": "bench 2"})


def some_of(rng, *options):
    """Each option, or else nothing. A list gives one of its members."""
    chosen = [rng.choice(option) if isinstance(option, list) else option for option in options]
    return " ".join(option for option in chosen if rng.random() < 0.5)


def factors(rng, number, count):
    """Sizes whose product is the number."""
    sizes = []
    for _ in range(count - 1):
        small = rng.choice([n for n in range(1, math.isqrt(number) + 1) if number % n == 0])
        sizes.append(rng.choice([small, number // small]))
        number //= sizes[-1]
    return rng.sample([*sizes, number], count)


def spaced(values):
    return " ".join(map(str, values))
