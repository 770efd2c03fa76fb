"""Writes the DICOM folders that jobs.sh reads, one for each library that decodes them."""

from pydicom import uid

from support import dicom
from support.samples import noise

for name, syntax in {
    "raw": uid.ExplicitVRLittleEndian,
    "jpeg": uid.JPEGLosslessSV1,
    "jpeg-ls": uid.JPEGLSLossless,
    "jpeg-2000": uid.JPEG2000Lossless,
}.items():
    dicom.save(f"dicom/{name}", dicom.slices(noise((40, 36, 5), "uint16") // 16), syntax)
