#include "array/header.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/error.h"
#include "base/text.h"

namespace gput {

double Axis::worldStep() const {
  if (!direction.empty()) {
    return std::sqrt(
        std::inner_product(direction.begin(), direction.end(), direction.begin(), 0.0));
  }
  if (!std::isnan(spacing)) return std::abs(spacing);
  const int64_t intervals = centering == Centering::Node ? size - 1 : size;
  return intervals > 0 ? std::abs(max - min) / static_cast<double>(intervals) : kUnset;
}

void Axis::forgetFixedKind() {
  constexpr std::array<std::string_view, 8> kKindsOfAnySize{
      "domain", "space", "time", "list", "point", "vector", "covariant-vector", "normal"};
  if (std::ranges::count(kKindsOfAnySize, kind) == 0) kind.clear();
}

void Axis::resize(int64_t newSize) {
  if (newSize != size) forgetFixedKind();
  size = newSize;
}

int64_t Header::stride(size_t axis) const {
  int64_t samples = 1;
  for (size_t faster = 0; faster < axis; ++faster) samples *= axes[faster].size;
  return samples;
}

std::string Header::shapeText() const {
  std::vector<std::string> sizes;
  sizes.reserve(axes.size());
  for (const Axis& axis : axes) sizes.push_back(std::to_string(axis.size));
  return join(sizes, "x");
}

void Header::checkSampleCount() const {
  int64_t room = kMaxSamples;
  for (const Axis& axis : axes) room /= axis.size;
  if (room == 0) throw Error("{} is more than the limit of 2^44 samples", shapeText());
}

const Axis& Header::axisAt(size_t axis) const {
  if (axis >= axes.size()) {
    throw Error("there is no axis {}: the array is {}, with axes 0 to {}", axis, shapeText(),
                axes.size() - 1);
  }
  return axes[axis];
}

// Each step lengthens the content, and one that takes an array twice doubles it.
std::string Header::contentAsOperand() const {
  constexpr size_t kLongest = 65536;
  return content.empty() || content.size() > kLongest ? "???" : content;
}

void Header::recordOperation(std::string_view operation, std::string_view arguments) {
  content = fmt::format("{}({}{}{})", operation, contentAsOperand(), arguments.empty() ? "" : ",",
                        arguments);
}

void Header::shiftOrigin(size_t axis, double samples) {
  const std::vector<double>& direction = axes[axis].direction;
  if (direction.size() != origin.size()) return;
  for (size_t i = 0; i < origin.size(); ++i) origin[i] += samples * direction[i];
}

void Header::dropAxis(size_t axis) {
  axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(axis));
  if (axes.empty()) axes.emplace_back();
}

Header makeHeader(SampleType type, const std::vector<int64_t>& sizes) {
  Header header;
  header.type = type;
  for (const int64_t size : sizes) header.axes.emplace_back().size = size;
  return header;
}

}  // namespace gput
