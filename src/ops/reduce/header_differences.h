#pragma once

#include "array/description.h"
#include "base/text.h"
#include "ops/reduce/comparison.h"

namespace gput::ops {

// A line for each field or key that differs, but for those whose names `counts` turns down.
// Comments and `content` tell a file's history, not what it holds, and never count.
Words headerDifferences(const Description& a, const Description& b, Tolerance tolerance,
                        const std::function<bool(const std::string& name, bool isKey)>& counts);

}  // namespace gput::ops
