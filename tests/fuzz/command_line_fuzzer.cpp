// Any text as one command and its options: it is refused with an Error, or gives a stage. Nothing
// is opened and no device starts.

#include <algorithm>
#include <stdexcept>

#include "cli/common_options.h"
#include "cli/parser.h"
#include "core/error.h"
#include "core/text.h"

namespace gput {
namespace {

std::vector<Header> smallArrays() {
  Header scan = makeHeader(SampleType::Short, {7, 6, 5});
  scan.space = "left-posterior-superior";
  scan.spaceDimension = 3;
  scan.origin = {-3, 2, 10};
  scan.axes[0].direction = {0.8, 0.3, 0};
  scan.axes[1].direction = {-0.3, 0.8, 0};
  scan.axes[2].direction = {0, 0, 2.5};
  return {scan, makeHeader(SampleType::UChar, {3, 5, 4}), makeHeader(SampleType::Double, {9, 1})};
}

void tryStage(const Step& step, const Header& array) {
  const std::vector<Header> inputs(step.operands().size(), array);
  try {
    const std::unique_ptr<Stage> stage = step.build(inputs);
    if (!stage) return;
    if (std::ranges::any_of(stage->output.axes, [](const Axis& axis) { return axis.size < 1; })) {
      throw std::logic_error("the result is " + stage->output.shapeText());
    }
    stage->output.checkSampleCount();
  } catch (const Error&) {
    // Another array may suit the command.
  }
}

void tryCommand(const cmds::Words& words) {
  std::vector<std::unique_ptr<cmds::Command>> chain;
  cmds::Command& command = *chain.emplace_back(cmds::makeCommand(words[0]));
  cli::CommonOptions common;
  std::vector<cmds::Option> options = command.usage().options;
  std::ranges::copy(common.optionsFor(command.role()), std::back_inserter(options));
  cli::parseOptions(options, {words.begin() + 1, words.end()});
  command.check();
  common.makeRequest(chain);
  for (const Header& array : smallArrays()) tryStage(command, array);
}

}  // namespace
}  // namespace gput

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  // An argument cannot hold a zero byte.
  const std::string_view line(data, std::find(data, data + size, '\0'));
  try {
    gput::tryCommand(gput::split(line, ' '));
  } catch (const gput::Error&) {
    // A refusal is a right result.
  }
  return 0;
}
