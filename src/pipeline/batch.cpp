#include "pipeline/batch.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <future>

#include "core/axis_kinds.h"
#include "core/error.h"
#include "core/host_limits.h"
#include "pipeline/batch_device.h"
#include "pipeline/executor.h"
#include "pipeline/file_claims.h"
#include "pipeline/job_list.h"
#include "pipeline/notes.h"
#include "pipeline/output.h"

namespace gput::pipeline {
namespace {

using OpenInput = std::shared_ptr<Input>;

class Batch {
 public:
  Batch(const Request& request, const gpu::Drivers& drivers, const std::vector<Job>& jobs,
        FileClaims& claims, size_t pending)
      : request_(request),
        isolatesFailures_(jobs.size() > 1),
        claims_(claims),
        opener_(request, jobs, readAheadAllowance(request.memory)),
        device_(request, drivers, pending) {}

  // Every job counts, in any shard and done or not, so that all runs find the same answer. A bad
  // file is passed over here, and reported in its own turn.
  void surveyTogether(const std::vector<Job>& jobs) {
    for (size_t step = 0; step < request_.steps.size(); ++step) {
      Survey* const survey = request_.steps[step]->batchSurvey();
      while (survey != nullptr && survey->passesLeft() > 0) {
        forEach(
            jobs,
            [&](const Job&, const OpenInput& input) {
              Chain chain = makeChain(input, step + 1);
              makeExecutor(chain, false).survey(true);
            },
            [](const Job&, const Error&) {});
        survey->endPass();
      }
    }
  }

  // Returns the number that failed.
  size_t runAll(const std::vector<Job>& jobs) {
    forEach(
        jobs, [&](const Job& job, const OpenInput& input) { runJob(job, input); },
        [&](const Job& job, const Error& error) { fail(job, error); });
    awaitCommit();
    return failures_;
  }

 private:
  // Opens the next files, which starts them reading, while this one is worked on.
  template <class Work, class OnFailure>
  void forEach(const std::vector<Job>& jobs, const Work& work, const OnFailure& onFailure) {
    const size_t ahead = request_.memory ? 1 : std::clamp<size_t>(usableCpus() / 2, 1, 8);
    std::deque<std::future<OpenInput>> opening;
    for (size_t index = 0; index < jobs.size(); ++index) {
      for (size_t next = index + opening.size(); next < std::min(jobs.size(), index + ahead + 1);
           ++next) {
        opening.push_back(std::async(next == 0 ? std::launch::deferred : std::launch::async,
                                     [&, next] { return open(jobs[next], next > 0); }));
      }
      const Progress::Part part(progress_, {int64_t(index), int64_t(index) + 1},
                                {0, std::ssize(jobs)});
      try {
        work(jobs[index], opening.front().get());
      } catch (const Error& error) {
        // Trouble with the device is no fault of one file, and ends the batch.
        if (isolatesFailures_) device_.check();
        onFailure(jobs[index], error);
      }
      opening.pop_front();
    }
  }

  // Call it while the error is being handled.
  void fail(const Job& job, const Error& error) {
    request_.steps.back()->reportFailure(job.input, error.what());
    if (!isolatesFailures_) throw;
    const std::string_view message = error.what();
    printNote(message.starts_with(job.input) ? std::string(message)
                                             : fmt::format("{}: {}", job.input, message));
    ++failures_;
  }

  // Where memory is not limited, a batch completes one file while it works on the next.
  void commit(const Job& job, std::unique_ptr<Output> output) {
    if (!isolatesFailures_ || request_.memory) return output->commit();
    awaitCommit();
    committing_ = &job;
    commit_ = std::async(std::launch::async, [output = std::move(output)] { output->commit(); });
  }

  void awaitCommit() {
    try {
      if (commit_.valid()) commit_.get();
    } catch (const Error& error) {
      fail(*committing_, error);
    }
  }

  [[nodiscard]] OpenInput open(const Job& job, bool early) const {
    if (job.input.empty()) return nullptr;
    auto input = opener_.open(job.input);
    if (early) input->prefetch();
    return input;
  }

  [[nodiscard]] Chain makeChain(const OpenInput& input, size_t steps) const {
    Chain chain(opener_);
    if (input) chain.start(input);
    for (Step* const step : std::span(request_.steps).first(steps)) chain.append(*step);
    return chain;
  }

  Executor makeExecutor(Chain& chain, bool writes) {
    device_.chooseFor(chain);
    gpu::Device& device = device_.get();
    return {chain, makePlan(chain, writes, device, request_.memory), device, progress_};
  }

  void fitToPng(Chain& chain, const Header& file) {
    if (io::pngHoldsType(file.type)) return;
    if (!std::exchange(notedQuantizing_, true)) {
      printNote(fmt::format("PNG cannot hold {} samples, so they are quantized to 8 bits",
                            shortName(file.type)));
    }
    chain.append(*request_.quantizer);
  }

  // Frames are written in order, so the last one stands for all.
  [[nodiscard]] bool framesAreDone(const Job& job, int64_t frames) const {
    std::error_code absent;
    return request_.skipExisting &&
           std::filesystem::exists(job.output.path(frames - 1, frames), absent);
  }

  [[nodiscard]] bool writesPng() const {
    return request_.output && request_.writeOptions.format == io::Format::Png;
  }

  [[nodiscard]] FileHeader firstFile(const Job& job, const Chain& chain) const {
    const auto frame = job.output.hasFrames() ? std::optional(0) : std::nullopt;
    return headerOfFile(chain.result(), frame, writesPng());
  }

  void printNotes(const Job& job, const Chain& chain) const {
    const FileHeader file = firstFile(job, chain);
    for (const std::string& note : notesOn(chain, request_.output ? &file : nullptr, writesPng())) {
      printNote(isolatesFailures_ ? fmt::format("{}: {}", job.input, note) : note);
    }
  }

  void runJob(const Job& job, const OpenInput& input) {
    Chain chain = makeChain(input, request_.steps.size());
    const size_t lastStep = chain.links().size() - 1;
    claims_.addOpened(job, chain);
    if (job.output.hasFrames()) {
      if (framesAreDone(job, countFrames(chain.result()))) return;
      if (frameAxis(chain.result()) + 1 < chain.result().axes.size()) {
        chain.append(*request_.frameOrder);
      }
    }
    if (writesPng()) {
      const Header file = firstFile(job, chain).header;
      inContext(job.output.path(), [&] { io::checkPngShape(file); });
      fitToPng(chain, file);
    }
    Executor executor = makeExecutor(chain, request_.output.has_value());
    executor.survey(false);
    std::unique_ptr<Output> output;
    if (request_.output) {
      output = std::make_unique<Output>(chain.result(), job.output, request_.writeOptions);
      executor.drain([&](gpu::Download slab) { output->add(std::move(slab)); });
    }
    executor.conclude();
    if (output) commit(job, std::move(output));
    device_.get().finish();
    printNotes(job, chain);
    request_.steps.back()->report(job.input, *chain.links()[lastStep].stage);
  }

  const Request& request_;
  bool isolatesFailures_;
  FileClaims& claims_;
  InputOpener opener_;
  BatchDevice device_;
  Progress progress_;
  bool notedQuantizing_ = false;
  size_t failures_ = 0;
  const Job* committing_ = nullptr;
  std::future<void> commit_;
};

}  // namespace

bool run(const Request& request, const gpu::Drivers& drivers) {
  const std::vector<Job> jobs = listJobs(request);
  FileClaims claims(request, jobs);
  const std::vector<Job> pending = pendingJobs(jobs, request);
  if (jobs.empty()) printNote("the list names no file");
  if (pending.empty()) return true;

  Batch batch(request, drivers, jobs, claims, pending.size());
  if (jobs.size() > 1) batch.surveyTogether(jobs);
  const size_t failures = batch.runAll(pending);
  if (failures > 0) printNote(fmt::format("{} of {} files failed", failures, pending.size()));
  return failures == 0;
}

}  // namespace gput::pipeline
