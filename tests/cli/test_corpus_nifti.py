"""The NIfTI files and diffusion scans of other writers keep their meaning."""

import gzip
import os
from pathlib import Path

import numpy as np
import pytest

from support.compare import assert_close
from support.diffusion import fibres_of, read_scan
from support.nifti_meaning import assert_same_nifti, opens_in_itk
from support.programs import gput, run

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()
REFUSED = {"row_major.dconn.nii", "complex32.nii"}

pytestmark = pytest.mark.skipif(not os.environ.get("GPUT_CORPUS"), reason="GPUT_CORPUS is not set")


def niftis():
    paths = [path for name in ("*.nii", "*.nii.gz", "*.hdr") for path in CORPUS.rglob(name)]
    return sorted(path for path in paths if path.name not in REFUSED)


def each(line, paths, suffix, folder):
    gput(
        f"{line} --files-from - -o '{folder}/{{index}}{suffix}'",
        "\n".join(map(str, paths)).encode(),
    )
    return [f"{folder}/{number}{suffix}" for number in range(len(paths))]


def test_copy_and_round_trip_through_nrrd_are_the_same_to_nibabel_and_simpleitk():
    paths = niftis()
    assert len(paths) >= 19
    copies = each("copy", paths, ".nii", "copy")
    returned = each("copy", each("copy", paths, ".nrrd", "nrrd"), ".nii", "back")
    for path, copy, back in zip(paths, copies, returned, strict=True):
        print(path)
        assert Path(back).read_bytes() == Path(copy).read_bytes()
        # nibabel does not look for a compressed half beside a plain one.
        if path.name == "minimal2.hdr":
            Path("pair.hdr").write_bytes(path.read_bytes())
            Path("pair.img").write_bytes(gzip.decompress(path.with_suffix(".img.gz").read_bytes()))
        assert_same_nifti(copy, "pair.hdr" if path.name == "minimal2.hdr" else path)


def test_what_itk_opens_before_a_command_it_opens_after():
    paths = [path for path in niftis() if path.stat().st_size < 400_000 and opens_in_itk(path)]
    # SimpleITK has no images of one axis, which a slice of a picture would be.
    paths = [path for path in paths if opens_in_itk(path).GetDimension() > 2]
    assert len(paths) >= 12
    listing = "\n".join(map(str, paths)).encode()
    lines = ["calc 'x > 0'", "flip -a y", "slice -a y -p 1", "project -a x -m max"]
    lines += [
        "filter -k median:3",
        "reslice --spacing 4",
        "resample --spacing 4",
        "reorient --to PIL",
    ]
    for number, line in enumerate(lines):
        run(f"{line} --files-from - -o '{number}/{{index}}.nii'", listing)
        results = sorted(Path(str(number)).iterdir())
        # Some have no orientation to change.
        assert len(results) >= len(paths) - 3, line
        for result in results:
            assert opens_in_itk(result), (line, paths[int(result.stem)])


def test_real_diffusion_scan_gets_the_gradients_that_its_nifti_had():
    """This header was made from a .bvec, whose numbers it keeps."""
    path = CORPUS / "pnl-dwi/WIP_dti_ax_601.nhdr"
    gput(f"copy -i {path} -o a.nii")
    _, b_values, gradients, _ = read_scan(path)
    assert_close(np.loadtxt("a.bval"), b_values, relative=1e-6)
    assert_close(np.loadtxt("a.bvec").T, gradients, absolute=1e-6)


@pytest.mark.parametrize("name", ["pnl-dwi/WIP_dti_ax_601.nhdr", "slicer/helix-DWI.nhdr"])
def test_dipy_finds_the_same_fibres_in_real_scans(name):
    def fibres(path):
        samples, *table = read_scan(path)
        return fibres_of(samples[1::3, 1::3, 1::3], *table)

    gput(f"reorient --to PIR -i {CORPUS / name} -o turned.nii")
    gput("copy -i turned.nii -o turned.nrrd")
    expected, anisotropy = fibres(CORPUS / name)
    is_fibre = anisotropy > 0.2
    assert is_fibre.sum() > 20
    for source, result in (("turned.nii", "back.nrrd"), ("turned.nrrd", "back.nii")):
        gput(f"reslice --like {CORPUS / name} -k nearest -i {source} -o {result}")
        cosines = np.abs((fibres(result)[0] * expected).sum(axis=-1))
        assert cosines[is_fibre].min() > 0.9999
