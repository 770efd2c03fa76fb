#include "app/batch/batch.h"

#include <algorithm>
#include <deque>
#include <future>

#include "app/batch/collecting.h"
#include "app/batch/earlier_runs.h"
#include "app/batch/file_claims.h"
#include "app/batch/table_file.h"
#include "app/job/job_run.h"
#include "base/error.h"
#include "io/file/file_windows.h"
#include "io/file/input_file.h"
#include "io/file/standard_output.h"

namespace gput::app {
namespace {

class Batch {
 public:
  Batch(const Request& request, const std::vector<Job>& jobs, FileClaims& claims,
        EarlierRuns& earlier, size_t pending, const ArrayTask* task)
      : request_(request),
        isolatesFailures_(jobs.size() > 1),
        claims_(claims),
        earlier_(earlier),
        task_(task),
        device_(request, pending),
        opener_(request, jobs) {}

  // Runs each reduction over the batch. Every job counts, in any shard and done or not, so that all
  // runs find the same answer. A bad file is passed over here, and reported in its own turn.
  void reduceTogether(const std::vector<Job>& jobs) {
    while (true) {
      std::any total;
      forEach(
          jobs,
          [&](const Job& job, Chain& chain) {
            return JobRun(request_, job, chain, device_, progress_, shared_).contribute(total);
          },
          [](const Job&, const Error&) {});
      if (!total.has_value()) return;
      shared_.values.push_back(std::move(total));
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

  // For a last command that makes one result of many jobs. Returns the number that failed.
  size_t collectAll(cmds::CollectCommand& collector, const std::vector<Job>& jobs) {
    Request composing = request_;
    composing.steps = {request_.steps.back()};
    for (const std::vector<Job>& group : groupByOutput(jobs)) {
      collector.begin(inputNames(group), io::openSpillFile());
      const size_t before = failures_;
      const size_t failed = runAll(group) - before;
      if (failed == group.size()) continue;
      const Job job{.output = group[0].output, .operands = {{}}, .rawInputs = {{}}};
      Chain chain(composing, job, opener_, nullptr);
      JobRun run(composing, job, chain, device_, progress_, {});
      run.prepare();
      run.finish()->commit(failed > 0);
    }
    return failures_;
  }

  // For a report that goes to the tables of -o. Returns the number of jobs that failed.
  size_t tabulateAll(cmds::ReportCommand& report, const std::vector<Job>& jobs) {
    for (const std::vector<Job>& group : groupByOutput(jobs)) {
      TableFile table(group[0].output);
      print_ = [&table](std::string_view text) { table.write(text); };
      const size_t before = failures_;
      const size_t failed = runAll(group) - before;
      table.write(report.summary());
      table.publish(failed > 0);
    }
    print_ = io::printText;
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

  // Reports a job's failure, or rethrows it for a lone job. Call it only from a catch block.
  void fail(const Job& job, const Error& error) {
    auto* const report = request_.lastCommand().as<cmds::ReportCommand>();
    if (report != nullptr) report->noteFailure(job.input, error.what());
    if (auto* const collector = request_.collector()) collector->endJob(false);
    const bool saysTrouble = request_.policies().printsForScripts &&
                             request_.lastCommand().outputUse == cmds::OutputUse::None;
    const std::string_view message = error.what();
    if (!isolatesFailures_) {
      if (dynamic_cast<const UsageError*>(&error) != nullptr) throw;
      // A table is still written, with the error in its row.
      if (!request_.table && !saysTrouble) throw;
      if (!request_.table) throw Error("trouble with {}", message);
    }
    printMessage(fmt::format(
        "{}{}{}", saysTrouble ? "trouble with " : "",
        !isolatesFailures_ || message.starts_with(job.input) ? "" : job.input + ": ", message));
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

  // Returns whether the files are still to be written.
  bool admit(const Job& job, const Chain& chain, const OutputFiles& files) {
    claims_.addOpened(job, chain, files);
    return !earlier_.haveDoneSeries(job, files, chain.frameCounts());
  }

  bool admit(const Job& job, const Chain& chain, const Words& documents) {
    claims_.addDocuments(job, chain, documents);
    return !earlier_.haveDoneDocuments(job, documents, chain.frameCounts());
  }

  // The same for side outputs with {frame}, as far as the commands have announced their frames.
  bool admitSideFrames(const Job& job, const Chain& chain) {
    claims_.addSideFrames(job, chain);
    return request_.collector() != nullptr ||
           !earlier_.haveDoneSideFrames(job, chain.frameCounts());
  }

  // Notes, once for a batch, that a picture format has forced the samples into 8 bits.
  void noteQuantizing(const OutputFiles& files) {
    if (const auto type = files.quantizedFrom(); type && !std::exchange(notedQuantizing_, true)) {
      printNote(fmt::format("{} cannot hold {} samples, so they are quantized to 8 bits",
                            uppercase(files.options().format->name), shortName(*type)));
    }
  }

  void runJob(const Job& job, Chain& chain) {
    if (job.hasSideFrames()) chain.announceFrames(shared_);
    if (!admitSideFrames(job, chain)) return;
    JobRun run(request_, job, chain, device_, progress_, shared_);
    const OutputFiles* const files = run.prepare();
    if (!admitSideFrames(job, chain)) return;
    if (files != nullptr && !admit(job, chain, *files)) return;
    if (request_.exports() && !admit(job, chain, run.documentPaths())) return;
    if (std::unique_ptr<Output> output = run.finish(task_)) commit(job, std::move(output));
    if (files != nullptr) noteQuantizing(*files);
    const std::string context = isolatesFailures_ ? job.input + ": " : "";
    for (const std::string& warning : run.warnings()) printWarning(context + warning);
    for (const std::string& note : run.notes()) printNote(context + note);
    print_(run.report(print_));
    if (auto* const collector = request_.collector()) collector->endJob(true);
  }

  const Request& request_;
  bool isolatesFailures_;
  FileClaims& claims_;
  EarlierRuns& earlier_;
  const ArrayTask* task_;  // null unless --shard divides one store
  DeviceChoice device_;    // first, so that a driver starts while the opener waits for a pipe
  InputOpener opener_;
  engine::Progress progress_;
  cmds::Printer print_ = io::printText;
  BatchTotals shared_;
  bool notedQuantizing_ = false;
  size_t failures_ = 0;
  const Job* committing_ = nullptr;
  std::future<void> commit_;
};

}  // namespace

bool runBatch(const Request& request) {
  const std::vector<Job> jobs = listJobs(request);
  if (request.table && jobs.empty())
    throw Error("the list names no file, so there is no table to write");
  if (request.table) refuseTablesAcrossShards(jobs, request);
  FileClaims claims(request, jobs);
  EarlierRuns earlier(request);
  const auto task =
      ArrayTask::applies(request, jobs) ? std::make_unique<ArrayTask>(request, jobs[0]) : nullptr;
  if (task && task->isSkipped()) return true;
  const std::vector<Job> pending = task ? jobs : earlier.pending(jobsOfShard(jobs, request));
  if (jobs.empty()) printNote("the list names no file");
  if (pending.empty()) return true;

  Batch batch(request, jobs, claims, earlier, pending.size(), task.get());
  if (jobs.size() > 1 && request.spansBatch()) batch.reduceTogether(jobs);
  size_t failures = 0;
  if (cmds::CollectCommand* const collector = request.collector()) {
    failures = batch.collectAll(*collector, pending);
  } else if (request.table) {
    failures = batch.tabulateAll(*request.lastCommand().as<cmds::ReportCommand>(), pending);
  } else {
    failures = batch.runAll(pending);
  }
  // Read the rest of standard input, or the program that writes it would fail on a broken pipe.
  if (!request.readsSamples() && failures == 0 &&
      std::ranges::count(pending, "-", &Job::input) > 0) {
    io::InputFile("-").skip(std::numeric_limits<int64_t>::max());
  }
  if (failures > 0 && jobs.size() > 1)
    printMessage(fmt::format("{} of {} files failed", failures, pending.size()));
  return failures == 0;
}

}  // namespace gput::app
