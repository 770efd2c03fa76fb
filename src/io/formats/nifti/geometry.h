#pragma once

#include <span>

#include "array/geometry/geometry.h"
#include "base/text.h"
#include "io/formats/nifti/fields.h"

namespace gput::io {

// Gives `header` the space, and `spatial` their directions, as nibabel finds them. A file with
// neither form gives only spacings. Returns warnings.
Words readNiftiGeometry(const NiftiStart& start, std::span<Axis> spatial, Header& header);

// Sets both forms, the spacings and their unit. `fields` has its sizes already.
void writeNiftiGeometry(const Geometry& grid, NiftiFields& fields);

}  // namespace gput::io
