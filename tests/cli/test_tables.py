"""The tables of `head`, `stats` and `diff`: CSV, and -o FILE.csv or .json."""

import csv
import io
import json
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
import tifffile
from scipy.spatial.transform import Rotation

from support.arrays import Nrrd, load
from support.programs import FAILURE, USAGE, gput, refusal, run

DATA = np.arange(24, dtype="uint8").reshape(6, 2, 2) % 3
REPORTS = ["head", "stats", "diff - a.nrrd"]


def rows_of(text):
    rows = list(csv.DictReader(io.StringIO(text)))
    assert all(None not in row and None not in row.values() for row in rows)
    return rows


def read_table(path):
    text = Path(path).read_text()
    return json.loads(text)["files"] if path.endswith(".json") else rows_of(text)


def cells(row, names):
    return [row[name] for name in names.split()]


@pytest.fixture(autouse=True)
def _cohort(_empty_working_folder):
    Nrrd(DATA).save("a.nrrd")
    Nrrd(DATA[::-1]).save("b.nrrd")
    Path("=bad, too.nrrd").write_text("NRRD0004\ntype: what\n\n")


def test_head_gives_the_geometry_that_nibabel_finds():
    affine = np.eye(4)
    affine[:3, :3] = Rotation.from_euler("zx", [100, 192], degrees=True).as_matrix() * [0.7, 2, 3]
    image = nib.Nifti1Image(np.zeros((5, 6, 7, 8), "int16"), affine)
    image.header.set_xyzt_units("mm", "sec")
    image.header["pixdim"][4] = 1.5
    nib.save(image, "series.nii")
    [row] = rows_of(gput("head series.nii --csv").decode())
    assert cells(row, "format type size_x size_y size_z") == ["nifti", "short", "5", "6", "7"]
    assert cells(row, "channels frames frame_interval time_unit") == ["1", "8", "1.5", "s"]
    assert cells(row, "spacing_x spacing_y spacing_z unit") == ["0.7", "2", "3", "mm"]
    assert row["orientation"] == "".join(nib.aff2axcodes(affine))
    assert float(row["tilt"]) == pytest.approx(
        np.degrees(nib.affines.obliquity(affine)).max(), 1e-4
    )
    [entry] = json.loads(gput("head series.nii --json"))["files"]
    assert cells(entry, "sizes frames orientation") == [[5, 6, 7, 8], 8, row["orientation"]]


def test_head_leaves_empty_what_a_file_does_not_state():
    np.save("plain.npy", np.zeros((6, 7), "float32"))
    stack = np.zeros((4, 5, 2, 6, 7), "uint16")
    metadata = {"axes": "TZCYX", "unit": "um", "spacing": 2}
    tifffile.imwrite("cells.tif", stack, imagej=True, resolution=(4, 4), metadata=metadata)
    with tifffile.TiffWriter("two.ome.tif") as writer:
        for width in (8, 9):
            writer.write(np.zeros((6, width), "uint8"))
    plain, cells_row, two = rows_of(gput("head plain.npy cells.tif two.ome.tif --csv").decode())
    assert cells(plain, "size_x size_y size_z channels frames") == ["7", "6", "", "1", "1"]
    assert set(cells(plain, "spacing_x spacing_z unit orientation tilt frame_interval")) == {""}
    assert cells(cells_row, "size_x size_y size_z channels frames") == ["7", "6", "5", "2", "4"]
    assert cells(cells_row, "spacing_x spacing_z unit orientation") == ["0.25", "2", "um", ""]
    assert cells(two, "image_count type size_x size_y") == ["2", "uchar", "", "6"]


@pytest.mark.parametrize("suffix", ["csv", "json"])
@pytest.mark.parametrize("command", REPORTS)
def test_a_batch_makes_one_table_with_a_row_for_each_failure(command, suffix):
    line = f"{command} -i absent.nrrd a.nrrd '=bad, too.nrrd' b.nrrd"
    result = run(f"{line} -o all.{suffix}")
    assert (result.returncode, result.stdout) == (2 if "diff" in command else FAILURE, b"")
    rows = read_table(f"all.{suffix}")
    bad = "'=bad, too.nrrd" if suffix == "csv" else "=bad, too.nrrd"
    assert [row["file"] for row in rows] == ["absent.nrrd", "a.nrrd", bad, "b.nrrd"]
    assert [bool(row.get("error")) for row in rows] == [True, False, True, False]
    assert rows[0]["error"] in result.stderr
    if suffix == "csv":
        assert run(f"{line} --csv").stdout == Path("all.csv").read_bytes()


@pytest.mark.parametrize("command", REPORTS)
def test_a_lone_failure_gets_its_row(command):
    assert "absent.nrrd" in refusal(
        2 if "diff" in command else 1, f"{command} -i absent.nrrd -o t.csv"
    )
    [row] = read_table("t.csv")
    assert row["file"] == "absent.nrrd"
    assert "No such file" in row["error"]


def test_diff_has_a_row_for_each_label_and_still_draws_pictures():
    Nrrd(DATA * 0).save("empty.nrrd")
    Nrrd(np.where(DATA == 2, 1, DATA)).save("merged.nrrd")
    assert run("diff merged.nrrd a.nrrd --labels -o dice.csv").returncode == 1
    columns = "file reference same differing label dice in_a in_b"
    assert [cells(row, columns) for row in read_table("dice.csv")] == [
        ["merged.nrrd", "a.nrrd", "false", "8", "1", str(16 / 24), "16", "8"],
        ["merged.nrrd", "a.nrrd", "false", "8", "2", "0", "0", "8"],
    ]
    [row] = rows_of(gput("diff empty.nrrd empty.nrrd --labels --csv").decode())
    assert cells(row, "same label dice") == ["true", "", ""]
    assert run("diff merged.nrrd a.nrrd -o where.png").stdout.startswith(b"different")
    assert load("where.png").data.max() == 255


def test_a_pattern_makes_a_table_for_each_name_and_a_rerun_redoes_only_failures():
    line = "head a.nrrd b.nrrd late.nrrd -o 'tables/{stem}.json' --skip-existing"
    assert run(line).returncode == FAILURE
    assert [row["file"] for row in read_table("tables/b.json")] == ["b.nrrd"]
    Path("tables/a.json").write_text("kept")
    Nrrd(DATA).save("late.nrrd")
    gput(line)
    assert Path("tables/a.json").read_text() == "kept"
    assert read_table("tables/late.json")[0]["type"] == "uchar"


def test_a_shared_table_never_loses_rows():
    for files in ("a.nrrd", "a.nrrd b.nrrd", "b.nrrd"):
        gput(f"head {files} -o all.csv --skip-existing")
        assert [row["file"] for row in read_table("all.csv")] == files.split()
    assert "{stem}" in refusal(USAGE, "head a.nrrd b.nrrd -o all.csv --shard 0/2")
    gput("head a.nrrd b.nrrd -o 'parts/{stem}.csv' --shard 1/2")
    assert [path.name for path in Path("parts").iterdir()] == ["b.csv"]
    assert "names no file" in refusal(FAILURE, "head --files-from - -o all.csv")


@pytest.mark.parametrize(
    "line",
    [
        "head a.nrrd kept.csv",
        "head kept.csv",
        "stats --files-from kept.csv",
        "stats a.nrrd --labels - --names kept.csv",
        "diff a.nrrd kept.csv",
    ],
)
def test_a_table_never_replaces_an_input(line):
    Path("kept.csv").write_text("a.nrrd\n")
    assert "also an input" in refusal(USAGE, f"{line} -o kept.csv")
    assert Path("kept.csv").read_text() == "a.nrrd\n"


def test_the_suffix_must_name_the_format():
    assert ".csv or a .json" in refusal(USAGE, "stats a.nrrd -o table.xlsx")
    assert "not both" in refusal(USAGE, "head a.nrrd --json -o table.csv")
    assert "does not exist" in refusal(FAILURE, "head a.nrrd -o absent/table.csv")
    assert not list(Path().glob("table*"))
