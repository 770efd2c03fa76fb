#include "app/job/input_opener.h"

#include <algorithm>

#include "base/host_limits.h"
#include "engine/budget.h"
#include "io/file/file_identity.h"

namespace gput::app {

namespace {

io::ReadOptions optionsFor(const cmds::Command& command, size_t operand) {
  const cmds::FileKind kind = command.files.kindOfArray(operand);
  return {.wantsIndices = kind == cmds::FileKind::Labels || kind == cmds::FileKind::PaletteIndices,
          .takesUnevenSlices = kind == cmds::FileKind::UnevenSlices};
}

io::ReadOptions optionsForInput(const Request& request) {
  const ChainStep& first = request.steps[0];
  const size_t operand = std::ranges::find(first.operands, "-") - first.operands.begin();
  if (operand == first.operands.size()) return {};
  io::ReadOptions options = optionsFor(*first.command, operand);
  options.listsImages = !request.readsSamples();
  const io::Format* const written = request.writeOptions.format;
  options.wantsIndices |= first.command->files.kindOfArray(operand) == cmds::FileKind::Verbatim &&
                          request.steps.size() == 1 && written != nullptr && written->holdsPalette;
  return options;
}

// A pipe is read once for all its uses, so it gets the options of the first.
io::ReadOptions optionsForPipe(const Request& request, const Job& job, const std::string& path) {
  for (size_t step = 0; step < job.operands.size() && path != job.input; ++step) {
    const Words& operands = job.operands[step];
    const size_t operand = std::ranges::find(operands, path) - operands.begin();
    if (operand < operands.size()) return optionsFor(*request.steps[step].command, operand);
  }
  return optionsForInput(request);
}

}  // namespace

InputOpener::InputOpener(const Request& request)
    : inputOptions_(optionsForInput(request)), policies_(request.writeOptions.policies) {}

InputOpener::InputOpener(const Request& request, const std::vector<Job>& jobs)
    : InputOpener(request) {
  allowance_ = engine::Budget(request.memory).readAheadBytes();
  lead_ = request.memory ? 1 : std::clamp<size_t>(usableCpus() / 2, 1, 8);
  if (!request.readsSamples()) return;
  opening_ = FileSource::Opening::Now;
  const size_t sweeps = jobs.size() > 1 && request.spansBatch() ? 2 : 1;
  std::map<std::string, size_t> uses;
  for (const Job& job : jobs) {
    for (const std::string& path : job.reads()) uses[path] += sweeps;
  }
  const auto keep = [&](const std::string& path, FileSource::Opening opening) {
    const auto open = [=, options = completed(optionsForPipe(request, jobs[0], path))] {
      return std::make_shared<FileSource>(path, opening, options);
    };
    return kept_.try_emplace(path, std::async(std::launch::deferred, open)).first->second;
  };
  for (const auto& [path, count] : uses) {
    if (count > 1 && io::isReadOnce(path)) keep(path, FileSource::Opening::Spilled);
  }
  // The command before a pipe may be writing one of the other files, until it sends the header.
  if (jobs.size() != 1 || uses.size() < 2) return;
  Words paths = jobs[0].reads();
  std::stable_partition(paths.begin(), paths.end(),
                        [&](const auto& path) { return path == jobs[0].input; });
  for (const std::string& path : paths) {
    if (io::isReadOnce(path)) keep(path, opening_).wait();
  }
}

io::ReadOptions InputOpener::completed(io::ReadOptions options) const {
  options.memory = allowance_;
  options.policies = policies_;
  return options;
}

std::shared_ptr<FileSource> InputOpener::open(const std::string& path, FileSource::Opening opening,
                                              const io::ReadOptions& options,
                                              FileSource::ReadsWhole readsWhole) const {
  if (const auto kept = kept_.find(path); kept != kept_.end()) return kept->second.get();
  return std::make_shared<FileSource>(path, opening, completed(options), std::move(readsWhole));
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
    // A store holds no descriptor between reads.
    const bool defers = ((areMany && !io::findStore(path)) || lendsHeader) && !io::isReadOnce(path);
    const auto source = open(path, defers ? FileSource::Opening::Deferred : opening_,
                             optionsFor(command, operand), nullptr);
    for (size_t back = 1; back <= std::min(lead_ + 1, sources.size()) && !lendsHeader; ++back) {
      sources[sources.size() - back]->precede(source);
    }
    sources.push_back(source);
  }
  return sources;
}

}  // namespace gput::app
