#pragma once

#include "app/cli/help.h"

namespace gput::manual {

// Returns shell functions, valid in bash and zsh, that list the commands and their options.
// candidates.sh calls them, and documents their format.
std::string completionTables(const std::vector<app::Page>& commands);

}  // namespace gput::manual
