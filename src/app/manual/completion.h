#pragma once

#include <string>
#include <vector>

#include "app/cli/help.h"

namespace gput::manual {

// Shell functions, valid in bash and zsh, that declare the commands and their options.
// candidates.sh reads them, and describes their form.
std::string completionTables(const std::vector<app::Page>& commands);

}  // namespace gput::manual
