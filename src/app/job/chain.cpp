#include "app/job/chain.h"

#include <algorithm>

#include "app/job/output_files.h"
#include "base/error.h"
#include "ops/pointwise/appearance.h"
#include "ops/pointwise/map_components.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::app {
namespace {

// Returns the start of a command's error messages. `join` names the faulty input itself.
std::string contextOf(const ChainStep& step, std::span<const Array> inputs) {
  if (inputs.empty()) return step.command->verbName;
  if (step.hasInputList) return inputs[0]->name + " and the others";
  Words names;
  for (const Array& input : inputs) names.push_back(input->name);
  return join(names, " and ");
}

// Calls the command through its interface, and puts what it makes into `result`.
void runCommand(cmds::Command& command, Graph& graph, cmds::JobIo& job, ChainResult& result) {
  result.output = {};
  if (auto* const array = command.as<cmds::ArrayCommand>()) {
    result.output.array = array->build(graph, job);
  } else if (auto* const splitter = command.as<cmds::SplitCommand>()) {
    result.output = splitter->split(graph, job);
  } else if (auto* const reporter = command.as<cmds::ReportCommand>()) {
    result.report = reporter->measure(graph, job);
    result.output.array = result.report.picture;
  } else if (auto* const exporter = command.as<cmds::ExportCommand>()) {
    result.documents = exporter->documents(graph, job);
  } else if (auto* const collector = command.as<cmds::CollectCommand>()) {
    job.input ? collector->add(graph, job) : void(result.output.array = collector->compose(graph));
  }
}

cmds::Destination destinationOf(const Request& request, const Job& job, size_t step) {
  using enum cmds::Destination;
  const auto makesViews = [](const ChainStep& each) { return each.command->makesViews; };
  if (std::ranges::any_of(request.steps, makesViews)) return Anything;
  const size_t following = request.steps.size() - 1 - step;
  if (request.collector() != nullptr)
    return job.sharesOutput && following <= 1 ? SheetCell : Anything;
  const io::Format* const format = request.writeOptions.format;
  const bool isStill = format != nullptr && format->isPicture && !job.output.hasFrames();
  return following == 0 && isStill ? StillPicture : Anything;
}

// Later commands may consume the streams that a side output comes from, so it is computed now.
void keepSideOutputs(Graph& graph, const cmds::JobIo& job, ChainResult& result) {
  graph.retain(result.output.array);
  std::vector<Array> arrays;
  for (const std::vector<cmds::SideOutput>& frames : job.outputs) {
    result.sideOutputs.push_back(frames);
    for (const cmds::SideOutput& side : frames) {
      if (side.array) graph.retain(arrays.emplace_back(side.array));
    }
  }
  for (const Array& array : arrays) {
    if (!array->source || array->source->file() == nullptr) graph.persist(array);
  }
}

Array turnUpright(Graph& graph, Array stored, const Description& description) {
  const PictureTurn& turn = description.turn;
  const size_t x = turn.swapsAxes ? 1 : 0;
  const Array upright = ops::reorder(graph, stored, {turn.xAxis, turn.xAxis + 1},
                                     {{x, turn.flipsX}, {1 - x, turn.flipsY}});
  return ops::withHeader(graph, upright, description.header);
}

Array addFile(Graph& graph, const std::shared_ptr<FileSource>& file) {
  const Array stored = graph.add(file);
  if (const auto& map = file->description().components)
    return ops::mapComponents(graph, stored, *map);
  if (!file->description().turn.isUpright()) return turnUpright(graph, stored, file->description());
  if (!file->description().isTransposed) return stored;
  std::vector<size_t> order = ops::axesInOrder(file->header().axes.size());
  std::ranges::reverse(order);
  return ops::permute(graph, stored, order);
}

}  // namespace

Chain::Chain(const Request& request, const Job& job, const InputOpener& opener,
             std::shared_ptr<FileSource> input)
    : request_(request),
      job_(job),
      opener_(opener),
      input_(std::move(input)),
      frameCounts_(job.sideOutputs.size()) {}

ChainResult Chain::build(Graph& graph, size_t count) {
  ChainResult result{{input_ ? addFile(graph, input_) : nullptr}};
  Array& array = result.output.array;
  for (size_t step = 0; step < count; ++step) {
    cmds::Command& command = *request_.steps[step].command;
    cmds::JobIo job{.files = command.files,
                    .rawPaths = job_.rawInputs[step],
                    .writesArray = request_.output.has_value(),
                    .destination = destinationOf(request_, job_, step)};
    job.outputs.resize(command.files.outputs.size());
    job.frameCounts =
        std::span(frameCounts_).subspan(result.sideOutputs.size(), job.outputs.size());
    auto nextFile = operandFiles(step).begin();
    for (const std::string& operand : job_.operands[step]) {
      const bool isLabels =
          command.files.kindOfArray(job.arrays.size()) == cmds::FileKind::Labels &&
          !command.policies.ignoresMeaning;
      const Array stored = operand == "-" ? array : addFile(graph, *nextFile++);
      job.arrays.push_back(isLabels ? ops::takeIndicesAsLabels(graph, stored) : stored);
    }
    if (step == 0 && input_) job.slicePositions = input_->description().slicePositions;
    if (!job.arrays.empty()) job.input = job.arrays[0];
    graph.retainOnly(job.arrays);
    inContext(contextOf(request_.steps[step], job.arrays), [&] {
      runCommand(command, graph, job, result);
      keepSideOutputs(graph, job, result);
    });
    std::ranges::move(job.warnings, std::back_inserter(result.warnings));
  }
  if (count == request_.steps.size() &&
      request_.lastCommand().as<cmds::ArrayCommand>() != nullptr) {
    graph.retainOnly({&array, 1});
    array =
        inContext(array->name, [&] { return withColoursFor(request_.writeOptions, graph, array); });
  }
  return result;
}

void Chain::announceFrames(const BatchTotals& totals) try {
  Graph dry({}, totals);
  build(dry, request_.steps.size());
} catch (const SamplesNeeded&) {
  // Any that are left become known in the real run.
}

Chain::Files Chain::files() const {
  Files all(input_ ? 1 : 0, input_);
  for (const Files& some : operands_) all.insert(all.end(), some.begin(), some.end());
  return all;
}

void Chain::finishFiles() const {
  for (const auto& file : files()) file->finish();
}

const Chain::Files& Chain::operandFiles(size_t step) {
  for (size_t next = operands_.size(); next <= step; ++next) {
    operands_.push_back(opener_.openAll(job_.operands[next], *request_.steps[next].command));
  }
  return operands_[step];
}

Description Chain::describe(Array array) const {
  return request_.readsSamples() ? io::describeArray(array->header()) : files()[0]->description();
}

}  // namespace gput::app
