#pragma once

#include "app/cli/help.h"

namespace gput::manual {

// Each returns a whole page in the man(7) macros.
std::string overviewManPage(const std::vector<app::Page>& commands);
std::string commandManPage(const app::Page& page);

}  // namespace gput::manual
