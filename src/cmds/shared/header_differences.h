#pragma once

#include "cmds/command.h"
#include "cmds/shared/comparison.h"

namespace gput::cmds {

// A line for each field or key that differs, but for those whose names `counts` turns down.
// Comments and `content` tell a file's history, not what it holds, and never count.
Words headerDifferences(const Header& a, const Header& b, Tolerance tolerance,
                        const std::function<bool(const std::string& name, bool isKey)>& counts);

}  // namespace gput::cmds
