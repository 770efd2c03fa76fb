#pragma once

#include <string_view>

#include "core/header.h"
#include "core/text.h"

namespace gput::io {

// What a format has room for, besides the samples.
struct Holdings {
  bool spacings = false;
  bool axisMins = false;
  bool space = false;  // directions and the origin
};

// A note that names what else the array has and would be missed, or none.
Words noteLosses(std::string_view format, const Header& header, Holdings held);

}  // namespace gput::io
