"""FreeSurfer's MGH is read as nibabel reads it."""

import gzip
import struct
from pathlib import Path

import nibabel
import numpy as np
import pytest

from support.arrays import Nrrd, decode, load, numbers
from support.compare import assert_samples, files_in
from support.other_formats import assert_as_mgh
from support.programs import FAILURE, USAGE, apply, gput, refusal, run, stats

AFFINE = nibabel.affines.from_matvec(
    nibabel.eulerangles.euler2mat(1, 2, 3) * [0.5, 2, -3], [10, -20, 30]
)
DATA = np.arange(3 * 4 * 5, dtype="int32").reshape(3, 4, 5) % 3


def mgh(data=DATA, changes=()):
    """The bytes of a file, with (offset, bytes) put into its header."""
    content = bytearray(nibabel.MGHImage(data, AFFINE).to_bytes())
    for offset, field in changes:
        content[offset : offset + len(field)] = field
    return bytes(content)


def counted(text):
    return struct.pack(">i", len(text) + 1) + text + b"\0"


def colour_table(version):
    entries = [(b"Unknown", 0, 0, 0), (b"cortex", 255, 0, 51), (b"white", 0, 255, 0)]
    rows = [counted(name) + struct.pack(">4i", *colour, 0) for name, *colour in entries]
    path = counted(b"/home/SECRET/lut.txt")
    if version == 1:
        return struct.pack(">2i", 1, 3) + path + b"".join(rows)
    numbered = b"".join(struct.pack(">i", label) + rows[label] for label in (2, 0, 1))
    return struct.pack(">3i", 1, -2, 3) + path + struct.pack(">i", 3) + numbered


def test_samples_and_affine():
    paths = []
    for dtype in ("uint8", "int16", "int32", "float32"):
        for data, suffix in [(DATA, "mgz"), (np.stack([DATA, DATA * 50], -1), "mgh")]:
            paths.append(f"{dtype}.{suffix}")
            nibabel.MGHImage(data.astype(dtype), AFFINE).to_filename(paths[-1])
    for flag in (0, -1):
        paths.append(f"flag{flag}.mgh")
        Path(paths[-1]).write_bytes(mgh(changes=[(28, struct.pack(">h", flag))]))
    result = run("copy --files-from - -o '{index}.nrrd'", "\n".join(paths).encode())
    assert (result.returncode, "warning" in result.stderr) == (0, False)
    for index, path in enumerate(paths):
        assert_as_mgh(load(f"{index}.nrrd"), path)
    # The default orientation is only a guess.
    assert [load(f"{n}.nrrd").key_values for n in (8, 9)] == [{"sform_code": "0"}, {}]


def test_ushort_and_the_intent_of_newer_versions():
    changes = [(0, struct.pack(">i", 257)), (20, struct.pack(">i", 10))]
    array = apply("copy", mgh(-DATA.astype("int16"), changes))
    assert_samples(array.data, (-DATA).astype("uint16"))
    assert array.key_values == {"gput_values": "labels"}


def test_frames_are_a_series_with_the_repetition_time():
    image = nibabel.MGHImage(np.zeros((2, 3, 4, 5), "float32"), AFFINE)
    image.header["tr"] = 2500
    gput("copy -o a.nii", gzip.compress(image.to_bytes()))
    written = nibabel.load("a.nii").header
    assert (written.get_zooms()[3], written.get_xyzt_units()) == (2500, ("mm", "msec"))


@pytest.mark.parametrize("version", [1, 2])
def test_footer_gives_label_names_and_nothing_else(version):
    tags = struct.pack(">iq", 3, 6) + b"SECRET" + struct.pack(">i", 30) + counted(b"SECRET.xfm")
    content = mgh() + tags + colour_table(version) + tags
    Path("a.mgz").write_bytes(gzip.compress(content))
    result = run("copy -i a.mgz")
    assert (result.stderr, b"SECRET" in result.stdout) == ("", False)
    assert gput("copy", content) == result.stdout
    assert list(numbers(decode(result.stdout).key_values["Segment0_Color"])) == [1, 0, 0.2]
    assert [row["name"] for row in stats("-i a.mgz --labels a.mgz")] == ["cortex", "white"]


def test_damaged_colour_table_is_left_out_with_a_warning():
    result = run("copy", mgh() + colour_table(2)[:-9])
    assert "colour table is ignored" in result.stderr
    assert decode(result.stdout).key_values == {}


def test_values_on_a_surface_have_no_orientation():
    values = np.arange(50, dtype="float32").reshape(50, 1, 1)
    result = run("copy", mgh(values, [(30, bytes(60))]))
    assert result.stderr == ""
    assert_samples(decode(result.stdout).data, values)
    assert "space" not in decode(result.stdout).fields


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (mgh()[:300], "too short"),
        (gzip.compress(mgh())[:-5], "truncated"),
        (mgh(changes=[(20, struct.pack(">i", 2))]), "type 2"),
        (mgh(changes=[(4, b"\x7f" * 16)]), "samples"),
        (np.ones(200, ">i4").tobytes(), "not a NRRD"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, cause):
    assert cause in refusal(FAILURE, "copy -o a.nrrd", content)


def test_writing_is_refused_with_what_to_write():
    assert ".nii.gz" in refusal(USAGE, "save -o a.mgz", Nrrd(DATA))
    assert not files_in()
