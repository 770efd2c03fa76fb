#pragma once

#include "app/batch/chain.h"

namespace gput::app {

// Writes what Teem's verbs made besides the job's array: side outputs, and text. The files are
// complete, and have yet to be published.
std::vector<std::shared_ptr<io::OutputFile>> writeSideFiles(const Request& request, const Job& job,
                                                            const Chain& chain);

}  // namespace gput::app
