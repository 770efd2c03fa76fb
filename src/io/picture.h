#pragma once

#include "io/format.h"

// What the formats of single pictures share: PNG, PNM and EPS.
namespace gput::io {

// Returns what a picture format needs done to an array. `refuseShape` returns why that format
// cannot hold an array of these sizes, or nothing.
Adaptation adaptToPicture(const Header& header, const Policies& policies,
                          std::string (*refuseShape)(const Header&));

// Returns the header to store: no free text, three channels as RGB, and any palette or LUT.
Header headerOfPicture(Header header, const Policies& policies);

}  // namespace gput::io
