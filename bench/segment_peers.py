"""One job of segment.py in a library. It times the call, and prints how gput's result compares.

Usage: segment_peers.py FUNCTION GPUTS_OUTPUT
"""

import csv
import sys
from pathlib import Path

import numpy as np

from peers import timed


def agreement(theirs: object, output: Path) -> str:
    share = (theirs == np.load(output))[np.load("balls.npy") > 0].mean()
    return f"{share:.1%} of the voxels agree"


def largest_gap(theirs: object, output: Path, columns: list[str]) -> str:
    rows = csv.DictReader(output.read_text().splitlines())
    ours = np.array([[float(row[column]) for column in columns] for row in rows])
    return f"within {np.nanmax(abs(ours - theirs) / np.maximum(ours, 1e-9)):.1e}"


def watershed_in_simpleitk(output: Path) -> str:
    import SimpleITK

    heights, seeds = (
        SimpleITK.GetImageFromArray(np.load(f"{n}.npy")) for n in ("heights", "seeds")
    )
    found = timed(lambda: SimpleITK.MorphologicalWatershedFromMarkers(heights, seeds, False))
    return agreement(SimpleITK.GetArrayFromImage(found), output)


def watershed_in_skimage(output: Path) -> str:
    from skimage.segmentation import watershed

    heights, seeds, mask = (np.load(f"{name}.npy") for name in ("heights", "seeds", "balls"))
    return agreement(timed(lambda: watershed(heights, seeds, mask=mask)), output)


def surface_distances(output: Path) -> str:
    import surface_distance as package

    a, b = np.load("organs-a.npy"), np.load("organs-b.npy")
    labels = np.union1d(a, b)[1:]

    def measure(label: int) -> list[float]:
        surfels = package.compute_surface_distances(a == label, b == label, (1, 1, 1))
        areas = [surfels[f"surfel_areas_{side}"].sum() for side in ("gt", "pred")]
        return [
            *(package.compute_robust_hausdorff(surfels, percent) for percent in (100, 95)),
            np.average(package.compute_average_surface_distance(surfels), weights=areas),
            package.compute_surface_dice_at_tolerance(surfels, 2),
        ]

    found = timed(lambda: [measure(label) for label in labels])
    return largest_gap(found, output, ["hausdorff", "hd95", "assd", "surface_dice"])


def shapes(output: Path) -> str:
    import SimpleITK

    labels = SimpleITK.GetImageFromArray(np.load("organs-a.npy"))
    found = SimpleITK.LabelShapeStatisticsImageFilter()
    timed(lambda: found.Execute(labels))
    areas = [[found.GetPerimeter(label)] for label in found.GetLabels()]
    return "areas " + largest_gap(areas, output, ["surface_area"])


def flying_edges(output: Path) -> str:
    import vtk
    from vtk.util.numpy_support import numpy_to_vtk

    image = vtk.vtkImageData()
    image.SetDimensions(512, 512, 512)
    image.GetPointData().SetScalars(numpy_to_vtk(np.load("gyroid.npy").ravel()))
    vtk.vtkSMPTools.SetBackend("STDThread")

    def mesh() -> int:
        edges, writer = vtk.vtkFlyingEdges3D(), vtk.vtkSTLWriter()
        edges.SetInputData(image)
        edges.SetValue(0, 0.5)
        edges.ComputeNormalsOff()
        edges.ComputeScalarsOff()
        writer.SetInputConnection(edges.GetOutputPort())
        writer.SetFileTypeToBinary()
        writer.SetFileName(str(output.with_stem("vtk")))
        writer.Write()
        return edges.GetOutput().GetNumberOfCells()

    return f"{timed(mesh):,} triangles"


if __name__ == "__main__":
    output = Path(sys.argv[2])
    output.with_name("verdict").write_text(globals()[sys.argv[1]](output))
