"""A job loads only the libraries that it needs, and a missing one is a clear error."""

import re
from pathlib import Path

import pytest
from pydicom import uid

from support import dicom
from support.machine import register
from support.programs import FAILURE, IS_SANITIZED, gput, output_of, refusal, run
from support.samples import noise

pytestmark = pytest.mark.usefixtures("volume")
PICTURE = "slice -a 2 -p 3 -i in.nrrd then quantize -b 8"
NEEDS = [
    ("libtiff", "copy -i in.nrrd -o out.tif"),
    ("libtiff", "head made.tif"),
    ("libnifti2", "copy -i in.nrrd -o out.nii"),
    ("libnifti2", "head made.nii"),
    ("libisal", "copy -i in.nrrd -e gzip -o out.nrrd"),
    ("libisal", "minmax made.png"),
    ("libgif", f"{PICTURE} -o out.gif"),
    ("libraqm", "view -i in.nrrd -o out.ppm"),
    ("libsleef", "1op sin -i in.nrrd -o out.nrrd"),
]


def loaded_by(line):
    result = run(line, env={"LD_DEBUG": "libs", "GPUT_DEVICE": "cpu"})
    output_of(result)
    return set(re.findall(r"calling init: .*/(lib[^/\n]*\.so.*)", result.stderr))


def without(library):
    """The environment in which a library is a file that cannot be loaded."""
    Path("libraries").mkdir()
    Path("libraries", library).write_text("not a library")
    return {"LD_LIBRARY_PATH": Path("libraries").resolve(), "GPUT_DEVICE": "cpu"}


def test_small_job_loads_only_teem_and_the_c_runtime():
    names = {name.split(".")[0] for name in loaded_by("quantize -b 8 -i in.nrrd")}
    allowed = {"libc", "libm", "libpthread", "libgcc_s", "libteem", "libpng16", "libz", "libbz2"}
    assert "libteem" in names
    assert names <= allowed | ({"libstdc++", "libresolv"} if IS_SANITIZED else set())


@pytest.mark.parametrize(("name", "line"), NEEDS)
def test_missing_library_is_named_and_stops_no_other_job(name, line):
    for making in ("copy -i in.nrrd -o made.tif", "copy -i in.nrrd -o made.nii"):
        gput(making)
    gput(f"{PICTURE} -o made.png")
    [library] = [file for file in loaded_by(line) if file.startswith(f"{name}.")]
    for output in Path().glob("out.*"):
        output.write_text("earlier")
    env = without(library)
    assert f"install {library}, which gput needs for" in refusal(FAILURE, line, env=env)
    assert all(output.read_text() == "earlier" for output in Path().glob("out.*"))
    assert gput(PICTURE, env=env) == gput(PICTURE)


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("libdcmdata", uid.RLELossless),
        ("libcharls", uid.JPEGLSLossless),
        ("libopenjp2", uid.JPEG2000Lossless),
    ],
)
def test_missing_library_for_dicom_is_named(name, syntax):
    dicom.save("d", dicom.slices(noise((4, 3, 2), "uint8")), syntax)
    [library] = [file for file in loaded_by("minmax d") if file.startswith(f"{name}.")]
    message = refusal(FAILURE, "minmax d", env=without(library))
    assert "which gput needs for DICOM" in message
    assert library in message


def test_missing_loader_leaves_the_built_in_device():
    env = without("libOpenCL.so.1") | register(nvidia="libnvidia-opencl.so.1")
    assert gput("devices", env=env).startswith(b"* 0 built-in")
    assert "install libOpenCL.so.1" in refusal(FAILURE, f"{PICTURE} --device gpu", env=env)
