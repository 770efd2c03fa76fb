"""Every kernel runs under Oclgrind, in both traversals, with an empty log and the usual result."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import dicom
from support.arrays import Nrrd, decode
from support.compare import assert_samples
from support.machine import STAND_INS
from support.masks import random_mask
from support.programs import BINARY, environment, output_of, run
from support.samples import OBLIQUE, in_space, noise

pytestmark = pytest.mark.skipif(not shutil.which("oclgrind"), reason="Oclgrind is not installed")

PRELOADED = f"{STAND_INS}/libserial_calls.so liboclgrind-rt.so"

ARRAYS = {
    "ushort": in_space(noise((19, 3, 3), "uint16")),
    "float": in_space(noise((19, 3, 3), "float32")),
    "rgba": Nrrd(noise((4, 9, 3), "uint8")),
    "grey": Nrrd(noise((19, 3), "uint8")),
    "square": Nrrd(noise((70, 19), "uint16")),
    "block": in_space(noise((70, 33, 3), "uint8"), np.eye(3)),
    "holes": in_space(np.where(noise((19, 3, 3), "int8") > 80, np.float32("nan"), np.float32(3))),
    "upright": in_space(noise((19, 3, 3), "float32"), np.eye(3)),
    "deep": in_space(noise((19, 7, 11), "uint16")),
    "signal": Nrrd(noise((90,), "float32")),
    "long": Nrrd(noise((19, 3), "int64")),
    "bytes": Nrrd(noise((37, 29), "int8")),
    "many": Nrrd(noise((521, 505), "int8")),
    "mask": Nrrd(random_mask((70, 5, 3), 0.3)),
    "specks": Nrrd(random_mask((2112, 257), 0.0001)),
    "stains": in_space(noise((2, 5, 3, 3), "uint8"), kind="list"),
    "tilted labels": in_space(noise((9, 3, 3), "uint16") % 3, OBLIQUE * [1, 1, 0.6]),
    "thick labels": in_space(noise((19, 3, 3), "uint8") % 3, np.diag([1, 1, 4])),
    "tensors": in_space(noise((7, 19, 3, 3), "float32"), kind="3D-masked-symmetric-matrix"),
    "wide": Nrrd(noise((34, 4), "uint8")),
    "tall": Nrrd(noise((18, 34), "uint8")),
}
MIP = "mip -s 9 6 --azimuth 30 --elevation 20 -step 1.1"
RESLICE = "reslice --transform lps:turn.txt"
BISECTION = "filter -k median:7 -b weight"
LINES = [
    ("ushort", "copy"),
    ("float", "copy -t uchar -clamp"),
    ("ushort", "quantize -max 5%"),
    ("float", "quantize -min 5%"),
    ("rgba", "sepia"),
    ("grey", "sepia"),
    ("ushort", MIP),
    ("ushort", f"{MIP} -k cubic"),
    ("ushort", f"{MIP} -k nearest"),
    ("ushort", f"{MIP} -m mean -fv 30"),
    ("float", f"{MIP} -m sum"),
    ("ushort", f"{MIP} --depth"),
    (
        "ushort",
        "render -s 9 6 --azimuth 30 -fv 30 --opacity 0:0 60000:0.9 --colors 0:red 60000:blue",
    ),
    ("float", "render -s 5 3 --elevation 20 --iso 0"),
    ("mask", "render -s 5 3 --labels"),
    ("stains", "render -s 5 3 --iso 99 --background white"),
    ("tilted labels", "view --show 1 2 --planes axial -s 32 32 --bare"),
    ("thick labels", "view --show 1 2 --planes coronal -s 32 32 --bare"),
    ("ushort", "filter -b mirror"),
    ("ushort", "filter -k gauss:1.5 -b pad"),
    ("rgba", "filter -b weight"),
    ("ushort", "filter -k median:3"),
    ("rgba", "filter -k median:5 -b wrap"),
    ("grey", BISECTION),
    ("float", "filter -k min:3"),
    ("holes", "filter"),
    ("holes", "filter -k median:3"),
    ("holes", "resample -s x0.5 5 x2"),
    ("ushort", "project -a 0 -m max"),
    ("float", "project -a 1 -m min"),
    ("float", "project -a 2 -m sum"),
    ("ushort", "resample -s x0.5 5 x2"),
    ("wide", "resample -s x0.5 x0.5"),
    ("ushort", "crop -min 1 1 0 -max M-1 M 1"),
    ("ushort", "slice -a 0 -p 3"),
    ("square", "swap -a 0 1"),
    ("square", "flip -a 0"),
    ("rgba", "permute -p 1 2 0"),
    ("ushort", "pad -min -2 -4 0 -max M+1 M M+2 -b mirror"),
    ("rgba", "pad -min 0 -1 -1 -max M M+1 M -b pad -v 9"),
    ("ushort", "join -a 0 -incr -i - -"),
    ("float", "1op abs"),
    ("float", "2op x - -"),
    ("ushort", "unu 2op x - 3"),
    ("ushort", "unu copy -t uchar"),
    ("float", "unu copy -t uchar"),
    ("ushort", "unu project -a 2 -m max -t uchar"),
    ("float", "3op clamp -9 - 9"),
    ("float", "calc 'x > percentile(x, 30) ? abs(x)^0.7 : std(x)'"),
    ("long", "unu copy -t short"),
    ("float", "copy -t int"),
    ("float", "2op fmod - 1e-30"),
    ("float", "project -a 2 -m mean -t short"),
    ("long", "project -a 1 -m min"),
    ("rgba", "project -a 0 -m mean"),
    ("block", "filter"),
    ("signal", "resample -s x0.7"),
    ("block", "mip -s 9 6"),
    ("upright", "mip -s 9 6 --view left"),
    ("upright", "mip -s 9 6 --view superior"),
    ("float", "unu project -a 0 -m sd product"),
    ("ushort", "project -a 1 -m l2 linf"),
    ("rgba", "project -a 0 -m variance l1"),
    ("float", "heq -b 9"),
    ("bytes", "heq -b 9"),
    ("bytes", "rmap -m map.txt"),
    ("ushort", "lut -m map.txt -t uchar"),
    ("ushort", "histo -b 7 -min 9000"),
    ("many", "histo -b 7 -blind8 false"),
    ("square", "reshape -s 19 70 then flip -a 0"),
    ("mask", "label -c 3 --min-size 2"),
    ("mask", "morph fill"),
    ("mask", "morph dilate -r 1.5"),
    ("mask", "dist -t double"),
    ("specks", "label then crop -min 0 0 -max M 0"),
    ("mask", "label then label --each --largest 1 -c 3"),
    ("mask", "label then morph close -r 1.5"),
    ("tall", "watershed --seeds spots.nrrd"),
    ("tall", "copy -t double then watershed --seeds spots.nrrd"),
    ("thick labels", "label --split 1"),
    ("deep", RESLICE),
    ("float", f"{RESLICE} -k cubic"),
    ("holes", RESLICE),
    ("long", RESLICE),
    ("holes", f"{RESLICE} field.nrrd field.nrrd"),
    ("tensors", "reslice --transform field.nrrd -k nearest"),
    ("rgba", "reslice --spacing 0.7"),
    ("long", "reslice --spacing 0.7 -k nearest"),
    ("ushort", "reorient --to SRA then pad --size 4 2 21"),
    ("bytes", "crop --bounds-of -"),
    ("holes", "denoise --sigma 1 --rician -t float"),
    ("grey", "denoise --sigma 70"),
    ("upright", "calc 'x > 800 ? nan : x' then vesselness --scales 0.4"),
    ("grey", "vesselness --scales 0.4 0.6"),
    ("float", "deconvolve --psf gauss:1,0.5,0.5 -n 2"),
    ("grey", "deconvolve --psf gauss:4,0.7 -n 1"),
]


@pytest.fixture(scope="module")
def under_oclgrind(tmp_path_factory):
    caches = tmp_path_factory.mktemp("oclgrind")

    def options_for(traversal, line=""):
        # Oclgrind 21.10 miscounts when the optimiser widens a vector of booleans.
        building = "-cl-opt-disable" if line == BISECTION else "-DDETECTS_RACES"
        options = f"--check-api --data-races --log oclgrind.log --build-options {building}"
        return {
            "under": ["oclgrind", *options.split(), "env", f"LD_PRELOAD={PRELOADED}"],
            "env": {
                "GPUT_TRAVERSAL": traversal,
                "GPUT_DEVICE": "oclgrind",
                # gput does not know of Oclgrind's options, so each has a cache of its own.
                "GPUT_CACHE_DIR": caches / building,
                "GPUT_SPECIALIZE": "1",
            },
        }

    return options_for


@pytest.mark.parametrize("traversal", ["cpu", "gpu"])
@pytest.mark.parametrize(("name", "line"), LINES)
def test_command_is_clean(name, line, traversal, under_oclgrind):
    Path("map.txt").write_text("0 9 200\n255 30 1\n7 7 7\n")
    Path("turn.txt").write_text("1 -0.1 0 0.3\n0.1 1 0.2 0\n0 0 0.8 0\n0 0 0 1\n")
    in_space(noise((3, 19, 3, 3), "int8") / np.float32(99), kind="vector").save("field.nrrd")
    Nrrd(noise((18, 34), "uint8", 1) // 250).save("spots.nrrd")
    checked = run(line, ARRAYS[name], **under_oclgrind(traversal, line))
    result = decode(output_of(checked))
    assert Path("oclgrind.log").read_text() == ""
    usual = run(line, ARRAYS[name])
    assert checked.stderr == usual.stderr
    expected = decode(output_of(usual))
    assert_samples(
        result.data, expected.data, relative=1e-5 if "float" in result.data.dtype.name else 0
    )


@pytest.mark.parametrize("traversal", ["cpu", "gpu"])
@pytest.mark.parametrize("sampler", ["linear", "nearest"])
def test_uneven_slices_are_clean(sampler, traversal, under_oclgrind):
    dicom.save("d", dicom.slices(noise((19, 2, 4), "uint16"), dicom.TILTED, [0, 1, 3, 3.7]))
    line = f"reslice --upright -k {sampler} -i d"
    checked = output_of(run(line, **under_oclgrind(traversal, line)))
    assert Path("oclgrind.log").read_text() == ""
    assert checked == output_of(run(line))


@pytest.mark.parametrize("traversal", ["cpu", "gpu"])
def test_registration_is_clean(traversal, under_oclgrind):
    """A whole registration would take minutes, so unit tests launch its kernels."""
    options = under_oclgrind(traversal)
    tests = [BINARY.parent / "tests/unit_tests", "--gtest_filter=RegistrationKernels.*"]
    result = subprocess.run(
        [*options["under"], *tests], env=environment(options["env"]), capture_output=True
    )
    assert b"[  PASSED  ] 2 tests" in output_of(result)
    assert Path("oclgrind.log").read_text() == ""


@pytest.mark.parametrize("traversal", ["cpu", "gpu"])
def test_diff_is_clean(traversal, under_oclgrind):
    in_space(-ARRAYS["float"].data).save("other.nrrd")
    result = run("diff - other.nrrd -o where.nrrd", ARRAYS["float"], **under_oclgrind(traversal))
    assert result.returncode == 1
    assert Path("oclgrind.log").read_text() == ""


@pytest.mark.parametrize("traversal", ["cpu", "gpu"])
@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("square", "stats --labels - -p 50"),
        ("square", "stats --labels runs.nrrd --mask - -p 10 50"),
        ("square", "copy -t float then stats --labels runs.nrrd -p 10 50"),
        ("square", "copy -t double then stats --labels - --mask runs.nrrd"),
        ("square", "diff - runs.nrrd --labels"),
        ("long", "stats -p 30"),
        ("thick labels", "stats --shape --labels -"),
        (
            "thick labels",
            "flip -a 0 then geometry --like other.nrrd then diff - other.nrrd --surface 1mm",
        ),
    ],
)
def test_regions_are_clean(name, line, traversal, under_oclgrind):
    Nrrd((np.arange(70 * 19, dtype="int32") // 50 % 4).reshape(19, 70).T).save("runs.nrrd")
    ARRAYS["thick labels"].save("other.nrrd")
    checked = run(f"{line} --json", ARRAYS[name], **under_oclgrind(traversal))
    assert Path("oclgrind.log").read_text() == ""
    usual = run(f"{line} --json", ARRAYS[name])
    assert usual.stdout.startswith(b"{")
    assert (checked.stdout, checked.stderr) == (usual.stdout, usual.stderr)


@pytest.mark.parametrize("traversal", ["cpu", "gpu"])
def test_meshes_are_clean(traversal, under_oclgrind):
    line = "mesh --iso 700 --smooth 1 -o {}.stl"
    output_of(run(line.format("checked"), ARRAYS["float"], **under_oclgrind(traversal)))
    assert Path("oclgrind.log").read_text() == ""
    output_of(run(line.format("usual"), ARRAYS["float"]))
    assert Path("checked.stl").read_bytes() == Path("usual.stl").read_bytes()
