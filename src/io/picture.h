#pragma once

#include <string>

#include "array/header.h"

namespace gput::io {

// For a format that takes the first of three axes for colours and alpha. Empty when that axis may
// be taken so. Otherwise why not, and what to do.
std::string objectToColours(const Header& header);

// What the file of one picture says of it: no free text, three channels as its colours, and any
// palette or LUT.
Header headerOfPicture(Header header);

}  // namespace gput::io
