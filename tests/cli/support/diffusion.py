"""The direction in the world of the tensor that DIPY fits to a diffusion scan."""

import re

import nibabel
import nrrd
import numpy as np
from dipy.core.gradients import gradient_table
from dipy.io.gradients import read_bvals_bvecs
from dipy.reconst.dti import TensorModel

from support.arrays import numbers

TO_LPS = np.diag([-1.0, -1, 1])


def voxel_frame(affine):
    """The unit vectors along a NIfTI's axes, in LPS."""
    return TO_LPS @ affine[:3, :3] / np.linalg.norm(affine[:3, :3], axis=0)


def read_scan(path):
    """The samples with the volumes last, the b-values, the gradients, and their frame in LPS."""
    if str(path).endswith((".nrrd", ".nhdr")):
        data, header = nrrd.read(str(path))
        data = np.moveaxis(data, header["kinds"].index("list"), 3)
        gradients = np.array(
            [numbers(header[f"DWMRI_gradient_{n:04}"]) for n in range(data.shape[3])]
        )
        lengths = np.linalg.norm(gradients, axis=1)
        b_values = float(header["DWMRI_b-value"]) * (lengths / lengths.max()) ** 2
        frame = (TO_LPS if "right" in header["space"] else np.eye(3)) @ header[
            "measurement frame"
        ].T
        return data, b_values, gradients / np.maximum(lengths, 1e-9)[:, None], frame
    image, stem = nibabel.load(path), re.sub(r"\.nii.*", "", str(path))
    frame = voxel_frame(image.affine)
    is_right_handed = np.linalg.det(frame) > 0
    b_values, gradients = read_bvals_bvecs(f"{stem}.bval", f"{stem}.bvec")
    return image.get_fdata(), b_values, gradients, frame * [-1 if is_right_handed else 1, 1, 1]


def fibres_of(samples, b_values, gradients, frame):
    """The principal direction in LPS, and the fractional anisotropy."""
    fit = TensorModel(gradient_table(b_values, bvecs=gradients)).fit(samples)
    return fit.evecs[..., 0] @ frame.T, fit.fa


def fibre_in(path, volumes=slice(None)):
    """That of the middle voxel."""
    data, b_values, gradients, frame = read_scan(path)
    middle = data[tuple(np.array(data.shape[:3]) // 2)]
    return fibres_of(middle[volumes], b_values[volumes], gradients[volumes], frame)[0]
