// Any text as one command and its options: it is refused with an Error, or gives a graph. Nothing
// is opened and no device starts.

#include <algorithm>
#include <stdexcept>

#include "../unit/live_graph.h"
#include "app/cli/command_line.h"
#include "base/error.h"
#include "base/text.h"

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

void tryGraph(const app::ChainStep& step, const Header& header) {
  // Commands read the samples, for ranges and to recognise labels. These are enough for each small
  // array.
  static const std::vector<std::byte> zeros(1024);
  LiveGraph graph;
  const Array input = graph.addBytes(header, zeros);
  try {
    const std::vector inputs(std::max<size_t>(1, step.operands.size()), input);
    cmds::JobIo job{step.command->files, inputs, input};
    Array result;
    if (auto* const command = step.command->as<cmds::ArrayCommand>())
      result = command->build(graph, job);
    if (auto* const command = step.command->as<cmds::SplitCommand>())
      result = command->split(graph, job).array;
    if (auto* const command = step.command->as<cmds::ReportCommand>())
      result = command->measure(graph, job).picture;
    if (result == nullptr) return;
    if (std::ranges::any_of(result->header().axes,
                            [](const Axis& axis) { return axis.size < 1; })) {
      throw std::logic_error("the result is " + result->header().shapeText());
    }
  } catch (const Error&) {
    // Another array may suit the command.
  }
}

void tryCommand(const Words& words) {
  const auto readsFile = [](const std::string& word) {
    return word.starts_with('@') || word.starts_with("--names");
  };
  if (std::ranges::any_of(words, readsFile)) return;
  const app::Request request = app::parseCommandLine(words);
  for (const Header& array : smallArrays()) tryGraph(request.steps[0], array);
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
