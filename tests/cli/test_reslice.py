"""`reslice` gives SimpleITK's samples, and a header that is true."""

from pathlib import Path

import nibabel
import numpy as np
import pytest
import SimpleITK as itk
import tifffile
from scipy.spatial.transform import Rotation

from support.arrays import TYPES, Nrrd, decode, load, numbers, save_png
from support.compare import assert_close, assert_fields, assert_samples
from support.other_formats import affine_of
from support.programs import FAILURE, ROOT, USAGE, apply, gput, in_least_memory, refusal, run
from support.samples import OBLIQUE, in_space, noise
from support.segments import assert_extents_cover, segments_of

REPORTS = ROOT / "tests/fixtures/reports"
TURN = ROOT / "data/turn.tfm"
PLACE = ("space", "space directions", "space origin")
INTERPOLATORS = {"nearest": itk.sitkNearestNeighbor, "tent": itk.sitkLinear}


def as_simpleitk(source, like, transform=None, kernel="tent", background=0.0):
    result = itk.Resample(
        itk.ReadImage(source, itk.sitkFloat64),
        itk.ReadImage(like),
        transform or itk.Transform(),
        INTERPOLATORS[kernel],
        background,
    )
    return itk.GetArrayFromImage(result).T


def assert_blended(actual, exact, scale):
    """To within the rounding of the type, and of the arithmetic for samples of this size."""
    is_double = actual.dtype.itemsize > 2 and actual.dtype != "float32"
    rounding = 0 if actual.dtype.kind == "f" else 0.5
    assert_close(actual, exact, absolute=rounding + scale * (1e-12 if is_double else 1e-6))


def random_grid(rng, dtype):
    """Turned, stretched, perhaps sheared or mirrored, near the middle of the world."""
    shape = tuple(rng.integers(9, 40, 3))
    steps = np.diag(rng.uniform(20, 30, 3) / shape * rng.choice([-1, 1], 3))
    steps[2, 1] += rng.choice([0, 0.4]) * steps[2, 2]
    steps = steps @ Rotation.from_rotvec(rng.normal(size=3)).as_matrix()
    origin = rng.uniform(-3, 3, 3) - (np.array(shape) - 1) / 2 @ steps
    data = noise(shape, dtype, rng.integers(1000))
    return in_space(data, steps, origin=origin, space=rng.choice(["LPS", "RAS"]))


def disturbed(transform, seed=0):
    """The same kind of transform, some way from the identity and about another centre."""
    rng = np.random.default_rng(seed)
    near = np.array(transform.GetParameters())
    transform.SetParameters(near + rng.uniform(-0.2, 0.2, len(near)))
    fixed = np.array(transform.GetFixedParameters())
    count = min(len(fixed), transform.GetDimension())
    fixed[:count] = rng.uniform(-4, 4, count)
    transform.SetFixedParameters(fixed)
    return transform


@pytest.mark.parametrize("kernel", INTERPOLATORS)
@pytest.mark.parametrize("dtype", TYPES)
def test_random_grids_match_simpleitk_in_any_memory(dtype, kernel):
    seed = [TYPES.index(dtype), len(kernel)]
    rng = np.random.default_rng(seed)
    source = random_grid(rng, dtype).save("in.nrrd")
    reference = random_grid(rng, "uint8").save("like.nrrd")
    transform = disturbed(itk.AffineTransform(3), seed)
    itk.WriteTransform(transform, "t.tfm")
    line = f"reslice -i in.nrrd --like like.nrrd --transform t.tfm -k {kernel} --background 7"
    content = gput(line)
    result = decode(content)
    assert_fields(result, reference, PLACE)
    assert 0.1 < np.mean(result.data != 7) < 1
    if kernel == "tent":
        exact = as_simpleitk("in.nrrd", "like.nrrd", transform, kernel, 7)
        assert result.data.dtype == dtype
        assert_blended(result.data, exact, float(source.data.max()))
    else:
        # Doubles cannot hold every sample, so SimpleITK picks their numbers.
        source.with_data(np.arange(source.data.size).reshape(source.data.shape)).save("n.nrrd")
        picks = as_simpleitk("n.nrrd", "like.nrrd", transform, kernel, -1).astype(int)
        assert_samples(result.data, np.append(source.data, np.array(7, dtype))[picks])
    assert in_least_memory(line, size="12K")[0] == content


@pytest.mark.parametrize(
    ("dtype", "kernel"),
    [("uint16", "tent"), ("float32", "cubic"), ("int32", "tent"), ("int64", "nearest")],
)
def test_traversals_and_streams_give_the_same_bytes(dtype, kernel, other_traversal):
    source = in_space(noise((2, 61, 47, 39), dtype), kind="list")
    if dtype == "float32":
        source.data[:, ::9, ::7, -1], source.data[:, 0, ::5, ::6] = np.inf, np.nan
    source.save("in.nrrd").save("packed.nrrd", "gzip")
    line = f"reslice --transform {TURN} --upright -k {kernel}"
    content = gput(f"{line} -i in.nrrd")
    assert gput(f"{line} -i in.nrrd", env=other_traversal) == content
    assert in_least_memory(f"{line} -i packed.nrrd", size="400K", env=other_traversal)[0] == content


def euler_in_the_other_order():
    transform = itk.Euler3DTransform()
    transform.SetComputeZYX(True)
    return transform


KINDS = {
    "euler": itk.Euler3DTransform,
    "euler-zyx": euler_in_the_other_order,
    "versor": itk.VersorTransform,
    "rigid": itk.VersorRigid3DTransform,
    "similarity": itk.Similarity3DTransform,
    "scale": lambda: itk.ScaleTransform(3),
    "scale-versor": itk.ScaleVersor3DTransform,
    "skew": itk.ScaleSkewVersor3DTransform,
    "translation": lambda: itk.TranslationTransform(3),
    "composite": lambda: itk.CompositeTransform(
        [disturbed(itk.Euler3DTransform(), 1), itk.AffineTransform(3)]
    ),
    "affine-2d": lambda: itk.AffineTransform(2),
    "euler-2d": itk.Euler2DTransform,
    "similarity-2d": itk.Similarity2DTransform,
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_linear_kind_that_simpleitk_writes(kind):
    transform = disturbed(KINDS[kind]())
    itk.WriteTransform(transform, "t.tfm")
    if transform.GetDimension() == 3:
        in_space(noise((13, 11, 9), "float32"), space="RAS").save("in.nrrd")
    else:
        Nrrd(noise((23, 17), "float32"), {"spacings": "0.5 0.75"}).save("in.nrrd")
    exact = as_simpleitk("in.nrrd", "in.nrrd", itk.ReadTransform("t.tfm"))
    assert_blended(apply("reslice -i in.nrrd --transform t.tfm").data, exact, 1000)


def test_a_matrix_as_windows_writes_it_and_its_inverse(volume):
    transform = disturbed(itk.AffineTransform(3))
    transform.SetCenter([0, 0, 0])
    matrix = np.eye(4)
    matrix[:3] = np.c_[np.reshape(transform.GetMatrix(), (3, 3)), transform.GetTranslation()]
    rows = "".join("\t".join(map(str, row)) + " \r\n" for row in matrix)
    Path("m.txt").write_bytes(f"\ufeff# moving to fixed\r\n{rows}\r\n".encode())
    for words, wanted in (("", transform), ("--invert", transform.GetInverse())):
        result = apply(f"reslice -i in.nrrd --transform lps:m.txt {words}")
        assert_blended(result.data, as_simpleitk("in.nrrd", "in.nrrd", wanted), 3000)


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64"])
def test_cubic_is_catmull_rom_and_is_clamped(dtype):
    source = in_space(noise((12, 9, 7), dtype), np.eye(3))
    exact = source.data.astype(float)
    for axis, size in enumerate(exact.shape):
        positions = (np.arange(2 * size) - 0.5) / 2
        taps = np.floor(positions).astype(int)[:, None] + np.arange(-1, 3)
        x = abs(taps - positions[:, None])
        weights = np.where(x < 1, 1.5 * x**3 - 2.5 * x**2 + 1, -0.5 * x**3 + 2.5 * x**2 - 4 * x + 2)
        near = np.moveaxis(exact, axis, -1)[..., taps.clip(0, size - 1)]
        exact = np.moveaxis((near * weights).sum(axis=-1), -1, axis)
    exact = exact.clip(0, 255) if dtype == "uint8" else exact
    assert_blended(apply("reslice --spacing 0.5 -k cubic", source).data, exact, 1000)


@pytest.mark.parametrize("dtype", ["float32", "uint64"])
def test_a_grid_that_was_rounded_to_floats_changes_no_sample(dtype):
    source = in_space(noise((30, 20, 10), dtype)).save("in.nrrd")
    source.data[3, 4, 5] = np.nan if dtype == "float32" else 2**64 - 1
    gput("reorient --to SAL -i in.nrrd -o like.nii")
    result = apply("reslice --like like.nii", source)
    assert_samples(result.data, apply("reorient --to SAL", source).data)


def test_lps_and_ras_mix():
    lps, ras = REPORTS / "28-lps.nrrd", REPORTS / "28-ras.nrrd"
    assert_samples(apply(f"2op max {lps} {ras}").data, load(lps).data)
    for source, like in ((lps, ras), (ras, lps)):
        assert_samples(apply(f"reslice -i {source} --like {like}").data, load(like).data)
        assert not run(f"reslice -k linear -i {source} --like {like} then 2op max - {like}").stderr


def test_spacing_makes_the_grid_of_resample(volume):
    result = apply("reslice --spacing 0.7 = 0.09cm -i in.nrrd").save("out.nrrd")
    assert_fields(result, apply("resample --spacing 0.7 = 0.09cm -i in.nrrd"))
    assert_blended(result.data, as_simpleitk("in.nrrd", "out.nrrd"), 3000)


@pytest.mark.parametrize("space", ["LPS", "RAS"])
@pytest.mark.parametrize("directions", [OBLIQUE, OBLIQUE[[1, 2, 0]] * -1], ids=["axial", "turned"])
def test_upright_covers_the_volume_and_no_more(directions, space):
    source = in_space(noise((14, 12, 9), "int16"), directions, space=space).save("in.nrrd")
    result = apply("reslice --upright -i in.nrrd").save("out.nrrd")
    before, after = (np.r_[affine_of(array), [[0, 0, 0, 1]]] for array in (source, result))
    assert nibabel.aff2axcodes(after) == nibabel.aff2axcodes(before)
    assert np.count_nonzero(after[:3, :3]) == 3
    assert_close(abs(after[:3, :3]).sum(axis=0), np.linalg.norm(directions, axis=1), absolute=1e-12)
    corners = np.indices((2, 2, 2)).reshape(3, 8).T * source.data.shape - 0.5
    inside = nibabel.affines.apply_affine(np.linalg.inv(after) @ before, corners) + 0.5
    for margin in (inside.min(axis=0), result.data.shape - inside.max(axis=0)):
        assert ((margin > -0.01) & (margin < 0.5)).all()
    assert_blended(result.data, as_simpleitk("in.nrrd", "out.nrrd"), 32768)


def test_upright_removes_gantry_tilt_and_keeps_the_slices():
    source = in_space(noise((8, 6, 5), "int16"), [[1, 0, 0], [0, 1, 0], [0, 2, 3]])
    result = apply("reslice --upright --background -1000", source)
    assert result.fields["space directions"] == "(1,0,0) (0,1,0) (0,0,3)"
    expected = np.full((8, 16, 5), -1000, "int16")
    for z in range(5):
        expected[:, 1 + 2 * z : 7 + 2 * z, z] = source.data[..., z]
    assert_samples(result.data, expected)


def test_upright_follows_the_transform():
    source = in_space(noise((8, 6, 5), "int16"), np.eye(3), origin=[0, 0, 0], space="RAS")
    itk.WriteTransform(itk.TranslationTransform(3, [100, 0, 7]), "t.tfm")
    result = apply("reslice --upright --transform t.tfm", source)
    assert_samples(result.data, source.data)
    assert result.fields["space origin"] == "(100,0,-7)"


@pytest.mark.parametrize("order", ["3 0 1 2 4", "0 1 3 2 4", "4 0 3 1 2", "0 1 2 3 4"])
def test_channels_and_series_on_any_side(order):
    data = noise((19, 8, 7, 3, 2), "int16")
    single = in_space(data[..., 0, 0])
    fields = {name: single.fields[name] for name in PLACE}
    fields["space directions"] += " none none"
    Nrrd(data, {**fields, "kinds": "domain domain domain RGB-color time"}).save("in.nrrd")
    line = f"reslice --transform {TURN}"
    content = gput(f"permute -p {order} -i in.nrrd then {line}")
    result = decode(content)
    assert_fields(result, apply(f"permute -p {order} -i in.nrrd"), (*PLACE, "kinds"))
    layers = result.data.transpose(np.argsort(numbers(order)))
    for layer in [(0, 0), (2, 1)]:
        alone = apply(line, single.with_data(data[..., layer[0], layer[1]]))
        assert_samples(layers[..., layer[0], layer[1]], alone.data)
    assert in_least_memory(f"permute -p {order} -i in.nrrd then {line}", size="8K")[0] == content


def test_a_picture_in_space_takes_one_plane_and_goes_back(volume):
    gput("slice -a 1 -p 5 -i in.nrrd -o plane.nrrd")
    picture = apply("reslice -i in.nrrd --like plane.nrrd")
    assert_samples(picture.data, volume.data[:, 5])
    assert_fields(picture, load("plane.nrrd"))
    expected = np.zeros_like(volume.data)
    expected[:, 5] = picture.data
    assert_samples(apply("reslice --like in.nrrd -k nearest", picture).data, expected)


def test_files_with_no_space_share_a_corner():
    fine, coarse = noise((8, 6), "uint8"), noise((4, 3), "uint8")
    for name, data, resolution in (("fine.tif", fine, 2), ("coarse.tif", coarse, 1)):
        details = {"resolution": (resolution, resolution), "metadata": {"unit": "um"}}
        tifffile.imwrite(name, data.T, imagej=True, **details)
    doubled = coarse.repeat(2, axis=0).repeat(2, axis=1)
    for words in ("--like fine.tif", "--spacing 500nm"):
        result = apply(f"reslice -i coarse.tif {words} -k nearest")
        assert_samples(result.data, doubled)
        assert result.fields["spacings"] == "0.5 0.5"
    save_png("colour.png", np.stack([coarse] * 3))
    result = apply("reslice -i colour.png --spacing 0.5 -k nearest")
    assert_samples(result.data, np.stack([doubled] * 3))
    save_png("grey.png", fine)
    cut = run("reslice -i grey.png --like colour.png")
    assert "neither file has a spacing" in cut.stderr
    assert_samples(decode(cut.stdout).data, fine[:4, :3])
    assert "geometry --spacing" in refusal(FAILURE, "reslice -i grey.png --like fine.tif")


def test_a_transform_counts_from_the_first_pixel_as_itk_does():
    Nrrd(noise((23, 17), "float32"), {"spacings": "0.5 0.75"}).save("in.nrrd")
    Nrrd(noise((9, 11), "uint8"), {"spacings": "1.25 1"}).save("like.nrrd")
    transform = disturbed(itk.Euler2DTransform())
    itk.WriteTransform(transform, "t.tfm")
    result = apply("reslice -i in.nrrd --like like.nrrd --transform t.tfm")
    assert_blended(result.data, as_simpleitk("in.nrrd", "like.nrrd", transform), 1000)


def test_units_are_converted():
    source = in_space(noise((9, 8, 7), "uint8"))
    source.fields["space units"] = '"mm" "mm" "mm"'
    like = in_space(source.data, 1000 * OBLIQUE)
    like.fields["space units"] = '"um" "um" "um"'
    like.save("like.nrrd")
    result = apply("reslice --like like.nrrd", source)
    assert_samples(result.data, source.data)
    assert_fields(result, like, (*PLACE, "space units"))


@pytest.mark.parametrize("encoding", ["raw", "gzip"])
def test_only_the_header_of_the_reference_is_read(volume, encoding):
    header = volume.encode(encoding).partition(b"\n\n")[0]
    Path("like.nrrd").write_bytes(header + b"\n\nnot the samples")
    assert_samples(apply("reslice -i in.nrrd --like like.nrrd").data, volume.data)


def test_the_reference_may_come_down_the_chain(volume):
    result = apply("crop -min 2 3 4 -max M M M -i in.nrrd then reslice --like - -i in.nrrd")
    assert_samples(result.data, volume.data[2:, 3:, 4:])


def test_each_input_of_a_batch_has_its_own_grid_and_transform():
    for seed, stem in enumerate("abc"):
        rng = np.random.default_rng(seed)
        random_grid(rng, "int16").save(f"{stem}.nrrd")
        random_grid(rng, "uint8").save(f"like/{stem}.nrrd")
        itk.WriteTransform(disturbed(itk.Euler3DTransform(), seed), f"{stem}.tfm")
    Path("b.tfm").unlink()
    line = "reslice -i a.nrrd b.nrrd c.nrrd --like like/{stem}.nrrd --transform {stem}.tfm"
    result = run(f"{line} -o out/{{stem}}.nrrd")
    assert result.returncode == FAILURE
    assert "b.tfm: cannot read" in result.stderr
    for stem in "ac":
        exact = as_simpleitk(f"{stem}.nrrd", f"like/{stem}.nrrd", itk.ReadTransform(f"{stem}.tfm"))
        assert_blended(load(f"out/{stem}.nrrd").data, exact, 32768)
    assert "would replace a.tfm" in refusal(USAGE, f"{line} -f nrrd -o {{stem}}.tfm")


def test_a_label_map_keeps_its_labels_and_extents():
    line = f"reslice -i {REPORTS}/21-two.seg.nrrd --transform {TURN} --upright --spacing 0.5"
    result = run(line)
    assert not result.stderr
    labels = decode(result.stdout)
    assert set(np.unique(labels.data)) == {0, 2, 4}
    assert_extents_cover(labels, slack=12)
    for segment in segments_of(labels):
        low, high = numbers(segment["Extent"]).reshape(3, 2).T
        assert (high - low + 1 < labels.data.shape).all()
    assert not segments_of(apply(f"{line} -k tent"))


@pytest.mark.parametrize("has_frame", [True, False])
def test_gradients_turn_with_the_volume(has_frame):
    scan = load(REPORTS / "23-dwi.nrrd")
    frame = numbers(scan.fields["measurement frame"]).reshape(3, 3).T
    if not has_frame:
        frame = np.eye(3)
        del scan.fields["measurement frame"]
    turn = np.reshape(itk.Euler3DTransform(itk.ReadTransform(str(TURN))).GetMatrix(), (3, 3))
    result = apply(f"reslice --like {REPORTS}/28-ras.nrrd --transform {TURN}", scan)
    assert result.key_values == scan.key_values
    turned = numbers(result.fields["measurement frame"]).reshape(3, 3).T
    assert_close(turned, np.diag([-1, -1, 1]) @ turn.T @ frame, absolute=1e-12)


@pytest.mark.parametrize(
    ("own", "theirs"), [("0", None), (None, "0"), ("0", "0"), (None, "4"), ("4", None)]
)
def test_the_form_code_is_that_of_the_grid(volume, own, theirs):
    for name, code in (("in.nrrd", own), ("like.nrrd", theirs)):
        Nrrd(volume.data, volume.fields, {"sform_code": code} if code else {}).save(name)
    line = "reslice -i in.nrrd --like like.nrrd"
    if (own == "0") != (theirs == "0"):
        assert "geometry --axes" in refusal(FAILURE, line)
    else:
        assert apply(line).key_values.get("sform_code") == (None if theirs == "0" else theirs)


def test_a_grid_that_misses_the_volume_gets_a_note():
    itk.WriteTransform(itk.TranslationTransform(3, [0.5, 500, 0]), "t.tfm")
    result = run(
        "reslice --transform t.tfm --background nan", in_space(noise((5, 4, 3), "float32"))
    )
    assert np.isnan(decode(result.stdout).data).all()
    assert "misses the input" in result.stderr


ITK = "#Insight Transform File V1.0\nTransform: "


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 0 0 0\n0 1 0 0\n1 1 0 0\n0 0 0 1", "singular"),
        ("1 0 0 0\n0 1 0 0\n0 0 1 0\n5 0 0 1", "not affine"),
        ("1 0 0 1e15\n0 1 0 0\n0 0 1 0\n0 0 0 1", "2^29 voxels"),
        ("1 0 0\n0 1 0\n0 0 1", "4x4"),
        ("", "4x4"),
        ("\x89HDF\r\n\x1a\n\0\0", ".tfm"),
        (f"{ITK}BSplineTransform_double_3_3\nParameters: 0 0", "BSplineTransform"),
        (f"{ITK}Similarity3DTransform_double_2_2\nParameters: 0 0 0 0 0 0 1", "not an affine"),
        (f"{ITK}AffineTransform_double_3_3\nParameters: 1 0 0", "12 parameters"),
        (f"{ITK}TranslationTransform_double_3_3\nParameters: 1 nan 0", "finite"),
        (f"{ITK}ScaleTransform_double_3_3\nParameters: 1 0 1", "singular"),
        (f"{ITK}IdentityTransform_double_3_3\n{ITK}IdentityTransform_double_3_3", "2 transforms"),
    ],
)
def test_bad_transforms_are_refused(volume, text, cause):
    Path("t.txt").write_text(text)
    assert cause in refusal(FAILURE, "reslice -i in.nrrd --transform lps:t.txt")


@pytest.mark.parametrize(
    ("status", "words", "cause"),
    [
        (USAGE, "-i in.nrrd", "--like"),
        (USAGE, "-i in.nrrd --upright --invert", "--transform"),
        (USAGE, "-i in.nrrd --spacing 1 0 1", "greater than 0"),
        (FAILURE, "-i in.nrrd --spacing 1 1", "3 spatial"),
        (FAILURE, "-i in.nrrd --spacing 0.005", "check the spacing"),
        (FAILURE, "-i in.nrrd --spacing 1e-30", "would have"),
        (FAILURE, "-i in.nrrd --upright --background -1", "ushort cannot hold"),
        (FAILURE, "-i in.nrrd --like absent.nrrd", "absent.nrrd"),
        (FAILURE, "-i in.nrrd --like bare.nrrd", "the reference has no orientation"),
        (FAILURE, "-i bare.nrrd --like in.nrrd", "the input has no orientation"),
        (FAILURE, "-i bare.nrrd --upright", "geometry --axes"),
        (FAILURE, "-i bare.nrrd --spacing 1mm", "no spacing"),
        (FAILURE, "-i flat.nrrd --upright", "one plane"),
    ],
)
def test_refusals(volume, status, words, cause):
    Nrrd(volume.data).save("bare.nrrd")
    in_space(volume.data, OBLIQUE[[0, 1, 0]]).save("flat.nrrd")
    assert cause in refusal(status, f"reslice {words}")
