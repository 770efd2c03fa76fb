"""Assertions on samples, headers and folders."""

import re
from pathlib import Path

import numpy as np

from support.arrays import numbers

GEOMETRY = (
    "space",
    "space dimension",
    "space directions",
    "space origin",
    "spacings",
    "axis mins",
    "axis maxs",
    "centerings",
)


def assert_close(actual, expected, *, absolute=0.0, relative=0.0, outliers=0):
    """Values agree within the sum of both tolerances; NaN equals NaN."""
    expected = np.asarray(expected)
    assert actual.shape == expected.shape
    wrong = (actual != expected) & ~(np.isnan(actual) & np.isnan(expected))
    if absolute or relative:
        with np.errstate(invalid="ignore"):
            wanted = expected.astype(float)
            near = abs(actual.astype(float) - wanted) <= absolute + relative * abs(wanted)
        wrong &= ~(near & np.isfinite(wanted))
    places = [tuple(place) for place in np.argwhere(wrong)[:4].tolist()]
    examples = "; ".join(f"{actual[at]!r} for {expected[at]!r} at {at}" for at in places)
    assert wrong.sum() <= outliers, f"{wrong.sum()} of {wrong.size} samples differ: {examples}"


def assert_samples(actual, expected, **tolerance):
    """As assert_close, and the types are the same."""
    assert actual.dtype == expected.dtype
    assert_close(actual, expected, **tolerance)


def assert_fields(actual, expected, names=GEOMETRY):
    """The named fields are absent from both arrays, or say the same to within rounding."""
    for name in names:
        found, wanted = actual.fields.get(name), expected.fields.get(name)
        if found == wanted:
            continue
        message = f"{name}: {found} instead of {wanted}"
        assert None not in (found, wanted), message
        words = [re.sub(r"-?[\d.]+(e[-+]?\d+)?", "#", text) for text in (found, wanted)]
        assert words[0] == words[1], message
        assert np.allclose(numbers(found), numbers(wanted), 1e-12, 1e-12, equal_nan=True), message


def files_in(folder="."):
    """The content of every regular file below a folder, hidden ones too, by relative name."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}
