"""Each golden case gives its expected file, and the same bytes however it is run."""

import functools
import operator

import pytest

from support.arrays import decode, load
from support.compare import GEOMETRY, assert_fields, assert_samples
from support.golden import INPUTS, read_cases
from support.kernels import GENERAL
from support.machine import NO_AVX512
from support.programs import IS_SANITIZED, gput, in_least_memory, output_of, run

CASES, NAME = read_cases(), operator.attrgetter("name")
ONE_PIECE = {"sepia-grey", "crop-channels"}
for_each_case = pytest.mark.parametrize("case", CASES, ids=NAME)


def reading(case, path):
    first, then, rest = case.command.partition(" then ")
    return f"{first} -i {path}{then}{rest}"


@functools.cache
def whole(case):
    return gput(reading(case, case.input), cwd=INPUTS)


@for_each_case
@pytest.mark.usefixtures("compiles_nothing")
def test_expected_file(case):
    result, expected = decode(whole(case)), load(case.expected_path)
    assert_samples(result.data, expected.data, **case.limits)
    stated = [name for name in (*GEOMETRY, "kinds") if name in expected.fields]
    if case.source.startswith("unu quantize") or case.source == "unu":
        stated += ["old min", "old max"]
    assert_fields(result, expected, stated)


@for_each_case
@pytest.mark.usefixtures("compiles_nothing")
def test_chain_equals_pipe(case):
    """Between two copies, which change nothing, the case takes and leaves data on the device."""
    assert gput(f"copy -i {case.input} then {case.command} then copy", cwd=INPUTS) == whole(case)


@for_each_case
@pytest.mark.usefixtures("compiles_nothing")
def test_slabs_equal_whole(case, tmp_path):
    options = {"cwd": INPUTS, "one_piece": case.name in ONE_PIECE}
    # Of a raw file, only the slice is read.
    from_file, size = in_least_memory(
        reading(case, case.input), cwd=INPUTS, one_piece=case.name in ONE_PIECE | {"slice-0"}
    )
    assert from_file == whole(case)
    from_pipe, size = in_least_memory(case.command, case.input_path.read_bytes(), size, **options)
    assert from_pipe == whole(case)
    # gzip is a stream as a pipe is, and other tests take its decoder through the sanitizers.
    if case.input_path.suffix == ".nrrd" and not IS_SANITIZED:
        load(case.input_path).save("packed.nrrd", "gzip")
        line = reading(case, tmp_path / "packed.nrrd")
        assert in_least_memory(line, size=size, **options)[0] == whole(case)


@for_each_case
def test_instruction_sets_are_equal(case, device):
    if device["name"] != "built-in x86-64-v4":
        pytest.skip("the device has no other instruction set")
    result = run(f"{reading(case, case.input)} --timing", cwd=INPUTS, env=NO_AVX512)
    assert output_of(result) == whole(case)
    assert "kernel" not in result.stderr or "device: built-in x86-64-v3" in result.stderr


@pytest.mark.parametrize(
    "case", [case for case in CASES if case.has_specialised_programs], ids=NAME
)
def test_general_programs_equal_specialised_ones(case):
    assert gput(reading(case, case.input), cwd=INPUTS, env=GENERAL) == whole(case)
