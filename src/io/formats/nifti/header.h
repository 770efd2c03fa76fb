#pragma once

#include "io/block_file.h"
#include "io/formats/nifti/fields.h"

// Between NIfTI's fields and an array's header.
namespace gput::io {

// Throws Error for what is not a volume of real numbers.
SampleBlock blockOfNifti(const NiftiStart& start);

// For a shape that NIfTI holds.
NiftiFields niftiFieldsOf(const Header& header);

// Colours of 8 bits, space, a series, channels, and any more series.
std::vector<size_t> niftiAxisOrder(const Header& header);

std::string objectToNiftiShape(const Header& header);

}  // namespace gput::io
