#include "app/batch/input_opener.h"

#include <algorithm>

#include "core/host_limits.h"
#include "engine/budget.h"
#include "io/file/file_identity.h"

namespace gput::app {

InputOpener::InputOpener(const Request& request, const std::vector<Job>& jobs)
    : allowance_(engine::Budget(request.memory).readAheadBytes()),
      lead_(request.memory ? 1 : std::clamp<size_t>(usableCpus() / 2, 1, 8)) {
  if (!request.readsSamples()) return;
  opening_ = FileSource::Opening::Now;
  const size_t sweeps = jobs.size() > 1 && request.spansBatch() ? 2 : 1;
  std::map<std::string, size_t> uses;
  for (const Job& job : jobs) {
    for (const std::string& path : job.reads()) uses[path] += sweeps;
  }
  for (const auto& [path, count] : uses) {
    if (count < 2 || !io::isReadOnce(path)) continue;
    kept_[path] = std::async(std::launch::deferred, [path = path, allowance = allowance_] {
      auto source = std::make_shared<FileSource>(path, allowance, FileSource::Opening::Now);
      if (source->file() == nullptr) source->spill();
      return source;
    });
  }
  // The command before a pipe may be writing one of the other files, until it sends the header.
  if (jobs.size() != 1 || uses.size() < 2) return;
  Words paths = jobs[0].reads();
  std::stable_partition(paths.begin(), paths.end(),
                        [&](const auto& path) { return path == jobs[0].input; });
  for (const std::string& path : paths) {
    if (!io::isReadOnce(path)) continue;
    const auto open = [=, this] {
      return std::make_shared<FileSource>(path, allowance_, opening_);
    };
    kept_.try_emplace(path, std::async(std::launch::deferred, open)).first->second.wait();
  }
}

std::shared_ptr<FileSource> InputOpener::open(const std::string& path) const {
  const auto kept = kept_.find(path);
  return kept != kept_.end() ? kept->second.get()
                             : std::make_shared<FileSource>(path, allowance_, opening_);
}

std::vector<std::shared_ptr<FileSource>> InputOpener::openAll(const Words& operands,
                                                              const cmds::Command& command) const {
  constexpr int64_t kMostOpenAtOnce = 4;
  const bool areMany = std::ssize(operands) - std::ranges::count(operands, "-") > kMostOpenAtOnce;
  std::vector<std::shared_ptr<FileSource>> sources;
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    const std::string& path = operands[operand];
    if (path == "-") continue;
    const bool lendsHeader = command.ignoresSamplesOf(operand);
    const bool defers = (areMany || lendsHeader) && !io::isReadOnce(path);
    const auto source =
        defers ? std::make_shared<FileSource>(path, allowance_, FileSource::Opening::Deferred)
               : open(path);
    for (size_t back = 1; back <= std::min(lead_ + 1, sources.size()) && !lendsHeader; ++back) {
      sources[sources.size() - back]->precede(source);
    }
    sources.push_back(source);
  }
  return sources;
}

}  // namespace gput::app
