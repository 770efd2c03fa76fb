#include <algorithm>
#include <cstdlib>

#include "app/batch/batch.h"
#include "app/cli/common_options.h"
#include "app/cli/help.h"
#include "app/cli/parser.h"
#include "app/drivers.h"
#include "core/error.h"
#include "core/fatal_signals.h"
#include "core/host_limits.h"
#include "core/time_log.h"
#include "io/file/standard_output.h"

namespace gput::app {
namespace {

using Commands = std::vector<std::unique_ptr<cmds::Command>>;

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

bool asksForHelp(const std::string& word) { return word == "--help" || word == "-h"; }

std::vector<Words> splitAtThen(const Words& words) {
  std::vector<Words> sentences(1);
  for (const std::string& word : words) {
    if (word == "then") {
      sentences.emplace_back();
    } else {
      sentences.back().push_back(word);
    }
  }
  if (std::ranges::any_of(sentences, &Words::empty)) {
    throw UsageError("`then` must stand between two commands");
  }
  return sentences;
}

// The text to print when the words ask for no work.
std::optional<std::string> information(const Words& words) {
  if (words.empty() || asksForHelp(words[0]) || words == Words{"help"}) return overviewHelp();
  if (words[0] == "--version") return "gput " GPUT_VERSION "\n";
  if (words[0] == "help") return commandHelp(words[1]);
  for (const Words& sentence : splitAtThen(words)) {
    if (std::ranges::any_of(sentence, asksForHelp)) return commandHelp(sentence[0]);
  }
  return std::nullopt;
}

Request parseChain(const Words& words, Commands& commands) {
  CommonOptions common;
  const std::vector<Words> sentences = splitAtThen(words);
  for (const Words& sentence : sentences) {
    cmds::Command& command = *commands.emplace_back(makeCommand(sentence[0]));
    std::vector<cmds::Option> options = command.usage().options;
    std::ranges::copy(common.optionsFor(command), std::back_inserter(options));
    try {
      parseOptions(options, {sentence.begin() + 1, sentence.end()});
      command.check();
      common.addStep(command, commands.size() == sentences.size());
    } catch (const UsageError& error) {
      throw UsageError("{0}: {1}\nSee `gput {0} --help`.", sentence[0], error.what());
    }
  }
  return common.makeRequest();
}

void printTimes(const Stopwatch& whole) {
  timeLog().add("total", whole.milliseconds());
  for (const auto& [activity, milliseconds, calls] : timeLog().take()) {
    printNote(fmt::format("{:<24}{:10.2f} ms{:8} x", activity, milliseconds, calls));
  }
}

bool execute(const Request& request) {
  if (request.lastCommand().role() != cmds::Role::Tool) return runBatch(request);
  const Drivers drivers;
  drivers.choose(false);
  io::printText(request.lastCommand().runTool(request.device));
  return true;
}

int runChain(const Words& words) {
  const Stopwatch whole;
  Commands commands;
  const Request request = parseChain(words, commands);
  bool succeeded = false;
  try {
    succeeded = execute(request);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    printNote(error.what());
  }
  if (request.timing) printTimes(whole);
  const cmds::Closing closing = request.lastCommand().close(succeeded);
  io::printText(closing.text);
  return closing.status;
}

int run(const Words& words) {
  handleFatalSignals();
  try {
    const std::optional<std::string> text = information(words);
    if (!text) return runChain(words);
    io::printText(*text);
    return 0;
  } catch (const UsageError& error) {
    printNote(error.what());
    return kWrongUsage;
  } catch (const Error& error) {
    printNote(error.what());
  } catch (const std::bad_alloc&) {
    printNote("out of memory; give a smaller --memory" + limitsAdvice());
  } catch (const std::exception& error) {
    printNote(error.what() + limitsAdvice());
  }
  return kFailure;
}

}  // namespace
}  // namespace gput::app

int main(int argc, char** argv) {
  // All output is complete by now. Unloading the driver in good order would take longer than many
  // a whole job.
  std::_Exit(gput::app::run({argv + 1, argv + argc}));
}
