#pragma once

#include "ops/pointwise/pointwise.h"

namespace gput::ops {

// Works out whether an expression's result is a mask or a label map, so that the header can say so.
// A comparison makes a mask, and a choice among labels makes a label map.
class LabelFlow {
 public:
  // `model` gives the result its header. With `headerOnly`, no samples are read to recognise masks,
  // the result is not newly marked, and the segments of other operands are not merged.
  LabelFlow(Graph& graph, const Expression& value, Array model, bool headerOnly);

  // Returns the type of an input label map that can hold every label of the result, if any can.
  [[nodiscard]] std::optional<SampleType> type() const;

  // Sets the result's derivation, and adds the segments of other operands. Throws Error when two
  // of them name a label differently.
  void describe(Pointwise& result) const;

 private:
  // Lists the arrays and numbers that a node's value can come from. Returns false if the node can
  // also compute other values.
  bool collect(const Expression& part);
  bool collectProduct(const Expression& a, const Expression& b);

  [[nodiscard]] bool isMask() const;
  [[nodiscard]] bool isLabels() const;
  [[nodiscard]] bool renumbers() const;

  Graph& graph_;
  Expression value_;
  Array model_;
  bool headerOnly_;
  std::vector<Array> chosen_;
  std::vector<double> numbers_;
  bool chooses_;
};

}  // namespace gput::ops
