#pragma once

#include <array>
#include <span>

#include "array/geometry/length.h"

namespace gput::ops {

// A continuous filter kernel from Teem, such as "tent", "cubic:0,0.5" or "gauss:2,3".
class Curve {
 public:
  // Parses Teem's syntax, or throws UsageError. `unit` is that of the first number, the scale.
  explicit Curve(const std::string& text, const std::string& unit = {});

  [[nodiscard]] const Length& scale() const { return scale_; }

  // True for Teem's "cheap" kernel, which takes the nearest sample and has no weights.
  [[nodiscard]] bool picksNearest() const;

  [[nodiscard]] bool isBox() const;

  // False for a derivative kernel, whose integral is 0.
  [[nodiscard]] bool hasArea() const;

  // Returns the kernel's radius in samples. Here and below, `width` is its scale in samples.
  [[nodiscard]] double support(double width) const;

  // Replaces each distance with its weight. A `ratio` below 1 widens the kernel, for downsampling.
  void weigh(std::span<double> distances, double width, double ratio) const;

 private:
  using Parameters = std::array<double, 8>;

  [[nodiscard]] Parameters parametersAt(double width) const;

  // A NrrdKernel, which is an unnamed struct and so cannot be declared here.
  const void* kernel_ = nullptr;
  Parameters parameters_{};
  Length scale_;
};

}  // namespace gput::ops
