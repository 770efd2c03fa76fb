"""The files under tests/fixtures give their listed results through the binary."""

import csv
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.arrays import decode, numbers
from support.compare import assert_close, assert_samples, files_in
from support.programs import FAILURE, ROOT, apply, gput, output_of, refusal, run, start
from support.samples import with_kinds

VARIANTS = ROOT / "tests/fixtures/variants"
REPORTS = ROOT / "tests/fixtures/reports"
BASE = (1000 * np.arange(24) + 7).astype("uint16").reshape((4, 3, 2), order="F")


def listed(*results):
    lines = (VARIANTS / "MANIFEST.tsv").read_text().splitlines()
    rows = csv.DictReader(
        (line for line in lines if not line.startswith("#")), delimiter="\t", quoting=csv.QUOTE_NONE
    )
    return {row["file"]: row["note"] for row in rows if row["right"] in results}


def copy_line(name):
    return f"copy -i {shlex.quote(str(VARIANTS / name))}"


@pytest.mark.parametrize("name", listed("read"))
def test_harmless_variant_is_read(name):
    assert_samples(apply(copy_line(name)).data, BASE)


@pytest.mark.parametrize(
    "name", ["crlf", "gzip_multi", "bzip2_multi", "hex", "ascii", "skip_7_raw", "skip_m1_raw"]
)
def test_variant_is_read_from_a_pipe(name):
    assert_samples(apply("copy", (VARIANTS / f"{name}.nrrd").read_bytes()).data, BASE)


@pytest.mark.parametrize("name", listed("refuse"))
def test_broken_variant_is_refused(name):
    assert Path(name).name in refusal(FAILURE, f"{copy_line(name)} -o out.nrrd")
    assert not files_in()


@pytest.mark.parametrize("name", [name for name in listed("read-other") if name.endswith(".png")])
def test_png_variant_gives_the_listed_values(name):
    note, data = listed("read-other")[name], apply(copy_line(name)).data
    if note == "1000001x1 zeros":
        assert_samples(data, np.zeros((1000001, 1), "uint8"))
        return
    channels = re.match("[A-Z]*", note)[0]
    assert data.shape[:-2] == ((len(channels),) if channels else ())
    assert data.ravel(order="F").tolist() == numbers(note).tolist()


@pytest.mark.parametrize(
    ("name", "key_values"),
    [
        ("utf8_kv.nrrd", {"Größe": "5 µm 日本"}),
        ("kv_fieldname.nrrd", {"content": "foo"}),
        ("kv_dup.nrrd", {"k": "2"}),
    ],
)
def test_key_values_survive(name, key_values):
    assert apply(copy_line(name)).key_values == key_values


@pytest.mark.parametrize("kind", ["3-gradient", "3-normal", "3D-matrix"])
def test_kind_of_a_fixed_size(kind):
    size = 9 if kind == "3D-matrix" else 3
    result = run("copy", with_kinds(np.ones((size, 2), "uint8"), kind))
    assert (decode(output_of(result)).fields["kinds"], result.stderr) == (f"{kind} domain", "")
    assert "size" in refusal(FAILURE, "copy", with_kinds(np.ones((5, 2), "uint8"), kind))


def test_numbers_as_visual_c_printed_them():
    fields = "type: float\ndimension: 1\nsizes: 6\nspacings: 1.#QNAN\nencoding: ascii"
    samples = "1.#QNAN -1.#IND 1.#QNAN0 1.#INF -1.#INF00e+000 1.5"
    result = apply("copy", f"NRRD0004\n{fields}\n\n{samples}\n".encode())
    assert_close(result.data, [np.nan, np.nan, np.nan, np.inf, -np.inf, 1.5])


def test_non_ascii_text_survives():
    result = apply(copy_line("utf8_content.nrrd"))
    assert result.data.tolist() == [65]
    assert "Größe 5 µm x" in result.comments
    assert (result.fields["content"], result.fields["units"]) == ("Größe µm", '"µm"')
    assert result.fields["sample units"].strip('"') == "µm"


def test_every_field_survives_and_a_second_copy_changes_nothing():
    first = gput(copy_line("roundtrip_all.nrrd"))
    assert gput("copy", first) == first
    result = decode(first)
    assert_samples(result.data.ravel(), np.array([0.100000024, 16777215, 1.00000012], "float32"))
    assert result.comments[-2:] == ["first comment", "nospace"]
    assert list(result.key_values) == ["z", "a", "empty", "esc", "tab"]
    assert result.key_values["esc"] == r"l1\nl2\\x"
    assert result.fields["labels"] == r'"a \"q\"" "b" "c" "d"'
    assert result.fields["kinds"] == "3-vector domain domain domain"
    assert numbers(result.fields["space origin"]).tolist() == [-123.45678901234567, 0.1, 3]
    assert numbers(result.fields["measurement frame"])[4] == 0.70710678118654757
    assert numbers(result.fields["thicknesses"])[3] == 0.12345678901234567


@pytest.mark.parametrize("encoding", ["raw", "gzip", "ascii"])
def test_header_that_claims_gigabytes_is_refused_in_little_memory(encoding):
    header = f"NRRD0001\ntype: uchar\ndimension: 3\nsizes: 2000 2000 1000\nencoding: {encoding}"
    Path("liar.nrrd").write_text(f"{header}\n\n1 2 3")
    with start("copy -i liar.nrrd -o out.nrrd", stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == FAILURE
    assert usage.ru_maxrss < 600 * 1024


def reported(line):
    return run(line, cwd=REPORTS)


def flat(result):
    return decode(output_of(result)).data.ravel(order="F")


def test_key_values_with_colons_and_field_names_survive():
    result = reported("copy -i 01-keyvalue-colon.nrrd")
    assert flat(result).tolist() == [1, 2, 3, 4]
    assert decode(result.stdout).key_values == {"remark": "stage: left", "space": "bench 2"}


def test_byte_skip_from_the_end_of_gzip_data():
    assert flat(reported("copy -i 02-byteskip-minus1.nhdr")).tolist() == [10, 20, 30, 40]


@pytest.mark.parametrize("locale", ["C", "de_DE.UTF-8"])
def test_decimal_point_under_any_locale(locale):
    result = apply("copy -i 04b-decimal-point.nrrd", cwd=REPORTS, env={"LC_ALL": locale})
    assert_close(numbers(result.fields["space directions"]), np.diag([0.4, 0.4, 2.5]).ravel())


def test_surplus_bytes_get_a_warning_that_counts_them():
    result = reported("copy -i 07-text-mode.nrrd")
    assert len(flat(result)) == 4
    assert re.search(r"\b1\b", result.stderr)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("04a-decimal-comma.nrrd", ["space directions", "comma"]),
        ("08-foreign-field.nrrd", ["ProbeSide"]),
        ("09-short-data.nrrd", ["16", "12"]),
    ],
)
def test_refusal_names_the_cause(name, words):
    cause = refusal(FAILURE, f"copy -i {name} -o /dev/null -f nrrd", cwd=REPORTS).replace(name, "")
    assert [word for word in words if word not in cause] == []


@pytest.mark.parametrize(
    ("name", "maxima", "codes"),
    [
        ("10-nan.nrrd", [2, 1, np.nan, -3], [255, 204, 0, 0]),
        ("11-negative.nrrd", [-800, -50, 0, 200], [0, 192, 204, 255]),
    ],
)
def test_projection_of_awkward_values_quantizes(name, maxima, codes):
    line = f"project -a 2 -m max -i {name}"
    assert_close(flat(reported(line)), maxima)
    assert flat(reported(f"{line} then quantize")).tolist() == codes
