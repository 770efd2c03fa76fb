#pragma once

#include "ops/pointwise/pointwise.h"

namespace gput::ops {

// What an expression does to masks and label maps. A test makes a mask, and a choice among labels
// makes a label map.
class LabelFlow {
 public:
  // `model` gives the result its header. As unu, it adds no pass, mark or segment.
  LabelFlow(Graph& graph, const Expression& value, Array model, bool asUnu);

  // That of the label maps that it chooses among, if one holds every label of the result.
  [[nodiscard]] std::optional<SampleType> type() const;

  // Sets the result's derivation, and adds the segments of other operands. Throws Error when two
  // of them name a label differently.
  void describe(Pointwise& result) const;

 private:
  // Adds what can become the value of a part. Returns whether that is all.
  bool gather(const Expression& part);
  bool gatherProduct(const Expression& a, const Expression& b);

  [[nodiscard]] bool isMask() const;
  [[nodiscard]] bool isLabels() const;
  [[nodiscard]] bool renumbers() const;

  Graph& graph_;
  Expression value_;
  Array model_;
  bool asUnu_;
  std::vector<Array> chosen_;
  std::vector<double> numbers_;
  bool chooses_;
};

}  // namespace gput::ops
