#include "app/job/job_run.h"

#include "app/job/growth.h"
#include "app/job/side_files.h"
#include "app/job/store_output.h"
#include "base/error.h"
#include "engine/relay.h"
#include "io/file/file_windows.h"
#include "io/file/output_file.h"

namespace gput::app {
namespace {

// A pipe cannot take back what was made from a damaged input.
gpu::Download verified(gpu::Download slab, std::vector<std::shared_ptr<FileSource>> files) {
  return [slab = std::move(slab), files = std::move(files)](const gpu::Receiver& take) {
    slab([&](std::span<const std::byte> bytes) {
      for (const auto& file : files) file->verify();
      try {
        take(bytes);
      } catch (const Error&) {
        // The bytes may be an input's own pages, which it has just lost.
        for (const auto& file : files) file->verify();
        throw;
      }
    });
  };
}

}  // namespace

JobRun::JobRun(const Request& request, const Job& job, Chain& chain, DeviceChoice& device,
               engine::Progress& progress, BatchTotals totals)
    : request_(request),
      job_(job),
      chain_(chain),
      device_(device),
      progress_(progress),
      totals_(std::move(totals)) {}

bool JobRun::contribute(std::any& total) {
  graph_ = Graph(std::bind_front(&JobRun::runPass, this), {totals_.values, true});
  const auto spansBatch = [](const ChainStep& step) { return step.command->spansBatch; };
  const auto& steps = request_.steps;
  try {
    chain_.build(graph_, steps.rend() - std::find_if(steps.rbegin(), steps.rend(), spansBatch));
  } catch (const BatchShare& share) {
    chain_.finishFiles();
    share.addTo(total);
    return true;
  }
  return false;
}

const OutputFiles* JobRun::prepare() {
  const Graph::PassRunner runner = std::bind_front(&JobRun::runPass, this);
  graph_ = Graph({}, totals_);
  try {
    build();
    if (graph_.endDryRun(runner)) return files_ ? &*files_ : nullptr;
    if (files_) expectedResult_ = files_->array();
  } catch (const SamplesNeeded&) {
    chain_.openAllFiles();
  }
  graph_ = Graph(runner, totals_);
  build();
  return files_ ? &*files_ : nullptr;
}

Words JobRun::documentPaths() const {
  Words paths;
  for (const cmds::Document& each : result_.documents)
    paths.push_back(job_.output.ofDocument(each.fields).path());
  return paths;
}

std::unique_ptr<Output> JobRun::finish(const ArrayTask* task) {
  // With no pass left, a damaged input must be found before any side file appears.
  if (!files_) chain_.finishFiles();
  // Whoever reads a pipe may open the job's files as soon as its first byte has come.
  const SideFiles side(graph_, request_, job_, result_);
  Output::Files sideFiles = side.writeFiles();
  const bool sendsSideFirst = !files_ || io::OutputFile::isPipe(files_->path(0));
  const auto beforeWork = [&] {
    if (executor_) executor_->finish();
    if (sendsSideFirst) {
      io::publish(std::exchange(sideFiles, {}));
      side.writePipes();
    }
    if (files_) output_ = std::make_unique<Output>(*files_, std::move(sideFiles));
  };
  std::vector<std::shared_ptr<FileSource>> mapped = chain_.files();
  std::erase_if(mapped, [](const auto& file) { return file->file() == nullptr; });
  const auto write = [&](gpu::Download slab) { output_->add(verified(std::move(slab), mapped)); };
  graph_.retainOnly({});
  const auto afterWork = [&] {
    chain_.finishFiles();
    if (executor_) executor_->finish();
  };
  if (files_ && files_->options().format->isStore()) {
    std::ranges::move(writeStores(graph_, *files_, request_, afterWork, task),
                      std::back_inserter(sideFiles));
    output_ = std::make_unique<Output>(std::move(sideFiles));
  } else {
    files_ ? graph_.drain(files_->array(), write, beforeWork) : beforeWork();
    afterWork();
  }
  if (!sendsSideFirst && side.hasPipes()) {
    std::exchange(output_, nullptr)->commit();
    side.writePipes();
  }
  return std::move(output_);
}

Words JobRun::warnings() const {
  Words warnings = files_ ? files_->warnings() : Words();
  std::ranges::copy(result_.warnings, std::back_inserter(warnings));
  return warnings;
}

Words JobRun::notes() const {
  Words notes;
  for (const Words& some :
       {graph_.notes(), files_ ? files_->notes(graph_.droppedKeys()) : Words()}) {
    for (const std::string& note : some) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  return notes;
}

std::string JobRun::report(const cmds::Printer& print) const {
  if (!result_.report.text) return {};
  const bool isBatch = request_.inputs.size() > 1 || request_.filesFrom;
  return result_.report.text(
      {job_.input, isBatch, [&](Array array) { return chain_.describe(array); }, print});
}

void JobRun::build() {
  result_ = chain_.build(graph_, request_.steps.size());
  if (!request_.output || result_.output.array == nullptr) return;
  graph_.retainOnly({&result_.output.array, 1});
  files_.emplace(graph_, result_.output, request_, job_);
}

// A job that only passes bytes on starts no device.
void JobRun::runPass(const engine::Pass& pass) try {
  checkGrowth(pass, graph_.sourceSamples());
  const engine::Budget budget(request_.memory);
  if (engine::relay(pass, budget, progress_)) return;
  if (!executor_) {
    executor_.emplace(engine::Planner(budget, expectedResult_), io::openSpillFile, progress_);
  }
  executor_->run(pass, device_.choose(pass, cpuNanoseconds_));
} catch (const UsageError&) {
  throw;
} catch (const Error& error) {
  throw PassError("{}", error.what());
}

}  // namespace gput::app
