#pragma once

#include <span>

namespace gput::unu {

// Call this first in main(). If io::runTeem started this process, it runs one of Teem's verbs and
// exits. Otherwise it enables io::runTeem, and returns.
void serveAsTeem(std::span<char*> arguments);

}  // namespace gput::unu
