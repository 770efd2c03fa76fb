#include "pipeline/input_opener.h"

#include <algorithm>

#include "io/file_identity.h"

namespace gput::pipeline {

InputOpener::InputOpener(const Request& request, const std::vector<Job>& jobs, int64_t allowance)
    : allowance_(allowance) {
  const bool surveys = jobs.size() > 1 && std::ranges::any_of(request.steps, &Step::batchSurvey);
  std::map<std::string, size_t> uses;
  for (const Job& job : jobs) uses[job.input] += surveys ? 2 : 1;
  for (const Step* const step : request.steps) {
    for (const std::string& operand : step->operands()) {
      if (operand != "-") uses[operand] += jobs.size();
    }
  }
  for (const auto& [path, count] : uses) {
    if (count < 2 || !io::isReadOnce(path)) continue;
    kept_[path] = std::async(std::launch::deferred, [path = path, allowance] {
      auto input = std::make_shared<Input>(path, allowance);
      if (input->isStream()) input->spool();
      return input;
    });
  }
}

std::shared_ptr<Input> InputOpener::open(const std::string& path) const {
  const auto kept = kept_.find(path);
  return kept != kept_.end() ? kept->second.get() : std::make_shared<Input>(path, allowance_);
}

}  // namespace gput::pipeline
