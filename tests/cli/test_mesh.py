"""`mesh`, judged by trimesh."""

import os
from pathlib import Path

import numpy as np
import pytest
import trimesh

from support.arrays import Nrrd
from support.compare import files_in
from support.masks import lumps, random_mask
from support.meanings import named, organs, scan, stacked, stored_otherwise
from support.programs import FAILURE, USAGE, advised_run, gput, output_of, refusal, run
from support.samples import OBLIQUE, in_space, noise
from support.solids import solid

MIRRORED = OBLIQUE * [[1], [-1], [1]]


def closed(path):
    mesh = trimesh.load(path, force="mesh")
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    assert mesh.volume > 0
    return mesh


def meshed(options, source, path="out.stl"):
    gput(f"mesh {options} -o {path}", source)
    return closed(path)


def winding_numbers(mesh, points):
    """1 inside a surface with outward normals and 0 outside, by the triangles' solid angles."""
    a, b, c = (mesh.triangles[None, :, i] - points[:, None] for i in range(3))
    la, lb, lc = (np.linalg.norm(side, axis=-1) for side in (a, b, c))
    below = la * lb * lc + (a * b).sum(-1) * lc + (b * c).sum(-1) * la + (a * c).sum(-1) * lb
    return np.arctan2((a * np.cross(b, c)).sum(-1), below).sum(axis=1) / (2 * np.pi)


@pytest.mark.parametrize("directions", [OBLIQUE, MIRRORED], ids=["plain", "mirrored"])
@pytest.mark.parametrize(
    ("share", "suffix"), [(0.1, "stl"), (0.5, "ply"), (0.5, "stl"), (0.9, "obj")]
)
def test_random_masks_are_closed_and_smoothing_keeps_their_volume(share, suffix, directions):
    source = in_space(random_mask((19, 18, 17), share), directions)
    plain = meshed("", source, f"out.{suffix}")
    for rounds in (1, 20, 200):
        smooth = meshed(f"--smooth {rounds}", source, f"out.{suffix}")
        assert smooth.volume == pytest.approx(plain.volume, rel=0.02)
        assert smooth.area < plain.area * 1.05


@pytest.mark.parametrize(("directions", "space"), [(OBLIQUE, "LPS"), (MIRRORED, "RAS")])
def test_the_surface_encloses_just_the_voxels_inside_in_lps(directions, space):
    mask, origin = random_mask((7, 6, 5), 0.5), np.array([40, -70, 12])
    mesh = meshed("", in_space(mask, directions, origin=origin, space=space))
    centres = (np.argwhere(mask >= 0) @ directions + origin) * (
        [-1, -1, 1] if space == "RAS" else 1
    )
    assert winding_numbers(mesh, centres) == pytest.approx(mask.ravel(), abs=1e-3)
    content = Path("out.stl").read_bytes()
    assert b"SPACE=LPS" in content[:80]
    facets = np.frombuffer(content, [("normal", "<f4", 3), ("rest", "V38")], offset=84)
    assert facets["normal"] == pytest.approx(mesh.face_normals, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "source"),
    [
        ("--iso 0 -o out/a.stl", in_space(noise((37, 19, 21), "int8") // 50)),
        ("-o out/{label}.ply", in_space(noise((37, 19, 21), "uint8") % 5)),
        ("--smooth 3 -o out/a.obj", in_space(lumps((37, 19, 21)))),
    ],
    ids=["iso", "labels", "smooth"],
)
def test_the_bytes_are_the_same_in_the_least_memory_and_the_other_traversal(
    options, source, other_traversal
):
    Path("out").mkdir()
    gput(f"mesh {options}", source)
    usual = files_in("out")
    assert all(closed(f"out/{name}") for name in usual)
    output_of(advised_run(f"mesh {options}", source))
    assert files_in("out") == usual
    gput(f"mesh {options}", source, env=other_traversal)
    assert files_in("out") == usual


def test_a_scan_is_interpolated_and_nan_is_outside():
    spacings = np.array([0.8, 1, 2])
    points = (np.moveaxis(np.indices((41, 33, 17)), 0, -1) - [20, 16, 8]) * spacings
    depth = (-np.linalg.norm(points, axis=-1)).astype("float32")
    ball = meshed("--iso -12", in_space(depth, np.diag(spacings)))
    assert np.linalg.norm(ball.vertices, axis=1) == pytest.approx(12, abs=0.05)
    depth[21:], depth[15, 16, 8] = np.nan, np.inf
    assert meshed("--iso -12", in_space(depth, np.diag(spacings))).bounds[1, 0] == pytest.approx(
        0.4
    )


def test_smoothing_rounds_a_ball_and_keeps_a_thread():
    mask = solid("ellipsoid", np.full(3, 14), np.ones(3))
    plain, smooth = (meshed(options, Nrrd(mask)) for options in ("", "--smooth 20"))
    spreads = [
        np.linalg.norm(mesh.vertices - mesh.center_mass, axis=1).std() for mesh in (plain, smooth)
    ]
    assert spreads[1] < spreads[0] / 2
    assert smooth.area == pytest.approx(4 * np.pi * 14**2, rel=0.01)
    mask = np.pad(mask, [(0, 30), (0, 0), (0, 0)])
    mask[20:, 15, 15] = 1
    vertices = meshed("--smooth 20", Nrrd(mask)).vertices
    thread = vertices[(vertices[:, 0] > 40) & (vertices[:, 0] < 55), 1:]
    assert np.linalg.norm(thread - 15, axis=1) == pytest.approx(0.5, abs=0.1)


def test_a_full_array_and_a_picture_are_closed_at_their_edges():
    box = meshed("", Nrrd(np.full((9, 8, 7), 255, "uint8"), {"spacings": "1 2 3"}))
    assert box.bounds.tolist() == [[-0.5, -1, -1.5], [8.5, 15, 19.5]]
    assert meshed("", Nrrd(lumps((30, 20)))).bounds[:, 2].tolist() == [-0.5, 0.5]


def test_each_label_is_the_mesh_of_its_mask_however_it_is_stored():
    gput("mesh -o '{label}-{name}.stl'", stored_otherwise(organs(), (2, 0, 1), [1], "RAS"))
    assert sorted(files_in()) == ["2-liver.stl", "40-spleen.stl", "7-tumour.stl"]
    alone = meshed("--show tumour", organs())
    assert closed("7-tumour.stl").bounds == pytest.approx(alone.bounds)
    assert closed("7-tumour.stl").volume == pytest.approx(alone.volume)
    together = run("mesh -o all.stl", organs())
    assert "{label}" in together.stderr
    mask = meshed("", Nrrd((organs().data > 0).astype("uint8"), organs().fields))
    assert (closed("all.stl").vertices == mask.vertices).all()


def test_any_name_stays_one_safe_name():
    names = ["../../etc/x", "-rf *", "Liver", "liver", "..", "CD4+ (upper)", "é" * 200, "{label}"]
    labels = Nrrd(np.arange(9, dtype="uint8").repeat(8).reshape(9, 4, 2), {"kinds": "space " * 3})
    gput("mesh -o 'out/{name}.obj'", named(labels, dict(enumerate(names, 1))))
    expected = ["etc_x", "rf", "Liver", "liver_4", "label_5", "CD4+_upper", "é" * 50, "label"]
    assert set(files_in()) == {f"out/{name}.obj" for name in expected}


def test_layers_and_frames():
    moved = organs().with_data(np.roll(organs().data, 1, 2))
    layers = stacked([organs(), moved], "list", 0)
    gput("mesh --show 7 -o 'layers/{label}.stl'", layers)
    assert sorted(files_in("layers")) == ["7.stl", "7_layer1.stl"]
    assert meshed("--show 7", layers).extents[2] == closed("layers/7.stl").extents[2] + 2
    gput("mesh --show 7 -o 'named/{name}-{frame}.stl'", stacked([organs(), moved], "time", 3))
    assert sorted(files_in("named")) == ["tumour-0.stl", "tumour-1.stl"]
    series = stacked([scan(0), scan(1)], "time", 3)
    assert "{frame}" in refusal(FAILURE, "mesh --iso 700 -o x.stl", series)
    gput("mesh --iso 700 -o 'frames/{frame}.stl'", series)
    gput("mesh --iso 700 -o second.stl", scan(1))
    assert files_in("frames")["1.stl"] == Path("second.stl").read_bytes()


def test_a_scan_takes_otsus_threshold_by_default():
    assert "Otsu" in run("mesh -o scan.stl", scan()).stderr
    gput("calc 'x > otsu(x)' then mesh -o mask.stl", scan())
    assert len(closed("scan.stl").faces) == len(closed("mask.stl").faces)


@pytest.mark.parametrize("dtype", ["int16", "float32"])
def test_labels_that_are_not_recognised_are_never_cut_by_a_threshold(dtype):
    negative = np.select([organs().data == 2, organs().data > 2], [-3, 700]).astype(dtype)
    speckled = (noise((19, 18, 17), "uint8") % 5).astype(dtype)
    for labels in (negative, speckled):
        assert "may be labels" in refusal(FAILURE, "mesh -o out.stl", Nrrd(labels))
        gput("label --each then mesh -o labels.stl", Nrrd(labels))
        mask = meshed("", Nrrd((labels != 0).astype("uint8")))
        assert (closed("labels.stl").vertices == mask.vertices).all()
    assert "Otsu" in run("mesh -o out.stl", Nrrd(noise((9, 8, 7), "float32") / 1000)).stderr


def test_nothing_inside_gives_a_warning_and_no_triangle():
    empty = Nrrd(np.zeros((9, 8, 7), "uint8"))
    result = run("mesh --smooth 5 -o empty.stl", empty)
    assert (result.returncode, "is empty" in result.stderr) == (0, True)
    assert Path("empty.stl").read_bytes()[80:] == bytes(4)
    assert "no file is written" in run("mesh -o 'none/{label}.stl'", empty).stderr
    assert list(files_in()) == ["empty.stl"]


def test_a_batch_names_protects_and_skips_its_files():
    organs().save("a.nrrd").save("b.nrrd")
    assert "{stem}" in refusal(USAGE, "mesh -i a.nrrd b.nrrd -o '{label}.stl'")
    line = "mesh -i a.nrrd b.nrrd -o 'out/{stem}/{name}.stl' --skip-existing"
    gput(line)
    first = files_in("out")
    assert len(first) == 6
    Path("out/a/liver.stl").write_text("kept")
    Path("out/b/liver.stl").unlink()
    gput(line)
    assert files_in("out") == first | {"a/liver.stl": b"kept"}
    os.symlink("a.nrrd", "7.stl")
    assert "would replace" in refusal(USAGE, "mesh -i a.nrrd -o '{label}.stl'")
    assert not Path("2.stl").exists()


def test_refusals_name_the_cause():
    assert ".stl" in refusal(USAGE, "mesh -o out.vtk", organs())
    assert "--iso" in refusal(USAGE, "mesh --iso 1 -o '{label}.stl'", organs())
    assert "looks like a scan" in refusal(FAILURE, "mesh -o '{label}.stl'", scan())
    far = in_space(lumps((9, 8, 7)), np.eye(3), origin=[1e8, 0, 0])
    assert "origin" in refusal(FAILURE, "mesh -o out.stl", far)
    meshed("--iso 0", in_space(noise((9, 8, 7), "int8") // 50, np.eye(3), origin=[1e5, 1e5, 1e5]))
