#include <algorithm>
#include <cstdlib>

#include "cli/common_options.h"
#include "cli/help.h"
#include "cli/parser.h"
#include "cmds/shared/frame_order.h"
#include "core/error.h"
#include "core/fatal_signals.h"
#include "core/host_limits.h"
#include "core/time_log.h"
#include "io/standard_output.h"
#include "pipeline/batch.h"
#include "pipeline/job_list.h"

namespace gput::cli {
namespace {

using cmds::Words;
using Chain = std::vector<std::unique_ptr<cmds::Command>>;

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

bool asksForHelp(const std::string& word) { return word == "--help" || word == "-h"; }

std::vector<Words> splitAtThen(const Words& words) {
  std::vector<Words> links(1);
  for (const std::string& word : words) {
    if (word == "then") {
      links.emplace_back();
    } else {
      links.back().push_back(word);
    }
  }
  if (std::ranges::any_of(links, &Words::empty)) {
    throw UsageError("`then` must stand between two commands");
  }
  return links;
}

// The text to print when the words ask for no work.
std::optional<std::string> information(const Words& words) {
  if (words.empty() || asksForHelp(words[0]) || words == Words{"help"}) return overviewHelp();
  if (words[0] == "--version") return "gput " GPUT_VERSION "\n";
  if (words[0] == "help") return commandHelp(words[1]);
  for (const Words& link : splitAtThen(words)) {
    if (std::ranges::any_of(link, asksForHelp)) return commandHelp(link[0]);
  }
  return std::nullopt;
}

pipeline::Request parseChain(const Words& words, Chain& chain) {
  CommonOptions common;
  const std::vector<Words> links = splitAtThen(words);
  for (const Words& link : links) {
    cmds::Command& command = *chain.emplace_back(cmds::makeCommand(link[0]));
    std::vector<cmds::Option> options = command.usage().options;
    std::ranges::copy(common.optionsFor(command.role()), std::back_inserter(options));
    try {
      parseOptions(options, {link.begin() + 1, link.end()});
      command.check();
      common.checkPlace(chain.size() == 1, chain.size() == links.size());
    } catch (const UsageError& error) {
      throw UsageError("{0}: {1}\nSee `gput {0} --help`.", link[0], error.what());
    }
  }
  return common.makeRequest(chain);
}

void printTimes(const Stopwatch& whole) {
  timeLog().add("total", whole.milliseconds());
  for (const auto& [activity, milliseconds, calls] : timeLog().take()) {
    printNote(fmt::format("{:<24}{:10.2f} ms{:8} x", activity, milliseconds, calls));
  }
}

bool execute(const pipeline::Request& request, cmds::Command& last) {
  if (request.steps.size() > 1 || !last.runsAlone()) return pipeline::run(request, gpu::Drivers());
  if (last.role() == cmds::Role::Tool) {
    const gpu::Drivers drivers;
    drivers.choose(false);
    return last.runAlone({}, request.device);
  }
  Words files;
  for (const auto& job : pipeline::pendingJobs(pipeline::listJobs(request), request)) {
    files.push_back(job.input);
  }
  return last.runAlone(files, request.device);
}

int runChain(const Words& words) {
  const Stopwatch whole;
  Chain chain;
  pipeline::Request request = parseChain(words, chain);
  const auto quantizer = cmds::makeCommand("quantize");
  request.quantizer = quantizer.get();
  cmds::FrameOrder frameOrder;
  request.frameOrder = &frameOrder;
  chain.back()->isBatch = request.inputs.size() > 1 || request.filesFrom;

  bool succeeded = false;
  try {
    succeeded = execute(request, *chain.back());
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    printNote(error.what());
  }
  if (request.timing) printTimes(whole);
  return chain.back()->finish(succeeded);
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
}  // namespace gput::cli

int main(int argc, char** argv) {
  // All output is complete by now. Unloading the driver in good order would take longer than many
  // a whole job.
  std::_Exit(gput::cli::run({argv + 1, argv + argc}));
}
