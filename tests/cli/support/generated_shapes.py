"""Random lines for the verbs that change the header, or place one array in another."""

import math

from support.arrays import TYPES, Nrrd, vector
from support.samples import in_space, noise
from support.trials import Trial, any_array, factors, reals, some_of, spaced


def _on_device(rng, trial):
    """Alone, these verbs need no device. Between two that do, their kernels run."""
    if rng.random() < 0.6:
        trial.line = f"flip -a 0 then {trial.line} then flip -a 0"
    return trial


def _save(rng):
    options = some_of(rng, ["-e gzip", "-e gz:9f", "-e bz2", "-e hex", "--encoding raw"], "-en big")
    return Trial(f"save {rng.choice(['-f', '--format'])} nrrd {options}", any_array(rng, TYPES))


def _reshape(rng):
    array = any_array(rng, TYPES)
    sizes = factors(rng, array.data.size, rng.randint(1, 5))
    return _on_device(rng, Trial(f"reshape -s {spaced(sizes)}", array))


def _axinsert(rng):
    array = any_array(rng, TYPES)
    boundaries = ["-b bleed", "-b wrap", "-b mirror", "-b pad:7"]
    options = some_of(
        rng, "-l 'a b'", "-k list", "-mm -1 4", ["-c cell", "-c node"], "-s 3", boundaries
    )
    return Trial(f"axinsert -a {rng.randint(0, array.data.ndim)} {options}", array)


def _axdelete(rng):
    array = any_array(rng, TYPES, (3, 4))
    stubs = rng.sample(range(array.data.ndim), 2)
    array.data = array.data[tuple(slice(1 if a in stubs else None) for a in range(array.data.ndim))]
    return _on_device(rng, Trial(f"axdelete -a {rng.choice([-1, *stubs])}", array))


def _axmerge(rng):
    array = any_array(rng, TYPES, (3, 4, 5))
    axes = rng.sample(range(array.data.ndim - 1), rng.randint(1, 2))
    return _on_device(rng, Trial(f"axmerge -a {spaced(axes)}", array))


def _axsplit(rng):
    array = any_array(rng, TYPES)
    axis = rng.randrange(array.data.ndim)
    sizes = factors(rng, array.data.shape[axis], 2)
    return _on_device(rng, Trial(f"axsplit -a {axis} -s {spaced(sizes)}", array))


def _axinfo(rng):
    array = any_array(rng, TYPES)
    axes = rng.sample(range(array.data.ndim), rng.randint(1, array.data.ndim))
    options = ["-l 'left to right'", ["-c cell", "-c node", "-c none"], ["-k time", "-k none"]]
    if "space" in array.fields:
        options.append([f"-dir '{vector(reals(rng, 3, -2, 2))}'", "-dir none"])
    else:
        options += ["-u mm", ["-mm -2 5.5", "-mm nan 3"], "-sp 0.7"]
    return Trial(f"axinfo -a {spaced(axes)} {some_of(rng, *options)}", array)


def _basinfo(rng):
    data = noise((5, 4, 3), rng.choice(TYPES))
    array = rng.choice([Nrrd(data), in_space(data)])
    space = rng.choice(["RAS", "left-posterior-superior", "3", "scanner-xyz"])
    options = some_of(rng, f"-orig '{vector(reals(rng, 3, -99, 99))}'", "-c 'a scan'")
    return Trial(f"basinfo -spc {space} {options}", array)


def _tile(rng):
    array = any_array(rng, TYPES, (3, 3, 4))
    axes = rng.sample(range(array.data.ndim), 3)
    sizes = factors(rng, array.data.shape[axes[0]], 2)
    return Trial(f"tile -a {spaced(axes)} -s {spaced(sizes)}", array)


def _inset(rng):
    array = any_array(rng, TYPES)
    sizes = [rng.randint(1, size) for size in array.data.shape]
    room = [whole - size for whole, size in zip(array.data.shape, sizes, strict=True)]
    corner = [
        rng.choice([rng.randint(0, n), f"M-{s - 1}"]) for n, s in zip(room, sizes, strict=True)
    ]
    files = {"patch.nrrd": Nrrd(noise(sizes, array.data.dtype, math.prod(sizes)))}
    return Trial(f"inset -s patch.nrrd -min {spaced(corner)}", array, files=files)


GENERATORS = {
    _save: 10,
    _reshape: 20,
    _axinsert: 25,
    _axdelete: 10,
    _axmerge: 12,
    _axsplit: 12,
    _axinfo: 25,
    _basinfo: 10,
    _tile: 20,
    _inset: 20,
}
