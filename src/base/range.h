#pragma once

#include <algorithm>
#include <cstdint>

namespace gput {

// The half-open range of indices [begin, end). within() is the intersection of two ranges, and
// hull() the smallest range that holds both.
struct Range {
  int64_t begin = 0;
  int64_t end = 0;

  [[nodiscard]] int64_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return end <= begin; }
  [[nodiscard]] bool contains(Range other) const {
    return begin <= other.begin && other.end <= end;
  }
  [[nodiscard]] Range within(Range bounds) const {
    return {std::max(begin, bounds.begin), std::min(end, bounds.end)};
  }
  [[nodiscard]] Range hull(Range other) const {
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
  Range operator+(int64_t shift) const { return {begin + shift, end + shift}; }
  Range operator-(int64_t shift) const { return *this + -shift; }
  Range operator*(int64_t unit) const { return {begin * unit, end * unit}; }
  Range operator/(int64_t unit) const { return {begin / unit, end / unit}; }
  bool operator==(const Range&) const = default;
};

constexpr int64_t ceilDiv(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
constexpr int64_t roundUp(int64_t value, int64_t unit) { return ceilDiv(value, unit) * unit; }

inline constexpr int64_t kMiB = int64_t{1} << 20;

}  // namespace gput
