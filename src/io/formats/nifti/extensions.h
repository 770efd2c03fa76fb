#pragma once

#include "array/header.h"
#include "base/text.h"
#include "io/formats/nifti/fields.h"

namespace gput::io {

// A label table and a measurement frame go into the header as such, and any other as a key/value.
void readNiftiExtensions(const std::vector<NiftiExtension>& extensions, Header& header,
                         Words& warnings);

std::vector<NiftiExtension> extensionsOf(const Header& header);

}  // namespace gput::io
