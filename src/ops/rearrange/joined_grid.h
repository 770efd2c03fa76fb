#pragma once

#include "ops/rearrange/join.h"

namespace gput::ops {

// The geometry of a join: where each input lies in the result, and the result in the world.
class JoinedGrid {
 public:
  // The result has `axisCount` axes. inputs() are permuted and flipped to one orientation.
  JoinedGrid(Graph& graph, std::span<const Array> inputs, const JoinParams& params,
             size_t axisCount);

  [[nodiscard]] const std::vector<Array>& inputs() const { return inputs_; }

  // Returns the indices on the joined axis that an input fills.
  [[nodiscard]] Range shareOf(size_t input) const { return {starts_[input], starts_[input + 1]}; }

  // Returns the result's axes and space. It has an orientation only if the inputs' grids are the
  // same or continue each other. The inputs' sizes must fit.
  [[nodiscard]] Header describe() const;

 private:
  [[nodiscard]] bool hasAxis(Array input) const;
  [[nodiscard]] const Header& model() const { return inputs_[model_]->header(); }
  [[nodiscard]] std::optional<size_t> ownAxis(Array input, size_t axis) const;
  [[nodiscard]] Array aligned(Array input) const;
  [[nodiscard]] Header outline() const;
  [[nodiscard]] bool isAlongSpace(const Header& grid) const;
  [[nodiscard]] bool holdsInputs(const Header& grid) const;
  [[nodiscard]] std::optional<Header> stackedByOrigins(Header grid) const;
  [[nodiscard]] std::optional<Header> placed(Header grid) const;
  void keepSharedScale(Header& grid, size_t axis) const;
  void nameNewAxis(Header& grid) const;

  Graph& graph_;
  JoinParams params_;
  size_t axisCount_;
  std::vector<Array> inputs_;
  std::vector<int64_t> starts_{0};

  // The input whose geometry the result copies, and the one, if any, that has the joined axis.
  size_t model_ = 0;
  std::optional<size_t> axisModel_;
};

}  // namespace gput::ops
