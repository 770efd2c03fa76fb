#include "app/job/input_opener.h"

#include <algorithm>

#include "app/job/output_colours.h"
#include "base/host_limits.h"
#include "engine/budget.h"
#include "io/file/file_identity.h"

namespace gput::app {

namespace {

io::ReadChoice choiceFor(const cmds::Command& command, size_t operand) {
  const cmds::FileKind kind = command.files.kindOfArray(operand);
  return {.wantsIndices = kind == cmds::FileKind::Labels || kind == cmds::FileKind::PaletteIndices};
}

io::ReadChoice choiceForInput(const Request& request) {
  const Step& first = request.steps[0];
  const size_t operand = std::ranges::find(first.operands, "-") - first.operands.begin();
  if (operand == first.operands.size()) return {};
  io::ReadChoice choice = choiceFor(*first.command, operand);
  choice.listsImages = !request.readsSamples();
  choice.wantsIndices |= first.command->files.kindOfArray(operand) == cmds::FileKind::Verbatim &&
                         request.steps.size() == 1 && holdsPalette(request.writeOptions.format);
  return choice;
}

// That of the first use of a pipe, which is read once for all its uses.
io::ReadChoice choiceForPipe(const Request& request, const Job& job, const std::string& path) {
  for (size_t step = 0; step < job.operands.size() && path != job.input; ++step) {
    const Words& operands = job.operands[step];
    const size_t operand = std::ranges::find(operands, path) - operands.begin();
    if (operand < operands.size()) return choiceFor(*request.steps[step].command, operand);
  }
  return choiceForInput(request);
}

}  // namespace

InputOpener::InputOpener(const Request& request) : inputChoice_(choiceForInput(request)) {}

InputOpener::InputOpener(const Request& request, const std::vector<Job>& jobs)
    : inputChoice_(choiceForInput(request)),
      allowance_(engine::Budget(request.memory).readAheadBytes()),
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
    kept_[path] = std::async(
        std::launch::deferred,
        [path = path, allowance = allowance_, choice = choiceForPipe(request, jobs[0], path)] {
          auto source =
              std::make_shared<FileSource>(path, allowance, FileSource::Opening::Now, choice);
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
    const auto open = [this, path, choice = choiceForPipe(request, jobs[0], path)] {
      return std::make_shared<FileSource>(path, allowance_, opening_, choice);
    };
    kept_.try_emplace(path, std::async(std::launch::deferred, open)).first->second.wait();
  }
}

std::shared_ptr<FileSource> InputOpener::open(const std::string& path,
                                              const io::ReadChoice& choice) const {
  const auto kept = kept_.find(path);
  return kept != kept_.end() ? kept->second.get()
                             : std::make_shared<FileSource>(path, allowance_, opening_, choice);
}

std::vector<std::shared_ptr<FileSource>> InputOpener::openAll(const Words& operands,
                                                              const cmds::Command& command) const {
  constexpr int64_t kMostOpenAtOnce = 4;
  const bool areMany = std::ssize(operands) - std::ranges::count(operands, "-") > kMostOpenAtOnce;
  std::vector<std::shared_ptr<FileSource>> sources;
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    const std::string& path = operands[operand];
    if (path == "-") continue;
    const bool lendsHeader = command.files.kindOfArray(operand) == cmds::FileKind::HeaderOnly;
    const bool defers = (areMany || lendsHeader) && !io::isReadOnce(path);
    const io::ReadChoice choice = choiceFor(command, operand);
    const auto source = defers ? std::make_shared<FileSource>(path, allowance_,
                                                              FileSource::Opening::Deferred, choice)
                               : open(path, choice);
    for (size_t back = 1; back <= std::min(lead_ + 1, sources.size()) && !lendsHeader; ++back) {
      sources[sources.size() - back]->precede(source);
    }
    sources.push_back(source);
  }
  return sources;
}

}  // namespace gput::app
