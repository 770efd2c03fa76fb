#pragma once

#include "array/axes/axes.h"
#include "cmds/policies.h"
#include "cmds/usage.h"
#include "ops/render/sampler.h"
#include "ops/reslice/transform.h"

namespace gput::cmds {

// How a command interpolates its input on another grid: what `reslice` and `register` share.
struct ResliceOptions {
  // -k, --background, -t and --channel-axis.
  Options options();

  // Returns the grid of the input's spatial axes, with a note if its channels are only guessed.
  [[nodiscard]] Geometry inputGrid(Graph& graph, const Header& input) const;

  // Interpolates job.input on `grid`. Without -k, a label map is recognised and not blended.
  [[nodiscard]] Array apply(Graph& graph, const JobIo& job, const Policies& policies,
                            const Geometry& grid, const ops::Transform& transform) const;

  std::optional<ops::Sampler> sampler;
  std::optional<double> background;
  std::optional<SampleType> type;
  AxisHints hints;
};

// Returns the grid of a reference file, as seen from the input's grid `own`. With a transform,
// grids that state no start count from their first samples, as in ITK; without one they share a
// corner.
Geometry referenceGrid(Graph& graph, const Header& reference, const Geometry& own,
                       bool hasTransform);

}  // namespace gput::cmds
