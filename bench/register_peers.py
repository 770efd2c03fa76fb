"""One registration as a user of a Python library would script it.

The timed call finds the transform and resamples the moving scan, as gput does. The transform is
then saved as ITK's .tfm, or as one displacement field that includes any linear part.

Usage: register_peers.py LIBRARY MODEL MOVING FIXED TRANSFORM OUTPUT
MODEL is rigid, affine or deformable. For SimpleITK it is reslice, and TRANSFORM is read.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from heads import Transform, field_of, read_transform, sitk
from peers import timed

GREEDY_STAGES = {
    "rigid": "-a -dof 6 -m NMI -ia-image-centers",
    "affine": "-a -dof 12 -m NMI -ia-image-centers",
    "deformable": "-m NCC 2x2x2",
}


def with_elastix(model: str, moving: str, fixed: str, output: str) -> Transform:
    import itk

    images = [itk.imread(path, itk.F) for path in (fixed, moving)]
    parameters = itk.ParameterObject.New()
    parameters.AddParameterMap(parameters.GetDefaultParameterMap(model))
    parameters.SetParameter("AutomaticTransformInitialization", "true")
    method = itk.ElastixRegistrationMethod.New(*images, parameter_object=parameters)
    timed(method.Update)
    itk.imwrite(method.GetOutput(), output)
    found = method.GetCombinationTransform()
    origin, *tips = (np.array(found.TransformPoint(p)) for p in np.eye(4, 3, -1).tolist())
    return sitk.AffineTransform(np.transpose(tips - origin).ravel(), origin)


def with_greedy(model: str, moving: str, fixed: str, output: str) -> Transform:
    from picsl_greedy import Greedy3D

    greedy = Greedy3D()
    images = {"fixed": sitk.ReadImage(fixed), "moving": sitk.ReadImage(moving)}

    def register() -> None:
        stage = f"-i fixed moving {GREEDY_STAGES[model]} -n 100x50x10 -o found"
        greedy.execute(stage, **images, found=None)
        greedy.execute("-rf fixed -rm moving moved -r found", moved=None)

    timed(register)
    sitk.WriteImage(greedy["moved"], output)
    if model == "deformable":
        return sitk.DisplacementFieldTransform(sitk.Cast(greedy["found"], sitk.sitkVectorFloat64))
    ras_to_lps = np.diag([-1, -1, 1, 1])
    matrix = ras_to_lps @ greedy["found"] @ ras_to_lps
    return sitk.AffineTransform(matrix[:3, :3].ravel(), matrix[:3, 3])


def with_ants(model: str, moving: str, fixed: str, output: str) -> Transform:
    import ants

    images = [ants.image_read(path) for path in (fixed, moving)]
    kind = {"rigid": "Rigid", "affine": "Affine", "deformable": "SyN"}[model]
    with tempfile.TemporaryDirectory() as scratch:
        found = timed(lambda: ants.registration(*images, kind, outprefix=f"{scratch}/"))
        ants.image_write(found["warpedmovout"], output)
        # ITK takes a point through the last of a list first, and ANTs through the first.
        steps = [read_transform(Path(path)) for path in reversed(found["fwdtransforms"])]
    return sitk.CompositeTransform(steps) if len(steps) > 1 else steps[0]


def main(library: str, model: str, moving: str, fixed: str, transform: str, output: str) -> None:
    if library == "SimpleITK":
        arguments = sitk.ReadImage(moving), sitk.ReadImage(fixed), read_transform(Path(transform))
        sitk.WriteImage(timed(lambda: sitk.Resample(*arguments)), output)
        return
    register = {"elastix": with_elastix, "greedy": with_greedy, "ANTs": with_ants}[library]
    found = register(model, moving, fixed, output)
    if model == "deformable":
        sitk.WriteImage(field_of(found, sitk.ReadImage(fixed)), transform)
    else:
        sitk.WriteTransform(found, transform)


if __name__ == "__main__":
    main(*sys.argv[1:])
