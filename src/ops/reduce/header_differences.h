#pragma once

#include "array/description.h"
#include "base/text.h"
#include "ops/reduce/comparison.h"

namespace gput::ops {

// Returns a line for each header field or key/value that differs, unless `counts` returns false for
// it. Comments and `content` record history, and are never compared.
Words headerDifferences(const Description& a, const Description& b, Tolerance tolerance,
                        const std::function<bool(const std::string& name, bool isKey)>& counts);

}  // namespace gput::ops
