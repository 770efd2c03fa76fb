#pragma once

#include "io/formats/dicom/instance.h"

namespace gput::io::dicom {

// Reads a segmentation's type, and its segments' names and colours. Throws Error if they are
// faulty.
Segmentation readSegmentation(Dataset& attributes, const PixelFormat& format);

// Converts DICOM's 16-bit CIELAB to sRGB from 0 to 1, in steps of 1/255.
Vector3 rgbOfLab(const Vector3& lab);

}  // namespace gput::io::dicom
