#pragma once

#include <string>
#include <vector>

#include "pipeline/chain.h"
#include "pipeline/frames.h"

namespace gput::pipeline {

// What the user should be told of a job that succeeded, one line for each thing. `file` is null
// when it wrote none.
std::vector<std::string> notesOn(const Chain& chain, const FileHeader* file, bool isPng);

}  // namespace gput::pipeline
