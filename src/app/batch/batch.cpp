#include "app/batch/batch.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <future>

#include "app/batch/device_choice.h"
#include "app/batch/file_claims.h"
#include "app/batch/output.h"
#include "core/error.h"
#include "engine/executor.h"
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

class Batch {
 public:
  Batch(const Request& request, const std::vector<Job>& jobs, FileClaims& claims, size_t pending)
      : request_(request),
        isolatesFailures_(jobs.size() > 1),
        claims_(claims),
        opener_(request, jobs),
        device_(request, pending) {}

  // Runs each reduction over the batch. Every job counts, in any shard and done or not, so that all
  // runs find the same answer. A bad file is passed over here, and reported in its own turn.
  void reduceTogether(const std::vector<Job>& jobs) {
    while (true) {
      std::any total;
      forEach(
          jobs, [&](const Job&, Chain& chain) { return contribute(chain, total); },
          [](const Job&, const Error&) {});
      if (!total.has_value()) return;
      shared_.ofBatch.push_back(std::move(total));
    }
  }

  // Returns the number that failed.
  size_t runAll(const std::vector<Job>& jobs) {
    forEach(
        jobs,
        [&](const Job& job, Chain& chain) {
          runJob(job, chain);
          return true;
        },
        [&](const Job& job, const Error& error) { fail(job, error); });
    awaitCommit();
    return failures_;
  }

 private:
  // Opens the next files, which starts them reading, while this one is worked on. `work` returns
  // whether to go on.
  template <class Work, class OnFailure>
  void forEach(const std::vector<Job>& jobs, const Work& work, const OnFailure& onFailure) {
    std::deque<std::future<std::shared_ptr<FileSource>>> opening;
    for (size_t index = 0; index < jobs.size(); ++index) {
      const size_t end = std::min(jobs.size(), index + opener_.lead() + 1);
      for (size_t next = index + opening.size(); next < end; ++next) {
        const bool isEarly = next > 0 && request_.readsSamples();
        opening.push_back(std::async(isEarly ? std::launch::async : std::launch::deferred,
                                     [&, next, isEarly] { return open(jobs[next], isEarly); }));
      }
      const engine::Progress::Part part(progress_, {int64_t(index), int64_t(index) + 1},
                                        {0, std::ssize(jobs)});
      try {
        Chain chain(request_, jobs[index], opener_, opening.front().get());
        if (!work(jobs[index], chain)) return;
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
    request_.lastCommand().noteFailure(job.input, error.what());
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

  [[nodiscard]] std::shared_ptr<FileSource> open(const Job& job, bool early) const {
    if (job.input.empty()) return nullptr;
    auto input = opener_.open(job.input);
    if (early) input->prefetch();
    return input;
  }

  // A job with no pass starts no device.
  engine::Executor& executorFor(const Graph& graph, std::optional<engine::Executor>& executor) {
    if (executor) return *executor;
    device_.chooseFor(graph);
    gpu::Device& device = device_.get();
    return executor.emplace(device,
                            engine::Planner(engine::Budget(request_.memory), {device.traits()}),
                            io::openSpillFile, progress_);
  }

  // Takes one job as far as the next reduction over the batch. Returns whether there is one.
  bool contribute(Chain& chain, std::any& total) {
    std::optional<engine::Executor> executor;
    for (Findings findings = shared_;;) {
      Graph graph(findings);
      chain.build(graph, true);
      if (std::ranges::count(graph.passes(), Scope::Batch, &Pass::scope) == 0) return false;
      executorFor(graph, executor).runPass(graph, findings);
      if (graph.passes()[0].scope != Scope::Batch) continue;
      for (const auto& file : chain.files()) file->finish();
      graph.passes()[0].record(total);
      return true;
    }
  }

  // Returns whether they are still to be written. Series get their names in order, so the last
  // file stands for all.
  bool admit(const Job& job, const Chain& chain, const OutputFiles& files) {
    claims_.addOpened(job, chain, files);
    std::error_code absent;
    if (request_.skipExisting && writesSeries(request_, job) &&
        std::filesystem::exists(files.path(files.count() - 1), absent)) {
      return false;
    }
    if (const auto type = files.quantizedFrom(); type && !std::exchange(notedQuantizing_, true)) {
      printNote(fmt::format("PNG cannot hold {} samples, so they are quantized to 8 bits",
                            shortName(*type)));
    }
    return true;
  }

  void runJob(const Job& job, Chain& chain) {
    std::optional<engine::Executor> executor;
    std::unique_ptr<Output> output;
    Findings findings = shared_;
    Words notes;
    for (bool isFirst = true;; isFirst = false) {
      Graph graph(findings);
      const cmds::Outcome outcome = chain.build(graph);
      std::optional<OutputFiles> files;
      if (request_.output) {
        files.emplace(graph, outcome, request_, job);
        if (isFirst && !admit(job, chain, *files)) return;
        graph.drain(files->array(), [&](gpu::Download slab) {
          output->add(verified(std::move(slab), mappedOf(chain)));
        });
      }
      if (!graph.passes().empty()) {
        const bool writes = files && graph.passes().size() == 1;
        const Words noted = executorFor(graph, executor).runPass(graph, findings, [&] {
          if (writes) output = std::make_unique<Output>(*files);
        });
        notes.insert(notes.end(), noted.begin(), noted.end());
        if (!writes) continue;
      }
      for (const auto& file : chain.files()) file->finish();
      if (output) commit(job, std::move(output));
      if (executor) device_.get().finish();
      notes.insert(notes.begin(), graph.notes().begin(), graph.notes().end());
      if (files) std::ranges::move(files->notes(graph.droppedKeys()), std::back_inserter(notes));
      return report(job, chain, outcome, notes);
    }
  }

  static std::vector<std::shared_ptr<FileSource>> mappedOf(const Chain& chain) {
    std::vector<std::shared_ptr<FileSource>> mapped;
    std::ranges::copy_if(chain.files(), std::back_inserter(mapped), &FileSource::file);
    return mapped;
  }

  void report(const Job& job, const Chain& chain, const cmds::Outcome& outcome,
              const Words& notes) const {
    for (auto note = notes.begin(); note != notes.end(); ++note) {
      if (std::find(notes.begin(), note, *note) != note) continue;
      printNote(isolatesFailures_ ? fmt::format("{}: {}", job.input, *note) : *note);
    }
    if (!outcome.report) return;
    const bool isBatch = request_.inputs.size() > 1 || request_.filesFrom;
    io::printText(
        outcome.report({job.input, isBatch, [&](Array array) { return chain.describe(array); }}));
  }

  const Request& request_;
  bool isolatesFailures_;
  FileClaims& claims_;
  InputOpener opener_;
  DeviceChoice device_;
  engine::Progress progress_;
  Findings shared_;
  bool notedQuantizing_ = false;
  size_t failures_ = 0;
  const Job* committing_ = nullptr;
  std::future<void> commit_;
};

}  // namespace

bool runBatch(const Request& request) {
  const std::vector<Job> jobs = listJobs(request);
  FileClaims claims(request, jobs);
  const std::vector<Job> pending = pendingJobs(jobs, request);
  if (jobs.empty()) printNote("the list names no file");
  if (pending.empty()) return true;

  Batch batch(request, jobs, claims, pending.size());
  if (jobs.size() > 1 && request.spansBatch()) batch.reduceTogether(jobs);
  const size_t failures = batch.runAll(pending);
  if (failures > 0) printNote(fmt::format("{} of {} files failed", failures, pending.size()));
  return failures == 0;
}

}  // namespace gput::app
