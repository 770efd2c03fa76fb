"""diff, head, minmax and devices."""

from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, load, save_png
from support.programs import FAILURE, gput, refusal, report, run, tool
from support.samples import noise

SAME, DIFFERENT, TROUBLE = 0, 1, 2


@pytest.fixture
def pair():
    """a.nrrd and b.nrrd, whose samples of 1000 differ by 2 at (1, 4) and by 5 at (6, 2)."""
    data = np.full((9, 7), 1000, "float32")
    Nrrd(data).save("a.nrrd")
    data[1, 4], data[6, 2] = 1002, 995
    Nrrd(data).save("b.nrrd")


def diff_status(first, second, options=""):
    first.save("first.nrrd")
    second.save("second.nrrd")
    return run(f"diff first.nrrd second.nrrd {options}").returncode


def test_diff_ignores_the_encoding(volume):
    volume.save("packed.nrrd", "gzip")
    found = report("diff - packed.nrrd", volume)
    assert (found["same"], found["differing"], found["header_differences"]) == (True, 0, [])


@pytest.mark.usefixtures("pair")
@pytest.mark.parametrize("memory", ["", "--memory 300"])
def test_diff_reports_count_largest_error_and_place(memory):
    assert report(f"diff a.nrrd b.nrrd {memory}", status=DIFFERENT) == {
        "same": False,
        "samples": 63,
        "differing": 2,
        "largest_error": 5,
        "at": [6, 2],
        "header_differences": [],
    }


@pytest.mark.usefixtures("pair")
def test_diff_prints_its_report_on_standard_output():
    result = run("diff a.nrrd b.nrrd")
    assert (result.returncode, result.stderr) == (DIFFERENT, "")
    assert b"63" in result.stdout


@pytest.mark.usefixtures("pair")
@pytest.mark.parametrize(
    ("tolerance", "differing"),
    [("--abs 1.9", 2), ("--abs 2", 1), ("--abs 5", 0), ("--rel 0.003", 1), ("--rel 0.006", 0)],
)
def test_diff_tolerances(tolerance, differing):
    found = report(f"diff a.nrrd b.nrrd {tolerance}", status=DIFFERENT if differing else SAME)
    assert found["differing"] == differing


@pytest.mark.usefixtures("pair")
def test_diff_draws_where_the_arrays_differ():
    assert run("diff a.nrrd b.nrrd -o where.png").returncode == DIFFERENT
    picture = load("where.png").data.reshape(-1, 9, 7)
    assert np.argwhere((picture != picture[:, :1, :1]).any(axis=0)).tolist() == [[1, 4], [6, 2]]


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        (np.nan, np.nan, SAME),
        (np.inf, np.inf, SAME),
        (np.nan, 1, DIFFERENT),
        (1, np.nan, DIFFERENT),
        (np.inf, -np.inf, DIFFERENT),
        (np.inf, 1, DIFFERENT),
    ],
)
def test_diff_of_non_finite_samples(first, second, status):
    arrays = [Nrrd(np.array([0, value], "float32")) for value in (first, second)]
    assert diff_status(*arrays, "--abs 1000 --rel 0.5") == status


def test_diff_sees_the_last_bit_of_64():
    data = np.array([2**63 + 2, 7], "uint64")
    assert diff_status(Nrrd(data), Nrrd(data ^ np.array([1, 0], "uint64"))) == DIFFERENT


def test_diff_names_header_differences_unless_data_only():
    data = noise((9, 7), "float32")
    arrays = [Nrrd(data, {"spacings": spacings}) for spacings in ("1 1", "1 2")]
    assert diff_status(*arrays, "--data-only") == SAME
    found = report("diff first.nrrd second.nrrd", status=DIFFERENT)
    assert found["differing"] == 0
    assert "spacing" in str(found["header_differences"])


def test_diff_of_other_shapes_is_different():
    data = np.zeros((9, 7), "float32")
    assert diff_status(Nrrd(data), Nrrd(data.T), "--data-only") == DIFFERENT


def test_diff_of_a_missing_or_short_file_is_trouble(volume):
    Path("short.nrrd").write_bytes(volume.encode()[:-1])
    for name in ("absent.nrrd", "short.nrrd"):
        assert name in refusal(TROUBLE, f"diff in.nrrd {name}")


def test_head_prints_the_header_as_unu_does(volume):
    assert gput("head in.nrrd").split() == tool("teem-unu head in.nrrd").split()


def test_head_json_describes_nrrd_and_png():
    array = Nrrd(noise((4, 3), "uint8"), {"content": "test"}, {"unit": "µm"}, ["a note"])
    array.save("a.nrrd", "gzip")
    save_png("b.png", noise((3, 6, 5), "uint16"))
    nrrd, picture = report("head a.nrrd b.png")["files"]
    assert (nrrd["file"], nrrd["format"], nrrd["encoding"]) == ("a.nrrd", "nrrd", "gzip")
    assert nrrd["type"] in ("uchar", "unsigned char")
    assert (nrrd["sizes"], nrrd["fields"]["content"]) == ([4, 3], "test")
    assert (nrrd["key_values"], nrrd["comments"]) == ({"unit": "µm"}, ["a note"])
    assert (picture["format"], picture["sizes"]) == ("png", [3, 6, 5])
    assert b"sizes: 3 6 5" in gput("head b.png")


def test_minmax_prints_what_unu_prints(volume):
    Nrrd(np.array([-4.5, 0.25], "float32")).save("b.nrrd")
    for files in ("in.nrrd", "in.nrrd b.nrrd"):
        assert gput(f"minmax {files}").split() == tool(f"teem-unu minmax {files}").split()


def test_minmax_json_skips_non_finite_samples_and_reads_png():
    Nrrd(np.array([np.nan, -4.5, np.inf, 2], "float32")).save("a.nrrd")
    save_png("b.png", np.array([[9, 20], [30, 200]], "uint8"))
    floats, picture = report("minmax a.nrrd b.png")["files"]
    assert (floats["file"], floats["min"], floats["max"]) == ("a.nrrd", -4.5, 2)
    assert floats["non_finite"]
    assert (picture["min"], picture["max"], bool(picture["non_finite"])) == (9, 200, False)


@pytest.mark.usefixtures("volume")
@pytest.mark.parametrize("command", ["head", "minmax"])
def test_missing_file_fails_but_the_rest_are_reported(command):
    missing, present = report(f"{command} absent.nrrd in.nrrd", status=FAILURE)["files"]
    assert set(missing) == {"file", "error"}
    assert (present["file"], "error" in present) == ("in.nrrd", False)
    assert "absent.nrrd" in refusal(FAILURE, f"{command} absent.nrrd")


def test_devices_lists_limits_and_one_default():
    devices, text = report("devices")["devices"], gput("devices").decode()
    assert [entry["index"] for entry in devices] == list(range(len(devices)))
    assert sum(entry["default"] for entry in devices) == 1
    for entry in devices:
        assert entry["name"] in text
        assert entry["kind"] in ("cpu", "gpu", "other")
        assert all(entry[key] for key in ("platform", "driver", "compute_units"))
        assert 0 < entry["max_allocation_bytes"] <= entry["memory_bytes"]
        assert isinstance(entry["fp64"], bool)


def test_default_device_is_a_gpu_if_there_is_one():
    devices = report("devices", env={"GPUT_DEVICE": None})["devices"]
    has_gpu = any(entry["kind"] == "gpu" for entry in devices)
    assert [entry["kind"] == "gpu" for entry in devices if entry["default"]] == [has_gpu]


@pytest.mark.parametrize(
    ("field", "values", "options", "status"),
    [
        ("spacings", ("1 2", "1 2.001"), "", DIFFERENT),
        ("spacings", ("1 2", "1 2.001"), "--rel 1e-3", SAME),
        ("spacings", ("1 2", "1 2.01"), "--rel 1e-3", DIFFERENT),
        ("spacings", ("1 2", "1 2.001"), "--abs 0.01", SAME),
        ("spacings", ("1 2", "1 3"), "--abs 50", DIFFERENT),
        ("spacings", ("1 2", "1 nan"), "--abs 50", DIFFERENT),
        ("space origin", ("(100,0)", "(100,1e-9)"), "--rel 1e-6", SAME),
        ("space origin", ("(100,0)", "(100,1)"), "--abs 50", DIFFERENT),
        ("space origin", ("(100,0)", "(100,1)"), "--ignore 'space origin'", SAME),
        ("space origin", ("(100,0)", "(100,1)"), "--ignore kinds 'space *'", SAME),
        ("space origin", ("(100,0)", "(100,1)"), "--ignore space", DIFFERENT),
    ],
)
def test_diff_of_geometry(field, values, options, status):
    space = {"space dimension": "2", "space directions": "(1,0) (0,1)"} if "(" in values[0] else {}
    for name, value in zip("ab", values, strict=True):
        Nrrd(np.ones((9, 7), "float32"), space | {field: value}).save(f"{name}.nrrd")
    assert run(f"diff a.nrrd b.nrrd {options}").returncode == status


def test_diff_ignores_only_the_keys_that_it_is_told_to():
    data = np.ones((9, 7), "float32")
    Nrrd(data, key_values={"ITK_a": "1", "ITK_b": "2", "patient": "7"}).save("a.nrrd")
    found = report("diff a.nrrd - --ignore 'ITK_*'", Nrrd(data), status=DIFFERENT)
    assert found["header_differences"] == ["key patient: 7 vs (none)"]
    assert not report("diff a.nrrd - --ignore '*'", Nrrd(data.T), status=DIFFERENT)["same"]
