#include "ops/register/ascent.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gput::ops {
namespace {

using Parameters = Ascent::Vector;

constexpr double kFirstStep = 0.4;
constexpr double kLongestStep = 1.5;
constexpr double kValueNoise = 1e-5;

double inner(const Parameters& a, const Parameters& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Parameters added(Parameters a, double factor, const Parameters& b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

Parameters product(const std::array<Parameters, 12>& matrix, const Parameters& vector) {
  Parameters result;
  for (size_t i = 0; i < result.size(); ++i) result[i] = inner(matrix[i], vector);
  return result;
}

}  // namespace

void Ascent::report(double value, Vector gradient) {
  value -= stiffness_ * inner(next_, next_);
  gradient = added(gradient, -2 * stiffness_, next_);
  const Vector taken = added(next_, -1, best_);
  const double distance = std::sqrt(inner(taken, taken));
  if (hasStarted_) learnCurvature(taken, added(gradient_, -1, gradient));
  double longest = hasStarted_ ? std::min(kLongestStep, 4 * distance) : kFirstStep;
  // Where the values differ by no more than their rounding, the slopes say which is higher.
  const bool rose = std::abs(value - value_) > kValueNoise
                        ? value > value_
                        : inner(added(gradient_, 1, gradient), taken) > 0;
  if (!hasStarted_ || rose) {
    best_ = next_;
    value_ = value;
    gradient_ = gradient;
  } else {
    longest = distance / 2;
  }
  hasStarted_ = true;
  const Vector step = knowsCurvature_ ? product(inverseHessian_, gradient_) : gradient_;
  const double size = std::sqrt(inner(step, step));
  const double allowed = knowsCurvature_ ? std::min(size, longest) : longest;
  // Along a ridge, steps are short until its curvature has been learnt.
  shortSteps_ = allowed < tolerance_ ? shortSteps_ + 1 : 0;
  isDone_ = !(size > 0) || shortSteps_ == 3;
  if (!isDone_) next_ = added(best_, allowed / size, step);
}

// `fall` is how much the gradient fell over the step.
void Ascent::learnCurvature(const Vector& step, const Vector& fall) {
  const double bend = inner(step, fall);
  if (!(bend > 0.01 * std::sqrt(inner(step, step) * inner(fall, fall)))) return;
  if (!knowsCurvature_) {
    for (size_t i = 0; i < step.size(); ++i) inverseHessian_[i][i] = inner(step, step) / bend;
  }
  knowsCurvature_ = true;
  const Vector expected = product(inverseHessian_, fall);
  const double factor = 1 + inner(fall, expected) / bend;
  for (size_t i = 0; i < step.size(); ++i) {
    Vector& row = inverseHessian_[i];
    row =
        added(added(row, (factor * step[i] - expected[i]) / bend, step), -step[i] / bend, expected);
  }
}

}  // namespace gput::ops
