"""Series that pydicom writes give their phantom back in the right place, or a refusal."""

import gzip
import os
import shutil
from pathlib import Path

import nibabel
import numpy as np
import pytest
from pydicom import uid
from scipy.interpolate import RegularGridInterpolator

from support import dicom
from support.arrays import decode, load, numbers
from support.compare import assert_close, assert_samples, files_in
from support.dicom import ORIGIN, STEPS, TILTED, enhanced, grid_of, save, slices
from support.programs import (
    FAILURE,
    IS_SANITIZED,
    USAGE,
    apply,
    gput,
    in_least_memory,
    refusal,
    report,
    run,
)
from support.samples import OBLIQUE, in_space, noise

DATA = noise((7, 6, 5), "uint16") % 4096
SERIES = noise((7, 6, 3, 4, 2), "uint16")
SAGITTAL = np.array([[0, 0.5, 0], [0, 0, -0.75], [3, 0, 0]])
TURNED = np.linalg.qr(OBLIQUE)[0] * [[0.4], [0.9], [1.7]]


def assert_phantom(array, data=DATA, steps=STEPS):
    """Slices rise along their normal, so those that were given the other way are reversed."""
    origin = ORIGIN
    if np.linalg.det(steps) < 0:
        origin = ORIGIN + (data.shape[2] - 1) * steps[2]
        data, steps = data[:, :, ::-1], steps * [[1], [1], [-1]]
    assert_samples(array.data, data)
    assert_close(grid_of(array), [*steps, origin], absolute=1e-7)


def volumes(data, attributes_of, **attributes):
    """Slices for each position on the axes after z, all with one instance number."""
    return [
        instance
        for index in np.ndindex(data.shape[3:])
        for instance in slices(
            data[(..., *index)], **{"InstanceNumber": 1} | attributes | attributes_of(*index)
        )
    ]


@pytest.mark.parametrize("steps", [TILTED, SAGITTAL, TURNED], ids=["tilt", "sagittal", "oblique"])
def test_each_voxel_is_in_its_place_whatever_the_names_and_numbers(steps):
    instances = slices(DATA, steps, SliceThickness=9, SpacingBetweenSlices=9)
    for instance, number in zip(instances, [4, 1, 5, 2, 3], strict=True):
        instance.InstanceNumber = number
    save("classic/a/b", instances)
    assert_phantom(apply("copy -i classic"), steps=steps)
    save("enhanced", [enhanced([instances[i] for i in (3, 0, 4, 1, 2)])])
    assert_phantom(apply("copy -i enhanced/"), steps=steps)


def test_nifti_keeps_the_tilt():
    save("d", slices(DATA, TILTED))
    gput("copy -i d -o a.nii")
    affine = nibabel.load("a.nii").affine[:3].T * [-1, -1, 1]
    assert_close(affine, [*TILTED, ORIGIN], absolute=1e-5)


def test_one_file_is_one_slice_also_from_a_pipe():
    [path, *_] = save("d", slices(DATA, SliceThickness=2))
    assert_phantom(apply(f"copy -i {path}"), DATA[..., :1])
    gput(f"copy -i {path} -o slice.png")
    assert_samples(load("slice.png").data, DATA[..., 0])
    assert "gunzip" in refusal(FAILURE, "copy", gzip.compress(path.read_bytes()))
    assert gput("copy", path.read_bytes()) == gput(f"copy -i {path}")


def test_positions_may_be_rounded():
    instances = slices(noise((2, 2, 40), "uint8"), np.diag([1, 1, 0.625]))
    for instance in instances:
        instance.ImagePositionPatient = [f"{x:.1f}" for x in instance.ImagePositionPatient]
    save("d", instances)
    assert_close(grid_of(apply("copy -i d"))[2], [0, 0, 0.625], absolute=0.002)


@pytest.mark.parametrize(
    ("stored", "bits", "slopes", "intercept", "dtype"),
    [
        ("uint16", 12, [1] * 5, -1024, "int16"),
        ("int16", 16, [1] * 5, -1024, "int32"),
        ("uint8", 8, [1, 2, 3, -4, 5], 7, "int16"),
        ("int16", 16, [1, 0.25, 0, 1.5, 1e-3], 0, "float32"),
        ("uint32", 32, [0.001] * 5, 0, "float64"),
    ],
)
def test_each_slice_has_its_own_rescale(stored, bits, slopes, intercept, dtype):
    data = noise(DATA.shape, stored) >> (8 * np.dtype(stored).itemsize - bits)
    instances = slices(data, BitsStored=bits, RescaleIntercept=intercept)
    for instance, slope in zip(instances, slopes, strict=True):
        instance.RescaleSlope = slope
    save("classic", instances)
    save(
        "enhanced",
        [enhanced(instances[::-1], BitsStored=bits)],
        uid.JPEGLosslessSV1 if bits <= 16 else uid.ImplicitVRLittleEndian,
    )
    for folder in ("classic", "enhanced"):
        assert_phantom(
            apply(f"copy -i {folder}"), (data * np.float64(slopes) + intercept).astype(dtype)
        )


@pytest.mark.parametrize(
    ("attributes_of", "spacing"),
    [
        (lambda t: {"InstanceNumber": 9 * t}, None),
        (lambda t: {"TemporalPositionIdentifier": t + 1, "InstanceNumber": 9 - t}, np.nan),
        (lambda t: {"TriggerTime": 40 * t, "InstanceNumber": 9 - t}, 0.04),
        (lambda t: {"AcquisitionNumber": t, "ScanningSequence": "EP", "RepetitionTime": 800}, 0.8),
        (
            lambda t: {
                "AcquisitionDateTime": ["20231231235957", "20231231235959"][t]
                if t < 2
                else f"2024010100000{2 * t - 3}"
            },
            2,
        ),
    ],
)
def test_time_points_make_a_fourth_axis(attributes_of, spacing):
    save("d", volumes(SERIES[..., 0], attributes_of))
    array = apply("copy -i d")
    assert_phantom(array, SERIES[..., 0])
    assert ("time" in array.fields.get("labels", "")) == (spacing is not None)
    found = numbers(array.fields.get("spacings", "nan"))[-1:]
    assert_close(found, [np.nan if spacing is None else spacing])


def test_midnight_and_a_varying_echo_time_do_not_change_the_order():
    times, echoes = ["235957", "235959", "000001", "000003"], [1.42, 1.38, 1.38, 1.42]
    save("night", volumes(SERIES[..., 0], lambda t: {"AcquisitionTime": times[t]}))
    save(
        "echo",
        volumes(
            SERIES[..., 0],
            lambda t: {"AcquisitionNumber": t, "EchoTime": echoes[t], "TriggerTime": 2000 * t},
        ),
    )
    for folder in ("night", "echo"):
        array = apply(f"copy -i {folder}")
        assert_phantom(array, SERIES[..., 0])
        assert array.fields["spacings"] == "nan nan nan 2"


def test_a_setting_that_varies_is_listed():
    times = [100, 1100, 180, 2000]
    save("d", volumes(SERIES[..., 0], lambda t: {"InstanceNumber": t, "InversionTime": times[t]}))
    array = apply("copy -i d")
    assert array.key_values["axis 3 index values"] == "100 1100 180 2000"
    assert "inversion time" in array.fields["labels"]


def test_acquisitions_are_one_stack_unless_they_overlap():
    def acquired(numbers, at=None, **attributes):
        instances = slices(DATA[..., :4], at=at, **attributes)
        for instance, number in zip(instances, numbers, strict=True):
            instance.AcquisitionNumber = number
        return instances

    save("steps", acquired([1, 1, 2, 2]))
    save("interleaved", acquired([1, 2, 1, 2], Modality="MR"))
    for folder in ("steps", "interleaved"):
        assert_phantom(apply(f"copy -i {folder}"), DATA[..., :4])
    save("phases", acquired([1, 2, 1, 2]))
    save("moved", acquired([1, 2, 1, 2], [0, 0.1, 1, 1.1], Modality="MR"))
    for folder in ("phases", "moved"):
        assert "acquisition 2" in refusal(FAILURE, f"reslice --upright -i {folder}")


def test_reslice_surrounds_a_ct_with_air():
    save("d", slices(DATA, TILTED, RescaleSlope=1, RescaleIntercept=-1000, BitsStored=12))
    assert apply("reslice --upright -i d").data.min() == -1024


def test_uneven_time_points_keep_their_times():
    times = [5000, 15000, 45000, 105000]
    save(
        "d",
        volumes(
            SERIES[..., 0], lambda t: {"FrameReferenceTime": times[t]}, Modality="PT", Units="BQML"
        ),
    )
    array = apply("copy -i d")
    assert array.key_values["axis 3 index values"] == "0 10 40 100"
    assert (array.fields["sample units"], "spacings" in array.fields) == ("BQML", False)


def test_echoes_follow_the_time_points():
    instances = volumes(
        SERIES, lambda t, e: {"TemporalPositionIdentifier": t + 1, "EchoTime": 5 + 7 * e}
    )
    save("classic", instances)
    order = np.random.default_rng(0).permutation(len(instances))
    save("enhanced", [enhanced([instances[i] for i in order[half::2]]) for half in (0, 1)])
    for folder in ("classic", "enhanced"):
        array = apply(f"copy -i {folder}")
        assert_phantom(array, SERIES)
        assert array.key_values["axis 4 index values"] == "5 12"


def test_diffusion_volumes_are_not_mixed_by_scrambled_numbers():
    instances = volumes(SERIES[..., 0], lambda t: {"DiffusionBValue": 500.0 * t}, Modality="MR")
    for number, instance in enumerate(instances):
        instance.InstanceNumber = (number // 3 + number % 3) % 4
    save("d", instances)
    result = run("copy -i d")
    assert_phantom(decode(result.stdout), SERIES[..., 0])
    assert "gradients are not read" in result.stderr


def test_dynamic_ct_with_a_uid_for_each_volume():
    def attributes_of(t):
        return {"SeriesInstanceUID": f"2.25.{9 - t}", "AcquisitionNumber": t, "InstanceNumber": t}

    save("d", volumes(SERIES[..., 0], attributes_of))
    assert_phantom(apply("copy -i d"), SERIES[..., 0])


def test_dose_and_gamma_camera_frames_have_offsets():
    [first] = slices(DATA[..., :1])
    frames = DATA.T
    common = {
        name: first[name].value for name in ("ImagePositionPatient", "ImageOrientationPatient")
    }
    dose = dicom.image(
        frames,
        **common,
        PixelSpacing=first.PixelSpacing,
        DoseGridScaling=0.5,
        GridFrameOffsetVector=[0, -2, -4, -6, -8],
    )
    spect = dicom.image(
        frames,
        Modality="NM",
        PixelSpacing=first.PixelSpacing,
        SpacingBetweenSlices=-2,
        SliceVector=[1, 2, 3, 4, 5],
        DetectorInformationSequence=[dicom.item(**common)],
    )
    backward = STEPS * [[1], [1], [-1]]
    assert_phantom(apply("copy", dicom.encode(dose)), DATA / np.float32(2), backward)
    assert_phantom(apply("copy", dicom.encode(spect)), DATA, backward)


@pytest.mark.parametrize("at", [[0, 1, 3, 4, 5], [0, 0.4, 1.9, 2.3, 7]], ids=["missing", "uneven"])
@pytest.mark.parametrize("sampler", ["linear", "nearest"])
def test_reslice_takes_uneven_slices_from_their_true_places(at, sampler, traversals):
    data = noise((19, 6, 5), "uint8")
    paths = save("d", slices(data, TILTED, at, RescaleSlope=0.5))
    message = refusal(FAILURE, "mip -i d")
    assert "uneven" in message
    assert paths[2 if at[1] == 1 else 4].name in message
    steps = np.array([[0.31, 0.02, 0.05], [0, 0.43, 0.11], [0.03, -0.02, 0.77]])
    in_space(np.zeros((33, 12, 28), "uint8"), steps, origin=ORIGIN - 1.003).save("like.nrrd")
    line = f"reslice -i d --like like.nrrd -k {sampler} --background -1"
    array = apply(line)
    *steps, origin = grid_of(array)
    places = (
        np.moveaxis(np.indices(array.data.shape), 0, -1) @ steps + origin - ORIGIN
    ) @ np.linalg.inv(TILTED)
    ends = np.array([[0, 0, 0], [18, 5, at[-1]]])
    margins = np.array([[1, 1, at[1]], [1, 1, at[-1] - at[-2]]]) / 2
    inside = ((places >= ends[0] - margins[0]) & (places < ends[1] + margins[1])).all(axis=-1)
    interpolate = RegularGridInterpolator((range(19), range(6), at), data / 2, sampler)
    assert 0.2 < inside.mean() < 0.9
    assert_close(array.data, np.where(inside, interpolate(places.clip(*ends)), -1), absolute=1e-3)
    for env in traversals:
        assert in_least_memory(line, env=env)[0] == gput(line)


def test_reslice_fills_in_a_missing_slice():
    save("d", slices(DATA * 2, np.diag([1, 1, 2]), [0, 1, 3, 4, 5]))
    whole = np.insert(DATA * 2, 2, DATA[..., 1] + DATA[..., 2], axis=2)
    assert_phantom(apply("reslice --upright -i d"), whole, np.diag([1, 1, 2]))
    assert "uneven" in refusal(FAILURE, "copy -i d then reslice --upright")


def test_copies_of_slices_are_passed_over():
    save("d", slices(DATA))
    save("d/again", slices(DATA)[1:3], uid.RLELossless)
    assert_phantom(apply("copy -i d"))


def test_slices_that_fill_no_grid_are_refused_by_name():
    def changed(**attributes):
        instances = slices(DATA)
        instances[2].update(attributes)
        return instances

    def in_time(t, _):
        return {"TemporalPositionIdentifier": t + 1}

    timed = volumes(SERIES[..., :1], in_time)
    echoes = volumes(SERIES[:, :, :, :1], lambda _, e: {"EchoTime": 5 + 7 * e})
    shifted = dicom.decimals(ORIGIN + 2 * STEPS[2] + [3, 0, 0])
    numbered = volumes(SERIES[..., 0], lambda t: {"AcquisitionNumber": t})
    moved = slices(DATA, TemporalPositionIdentifier=1)
    moved += slices(DATA, at=np.arange(5) + 0.1, TemporalPositionIdentifier=2)
    part = {"ConcatenationUID": "2.25.4", "InConcatenationTotalNumber": 3}
    cases = {
        "patient IDs": slices(DATA, PatientID="a")[:3] + slices(DATA, PatientID="b")[3:],
        "frames of reference": slices(DATA, FrameOfReferenceUID="2.25.5")[:4]
        + slices(DATA, FrameOfReferenceUID="2.25.6")[4:],
        "real-world lookup": changed(
            SOPClassUID=uid.ParametricMapStorage,
            RealWorldValueMappingSequence=[dicom.item(RealWorldValueLUTData=[1.0, 5.0])],
        )[2:3],
        "acquired together": numbered[1:-2],
        "temporal position 2 is followed by 4": timed[:6] + timed[9:],
        "different positions": moved,
        "concatenation of 3": [enhanced(slices(DATA)[z : z + 2], **part) for z in (0, 2)],
        "no RescaleIntercept": changed(RescaleIntercept=-1024),
        "other pixels": [*slices(DATA), slices(DATA + 1)[2]],
        "duplicated": [*slices(DATA), slices(DATA, InstanceNumber=9)[2]],
        "slice is missing or": timed[:-1],
        "time point of": timed[1:4] + timed[6:9] + timed[4:6] + timed[9:10],
        "echo or": echoes[:2] + echoes[5:],
        "one line": changed(ImagePositionPatient=shifted),
        "ImagePositionPatient has 2": changed(ImagePositionPatient=[1, 2]),
        "right angles": changed(ImageOrientationPatient=[1, 0, 0, 1, 0, 0]),
        "mosaic": changed(ImageType=["ORIGINAL", "PRIMARY", "M", "MOSAIC"]),
        "whole slide": changed(TotalPixelMatrixColumns=99),
        "lookup table": changed(ModalityLUTSequence=[dicom.item(LUTDescriptor=[2, 0, 16])]),
    }
    for number, (cause, instances) in enumerate(cases.items()):
        save(str(number), instances)
        message = refusal(FAILURE, f"copy -i {number} -o out.nrrd")
        assert cause in message
        assert "IM00" in message
    assert not Path("out.nrrd").exists()


def test_a_study_is_listed_and_picked_from():
    def series(data, number, steps=STEPS, **attributes):
        own = {"SeriesInstanceUID": f"2.25.{99 - number}", "SeriesNumber": number}
        return slices(data, steps, **own | attributes)

    phase = {"Modality": "MR", "ImageType": ["ORIGINAL", "PRIMARY", "P"]}
    parts = [
        series(DATA, 2, SeriesDescription="Thorax"),
        series(DATA[..., :1], 2, SAGITTAL, InstanceNumber=7),
        series(DATA + 1, 10, Modality="MR"),
        series(DATA + 2, 10, **phase, InstanceNumber=7),
        series(DATA + 3, 11, AcquisitionNumber=1),
        series(DATA[..., :3], 11, AcquisitionNumber=2, InstanceNumber=7),
    ]
    save("study", [instance for part in parts for instance in part])
    message = refusal(FAILURE, "mip -i study")
    assert "6 images; name one, as study#0" in message
    assert "Thorax" not in message
    assert [image["name"] for image in report("head study")["files"][0]["images"]] == [
        "series 2, CT, axial: Thorax",
        "series 2, CT, sagittal",
        "series 10, MR, axial",
        "series 10, MR, axial, phase",
        "series 11, CT, axial, acquisition 1",
        "series 11, CT, axial, acquisition 2",
    ]
    Path("list").write_text("study#0 # the CT\nstudy/#3\nstudy#5\n")
    gput("copy --files-from list -o '{dir}/out/{stem}.nrrd'")
    for number, data in {0: DATA, 3: DATA + 2, 5: DATA[..., :3]}.items():
        assert_phantom(load(f"out/study_{number}.nrrd"), data)


def test_stray_files_are_passed_over():
    save("1.2.3/d", slices(DATA))
    document = dicom.item(
        SOPClassUID=uid.BasicTextSRStorage, SOPInstanceUID="2.25.5", SeriesInstanceUID="2.25.2"
    )
    strays = {
        "report": dicom.encode(document),
        "README": b"text",
        ".DS_Store": b"",
        "._IM0001": b"\0\5\x16\7",
    }
    for name, content in strays.items():
        Path("1.2.3/d", name).write_bytes(content)
    os.mkfifo("1.2.3/d/IM0099")
    Path("1.2.3/d/loop").symlink_to("..")
    result = run("copy -i 1.2.3/ -o '{dir}/{stem}.nrrd'")
    assert (result.returncode, result.stderr) == (0, "")
    assert_phantom(load("1.2.3.nrrd"))
    assert "structured report" in refusal(FAILURE, "copy -i 1.2.3/d/report")


@pytest.mark.parametrize(
    "syntax", [uid.ImplicitVRLittleEndian, uid.JPEGLosslessSV1, uid.DeflatedExplicitVRLittleEndian]
)
def test_a_last_slice_that_is_cut_anywhere_is_named(syntax):
    last = save("d", slices(DATA[..., :3]), syntax)[-1]
    content = last.read_bytes()
    lengths = range(0, len(content) - 9, 13)
    for length in lengths:
        shutil.copytree("d", f"cut{length}")
        Path(f"cut{length}", last.name).write_bytes(content[:length])
    result = run(f"copy -o '{{stem}}.nrrd' -i {' '.join(f'cut{length}' for length in lengths)}")
    assert result.stderr.count(f"{last.name}: ") == len(lengths), result.stderr
    assert not list(Path().glob("*.nrrd"))


def test_a_lost_slice_is_named_whatever_its_name():
    save("d", slices(DATA))
    Path("d/notes.dcm").write_text("no slice")
    assert_phantom(apply("copy -i d"))
    Path("d/3fa9.dcm").touch()
    assert "3fa9.dcm: it is empty" in refusal(FAILURE, "copy -i d")
    Path("d/3fa9.dcm").unlink()
    Path("d/3fa9").symlink_to("not fetched")
    assert "3fa9: cannot open" in refusal(FAILURE, "copy -i d")


def test_dicom_is_never_replaced():
    paths = save("d", slices(DATA))
    before = files_in("d")
    assert "would replace" in refusal(USAGE, f"copy -i d -f nrrd -o {paths[0]}")
    assert "would replace" in refusal(USAGE, f"copy -i {paths[0]} -f nrrd -o {paths[0]}")
    assert "does not write" in refusal(USAGE, "copy -i d -o a.dcm")
    assert files_in("d") == before
    for _ in range(2):
        gput("copy -i d -o d/a.nrrd")


def test_depth_has_a_limit():
    save("/".join("d" * 34), slices(DATA))
    assert "32 levels" in refusal(FAILURE, "head d")
    assert_phantom(apply("copy -i d/d"))


def test_long_series_is_read_in_parts_within_the_memory():
    data = noise((256, 256, 4), "uint16")
    content = [dicom.encode(instance) for instance in slices(data, np.eye(3), [1e6] * 4)]
    Path("d").mkdir()
    count = 40 if IS_SANITIZED else 600
    for z in range(count):
        Path(f"d/{z}").write_bytes(content[z % 4].replace(b"1000100", b"%7d" % z))
    line = "project -a 2 -m max --memory 8M -i d --device cpu"  # A driver has memory of its own.
    array = apply(line, under=["time", "-f", "%M", "-o", "peak.txt"])
    assert_samples(array.data, data.max(axis=2))
    assert IS_SANITIZED or int(Path("peak.txt").read_text()) < 45_000
    part = apply("crop -min 9 20 5 -max 40 M 7 --memory 8M -i d")
    assert_samples(part.data, data[9:41, 20:, 1:])
    assert_samples(apply("slice -a 0 -p 3 -i d").data, np.tile(data[3], count // 4))
