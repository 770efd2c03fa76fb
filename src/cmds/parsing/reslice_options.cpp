#include "cmds/parsing/reslice_options.h"

#include "cmds/parsing/spatial_options.h"
#include "figure/colour/hounsfield.h"
#include "ops/guessed_axes.h"
#include "ops/reslice/reslice.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

// In Hounsfield units, 0 would surround the patient with water.
double usualBackground(Graph& graph, Array input, SampleType type) {
  constexpr double kAir = -1024;
  return lowestValue(type) <= kAir && figure::isInHounsfieldUnits(graph, input) ? kAir : 0;
}

}  // namespace

Options ResliceOptions::options() {
  return {
      samplerOption(sampler),
      {"--background", "V",
       "The value for points outside the input. Default: 0, or -1024 (air) for a CT in "
       "Hounsfield units.",
       store(background, parseNumber)},
      typeOption(type, "Type of the result, which is rounded and clamped. Default: the input's."),
      channelAxisOption(hints)};
}

Geometry ResliceOptions::inputGrid(Graph& graph, const Header& input) const {
  ops::noteGuessedChannels(graph, input, hints);
  return ops::gridOf(input, Axes(input, hints).space);
}

Array ResliceOptions::apply(Graph& graph, const JobIo& job, const Policies& policies,
                            const Geometry& grid, const ops::Transform& transform) const {
  const Header& input = job.input->header();
  const bool choosesKernel = !sampler && !policies.ignoresMeaning;
  return ops::reslice(
      graph, choosesKernel ? ops::recogniseLabelsOrMask(graph, job.input, "-k linear") : job.input,
      {.grid = grid,
       .transform = transform,
       .sampler = sampler,
       .background =
           background ? *background : usualBackground(graph, job.input, type.value_or(input.type)),
       .hints = hints,
       .type = type,
       .slicePositions = job.slicePositions});
}

Geometry referenceGrid(Graph& graph, const Header& reference, const Geometry& own,
                       bool hasTransform) {
  const AxisHints hints{std::max<size_t>(2, own.header.axes.size())};
  const Geometry theirs = inContext(
      "the reference", [&] { return ops::gridOf(reference, Axes(reference, hints).space); });
  Geometry grid = theirs.seenFrom(own, !hasTransform);
  if (hasTransform) return grid;
  const auto isSpaced = [](const Geometry& any) { return any.header.axes[0].worldStep() > 0; };
  if (!isSpaced(own) && !isSpaced(grid) && own.sizes() != grid.sizes()) {
    graph.note("neither file has a spacing, so no pixel changes its size; `resample -s` does that");
  }
  return grid;
}

}  // namespace gput::cmds
