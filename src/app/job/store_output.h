#pragma once

#include "app/job/array_task.h"
#include "app/job/output_files.h"

namespace gput::app {

// Writes files whose format is a store, and returns them for io::publish. Given a task, it writes
// only that share, and returns nothing, since the last task publishes the store itself.
//
// `verifyInputs` is called once all samples are read, and throws Error if they were damaged.
io::PendingOutputs writeStores(Graph& graph, const OutputFiles& files, const Request& request,
                               const std::function<void()>& verifyInputs,
                               const ArrayTask* task = nullptr);

}  // namespace gput::app
