#pragma once

#include <string_view>

#include "array/header.h"
#include "base/text.h"

namespace gput::io {

// For a format without key/values: a note if the array has gradients or names of segments, without
// which its samples lose their meaning. Whatever else the format can never hold gets no note.
Words noteLosses(std::string_view format, const Header& header, bool holdsNames = false);

}  // namespace gput::io
