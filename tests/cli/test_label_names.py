"""--names, --show and --hide. The forms of a table are tested in tests/unit."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd
from support.programs import FAILURE, USAGE, gput, in_least_memory, refusal, report, stats

TABLE = "index,name\n1,Liver\n2,liver\n3,rib_left_1\n4,rib_right_1\n5,=1+1\n6,007\n7,C[1]\\a:=b\n"
SPACE = {"space": "left-posterior-superior", "space directions": "none (1,0,0) (0,1,0) (0,0,1)"}


def label_map(values, dtype="uint8", shape=(9, 8, 7)):
    return np.random.default_rng(0).choice(np.array([0, *values], dtype), shape)


def counts_in(data, labels):
    return {label: int((data == data.dtype.type(label)).sum()) for label in labels}


def counts_of(rows):
    return {row["label"]: row["count"] for row in rows}


def segment_keys(*segments):
    return {
        f"Segment{number}_{key}": value
        for number, segment in enumerate(segments)
        for key, value in zip(("Layer", "LabelValue", "Name"), segment, strict=True)
    }


@pytest.mark.parametrize(
    ("choice", "shown"),
    [
        ("--show liver", [2]),
        ("--show LIVER 8", [1, 2, 8]),
        ("--show 'rib_*' --hide '*RIGHT*'", [3]),
        ("--show 007 --show =1+1", [5, 6]),
        ("--hide 7 Liver 'rib*'", [2, 5, 6, 8]),
        (r"--show 'C[1]\a*'", [7]),
    ],
)
def test_labels_are_chosen_by_number_name_or_pattern(choice, shown):
    data = label_map(range(1, 9))
    Path("names.csv").write_text(TABLE)
    rows = stats(f"--labels - --names names.csv {choice}", Nrrd(data))
    assert counts_of(rows) == counts_in(data, shown)


@pytest.mark.parametrize(
    ("dtype", "labels"),
    [
        ("int16", range(-9, 30, 2)),
        ("float32", range(1, 40)),
        ("int32", range(1, 2**31, 2**27)),
        ("int64", [-(2**63), -2, -1, 1, 2, 2**32 + 1, 2**62, 2**62 + 1]),
        ("uint64", [1, 2**32 + 1, 2**53, 2**53 + 1, 2**64 - 2, 2**64 - 1]),
    ],
)
def test_every_type_of_label_is_told_from_its_neighbour(dtype, labels):
    data = label_map(labels, dtype)
    Path("names.txt").write_text("".join(f"{n} {'ab'[i % 2]}\n" for i, n in enumerate(labels)))
    for option, name, shown in (("--show", "a", labels[::2]), ("--hide", "b", labels[1::2])):
        rows = stats(f"--labels - --names names.txt {option} a", Nrrd(data))
        assert counts_of(rows) == counts_in(data, shown)
        assert {row["name"] for row in rows} == {name}


def test_64_bit_labels_are_chosen_alike_in_tiles():
    Nrrd(label_map([5, 2**60, 2**60 + 1], "uint64", (70, 60, 50))).save("in.nrrd")
    line = f"stats in.nrrd --labels - --hide {2**60} --csv"
    assert in_least_memory(line)[0] == gput(line)


def test_a_table_overrules_the_header_and_its_names_stay_text():
    Path("names.csv").write_text(TABLE)
    labels = Nrrd(label_map([1, 5, 6, 7, 8]), {}, segment_keys((0, 1, "old"), (0, 8, "own")))
    text = gput("stats --labels - --names names.csv --csv", labels).decode()
    names = [row["name"] for row in csv.DictReader(io.StringIO(text))]
    assert names == ["Liver", "'=1+1", "007", "C[1]\\a:=b", "own"]


@pytest.mark.parametrize("dtype", ["uint8", "int64"])
def test_a_name_picks_its_own_layer_and_a_number_every_layer(dtype):
    data = label_map([1, 2], dtype, (2, 6, 5, 4))
    keys = segment_keys((0, 1, "liver"), (0, 2, "spleen"), (1, 1, "tumour"))
    labels = Nrrd(data, SPACE | {"kinds": "list domain domain domain"}, keys)
    for choice, places in (("--show tumour", [(1, 1)]), ("--hide 2", [(0, 1), (1, 1)])):
        rows = stats(f"--labels - {choice}", labels)
        expected = [(layer, label, (data[layer] == label).sum()) for layer, label in places]
        assert [(row["layer"], row["label"], row["count"]) for row in rows] == expected
    Path("names.csv").write_text(TABLE)
    assert "could mean either" in refusal(FAILURE, "stats --labels - --names names.csv", labels)


def test_a_table_names_the_labels_of_every_frame():
    data = label_map([1, 3], shape=(6, 5, 4, 3))
    Nrrd(data).save("labels.nrrd")
    Path("names.csv").write_text(TABLE)
    rows = stats("--labels labels.nrrd --names names.csv --show 'rib*'", Nrrd(data * 2.0))
    expected = [("rib_left_1", (data[..., frame] == 3).sum()) for frame in range(3)]
    assert [(row["name"], row["count"]) for row in rows] == expected


def test_each_scan_of_a_batch_may_have_its_own_table():
    for folder in "ab":
        Nrrd(label_map([1])).save(f"{folder}/seg.nrrd")
        Path(folder, "labels.txt").write_text(f"1\tof {folder}\n")
    files = report("stats a/seg.nrrd b/seg.nrrd --labels - --names '{dir}/labels.txt'")["files"]
    assert [file["rows"][0]["name"] for file in files] == ["of a", "of b"]


def test_diff_hides_labels_in_both_maps_by_the_names_of_either():
    truth = label_map([1, 2, 3])
    guess = np.where(truth == 3, 2, truth)
    Nrrd(truth, {}, segment_keys((0, 1, "liver"), (0, 2, "spleen"))).save("truth.nrrd")
    line = "diff - truth.nrrd --labels --data-only"
    [liver] = report(f"{line} --show liver", Nrrd(guess))["labels"]
    assert (liver["name"], liver["dice"]) == ("liver", 1)
    _, spleen = report(f"{line} --hide 3", Nrrd(guess), status=1)["labels"]
    assert (spleen["in_a"], spleen["in_b"]) == ((guess == 2).sum(), (truth == 2).sum())


def test_refusals_say_what_to_type():
    labels = Nrrd(label_map([1]))
    Path("names.csv").write_text(TABLE)
    line = "stats --labels - --names names.csv"
    assert 'did you mean "Liver", "liver"?' in refusal(FAILURE, f"{line} --show livr", labels)
    assert '"rib_left_1", "rib_right_1"' in refusal(FAILURE, f"{line} --hide rib", labels)
    assert "--names" in refusal(FAILURE, "stats --labels - --show liver", labels)
    assert "--labels" in refusal(USAGE, "stats --show 1", labels)
    assert "--labels" in refusal(USAGE, "diff - - --hide 1", labels)
    Path("names.csv").write_text(TABLE + "2,spleen\n")
    assert "names.csv: line 9: label 2 has another name on line 3" in refusal(FAILURE, line, labels)
