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
#include "io/as_unu.h"
#include "io/file/standard_output.h"
#include "io/formats/teem/teem_process.h"

namespace gput::app {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

bool asksForHelp(const std::string& word) { return word == "--help" || word == "-h"; }

// The text to print when the words ask for no work.
std::optional<std::string> information(const Words& words) {
  if (words.empty() || asksForHelp(words[0]) || words == Words{"help"}) return overviewHelp();
  if (words[0] == "--version") return "gput " GPUT_VERSION "\n";
  if (words[0] == "help") return commandHelp(words[1]);
  for (const Words& sentence : splitAtThen(words)) {
    const auto isHelp = [&](const std::string& word) {
      return asksForHelp(word) && !hasOwnOption(sentence[0], word);
    };
    if (std::ranges::any_of(sentence, isHelp)) return commandHelp(sentence[0]);
  }
  return std::nullopt;
}

void printTimes(const Stopwatch& whole) {
  timeLog().add("total", whole.milliseconds());
  for (const auto& [activity, milliseconds, calls] : timeLog().take()) {
    printMessage(fmt::format("{:<24}{:10.2f} ms{:8} x", activity, milliseconds, calls));
  }
}

bool execute(const Request& request) {
  if (request.isQuiet || request.asUnu()) silenceNotes();
  if (request.memory) io::limitTeemMemory(*request.memory);
  io::setAsUnu(request.asUnu());
  if (request.lastCommand().role() != cmds::Role::Tool) return runBatch(request);
  io::printText(request.lastCommand().runTool(request.device));
  return true;
}

int runChain(const Words& words, bool asUnu) {
  const Stopwatch whole;
  const CommandLine line(words, asUnu);
  const Request& request = line.request();
  bool succeeded = false;
  try {
    succeeded = execute(request);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    printMessage(error.what());
  }
  if (request.timing) printTimes(whole);
  const cmds::Closing closing = request.lastCommand().close(succeeded);
  io::printText(closing.text);
  return closing.status;
}

// unu answers a verb with no arguments by its help.
int runChainOrHelp(const Words& words, bool asUnu) {
  try {
    return runChain(words, asUnu);
  } catch (const UsageError&) {
    if (!asUnu || words.size() > 1) throw;
  }
  io::printText(commandHelp(words[0]));
  return 0;
}

int run(const Words& words, bool asUnu) {
  handleFatalSignals();
  try {
    const std::optional<std::string> text = information(words);
    if (!text) return runChainOrHelp(words, asUnu);
    io::printText(*text);
    return 0;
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
  gput::io::serveAsTeem({argv, argv + argc});
  const std::string name = std::filesystem::path(argv[0]).filename();
  gput::Words words(argv + 1, argv + argc);
  const bool namesUnu = !words.empty() && words[0] == "unu";
  if (namesUnu) words.erase(words.begin());
  // All output is complete by now. Unloading the driver in good order would take longer than many
  // a whole job.
  std::_Exit(gput::app::run(words, namesUnu || name == "unu" || name == "teem-unu"));
}
