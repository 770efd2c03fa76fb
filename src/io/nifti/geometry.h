#pragma once

#include <span>
#include <vector>

#include "core/header.h"
#include "core/text.h"
#include "io/nifti/fields.h"

namespace gput::io {

// Gives `header` the space, and `spatial` their directions, as nibabel finds them. Returns
// warnings.
Words readNiftiGeometry(const NiftiStart& start, std::span<Axis> spatial, Header& header);

// Sets both forms, the spacings and their unit. `fields` has its sizes already.
void writeNiftiGeometry(const Header& header, const std::vector<size_t>& spatial,
                        NiftiFields& fields);

}  // namespace gput::io
