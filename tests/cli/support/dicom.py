"""A tilted CT series, as a scanner would export it."""

import locale
from pathlib import Path

import numpy as np
import SimpleITK

# In LPS, a row for each axis.
DIRECTIONS = np.array([[1, 0, 0], [0, 0.96, 0.28], [0, -0.28, 0.96]])
STEPS = DIRECTIONS * [[0.5], [0.5], [2]]
ORIGIN = np.array([-30, 12, 100])


def write_series(folder, data):
    Path(folder).mkdir()
    own_locale = locale.setlocale(locale.LC_ALL)
    for z in range(data.shape[2]):
        image = SimpleITK.GetImageFromArray(data[..., z].T)
        image.SetSpacing([0.5, 0.5])
        tags = {
            "0008|0016": "1.2.840.10008.5.1.4.1.1.2",
            "0008|0020": "20240101",
            "0008|0030": "120000",
            "0008|0060": "CT",
            "0020|000d": "2.25.1",
            "0020|000e": "2.25.2",
            "0020|0011": "3",
            "0020|0013": str(z + 1),
            "0020|0032": "\\".join(f"{x:g}" for x in ORIGIN + z * STEPS[2]),
            "0020|0037": "\\".join(f"{x:g}" for x in DIRECTIONS[:2].flat),
        }
        for tag, value in tags.items():
            image.SetMetaData(tag, value)
        writer = SimpleITK.ImageFileWriter()
        writer.KeepOriginalImageUIDOn()
        writer.SetImageIO("GDCMImageIO")
        writer.SetFileName(f"{folder}/{z}")
        writer.Execute(image)
    # GDCM changes it.
    locale.setlocale(locale.LC_ALL, own_locale)
