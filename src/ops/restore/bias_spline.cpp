#include "ops/restore/bias_spline.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gput::ops {
namespace {

// Applies a matrix along an axis of `in` that has `from` places, `inner` apart, and gets `to`
// places. `eachTerm` calls its argument with each (place in the result, place in `in`, factor).
template <typename EachTerm>
std::vector<double> mixAlongAxis(std::span<const double> in, size_t inner, size_t from, size_t to,
                                 EachTerm eachTerm) {
  const size_t outer = in.size() / (inner * from);
  std::vector<double> out(outer * to * inner);
  for (size_t block = 0; block < outer; ++block) {
    const double* source = &in[block * from * inner];
    double* target = &out[block * to * inner];
    if (inner == 1) {
      eachTerm([&](size_t i, size_t j, double factor) { target[i] += factor * source[j]; });
      continue;
    }
    eachTerm([&](size_t i, size_t j, double factor) {
      for (size_t k = 0; k < inner; ++k) target[i * inner + k] += factor * source[j * inner + k];
    });
  }
  return out;
}

// Four running sums, since each addition to one would wait for the last.
double bandDot(const double* a, const double* b, size_t begin, size_t end) {
  std::array<double, 4> sums{};
  for (; begin + 4 <= end; begin += 4) {
    for (size_t i = 0; i < 4; ++i) sums[i] += a[begin + i] * b[begin + i];
  }
  for (; begin < end; ++begin) sums[0] += a[begin] * b[begin];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

SplineBasis::SplineBasis(std::span<const double> places, size_t spans)
    : functions(spans > 0 ? spans + 3 : 1),
      support(spans > 0 ? 4 : 1),
      firsts(places.size()),
      values(places.size(), {1, 0, 0, 0}) {
  for (size_t i = 0; spans > 0 && i < places.size(); ++i) {
    const double span = std::clamp(std::floor(places[i]), 0.0, static_cast<double>(spans - 1));
    const double t = places[i] - span;
    const double s = 1 - t;
    firsts[i] = static_cast<size_t>(span);
    values[i] = {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6, (4 - 3 * s * s * (1 + t)) / 6,
                 t * t * t / 6};
  }
}

std::vector<double> splineAt(const SplineGrid& grid, std::vector<double> coefficients) {
  size_t inner = 1;
  for (const SplineBasis& basis : grid) {
    const size_t points = basis.firsts.size();
    coefficients = mixAlongAxis(coefficients, inner, basis.functions, points, [&](auto add) {
      for (size_t i = 0; i < points; ++i) {
        for (size_t a = 0; a < basis.support; ++a) add(i, basis.firsts[i] + a, basis.values[i][a]);
      }
    });
    inner *= points;
  }
  return coefficients;
}

std::vector<double> splineMoments(const SplineGrid& grid, std::vector<double> values) {
  size_t inner = values.size();
  for (size_t axis = 3; axis-- > 0;) {
    const SplineBasis& basis = grid[axis];
    const size_t points = basis.firsts.size();
    inner /= points;
    values = mixAlongAxis(values, inner, points, basis.functions, [&](auto add) {
      for (size_t i = 0; i < points; ++i) {
        for (size_t a = 0; a < basis.support; ++a) add(basis.firsts[i] + a, i, basis.values[i][a]);
      }
    });
  }
  return values;
}

SplineMatrix::SplineMatrix(const SplineGrid& grid) {
  for (const SplineBasis& basis : grid) {
    band_ += (basis.support - 1) * size_;
    size_ *= basis.functions;
  }
  entries_.resize(size_ * (band_ + 1));
}

// One axis at a time, the points give way to the pairs of functions.
void SplineMatrix::addNormal(const SplineGrid& grid, std::span<const double> weights) {
  std::vector<double> sums;
  size_t inner = weights.size();
  for (size_t axis = 3; axis-- > 0;) {
    const SplineBasis& basis = grid[axis];
    const size_t points = basis.firsts.size();
    const size_t n = basis.functions;
    inner /= points;
    sums = mixAlongAxis(weights, inner, points, n * n, [&](auto add) {
      for (size_t i = 0; i < points; ++i) {
        for (size_t a = 0; a < basis.support; ++a) {
          for (size_t b = 0; b < basis.support; ++b) {
            add((basis.firsts[i] + a) * n + basis.firsts[i] + b, i,
                basis.values[i][a] * basis.values[i][b]);
          }
        }
      }
    });
    weights = sums;
  }
  // The sums' axes are, fastest first: the column's x, the row's x, and likewise y and z.
  const size_t nx = grid[0].functions;
  const size_t ny = grid[1].functions;
  const size_t nz = grid[2].functions;
  std::vector<size_t> offsets(size_);
  for (size_t i = 0; i < size_; ++i)
    offsets[i] = (i / nx / ny * ny * ny + i / nx % ny) * nx * nx + i % nx;
  for (size_t i = 0; i < size_; ++i) {
    const size_t row = (i / nx / ny * nz * ny * ny + i / nx % ny * ny) * nx * nx + i % nx * nx;
    for (size_t j = start(i); j <= i; ++j) rowAt(i)[j] += sums[row + offsets[j]];
  }
}

// Every sequence of axes counts, so a mixed difference weighs as in the thin-plate energy.
void SplineMatrix::addRoughness(const SplineGrid& grid, size_t order, double scale) {
  const std::array<size_t, 3> strides{1, grid[0].functions, grid[0].functions * grid[1].functions};
  size_t sequences = 1;
  for (size_t i = 0; i < order; ++i) sequences *= 3;
  for (size_t sequence = 0; sequence < sequences; ++sequence) {
    std::vector<std::pair<size_t, double>> stencil{{0, 1}};
    stencil.reserve(size_t{1} << order);
    std::array<size_t, 3> reach{};
    for (size_t i = 0, rest = sequence; i < order; ++i, rest /= 3) {
      ++reach[rest % 3];
      for (size_t k = 0; k < size_t{1} << i; ++k)
        stencil.emplace_back(stencil[k].first + strides[rest % 3], -stencil[k].second);
    }
    for (size_t i = 0; i < size_; ++i) {
      const auto fits = [&](size_t axis) {
        return i / strides[axis] % grid[axis].functions + reach[axis] < grid[axis].functions;
      };
      if (!fits(0) || !fits(1) || !fits(2)) continue;
      for (const auto& [row, a] : stencil) {
        for (const auto& [column, b] : stencil) {
          if (column <= row) rowAt(i + row)[i + column] += scale * a * b;
        }
      }
    }
  }
}

std::vector<double> SplineMatrix::times(std::span<const double> x) const {
  std::vector<double> product(size_);
  for (size_t i = 0; i < size_; ++i) {
    product[i] = bandDot(rowAt(i), x.data(), start(i), i + 1);
    for (size_t j = start(i); j < i; ++j) product[j] += rowAt(i)[j] * x[i];
  }
  return product;
}

void SplineMatrix::factor() {
  for (size_t i = 0; i < size_; ++i) {
    double* row = rowAt(i);
    for (size_t j = start(i); j < i; ++j)
      row[j] = (row[j] - bandDot(row, rowAt(j), start(i), j)) / rowAt(j)[j];
    row[i] = std::sqrt(row[i] - bandDot(row, row, start(i), i));
  }
}

std::vector<double> SplineMatrix::solve(std::vector<double> x) const {
  for (size_t i = 0; i < size_; ++i)
    x[i] = (x[i] - bandDot(rowAt(i), x.data(), start(i), i)) / rowAt(i)[i];
  for (size_t i = size_; i-- > 0;) {
    x[i] /= rowAt(i)[i];
    for (size_t j = start(i); j < i; ++j) x[j] -= rowAt(i)[j] * x[i];
  }
  return x;
}

}  // namespace gput::ops
