"""Each golden case gives its expected file, and the same bytes however it is run."""

import functools

import pytest

from support.arrays import decode, load
from support.compare import GEOMETRY, assert_fields, assert_samples
from support.golden import INPUTS, read_cases
from support.kernels import GENERAL
from support.programs import gput, in_least_memory

pytestmark = pytest.mark.parametrize("case", read_cases(), ids=lambda case: case.name)


def reading(case, path):
    first, then, rest = case.command.partition(" then ")
    return f"{first} -i {path}{then}{rest}"


@functools.cache
def whole(case):
    return gput(reading(case, case.input), cwd=INPUTS)


@pytest.mark.usefixtures("compiles_nothing")
def test_expected_file(case):
    result, expected = decode(whole(case)), load(case.expected_path)
    assert_samples(result.data, expected.data, **case.limits)
    stated = [name for name in (*GEOMETRY, "kinds") if name in expected.fields]
    if case.source.startswith("unu quantize") or case.source == "unu":
        stated += ["old min", "old max"]
    assert_fields(result, expected, stated)


@pytest.mark.usefixtures("compiles_nothing")
def test_chain_equals_pipe(case):
    """Between two copies, which change nothing, the case takes and leaves data on the device."""
    assert gput(f"copy -i {case.input} then {case.command} then copy", cwd=INPUTS) == whole(case)


@pytest.mark.usefixtures("compiles_nothing")
def test_slabs_equal_whole(case, tmp_path):
    from_file, size = in_least_memory(reading(case, case.input), cwd=INPUTS)
    assert from_file == whole(case)
    from_pipe, size = in_least_memory(case.command, case.input_path.read_bytes(), size, cwd=INPUTS)
    assert from_pipe == whole(case)
    if case.input_path.suffix == ".nrrd":
        load(case.input_path).save("packed.nrrd", "gzip")
        line = reading(case, tmp_path / "packed.nrrd")
        assert in_least_memory(line, size=size, cwd=INPUTS)[0] == whole(case)


@pytest.mark.usefixtures("compiles_nothing")
def test_traversals_are_equal(case, other_traversal):
    assert gput(reading(case, case.input), cwd=INPUTS, env=other_traversal) == whole(case)
