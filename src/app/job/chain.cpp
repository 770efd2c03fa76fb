#include "app/job/chain.h"

#include <algorithm>

#include "app/job/output_colours.h"
#include "base/error.h"
#include "ops/pointwise/appearance.h"
#include "ops/pointwise/copy.h"
#include "ops/pointwise/map_components.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::app {
namespace {

// A command that takes any number of arrays names the one at fault itself.
std::string contextOf(const cmds::Command& command, cmds::Arrays inputs) {
  if (command.gathersInputs()) return inputs[0]->name + " and the others";
  Words names;
  for (const Array& input : inputs) names.push_back(input->name);
  return join(names, " and ");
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
    : request_(request), job_(job), opener_(opener), input_(std::move(input)) {}

cmds::Outcome Chain::build(Graph& graph, size_t count) {
  cmds::Outcome outcome(input_ ? addFile(graph, input_) : nullptr);
  for (size_t step = 0; step < count; ++step) {
    cmds::Command& command = *request_.steps[step].command;
    auto nextFile = operandFiles(step).begin();
    std::vector<Array> inputs;
    for (const std::string& operand : job_.operands[step]) {
      inputs.push_back(operand == "-" ? outcome.array : addFile(graph, *nextFile++));
      if (command.paletteUse(inputs.size() - 1) == cmds::PaletteUse::Labels && !request_.asUnu()) {
        inputs.back() = ops::takeIndicesAsLabels(graph, inputs.back());
      }
    }
    command.nameRawInputs(job_.rawInputs[step]);
    command.setting.writesArray = request_.output.has_value();
    graph.retainOnly(inputs);
    const std::string context = contextOf(command, inputs);
    outcome = inContext(inputs.empty() ? command.usage().name : context,
                        [&] { return command.build(graph, inputs); });
    if (outcome.teem != nullptr) {
      graph.requireSamples();
      TeemStep& teem = teemSteps_.emplace_back(
          *outcome.teem, (context.empty() ? "" : context + ": ") + command.usage().name);
      teem.writeInputs(graph);
      finishFiles(step + 1);
      teem.run();
      if (teem.result().array) outcome.array = addFile(graph, teem.result().array);
      graph.noteDropped(teem.result().droppedKeys);
      if (const auto type = outcome.teem->roundsTo)
        outcome.array = ops::cast(graph, outcome.array, *type, false);
    }
    const bool isWritten = step + 1 == request_.steps.size() && outcome.array != nullptr;
    if (isWritten && command.role() == cmds::Role::Transform && !request_.asUnu()) {
      graph.retainOnly({&outcome.array, 1});
      outcome.array = inContext(outcome.array->name, [&] {
        return withColoursFor(request_.writeOptions.format, graph, outcome.array);
      });
    }
  }
  return outcome;
}

Chain::Files Chain::files(size_t count) const {
  Files all(input_ ? 1 : 0, input_);
  for (const Files& some : std::span(operands_).first(std::min(count, operands_.size()))) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

void Chain::finishFiles(size_t count) const {
  for (const auto& file : files(count)) file->finish();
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
