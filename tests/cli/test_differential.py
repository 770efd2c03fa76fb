"""Generated command lines give the same samples and geometry from gput and from teem-unu."""

import pytest

from support.compare import GEOMETRY, assert_fields, assert_samples
from support.generated_lines import TRIAL_NAMES, trial
from support.programs import apply, unu


@pytest.mark.parametrize("name", TRIAL_NAMES)
def test_line_agrees_with_unu(name):
    case = trial(name)
    case.array.save("in.nrrd")
    print(f"gput {case.line} < in.nrrd")
    result, expected = apply(case.line, case.array), unu(case.unu_line, case.array)
    assert_samples(result.data, expected.data, **case.tolerance)
    assert_fields(result, expected, (*GEOMETRY, "old min", "old max"))
    assert result.key_values == expected.key_values
