#include "unu/teem_child.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <teem/unrrdu.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <string>

#include "base/range.h"
#include "io/formats/teem/teem_process.h"

namespace gput::unu {
namespace {

void confine(int64_t memory) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);

  // The sixth field of statm is the number of data pages that the process has already.
  std::ifstream sizes("/proc/self/statm");
  int64_t pages = 0;
  for (int field = 0; field < 6; ++field) sizes >> pages;
  constexpr int64_t kForBuffers = 4 * kMiB;
  rlimit data{};
  getrlimit(RLIMIT_DATA, &data);
  data.rlim_cur =
      std::min<rlim_t>(data.rlim_cur, pages * sysconf(_SC_PAGESIZE) + kForBuffers + memory);
  setrlimit(RLIMIT_DATA, &data);
}

// Exits with a status that names a lack of memory or disk space, which Teem's messages seldom do.
void exitIfStarved() {
  if (errno == ENOMEM) std::_Exit(io::kTeemOutOfMemory);
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) std::_Exit(io::kTeemOutOfRoom);
}

void onTeemCrash(int number) {
  exitIfStarved();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// The settings under which the unu program calls its verbs.
hestParm* settleAsUnu() {
  nrrdStateKindNoop = AIR_FALSE;
  nrrdStateKeyValuePairsPropagate = AIR_TRUE;
  nrrdDefaultGetenv();
  nrrdStateGetenv();
  // So that the result can be mapped.
  nrrdDefaultWriteEncodingType = nrrdEncodingTypeRaw;
  hestParm* const parsing = hestParmNew();
  parsing->columns = unrrduDefNumColumns;
  parsing->greedySingleString = AIR_TRUE;
  // Without this, Teem refuses its own empty defaults for lists.
  parsing->elideMultipleEmptyStringDefault = AIR_TRUE;
  return parsing;
}

[[noreturn]] void runTeemVerb(int64_t memory, std::span<char*> words) {
  confine(memory);
  for (const int number : {SIGSEGV, SIGBUS, SIGABRT}) std::signal(number, onTeemCrash);
  static std::array<char, 256 << 10> buffer;
  std::setvbuf(stdout, buffer.data(), _IOFBF, buffer.size());
  const std::string verb = words[0];
  unrrduCmd* const* command = unrrduCmdList;
  while (*command != nullptr && (*command)->name != verb) ++command;
  if (*command == nullptr) {
    std::fprintf(stderr, "this Teem has no such verb\n");
    std::_Exit(1);
  }
  hestParm* const parsing = settleAsUnu();
  errno = 0;
  const int status = (*command)->main(static_cast<int>(words.size()) - 1,
                                      const_cast<const char**>(words.data() + 1),
                                      ("unu " + verb).c_str(), parsing);
  const bool hasFailed = status != 0 || std::fflush(nullptr) != 0 || std::ferror(stdout) != 0;
  if (hasFailed) exitIfStarved();
  std::_Exit(hasFailed ? 1 : 0);
}

}  // namespace

void serveAsTeem(std::span<char*> arguments) {
  if (arguments.size() > 2 && arguments[0] == io::kTeemChildName) {
    runTeemVerb(toInteger(arguments[1]).value_or(0), arguments.subspan(2));
  }
  io::enableTeem();
}

}  // namespace gput::unu
