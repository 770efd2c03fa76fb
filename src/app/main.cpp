#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "app/batch/batch.h"
#include "app/cli/command_line.h"
#include "app/cli/help.h"
#include "base/error.h"
#include "base/fatal_signals.h"
#include "base/host_limits.h"
#include "base/time_log.h"
#include "io/file/standard_output.h"
#include "io/formats/teem/teem_process.h"
#include "unu/policies.h"
#include "unu/teem_child.h"

namespace gput::app {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

void printTimes(const Stopwatch& whole) {
  timeLog().add("total", whole.milliseconds());
  for (const auto& [activity, milliseconds, calls] : timeLog().take()) {
    printMessage(fmt::format("{:<24}{:10.2f} ms{:8} x", activity, milliseconds, calls));
  }
}

bool execute(const Request& request) {
  // These two are process-wide because the resources are: one standard error, on which any thread
  // prints, and one memory limit for Teem, which file formats start as well as commands.
  if (request.isQuiet || request.policies().printsForScripts) silenceNotes();
  if (request.memory) io::limitTeemMemory(*request.memory);
  auto* const tool = request.lastCommand().as<cmds::Tool>();
  if (tool == nullptr) return runBatch(request);
  io::printText(tool->run(request.device));
  return true;
}

int runChain(const Words& words, bool asUnu) {
  const Stopwatch whole;
  const Request request = asUnu
                              ? parseCommandLine(words, unu::commandPolicies(), unu::filePolicies())
                              : parseCommandLine(words);
  bool succeeded = false;
  try {
    succeeded = execute(request);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    printMessage(error.what());
  }
  if (request.timing) printTimes(whole);
  auto* const report = request.lastCommand().as<cmds::ReportCommand>();
  if (report == nullptr) return succeeded ? 0 : kFailure;
  if (!request.table) io::printText(report->summary());
  return report->exitStatus(succeeded);
}

// unu answers a verb with no arguments by its help.
int runChainOrHelp(const Words& words, bool asUnu) {
  std::optional<std::string> text =
      !words.empty() && words[0] == "--version" ? "gput " GPUT_VERSION "\n" : helpFor(words);
  try {
    if (!text) return runChain(words, asUnu);
  } catch (const UsageError&) {
    if (!asUnu || words.size() > 1) throw;
    text = helpFor({"help", words[0]});
  }
  io::printText(text.value_or(""));
  return 0;
}

int run(const Words& words, bool asUnu) {
  handleFatalSignals();
  try {
    return runChainOrHelp(words, asUnu);
  } catch (const UsageError& error) {
    printMessage(error.what());
    return kWrongUsage;
  } catch (const Error& error) {
    printMessage(error.what());
  } catch (const std::bad_alloc&) {
    printMessage("out of memory; give a smaller --memory" + limitsAdvice());
  } catch (const std::exception& error) {
    printMessage(error.what() + limitsAdvice());
  }
  return kFailure;
}

}  // namespace
}  // namespace gput::app

int main(int argc, char** argv) {
  gput::unu::serveAsTeem({argv, argv + argc});
  const std::string name = std::filesystem::path(argv[0]).filename();
  gput::Words words(argv + 1, argv + argc);
  const bool namesUnu = !words.empty() && words[0] == "unu";
  if (namesUnu) words.erase(words.begin());
  // All output is complete by now. Unloading the driver in good order would take longer than many
  // a whole job.
  std::_Exit(gput::app::run(words, namesUnu || name == "unu" || name == "teem-unu"));
}
