"""Files from other writers, in the folder that GPUT_CORPUS names."""

import os
import shlex
from pathlib import Path

import numpy as np
import pytest

from support.arrays import load, numbers
from support.compare import GEOMETRY, assert_fields, assert_samples, files_in
from support.programs import FAILURE, gput, refusal, run, unu, unu_read

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()
INVALID = "pynrrd/BallBinary30x30x30_byteskip_minus_five.nhdr"
LONGER_THAN_ITS_ARRAY = "pynrrd/BallBinary30x30x30_nifti.nhdr"

pytestmark = pytest.mark.skipif(not os.environ.get("GPUT_CORPUS"), reason="GPUT_CORPUS is not set")


def copy_all(paths):
    """Copy files in one batch; return the result and the arrays that it wrote, by input."""
    listing = "\n".join(map(str, paths)).encode()
    result = run("copy --files-from - -o 'out/{index}.nrrd'", listing)
    return result, {paths[int(Path(name).stem)]: load(f"out/{name}") for name in files_in("out")}


def test_every_file_that_unu_reads_gives_the_same_samples_and_geometry():
    special = {CORPUS / INVALID, CORPUS / LONGER_THAN_ITS_ARRAY}
    paths = sorted(p for p in CORPUS.rglob("*") if p.suffix in (".nrrd", ".nhdr", ".png"))
    paths = [path for path in paths if path not in special]
    result, arrays = copy_all(paths)
    compared = 0
    for path in paths:
        try:
            expected = unu_read(path)
        except AssertionError:
            continue
        print(path)
        assert path in arrays, result.stderr
        assert_samples(arrays[path].data, expected.data)
        assert_fields(arrays[path], expected, GEOMETRY)
        compared += 1
    assert compared > 150


def test_all_valid_pngsuite_files_are_read():
    result, arrays = copy_all(sorted(CORPUS.glob("pngsuite/*.png")))
    assert (result.returncode, len(arrays)) == (0, 161), result.stderr


def test_all_corrupt_pngsuite_files_are_refused():
    paths = sorted(CORPUS.glob("pngsuite/corrupt/*.png"))
    result, arrays = copy_all(paths)
    assert (result.returncode, len(paths), list(arrays)) == (FAILURE, 14, [])
    assert all(path.name in result.stderr for path in paths)


def test_invalid_byte_skip_is_refused():
    assert "byte skip" in refusal(FAILURE, f"copy -i {INVALID}", cwd=CORPUS)


def test_surplus_gzip_data_is_not_passed_over_in_silence():
    result = run(f"copy -i {LONGER_THAN_ITS_ARRAY}", cwd=CORPUS)
    assert result.returncode in (0, FAILURE)
    assert Path(LONGER_THAN_ITS_ARRAY).name in result.stderr


@pytest.mark.parametrize(
    "name", ["imageio/stent.nrrd", "slicerio/CTChest4.nrrd", "slicer/CTHeadAxial.nhdr"]
)
def test_scan_gives_a_framed_picture_through_unu_quantize(name):
    picture = unu("quantize -b 8", gput(f"mip -s 160 160 -i {shlex.quote(str(CORPUS / name))}"))
    lit = picture.data > 0
    assert max(lit.any(axis=0).mean(), lit.any(axis=1).mean()) > 0.85
    assert len(np.unique(picture.data)) > 50
    assert np.allclose(*numbers(picture.fields["spacings"]))
