#include "app/job/array_task.h"

#include <sys/stat.h>

#include <fstream>
#include <set>
#include <sstream>

#include "app/job/fingerprint.h"
#include "base/fatal_signals.h"
#include "base/folder.h"
#include "base/image_name.h"
#include "io/file/file_identity.h"
#include "io/file/output_file.h"
#include "io/messages.h"
#include "io/whole_file.h"

namespace gput::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCommandFile = "command";
constexpr const char* kInputsFile = "inputs";
constexpr const char* kMarksFolder = "done";
constexpr const char* kOlderFolder = "older";
constexpr const char* kPublishingMark = ".gput-replaced";

bool isPresent(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path, absent);
}

// Returns 0 if there is nothing at the path.
ino_t inodeOf(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

std::string contentsOf(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void writeWhole(const fs::path& path, std::string_view text) {
  const auto file = std::make_shared<io::OutputFile>(path);
  file->write(io::bytesOf(text));
  file->complete();
  io::publish({file});
}

}  // namespace

bool ArrayTask::applies(const Request& request, const std::vector<Job>& jobs) {
  const io::Format* const format = request.writeOptions.format;
  return request.shardCount > 1 && jobs.size() == 1 && format != nullptr && format->isStore() &&
         request.lastCommand().outputUse == cmds::OutputUse::Array && request.output != "-" &&
         !writesSeries(request, jobs[0]);
}

ArrayTask::ArrayTask(const Request& request, const Job& job)
    : request_(request),
      job_(job),
      name_(job.output.path()),
      partial_(io::resolvedPath(name_).string() + ".partial") {
  if (!job.sideOutputs.empty()) {
    throw UsageError("with --shard, every task would write {}; save it in a run of its own",
                     job.sideOutputs[0].name.path());
  }
  for (const std::string& path : job.reads()) {
    if (io::resolvedPath(ImageName(path).path) == io::resolvedPath(name_))
      throw UsageError("with --shard, tasks cannot replace their input {}; give another -o", path);
  }
  // The last task was killed just after it had published the store.
  if (isPresent(partial_ / kOlderFolder / kPublishingMark) && !isPresent(sharedStore())) {
    const io::OutputFolder discarded(name_, [](const fs::path&) {});
    rename(partial_.c_str(), (discarded.scratch() / "ended").c_str());
  }
  command_ = commandFingerprint(request);
  inputs_ = inputFingerprint(request, job);
  checkSameJob();
}

bool ArrayTask::isSkipped() const {
  if (hasBegun()) return skipsShare() && awaitsOthers();
  return request_.skipExisting && io::isWholeFile(name_);
}

void ArrayTask::run(const io::OutputFolder& output, const std::function<Words()>& writeShare,
                    const std::function<void()>& complete) const {
  if (isSkipped()) return;
  inContext(name_, [&] { begin(output); });
  checkSameJob();
  const ino_t store = inodeOf(sharedStore());
  // Tasks that end together, and copies of one task, write the same files until one has published.
  try {
    if (!skipsShare()) {
      const Words files = writeShare();
      inContext(name_, [&] { markDone(files); });
    }
    if (awaitsOthers()) return;
    checkSharesArePresent();
    complete();
    inContext(name_, [&] { publish(output); });
  } catch (const Error&) {
    const bool isPublished = store != 0 ? store == inodeOf(output.target())
                                        : !hasBegun() || isPresent(partial_ / kOlderFolder);
    if (!isPublished) throw;
    return;
  }
  rename(partial_.c_str(), (output.scratch() / "ended").c_str());
}

// A missing file would read as zeros, and clusters purge old files from their scratch space.
void ArrayTask::checkSharesArePresent() const {
  for (int64_t task = 0; task < request_.shardCount; ++task) {
    for (const std::string& file : split(contentsOf(markOf(task)), '\n')) {
      if (file.empty() || isRegularFile(sharedStore() / file)) continue;
      std::error_code ignored;
      fs::remove(markOf(task), ignored);
      throw Error("{}: {} has vanished; run task {} again", name_, (sharedStore() / file).string(),
                  task);
    }
  }
}

// Either rename can succeed only once, since the first leaves a folder that is not empty.
void ArrayTask::publish(const io::OutputFolder& output) const {
  output.checkTarget();
  const fs::path older = partial_ / kOlderFolder;
  const UnfinishedFiles uninterrupted;
  if (rename(output.target().c_str(), older.c_str()) != 0 && errno != ENOENT &&
      errno != ENOTEMPTY && errno != EEXIST) {
    io::throwSystemError("replace");
  }
  for (const fs::path& folder : {older, older / kPublishingMark}) {
    if (mkdir(folder.c_str(), ACCESSPERMS) != 0 && errno != EEXIST) io::throwSystemError("create");
  }
  if (rename(sharedStore().c_str(), output.target().c_str()) != 0) io::throwSystemError("create");
}

bool ArrayTask::hasBegun() const { return isPresent(partial_); }

bool ArrayTask::skipsShare() const {
  return request_.skipExisting && isRegularFile(markOf(request_.shard));
}

fs::path ArrayTask::markOf(int64_t task) const {
  return partial_ / kMarksFolder / std::to_string(task);
}

void ArrayTask::checkSameJob() const {
  if (!hasBegun()) return;
  const std::string command = contentsOf(partial_ / kCommandFile);
  const std::string inputs = contentsOf(partial_ / kInputsFile);
  if ((command == command_ && inputs == inputs_) || !hasBegun()) return;
  if (command.empty())
    throw Error("{}: the tasks need the name {}, which is taken", name_, partial_.string());
  const std::string cause = command == command_
                                ? "other inputs, or ones that have changed since"
                                : "another command line, " + command.substr(0, command.size() - 1);
  throw Error("{}: other tasks have begun it with {}; to start afresh, remove {}", name_, cause,
              partial_.string());
}

// The folder appears with its records in it, and only the first task's does.
void ArrayTask::begin(const io::OutputFolder& output) const {
  if (hasBegun()) return;
  const fs::path own = output.scratch() / "partial";
  for (const fs::path& folder : {own, own / "store", own / kMarksFolder}) output.makeFolder(folder);
  writeWhole(own / kCommandFile, command_);
  writeWhole(own / kInputsFile, inputs_);
  if (rename(own.c_str(), partial_.c_str()) != 0 && !hasBegun()) io::throwSystemError("create");
}

void ArrayTask::markDone(const Words& files) const {
  if (inputFingerprint(request_, job_) != inputs_)
    throw Error("an input has changed while this task was reading it");
  writeWhole(markOf(request_.shard), join(files, "\n"));
}

bool ArrayTask::awaitsOthers() const {
  constexpr size_t kMostNamed = 8;
  std::set<int64_t> done;
  for (const fs::path& mark : entriesOf(partial_ / kMarksFolder)) {
    if (const auto task = toInteger(mark.filename().string())) done.insert(*task);
  }
  if (!hasBegun()) return true;
  Words missing;
  for (int64_t task = 0; task < request_.shardCount && missing.size() <= kMostNamed; ++task) {
    if (!done.contains(task))
      missing.push_back(missing.size() < kMostNamed ? std::to_string(task) : "...");
  }
  if (missing.empty()) return false;
  printNote(fmt::format("{}: {} of {} tasks are done; it will appear after {}", name_, done.size(),
                        request_.shardCount, join(missing, ", ")));
  return true;
}

}  // namespace gput::app
