"""Generated command lines give the same samples and geometry from `gput unu` and from teem-unu."""

import pytest

from support.arrays import Nrrd, decode
from support.compare import GEOMETRY, assert_fields, assert_samples
from support.generated_lines import TRIAL_NAMES, trial
from support.programs import apply, output_of, run, unu
from support.samples import noise


@pytest.mark.usefixtures("compiles_nothing")
@pytest.mark.parametrize("name", TRIAL_NAMES)
def test_line_agrees_with_unu(name):
    case = trial(name)
    for path, array in {"in.nrrd": case.array, **case.files}.items():
        array.save(path)
    print(f"gput unu {case.line} < in.nrrd")
    timed = run(f"unu {case.line} --timing", case.array)
    assert "gput: Teem" not in timed.stderr
    result, expected = decode(output_of(timed)), unu(case.unu_line, case.array)
    assert_samples(result.data, expected.data, **case.tolerance)
    assert_fields(result, expected, (*GEOMETRY, "old min", "old max", *case.other_fields))
    assert result.key_values == expected.key_values


@pytest.mark.parametrize("boundary", ["bleed", "wrap", "mirror"])
@pytest.mark.parametrize("width", [32, 70, 2102])
def test_halving_long_rows_agrees_with_unu(width, boundary, other_traversal):
    array, line = Nrrd(noise((width, 6, 4), "uint16")), f"resample -s x0.5 x0.5 x0.5 -b {boundary}"
    result = apply(line, array)
    assert_samples(result.data, unu(line, array).data, absolute=1)
    assert_samples(apply(line, array, env=other_traversal).data, result.data)
