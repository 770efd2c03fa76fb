#pragma once

#include "ops/rearrange/join.h"

namespace gput::ops {

// Where the arrays of a join lie in its result, and where that lies in the world.
class JoinedGrid {
 public:
  // The result has `axisCount` axes. Inputs whose axes run another way than the others' are
  // permuted and flipped to match.
  JoinedGrid(Graph& graph, std::span<const Array> inputs, const JoinParams& request,
             size_t axisCount);

  [[nodiscard]] const std::vector<Array>& inputs() const { return inputs_; }

  // The positions of the joined axis that an input fills.
  [[nodiscard]] Range shareOf(size_t input) const { return {starts_[input], starts_[input + 1]}; }

  // The axes and the space of the result, for inputs whose sizes fit. It has an orientation where
  // their grids agree or abut.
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
  JoinParams request_;
  size_t axisCount_;
  std::vector<Array> inputs_;
  std::vector<int64_t> starts_{0};

  // The input that says most of the grid, and the one that says most of the joined axis, if any.
  size_t model_ = 0;
  std::optional<size_t> axisModel_;
};

}  // namespace gput::ops
