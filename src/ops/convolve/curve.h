#pragma once

#include <array>
#include <span>

#include "array/geometry/length.h"

namespace gput::ops {

// One of Teem's continuous kernels.
class Curve {
 public:
  // As nrrdKernelParse takes it. With a `unit`, that is the unit of the first number. Throws
  // UsageError.
  explicit Curve(const std::string& text, const std::string& unit = {});

  [[nodiscard]] const Length& scale() const { return scale_; }

  // Set for the one that takes the nearest sample, and has no weights.
  [[nodiscard]] bool picksNearest() const;

  [[nodiscard]] bool isBox() const;

  // Unset for a derivative, whose weights add up to 0.
  [[nodiscard]] bool hasArea() const;

  // `width` is the scale in samples, here and below.
  [[nodiscard]] double support(double width) const;

  // Replaces each distance by its weight. Where an axis shrinks, `ratio` is below 1.
  void weigh(std::span<double> distances, double width, double ratio) const;

 private:
  using Parameters = std::array<double, 8>;

  [[nodiscard]] Parameters parametersAt(double width) const;

  // Teem's type has no name to declare it by.
  const void* kernel_ = nullptr;
  Parameters parameters_{};
  Length scale_;
};

}  // namespace gput::ops
