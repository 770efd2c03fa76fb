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
    : request_(request), job_(job), opener_(opener) {
  if (input) files_.push_back(std::move(input));
}

cmds::Outcome Chain::build(Graph& graph, bool stopsForBatch) {
  size_t nextFile = 0;
  size_t nextTeem = 0;
  cmds::Outcome outcome(job_.input.empty() ? nullptr : addFile(graph, files_[nextFile++]));
  for (size_t step = 0; step < request_.steps.size(); ++step) {
    const Words& operands = job_.operands[step];
    cmds::Command& command = *request_.steps[step].command;
    if (nextFile == files_.size()) {
      std::ranges::move(opener_.openAll(operands, command), std::back_inserter(files_));
    }
    std::vector<Array> inputs;
    for (const std::string& operand : operands) {
      inputs.push_back(operand == "-" ? outcome.array : addFile(graph, files_[nextFile++]));
      if (command.paletteUse(inputs.size() - 1) == cmds::PaletteUse::Labels && !request_.asUnu()) {
        inputs.back() = ops::takeIndicesAsLabels(graph, inputs.back());
      }
    }
    command.nameRawInputs(job_.rawInputs[step]);
    const std::string context = contextOf(command, inputs);
    outcome = inContext(inputs.empty() ? command.usage().name : context,
                        [&] { return command.build(graph, inputs); });
    awaitsShape_ = command.role() == cmds::Role::Transform && !outcome.array && !outcome.teem;
    if (awaitsShape_) {
      graph.keepForLater(inputs[0]);
      break;
    }
    if (outcome.teem != nullptr) {
      if (nextTeem == teemSteps_.size()) {
        teemSteps_.emplace_back(*outcome.teem,
                                (context.empty() ? "" : context + ": ") + command.usage().name);
      }
      TeemStep& teem = teemSteps_[nextTeem++];
      if (!teem.hasRun()) {
        teem.askFor(graph, outcome.teem->inputs);
        break;
      }
      if (teem.result().array) outcome.array = addFile(graph, files_[nextFile++]);
      graph.noteDropped(teem.result().droppedKeys);
      if (const auto type = outcome.teem->roundsTo)
        outcome.array = ops::cast(graph, outcome.array, *type, false);
    }
    if (stopsForBatch && graph.awaitsBatch()) break;
    const bool isWritten = step + 1 == request_.steps.size() && outcome.array != nullptr;
    if (isWritten && command.role() == cmds::Role::Transform && !request_.asUnu()) {
      outcome.array = inContext(outcome.array->name, [&] {
        return withColoursFor(request_.writeOptions.format, graph, outcome.array);
      });
    }
  }
  return outcome;
}

void Chain::finishFiles() const {
  for (const auto& file : files_) file->finish();
}

void Chain::runTeem() {
  finishFiles();
  TeemStep& teem = teemSteps_.back();
  teem.run();
  if (teem.result().array) files_.push_back(teem.result().array);
}

Description Chain::describe(Array array) const {
  return request_.readsSamples() ? io::describeArray(array->header()) : files_[0]->description();
}

}  // namespace gput::app
