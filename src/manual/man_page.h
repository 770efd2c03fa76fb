#pragma once

#include <string>
#include <vector>

#include "cli/help.h"

namespace gput::manual {

// Each returns a whole page in the man(7) macros.
std::string overviewManPage(const std::vector<cli::Page>& commands);
std::string commandManPage(const cli::Page& page);

}  // namespace gput::manual
