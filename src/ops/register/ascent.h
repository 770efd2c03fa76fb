#pragma once

#include <array>
#include <cstddef>

namespace gput::ops {

// Finds a maximum by the BFGS method, starting from 0. The caller evaluates next() and reports the
// result, so that many searches can share each launch. A unit of each parameter should matter
// alike.
class Ascent {
 public:
  using Vector = std::array<double, 12>;

  // It is done when three steps running are shorter than `tolerance`. The square of the distance
  // from 0, times `stiffness`, is taken off each value.
  Ascent(double tolerance, double stiffness) : tolerance_(tolerance), stiffness_(stiffness) {}

  [[nodiscard]] const Vector& next() const { return next_; }
  [[nodiscard]] const Vector& best() const { return best_; }
  [[nodiscard]] bool isDone() const { return isDone_; }

  void report(double value, Vector gradient);

 private:
  void learnCurvature(const Vector& step, const Vector& fall);

  double tolerance_, stiffness_;
  Vector next_{}, best_{}, gradient_{};
  double value_ = 0;
  std::array<Vector, 12> inverseHessian_{};
  int shortSteps_ = 0;
  bool hasStarted_ = false;
  bool knowsCurvature_ = false;
  bool isDone_ = false;
};

}  // namespace gput::ops
