#pragma once

#include "array/header.h"

namespace gput {

// Returns the header with only its geometry, kinds, ranges and colours. Figures get shared, and a
// scan's free text (content, comments, key/values) may hold the patient's name.
Header anonymous(Header header);

}  // namespace gput
