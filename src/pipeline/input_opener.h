#pragma once

#include <future>
#include <map>
#include <memory>

#include "pipeline/input.h"
#include "pipeline/job_list.h"

namespace gput::pipeline {

// Opens the files of a batch, from any thread. A pipe that is needed more than once is opened once,
// and kept in a temporary file.
class InputOpener {
 public:
  // `allowance` is the memory that each file may take to read ahead.
  InputOpener(const Request& request, const std::vector<Job>& jobs, int64_t allowance);

  [[nodiscard]] std::shared_ptr<Input> open(const std::string& path) const;

 private:
  int64_t allowance_;
  std::map<std::string, std::shared_future<std::shared_ptr<Input>>> kept_;
};

}  // namespace gput::pipeline
