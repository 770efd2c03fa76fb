#include "app/job/job_run.h"

#include "app/job/growth.h"
#include "app/job/side_files.h"
#include "base/error.h"
#include "engine/relay.h"
#include "io/file/file_windows.h"
#include "io/file/standard_output.h"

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
               engine::Progress& progress, Findings findings)
    : request_(request),
      job_(job),
      chain_(chain),
      device_(device),
      progress_(progress),
      findings_(std::move(findings)) {}

bool JobRun::contribute(std::any& total) {
  do {
    build(true);
    if (!graph_.awaitsBatch()) return false;
    runPass();
  } while (graph_.passes()[0].scope != Scope::Batch);
  chain_.finishFiles();
  graph_.passes()[0].record(total);
  return true;
}

const OutputFiles* JobRun::prepare() {
  build(false);
  if (!request_.output || outcome_.array == nullptr) return nullptr;
  const OutputFiles& files = files_.emplace(graph_, outcome_, request_, job_);
  std::vector<std::shared_ptr<FileSource>> mapped;
  std::ranges::copy_if(chain_.files(), std::back_inserter(mapped), &FileSource::file);
  graph_.drain(files.array(), [this, mapped](gpu::Download slab) {
    output_->add(verified(std::move(slab), mapped));
  });
  return &files;
}

std::unique_ptr<Output> JobRun::finish() {
  while (graph_.passes().size() > (files_ ? 1 : 0)) {
    runPass();
    prepare();
  }
  // Whoever reads a pipe may open the job's files as soon as its first byte has come.
  const SideFiles side(request_, job_, chain_);
  Output::Files sideFiles = side.writeFiles();
  const bool sendsSideFirst = !files_ || io::OutputFile::isPipe(files_->path(0));
  const auto beforeWork = [&] {
    if (sendsSideFirst) {
      io::OutputFile::publish(std::exchange(sideFiles, {}));
      side.writePipes();
    }
    if (files_) output_ = std::make_unique<Output>(*files_, std::move(sideFiles));
  };
  files_ ? runPass(beforeWork) : beforeWork();
  chain_.finishFiles();
  if (executor_) device_.get().finish();
  if (!sendsSideFirst && side.hasPipes()) {
    std::exchange(output_, nullptr)->commit();
    side.writePipes();
  }
  return std::move(output_);
}

Words JobRun::warnings() const {
  Words warnings = files_ ? files_->warnings() : Words();
  for (const TeemStep& step : chain_.teemSteps()) {
    std::ranges::copy(step.warnings(), std::back_inserter(warnings));
  }
  return warnings;
}

Words JobRun::notes() const {
  Words notes;
  for (const Words& some :
       {graph_.notes(), notes_, files_ ? files_->notes(graph_.droppedKeys()) : Words()}) {
    for (const std::string& note : some) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  return notes;
}

std::string JobRun::report() const {
  if (!outcome_.report) return {};
  const bool isBatch = request_.inputs.size() > 1 || request_.filesFrom;
  return outcome_.report(
      {job_.input, isBatch, [&](Array array) { return chain_.describe(array); }, io::printText});
}

void JobRun::build(bool stopsForBatch) {
  while (true) {
    graph_ = Graph(findings_);
    outcome_ = chain_.build(graph_, stopsForBatch);
    const bool isCutShort = chain_.awaitsTeem() || chain_.awaitsShape();
    if (!isCutShort || (stopsForBatch && graph_.awaitsBatch())) return;
    if (!graph_.passes().empty()) {
      runPass();
      continue;
    }
    chain_.runTeem();
  }
}

// A job that only passes bytes on starts no device.
void JobRun::runPass(const std::function<void()>& beforeWork) {
  checkGrowth(graph_);
  if (engine::relay(graph_, engine::Budget(request_.memory), progress_, beforeWork)) return;
  if (!executor_) {
    device_.chooseFor(graph_);
    gpu::Device& device = device_.get();
    executor_.emplace(device, engine::Planner(engine::Budget(request_.memory), {device.traits()}),
                      io::openSpillFile, progress_);
  }
  std::ranges::move(executor_->runPass(graph_, findings_, beforeWork), std::back_inserter(notes_));
}

}  // namespace gput::app
