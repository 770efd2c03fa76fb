#pragma once

#include "array/description.h"
#include "cmds/reports/json.h"

namespace gput::cmds {

// Returns one file's row in a cohort's table: its type, sizes, spacings and orientation, each a
// number or a text, or null if the file does not state it. The keys are the same for every file.
// For a file of several images, it gives the facts that they all share.
Json imageFacts(const Description& description);

}  // namespace gput::cmds
