"""Jobs whose slabs do not fit, whose order changes, or which fail part-way."""

from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, decode
from support.compare import GEOMETRY, assert_fields, assert_samples, files_in
from support.machine import after, needs_mounts
from support.programs import FAILURE, IS_SANITIZED, gput, output_of, piped, refusal, run, unu
from support.samples import noise


def within(megabytes, line, **options):
    """The result of a command that must stay resident in so much, once its kernels are compiled."""
    gput(line, **options)
    output = gput(line, under=["time", "-f", "%M", "-o", "peak.txt"], **options)
    if not IS_SANITIZED:
        assert int(Path("peak.txt").read_text()) < megabytes * 1000
    return decode(output)


def test_wrapping_filter_of_a_stream_feeds_a_wider_type():
    array = Nrrd(noise((2048, 1024, 12), "uint8")).save("wide.nrrd", "gzip")
    expected = piped("filter -b wrap -k gauss:2 then copy -t float", array)
    assert gput("filter -b wrap -k gauss:2 -i wide.nrrd then copy -t float") == expected


@pytest.mark.parametrize("memory", ["", "--memory 100K"])
@pytest.mark.parametrize("ends", ["", "-max 5%"])
def test_damaged_file_has_no_say_in_a_shared_range(memory, ends):
    for name in "ab":
        Nrrd(noise((64, 64, 40), "uint16", ord(name)) // 100).save(f"{name}.nrrd", "gzip")
    damaged = bytearray(Nrrd(noise((64, 64, 40), "uint16")).encode("gzip"))
    damaged[-6] ^= 1
    Path("bad.nrrd").write_bytes(damaged)
    line = f"crop -min 0 0 0 -max M M 9 -i {{}} then quantize --shared-range {ends} {memory}"
    gput(line.format("a.nrrd b.nrrd") + " -o 'good/{stem}.nrrd'")
    result = run(line.format("a.nrrd bad.nrrd b.nrrd") + " -o 'out/{stem}.nrrd'")
    assert result.returncode == FAILURE
    assert files_in("out") == files_in("good")


@pytest.mark.parametrize("outputs", ["-o 'out/{frame}.nhdr'", "then dice -a 2 -o out/"])
def test_failed_job_leaves_none_of_its_files_and_all_older_ones(outputs):
    data = np.ones((40, 30, 12), "float32")
    Nrrd(data).save("in.nrrd")
    line = f"copy -t uchar -i in.nrrd --memory 30K {outputs}"
    gput(line)
    older = dict(list(files_in("out").items())[:5])
    for name in files_in("out").keys() - older:
        Path("out", name).unlink()
    data[..., 7] = np.nan
    Nrrd(data + 1).save("in.nrrd")
    assert "NaN" in refusal(FAILURE, line)
    assert files_in("out") == older


def test_sums_that_outgrow_the_largest_allocation_together_are_rendered(volume):
    line = "mip -m sum -s 4800 4800 -step 9 -i in.nrrd"
    limited = {"GPUT_DEVICE": "pocl", "POCL_MEMORY_LIMIT": "1"}
    assert gput(f"{line} --memory 1G", env=limited) == gput(line)
    message = refusal(FAILURE, "mip -m sum -s 9000 9000 -i in.nrrd", env=limited)
    assert "holds at most 256M" in message


@pytest.mark.parametrize("line", ["filter -k gauss:2", "resample -s x0.25 x0.25 x0.25"])
def test_stack_whose_halo_does_not_fit_goes_in_tiles(line, traversals):
    Nrrd(noise((700, 600, 24), "uint16")).save("in.nrrd")
    expected = gput(f"{line} -i in.nrrd")
    for env in traversals:
        assert gput(f"{line} -i in.nrrd --memory 4M", env=env) == expected


@pytest.mark.parametrize("boundary", ["bleed", "pad -v 900"])
def test_wide_stack_shrinks_along_its_depth_first(boundary):
    array = Nrrd(noise((800, 700, 40), "uint16"), {"spacings": "1 1 3"}, {"site": "north"})
    array.save("in.nrrd")
    line = f"resample -s x0.25 x0.25 x0.05 -b {boundary} -i in.nrrd"
    result, expected = within(200, f"{line} --memory 16M --device cpu"), unu(line)
    assert_samples(result.data, expected.data, absolute=1)
    assert_fields(result, expected, GEOMETRY)
    assert result.key_values == array.key_values


def test_long_axis_is_resampled_within_the_memory():
    Nrrd(noise((500_000 if IS_SANITIZED else 20_000_000,), "uint8")).save("in.nrrd")
    line = "resample -s x0.9 -i in.nrrd"
    result = within(250, f"{line} --memory 64M --device cpu")
    assert_samples(result.data, unu(line).data, absolute=1)


@pytest.mark.parametrize("boundary", ["bleed", "wrap", "mirror", "weight", "pad -v 65535"])
def test_window_far_wider_than_the_array_takes_little_memory(boundary):
    data = noise((16, 16, 16), "uint16") // 2
    Nrrd(data).save("in.nrrd")
    result = within(200, f"filter -k max:1001 -b {boundary} -i in.nrrd --device cpu")
    assert_samples(result.data, np.full_like(data, 65535 if "pad" in boundary else data.max()))


@pytest.mark.parametrize("source", ["in.nrrd", "-"])
def test_permute_beyond_the_memory(source, traversals):
    array = Nrrd(noise((300, 210, 130), "uint16")).save("in.nrrd")
    for env in traversals:
        result = run(f"permute -p 2 1 0 -i {source} --memory 1M --timing", array, env=env)
        assert "spill" in result.stderr
        assert_samples(decode(output_of(result)).data, array.data.T)


@needs_mounts
def test_full_spill_folder_is_named_and_nothing_is_left():
    Nrrd(noise((300, 210, 130), "uint16")).save("in.nrrd")
    Path("small").mkdir()
    script = 'mount -t tmpfs -o size=1M none small; trap \'ls -A small >left.txt\' EXIT; "$0" "$@"'
    line, env = "permute -p 2 1 0 -i in.nrrd --memory 1M -o out.nhdr", {"TMPDIR": "small"}
    message = refusal(FAILURE, line, env=env, under=after(script, mounts=True))
    assert all(words in message for words in ("in small", "No space left", "TMPDIR"))
    assert files_in().keys() == {"in.nrrd", "left.txt"}
    assert Path("left.txt").read_text() == ""
