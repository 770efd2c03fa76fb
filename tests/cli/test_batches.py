import os
import time
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, load
from support.compare import assert_samples, files_in
from support.programs import FAILURE, HANG_SECONDS, USAGE, gput, refusal, run, start
from support.reference_pointwise import quantize
from support.samples import noise

NAMES = [f"scans/s{index}.nrrd" for index in range(5)]
INPUTS = " ".join(NAMES)
TO_OUT = "-o 'out/{stem}.nrrd'"


@pytest.fixture(autouse=True)
def scans():
    """Arrays of different sizes and ranges, saved under NAMES."""
    return [
        Nrrd(noise((9 + index, 7, 5), "uint16", index) // (1 + index) + 50 * index).save(name)
        for index, name in enumerate(NAMES)
    ]


def stems(folder="out"):
    return sorted(Path(name).stem for name in files_in(folder))


def test_each_result_equals_a_run_of_its_own():
    Nrrd(noise((9, 7, 5), "float32")).save(NAMES[2], "gzip")
    chain = "filter -i {} then mip -s 16 12 then quantize"
    result = run(f"{chain.format(INPUTS)} -o 'out/{{stem}}.png'")
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", "")
    alone = {f"{Path(name).stem}.png": gput(f"{chain.format(name)} -f png") for name in NAMES}
    assert files_in("out") == alone


def test_pattern_takes_folder_stem_and_index(scans):
    scans[0].save("other/deep/a.b.nrrd")
    gput("copy -i scans/s3.nrrd other/deep/a.b.nrrd -o 'out/{dir}/{index}-{stem}.nrrd'")
    assert sorted(files_in("out")) == ["other/deep/1-a.b.nrrd", "scans/0-s3.nrrd"]


def test_one_file_is_a_batch_of_one():
    gput(f"copy -i {NAMES[0]} {TO_OUT}")
    assert stems() == ["s0"]


@pytest.mark.parametrize(
    "options",
    [
        f"-i {INPUTS}",
        f"-i {INPUTS} -o all.nrrd",
        f"-i {INPUTS} -o 'out/{{name}}.nrrd'",
        f"-i {INPUTS} twin/s4.nrrd {TO_OUT}",
        "-i twin/1.nrrd twin/0.nrrd -o 'twin/{index}.nrrd'",
        "-i twin/1.nrrd twin/0.nrrd -o './scans/../twin/{index}.nrrd'",
    ],
)
def test_collision_or_bad_pattern_is_refused_before_any_work(options, scans):
    for name, scan in zip(("s4", "0", "1"), scans, strict=False):
        scan.save(f"twin/{name}.nrrd")
    before, result = files_in(), run(f"filter {options}")
    assert result.returncode == USAGE
    assert result.stderr
    assert not result.stdout
    assert files_in() == before


def test_each_job_may_replace_its_own_input(scans):
    gput(f"slice -a 2 -p 1 -i {INPUTS} -o '{{dir}}/{{stem}}.nrrd'")
    for name, scan in zip(NAMES, scans, strict=True):
        assert_samples(load(name).data, scan.data[:, :, 1])


@pytest.mark.parametrize("source", ["list.txt", "-"])
def test_files_from_reads_one_name_a_line(source, scans):
    scans[0].save("scans/with space.nrrd")
    listing = b"scans/s1.nrrd\n\nscans/with space.nrrd\nscans/s4.nrrd"
    Path("list.txt").write_bytes(listing)
    gput(f"copy --files-from {source} {TO_OUT}", listing)
    assert stems() == ["s1", "s4", "with space"]


def test_files_from_has_comments_but_keeps_names_that_look_like_them(scans):
    for name in ("#1.nrrd", "scan #2.nrrd", "a # b.nrrd"):
        scans[0].save(name)
    listing = (
        b"# The cohort\n  #scans/s0.nrrd\nscans/s1.nrrd # moved\nscans/s2.nrrd\t#again\n"
        b"#1.nrrd\nscan #2.nrrd # late\na # b.nrrd\n"
    )
    gput(f"copy --files-from - {TO_OUT}", listing)
    assert stems() == ["#1", "a # b", "s1", "s2", "scan #2"]


@pytest.mark.parametrize("name", ["absent #2.nrrd", "scans #2.nrrd", "absent.tif#1"])
def test_missing_file_in_a_list_is_not_taken_for_a_comment(name):
    message = refusal(FAILURE, f"copy --files-from - {TO_OUT}", f"{name} # lost\n".encode())
    assert name.removesuffix("#1") in message


def test_folder_that_cannot_be_made_gives_the_cause():
    Path("locked").mkdir(0o555)
    # Without this capability, root too must keep to the permissions.
    under = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    message = refusal(FAILURE, f"copy -i {NAMES[0]} -o 'locked/out/{{stem}}.nrrd'", under=under)
    assert "cannot make the folder locked/out: Permission denied" in message


def test_shards_split_the_list_and_keep_its_indices():
    for shard in range(3):
        gput(f"copy -i {INPUTS} --shard {shard}/3 -o '{shard}/{{index}}.nrrd'")
    assert [stems(str(shard)) for shard in range(3)] == [["0", "3"], ["1", "4"], ["2"]]


def test_empty_shard_succeeds():
    gput(f"copy -i {INPUTS} --shard 7/8 {TO_OUT}")
    assert stems() == []


@pytest.mark.parametrize("shard", ["3/3", "0/0", "-1/2", "1", "a/b"])
def test_bad_shard_is_a_usage_error(shard):
    assert "shard" in refusal(USAGE, f"copy -i {INPUTS} --shard {shard} {TO_OUT}")


@pytest.mark.parametrize("full", [1, 4])
def test_failure_to_complete_a_file_is_charged_to_its_input(full):
    Path("out").mkdir()
    Path(f"out/s{full}.nrrd").symlink_to("/dev/full")
    result = run(f"copy -i {INPUTS} {TO_OUT}")
    Path(f"out/s{full}.nrrd").unlink()
    assert result.returncode == FAILURE
    assert [name for name in NAMES if name in result.stderr] == [NAMES[full]]
    assert "1 of 5" in result.stderr
    assert len(stems()) == 4


def test_bad_files_are_reported_and_the_rest_go_on(scans):
    Path(NAMES[0]).unlink()
    Path(NAMES[2]).write_bytes(scans[2].encode("gzip")[:-40])
    Nrrd(noise((6, 5), "uint16")).save(NAMES[3])
    result = run(f"mip -s 16 12 -i {INPUTS} {TO_OUT}")
    assert result.returncode == FAILURE
    assert [name in result.stderr for name in NAMES] == [True, False, True, True, False]
    assert stems() == ["s1", "s4"]


def test_skip_existing_leaves_finished_files_alone():
    finished = Nrrd(np.arange(3, dtype="uint8")).save("out/s1.nrrd")
    gput(f"copy -i {INPUTS} {TO_OUT} --skip-existing")
    assert Path("out/s1.nrrd").read_bytes() == finished.encode()
    assert len(stems()) == len(NAMES)


def test_killed_batch_resumes_to_the_same_files():
    line = f"filter -i {INPUTS} then quantize"
    gput(f"{line} -o 'unbroken/{{stem}}.nrrd'")
    # A FIFO that nobody reads holds the batch part-way.
    Path("out").mkdir()
    os.mkfifo("out/s3.nrrd")
    with start(f"{line} {TO_OUT}") as process:
        deadline = time.monotonic() + HANG_SECONDS
        # A kill before then could fall between a file's temporary name and its own.
        last = Path("out/s2.nrrd")
        while not last.exists() and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.005)
        process.kill()
    Path("out/s3.nrrd").unlink()
    assert 0 < len(stems()) < len(NAMES)
    gput(f"{line} {TO_OUT} --skip-existing")
    assert files_in("out") == files_in("unbroken")


@pytest.mark.parametrize(
    ("before", "part"), [("copy", ...), ("slice -a 2 -p 0", (slice(None), slice(None), 0))]
)
def test_shared_range_spans_the_batch(before, part, scans):
    gput(f"{before} -i {INPUTS} then quantize --shared-range {TO_OUT}")
    parts = [scan.data[part] for scan in scans]
    low, high = min(float(p.min()) for p in parts), max(float(p.max()) for p in parts)
    for index, data in enumerate(parts):
        assert_samples(load(f"out/s{index}.nrrd").data, quantize(data, low, high))


def test_shared_range_is_the_same_in_shards_and_after_resuming():
    line = f"quantize --shared-range -max 2% -i {INPUTS}"
    gput(f"{line} -o 'unbroken/{{stem}}.nrrd'")
    gput(f"{line} {TO_OUT} --shard 1/2")
    gput(f"{line} {TO_OUT} --skip-existing")
    assert files_in("out") == files_in("unbroken")
    assert len({load(f"out/{name}").fields["old max"] for name in files_in("out")}) == 1


@pytest.mark.parametrize(
    ("pattern", "mask_of"),
    [
        ("masks/{stem}.nrrd", "masks/s{}.nrrd"),
        ("{dir}/m{index}.nrrd", "scans/m{}.nrrd"),
        ("m{index:03}.nrrd", "m00{}.nrrd"),
    ],
)
def test_each_input_has_its_own_operand(pattern, mask_of, scans):
    masks = [scan.data % 2 for scan in scans]
    for index, mask in enumerate(masks):
        Nrrd(mask).save(mask_of.format(index))
    gput(f"2op x - '{pattern}' -i {INPUTS} then join -a 3 -i - '{pattern}' {TO_OUT}")
    for index, (scan, mask) in enumerate(zip(scans, masks, strict=True)):
        assert_samples(load(f"out/s{index}.nrrd").data, np.stack([scan.data * mask, mask], 3))


def test_each_input_is_compared_with_its_own_golden_file(scans):
    gput(f"copy -i {INPUTS} -o 'golden/{{stem}}.nrrd'")
    line = f"diff - 'golden/{{stem}}.nrrd' -i {INPUTS}"
    assert gput(line).count(b": same") == len(NAMES)
    Nrrd(scans[1].data + 1).save("golden/s1.nrrd")
    Path("golden/s3.nrrd").unlink()
    result = run(line)
    assert b"s1.nrrd: different" in result.stdout
    assert (result.returncode, result.stdout.count(b": same")) == (2, 3)
    assert "golden/s3.nrrd" in result.stderr


def test_output_may_replace_its_own_operand_but_not_that_of_another_job():
    gput(f"copy -i {INPUTS} -o 'masks/{{index}}.nrrd'")
    line = "2op max - 'masks/{index}.nrrd' -i scans/s0.nrrd scans/s1.nrrd"
    gput(f"{line} -o 'masks/{{index}}.nrrd'")
    Path("scans/1.nrrd").symlink_to("s0.nrrd")
    line = line.replace("scans/s0", "scans/1")
    assert "masks/1.nrrd" in refusal(USAGE, f"{line} -o 'masks/{{stem}}.nrrd'")


def test_operand_that_has_braces_in_its_name_is_taken_as_it_is(scans):
    scans[0].save("{stem}.nrrd")
    assert b"same" in gput(f"diff - '{{stem}}.nrrd' -i {NAMES[0]}")
