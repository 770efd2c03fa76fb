#include "io/formats/teem/teem_process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "array/teem_names.h"
#include "base/host_limits.h"
#include "base/time_log.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// Empty unless this program can serve as Teem. Another thread may change `environ` later.
std::vector<char*> childVariables;
std::optional<int64_t> teemMemory;

int64_t allowedBytes() { return teemMemory.value_or(usableMemory()); }

std::string doesNotFit() {
  return fmt::format("does not fit in {}; {}{}", formatByteSize(allowedBytes()),
                     teemMemory ? "give more --memory" : "crop or dice it first", limitsAdvice());
}

int runChild(Words words, const std::vector<int>& files, const TeemFile& printed,
             const TeemFile& complaints) {
  words.insert(words.begin(), {std::string(kTeemChildName), std::to_string(allowedBytes())});
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Given its own number, a descriptor stays open in the child.
  for (const int file : files) posix_spawn_file_actions_adddup2(&actions, file, file);
  posix_spawn_file_actions_adddup2(&actions, printed.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, complaints.number(), STDERR_FILENO);
  pid_t child = 0;
  const int refusal = posix_spawn(&child, "/proc/self/exe", &actions, nullptr, arguments.data(),
                                  childVariables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (refusal != 0) throw Error("cannot start Teem: {}{}", std::strerror(refusal), limitsAdvice());
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throwSystemError("wait for Teem");
  }
  return status;
}

[[noreturn]] void explainFailure(int status, std::string_view said) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    throw Error("Teem was killed, most likely for want of memory");
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) == kTeemOutOfMemory) {
    throw Error("Teem ran out of memory: it holds whole arrays, and this job {}", doesNotFit());
  }
  if (WIFSIGNALED(status)) {
    throw Error("Teem crashed with SIG{}; check that the options suit the array",
                sigabbrev_np(WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) == kTeemOutOfRoom) {
    throw Error("no room for Teem's result in {}; set TMPDIR to a folder with room{}",
                temporaryFolder(), limitsAdvice());
  }
  const size_t usage = said.find("\nUsage: unu ");
  const std::string cause = teem::rootCause(said.substr(0, usage));
  if (usage != std::string_view::npos) throw UsageError("{}", cause);
  throw Error("{}", cause.empty() ? "Teem failed, and gave no cause" : cause);
}

}  // namespace

void enableTeem() {
  // Were it ignored, a child's status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  // Huge pages save Teem more time than passing its arrays to and fro takes.
  static std::string tuning = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1";
  childVariables = {tuning.data()};
  for (char** variable = environ; *variable != nullptr; ++variable)
    childVariables.push_back(*variable);
  childVariables.push_back(nullptr);
}

void limitTeemMemory(int64_t bytes) { teemMemory = bytes; }

void checkTeemCanHold(int64_t bytes) {
  if (bytes <= allowedBytes()) return;
  throw Error("Teem must hold the whole array, and its result: {} {}", formatByteSize(bytes),
              doesNotFit());
}

TeemOutcome runTeem(const Words& words, const std::vector<int>& files) {
  if (childVariables.empty()) throw Error("this program cannot run Teem");
  const Timed timed("Teem");
  TeemOutcome outcome;
  const TeemFile complaints;
  const int status = runChild(words, files, outcome.printed, complaints);
  const std::string said = complaints.text();
  // Some verbs report a failure, and then exit with 0.
  if (status != 0 || matchesPattern(said, "*couldn't open*") || matchesPattern(said, "*ERROR*")) {
    explainFailure(status, said);
  }
  for (const std::string& line : split(said, '\n')) {
    constexpr std::string_view kMark = "WARNING: ";
    const size_t mark = line.find(kMark);
    if (mark != std::string::npos) outcome.warnings.push_back(line.substr(mark + kMark.size()));
  }
  return outcome;
}

}  // namespace gput::io
