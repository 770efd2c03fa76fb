#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace gput::ops {

// The uniform cubic B-splines of one axis, at a row of points.
struct SplineBasis {
  // `places` are in spans from the first knot. With no spans, there is one constant function.
  SplineBasis(std::span<const double> places, size_t spans);

  size_t functions;
  size_t support;              // the number of functions that are not 0 at a point
  std::vector<size_t> firsts;  // the first of them, for each point
  std::vector<std::array<double, 4>> values;
};
using SplineGrid = std::array<SplineBasis, 3>;

// The tensor-product spline at the grid's points. Both are stored x fastest.
std::vector<double> splineAt(const SplineGrid& grid, std::vector<double> coefficients);

// The transpose of splineAt.
std::vector<double> splineMoments(const SplineGrid& grid, std::vector<double> values);

// A symmetric matrix on a spline's coefficients, of which the lower band is stored.
class SplineMatrix {
 public:
  explicit SplineMatrix(const SplineGrid& grid);

  // Adds the normal matrix of a least-squares fit with these weights at the grid's points.
  void addNormal(const SplineGrid& grid, std::span<const double> weights);
  // Adds the form that sums the squares of all the coefficients' differences of this order.
  void addRoughness(const SplineGrid& grid, size_t order, double scale);

  std::vector<double> times(std::span<const double> x) const;

  // Replaces the matrix, which must be positive definite, by its Cholesky factor for solve().
  void factor();
  std::vector<double> solve(std::vector<double> x) const;

 private:
  size_t start(size_t row) const { return row > band_ ? row - band_ : 0; }
  double* rowAt(size_t row) { return &entries_[(row + 1) * band_]; }
  const double* rowAt(size_t row) const { return &entries_[(row + 1) * band_]; }

  size_t size_ = 1;
  size_t band_ = 0;
  std::vector<double> entries_;
};

}  // namespace gput::ops
