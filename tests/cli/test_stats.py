"""`stats` against NumPy, and against exact fractions where NumPy's own sums would cancel."""

import csv
import io
import json
import math
import statistics
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from support.arrays import TYPES, Nrrd
from support.programs import FAILURE, USAGE, counted, gput, in_least_memory, refusal, report, run
from support.samples import OBLIQUE, in_space, noise, with_kinds

SHAPE = (53, 9, 5)
PERCENTS = (0, 2.5, 50, 77, 100)
ALL_PERCENTS = "-p " + " ".join(map(str, PERCENTS))


def patches(shape, choices, seed=0):
    """Labels in runs of every length, from single samples to whole rows."""
    rng, count = np.random.default_rng(seed), math.prod(shape)
    lengths = rng.choice([1, 1, 1, 2, 5, 40, 90], count)
    picks = np.repeat(rng.integers(len(choices), size=count), lengths)[:count]
    return np.asarray(choices)[picks].reshape(shape, order="F")


def some_labels(shape=SHAPE, seed=0):
    return patches(shape, np.array([0, 0, 1, 2, 7], "uint8"), seed)


def rows_of(line, stdin=b"", **options):
    (entry,) = report(line, stdin, **options)["files"]
    return entry["rows"]


def csv_rows(output):
    return list(csv.DictReader(io.StringIO(output.decode(), newline="")))


def assert_measures(row, samples):
    finite = samples[np.isfinite(samples)]
    assert (row["count"], row["non_finite"]) == (finite.size, samples.size - finite.size)
    percents = {name: float(name[1:]) for name in row if name.startswith("p")}
    if finite.size == 0:
        assert {row[name] for name in ("min", "max", "mean", "std", *percents)} == {None}
        return
    assert (row["min"], row["max"]) == (finite.min().item(), finite.max().item())
    exact = [Fraction(sample) for sample in finite.tolist()]
    grain = float(max(map(abs, exact))) * 2**-61 if finite.dtype.kind == "f" else 0
    assert row["mean"] == pytest.approx(float(statistics.mean(exact)), rel=3e-16, abs=grain)
    assert row["std"] == pytest.approx(statistics.pstdev(exact), rel=1e-15, abs=0)
    for name, percent in percents.items():
        assert row[name] == np.percentile(finite.astype(float), percent)


def assert_rows(rows, values, labels):
    assert [row["label"] for row in rows] == np.unique(labels[labels != 0]).tolist()
    for row in rows:
        inside = labels == labels.dtype.type(row["label"])
        assert_measures(row, values[inside])
        places = np.argwhere(inside)
        axes = "ijk"[: labels.ndim]
        assert [row[f"min_{axis}"] for axis in axes] == places.min(axis=0).tolist()
        assert [row[f"max_{axis}"] for axis in axes] == places.max(axis=0).tolist()


@pytest.fixture
def rows_everywhere(traversals):
    """The rows of a command, which prints the same in both traversals and in little memory."""

    def rows(line, stdin=b"", memory="4K"):
        line += " --json"
        usual, *others = runs = [counted(line, stdin, env=env) for env in traversals]
        assert all(other.output == usual.output for other in others)
        for ample, env in zip(runs, traversals, strict=True):
            assert in_least_memory(line, stdin, memory, ample=ample, env=env)[0] == usual.output
        return json.loads(usual.output)["files"][0]["rows"]

    return rows


@pytest.mark.parametrize(("value_type", "label_type"), list(zip(TYPES, TYPES[::-1], strict=True)))
def test_every_type_of_value_and_label(value_type, label_type, rows_everywhere):
    values = noise(SHAPE, value_type)
    choices = noise((6,), label_type, 1).round()
    if choices.dtype.kind != "f":
        choices[1:3] = np.iinfo(label_type).min, np.iinfo(label_type).max
    choices[0] = 0
    labels = patches(SHAPE, choices)
    Nrrd(labels).save("labels.nrrd")
    rows = rows_everywhere(f"stats --labels labels.nrrd {ALL_PERCENTS}", Nrrd(values))
    assert_rows(rows, values, labels)


@pytest.mark.parametrize("dtype", ["int16", "uint64", "float32", "float64"])
def test_whole_array(dtype, rows_everywhere):
    values = noise((130, 70), dtype)
    (row,) = rows_everywhere(f"stats {ALL_PERCENTS}", Nrrd(values))
    assert_measures(row, values)
    assert (row["label"], row["volume"]) == (None, values.size)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_each_label_has_its_own_scale_and_non_finite_samples(dtype, rows_everywhere):
    labels, limits = patches(SHAPE, np.arange(8)), np.finfo(dtype)
    scales = np.array([1, limits.max / 4e3, limits.smallest_subnormal, 1e-20, 0, 1, 1, 1], dtype)
    values = noise(SHAPE, dtype) * scales[labels]
    values[labels == 5] += 1 / limits.eps
    values[labels == 6] = np.nan
    holes = (labels == 7) & (noise(SHAPE, "uint8", 2) < 60)
    values[holes] = np.resize([np.nan, np.inf, -np.inf, -np.nan], holes.sum())
    Nrrd(labels).save("labels.nrrd")
    rows = rows_everywhere(f"stats --labels labels.nrrd {ALL_PERCENTS}", Nrrd(values))
    assert_rows(rows, values, labels)
    assert [row["volume"] for row in rows] == np.bincount(labels.ravel())[1:].tolist()


def test_deviation_does_not_cancel():
    values = np.full(5000, 2**63 + 12345, "uint64")
    values[77] -= 1
    assert_measures(rows_of("stats", Nrrd(values))[0], values)


@pytest.mark.parametrize(("spread", "dtype"), [(1, "uint16"), (2**40 + 2**20, "float32")])
def test_labels_that_outgrow_the_tables(spread, dtype, rows_everywhere):
    shape, rng = (100, 40, 9), np.random.default_rng(3)
    labels, values = rng.integers(-3000, 3000, shape) * spread, noise(shape, dtype)
    Nrrd(labels).save("labels.nrrd")
    rows = rows_everywhere("stats --labels labels.nrrd -p 40", Nrrd(values), "300K")
    found, counts = np.unique(labels[labels != 0], return_counts=True)
    assert [(row["label"], row["count"]) for row in rows] == list(zip(found, counts, strict=True))
    chosen = np.where(np.isin(labels, found[::40]), labels, 0)
    assert_rows(rows[::40], values, chosen)


def test_a_million_labels():
    labels = np.random.default_rng(4).permutation(10**6).astype("uint32").reshape(1000, 1000) + 1
    lines = gput("stats --labels - --csv", Nrrd(labels)).splitlines()
    assert len(lines) == 1 + 10**6
    rows = csv_rows(b"\n".join([lines[0], *lines[1::997]]))
    for label, row in zip(range(1, 10**6, 997), rows, strict=True):
        assert (int(row["label"]), row["count"], float(row["mean"])) == (label, "1", label)
        assert labels[int(row["min_i"]), int(row["max_j"])] == label


def test_too_many_labels_or_channels_are_refused():
    labels = np.arange(2**22 + 2, dtype="uint32")
    assert "more than 4194304 labels" in refusal(FAILURE, "stats --labels -", Nrrd(labels))
    channels = with_kinds(np.zeros((65537, 2), "uint8"), "list")
    assert "limit of 65536" in refusal(FAILURE, "stats", channels)


def test_volume_and_centroid_on_a_sheared_grid():
    labels, origin = some_labels(), np.array([10, -20, 5.5])
    array = in_space(labels, origin=origin)
    array.fields["space units"] = '"mm" "mm" "mm"'
    rows = rows_of("stats --labels -", array)
    assert_rows(rows, labels, labels)
    for row in rows:
        places = np.argwhere(labels == row["label"])
        assert row["volume"] == pytest.approx(len(places) * abs(np.linalg.det(OBLIQUE)))
        centroid = [row[f"centroid_{axis}"] for axis in "xyz"]
        assert centroid == pytest.approx(origin + places.mean(axis=0) @ OBLIQUE)
        assert row["unit"] == "mm"


def test_a_picture_has_areas():
    labels = np.zeros((20, 10), "uint8")
    labels[4:8, 2:5] = 3
    (row,) = rows_of("stats --labels -", Nrrd(labels, {"spacings": "0.5 3"}))
    assert (row["volume"], row["centroid_x"], row["centroid_y"]) == (18, 2.75, 9)
    assert (row["centroid_z"], row["min_k"], row["max_k"]) == (None, None, None)


@pytest.mark.parametrize("axis", [0, 2, 3])
def test_labels_serve_every_channel(axis, rows_everywhere):
    channels, labels = noise((3, *SHAPE), "int16"), some_labels()
    kinds = ["domain"] * 3
    kinds.insert(axis, "list")
    Nrrd(labels).save("labels.nrrd", "gzip")
    array = Nrrd(np.moveaxis(channels, 0, axis), {"kinds": " ".join(kinds)})
    rows = rows_everywhere("stats --labels labels.nrrd -p 50", array)
    assert [row["channel"] for row in rows] == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    for channel, values in enumerate(channels):
        assert_rows(rows[3 * channel :][:3], values, labels)


def test_a_series_of_labels_is_paired_with_a_series_of_values():
    values, labels = noise((*SHAPE, 2), "uint8"), some_labels((*SHAPE, 2))
    Nrrd(labels).save("labels.nrrd")
    rows = rows_of("stats --labels labels.nrrd", Nrrd(values))
    for time in range(2):
        own = [row for row in rows if row["channel"] == time]
        assert_rows(own, values[..., time], labels[..., time])


def save_segmentation(layers, segments):
    array = in_space(layers, kind="list")
    for number, (layer, label, name) in enumerate(segments):
        keys = {"ID": f"id{number}", "Layer": layer, "LabelValue": label, "Name": name}
        array.key_values |= {f"Segment{number}_{key}": value for key, value in keys.items()}
    array.save("in.seg.nrrd")


def test_overlapping_segments_have_names_and_layers():
    values, layers = noise(SHAPE, "int16"), np.stack([some_labels(), some_labels(seed=1)])
    save_segmentation(layers, [(0, 1, "liver"), (1, 1, "tumour"), (0, 7, "rib")])
    rows = rows_of("stats --labels in.seg.nrrd", in_space(values))
    assert [row["name"] for row in rows] == ["liver", None, "rib", "tumour", None, None]
    assert [row["layer"] for row in rows] == [0, 0, 0, 1, 1, 1]
    assert_rows(rows[:3], values, layers[0])
    assert_rows(rows[3:], values, layers[1])
    alone = rows_of("stats --labels - -i in.seg.nrrd")
    assert [(r["name"], r["volume"]) for r in alone] == [(r["name"], r["volume"]) for r in rows]
    (row,) = rows_of("stats --mask in.seg.nrrd", in_space(values))
    assert_measures(row, values[layers.any(axis=0)])


def test_text_stays_text():
    names = ["=1+1", "+x", "-x", "@x", 'a "b", c', "é\\nz"]
    labels = (np.arange(math.prod(SHAPE)) % 7).astype("uint8").reshape(1, *SHAPE)
    save_segmentation(labels, [(0, label, name) for label, name in enumerate(names, 1)])
    file = '=a,"b"\n.nrrd'
    in_space(labels[0]).save(file)
    line = f"stats -i '{file}' --labels in.seg.nrrd"
    plain = [*names[:-1], "é\nz"]
    assert [(row["file"], row["name"]) for row in rows_of(line)] == [(file, n) for n in plain]
    rows = csv_rows(gput(f"{line} --csv"))
    assert [row["name"] for row in rows] == ["'" + name for name in plain[:4]] + plain[4:]
    assert {row["file"] for row in rows} == {"'" + file}
    table = gput(line).decode().splitlines()
    assert len(table) == 7
    assert len({line.rindex("  ") for line in table}) == 1


def test_the_table_is_aligned_and_brief():
    values = Nrrd(np.array([[1, 2, 4], [1000, 0, 0]], "int16").T)
    Nrrd(np.array([[1, 1, 1], [0, 0, 0]], "uint8").T).save("mask.nrrd")
    assert gput("stats --mask mask.nrrd -p 50", values).decode() == (
        "count  volume  min  max     mean      std  p50\n"
        "    3       3    1    4  2.33333  1.24722    2\n"
    )


def test_a_batch_has_one_header_and_a_mask_for_each_file():
    truth = {}
    for seed, stem in enumerate("abc"):
        values, mask = noise(SHAPE, "uint16", seed), some_labels(seed=seed)
        Nrrd(values).save(f"{stem}.nrrd")
        Nrrd(mask).save(f"masks/{stem}.nrrd")
        truth[f"{stem}.nrrd"] = values[mask != 0].mean()
    line = "stats -i a.nrrd b.nrrd c.nrrd --mask masks/{stem}.nrrd"
    output = gput(f"{line} -p 99.5 --csv")
    assert output.startswith(b"file,channel,label,name,count,volume,min,max,mean,std,p99.5,")
    assert {row["file"]: float(row["mean"]) for row in csv_rows(output)} == truth
    assert [line.split()[0] for line in gput(line).decode().splitlines()] == ["file", *truth]

    Path("masks/a.nrrd").unlink()
    files = report(line, status=FAILURE)["files"]
    assert [("error" in entry, "rows" in entry) for entry in files] == [(1, 0), (0, 1), (0, 1)]
    rows = csv_rows(run(f"{line} --csv").stdout)
    assert [(row["file"], bool(row["error"]), bool(row["mean"])) for row in rows] == [
        ("a.nrrd", True, False),
        ("b.nrrd", False, True),
        ("c.nrrd", False, True),
    ]


def test_values_under_labels_of_the_same_chain(volume, rows_everywhere):
    line = "calc 'floor(x / 500)' then stats --labels - --values in.nrrd -p 30"
    assert_rows(rows_everywhere(line, volume), volume.data, volume.data // 500)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("bad", [0.5, np.inf, 2.0**63])
def test_labels_must_be_whole(dtype, bad):
    labels = some_labels().astype(dtype)
    labels[-1, -1, -1] = bad
    assert "whole numbers" in refusal(FAILURE, "stats --labels -", Nrrd(labels))


@pytest.mark.parametrize("options", ["-p 101", "-p -1", "-p nan", "-p 5 5", "--csv --json"])
def test_wrong_options(options, volume):
    assert "stats" in refusal(USAGE, f"stats {options}", volume)
