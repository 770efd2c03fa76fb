#pragma once

#include "array/header.h"
#include "io/formats/nifti/fields.h"

// The fields of NIfTI's that NRRD lacks, and that travel as key/values.
namespace gput::io {

// There is a key only for a field that would not be written so without one.
void readNiftiKeys(const NiftiFields& fields, bool hasSeries, Header& header);

// `fields` has its sizes, geometry and units already.
void writeNiftiKeys(const Header& header, bool hasSeries, NiftiFields& fields);

}  // namespace gput::io
