#include "array/keys/gradients.h"

#include <fmt/ranges.h>

#include <numeric>

#include "array/axes/axes.h"
#include "array/geometry/measurement_frame.h"
#include "array/keys/gradient_keys.h"
#include "array/keys/revision.h"
#include "base/text.h"

namespace gput {
namespace keys {

VolumeValues numberedValues(const Header& header, std::string_view prefix) {
  VolumeValues values;
  for (const auto& [key, value] : header.keyValues) {
    if (const auto parts = parseNumberedKey(key, prefix)) values[parts->number] = value;
  }
  return values;
}

void addNumbered(Header& header, std::string_view prefix, int64_t volume,
                 const std::string& value) {
  header.keyValues.emplace_back(fmt::format("{}{:04}", prefix, volume), value);
}

std::string_view weightingPrefixOf(const Header& header) {
  return numberedValues(header, kGradientPrefix).empty() ? kMatrixPrefix : kGradientPrefix;
}

double weightingOf(const std::string& text) {
  const std::vector<double> v = toFiniteNumbers(text);
  const double squares = std::inner_product(v.begin(), v.end(), v.begin(), 0.0);
  return v.size() == 6 ? std::sqrt(squares + v[1] * v[1] + v[2] * v[2] + v[4] * v[4]) : squares;
}

}  // namespace keys

namespace {

// The direction of a B-matrix is its principal eigenvector, found by power iteration.
Vector3 directionOfWeighting(const std::vector<double>& v) {
  if (v.size() == 3) return firstThree(v);
  const AffineMap matrix{{{{v[0], v[1], v[2]}, {v[1], v[3], v[4]}, {v[2], v[4], v[5]}}}};
  Vector3 direction = std::ranges::max(matrix.columns, {}, length);
  for (int turn = 0; turn < 16; ++turn) direction = unit(matrix.ofVector(direction));
  return direction;
}

}  // namespace

bool areAlike(std::span<const Gradient> some, std::span<const Gradient> others) {
  return std::ranges::equal(some, others, [](const Gradient& a, const Gradient& b) {
    constexpr double kTolerance = 1e-5;
    return std::abs(a.bValue - b.bValue) <= kTolerance * a.bValue &&
           (a.bValue == 0 || length(a.direction - b.direction) <= kTolerance);
  });
}

std::optional<int64_t> volumeCountOf(const Header& header) {
  int64_t count = 1;
  for (const size_t axis : Axes(header, {3}).others) {
    if (count > 1 && header.axes[axis].size > 1) return std::nullopt;
    count *= header.axes[axis].size;
  }
  return count;
}

std::optional<std::vector<Gradient>> gradientsOf(const Header& header) {
  using namespace keys;
  const std::optional<double> nominal = toNumber(valueOfKey(header, kBValueKey).value_or(""));
  if (!(nominal >= 0)) return std::nullopt;
  const std::string_view prefix = weightingPrefixOf(header);
  const VolumeValues given = numberedValues(header, prefix);
  const int64_t count = volumeCountOf(header).value_or(0);
  if (!given.contains(0) || given.rbegin()->first >= count || count > kMostGradients)
    return std::nullopt;
  double strongest = 0;
  for (const auto& [volume, text] : given) {
    if (toFiniteNumbers(text).size() != (prefix == kMatrixPrefix ? 6 : 3)) return std::nullopt;
    strongest = std::max(strongest, weightingOf(text));
  }
  const VolumeValues skips = numberedValues(header, kSkipPrefix);
  const VolumeValues isotropic = numberedValues(header, kIsotropicPrefix);
  const AffineMap toLps = componentsToLps(header);
  std::vector<Gradient> gradients(count);
  for (int64_t volume = 0; Gradient & gradient : gradients) {
    const std::string& text = std::prev(given.upper_bound(volume))->second;
    if (const double weighting = weightingOf(text); weighting > 0) {
      gradient = {nominal.value_or(0) * weighting / strongest,
                  unit(toLps.ofVector(directionOfWeighting(toFiniteNumbers(text))))};
    } else if (isotropic.contains(volume)) {
      gradient.bValue = toNumber(isotropic.at(volume)).value_or(0);
    }
    if (!std::isfinite(gradient.bValue + length(gradient.direction))) return std::nullopt;
    gradient.isSkipped = skips.contains(volume) && skips.at(volume) == "true";
    ++volume;
  }
  return gradients;
}

void setGradients(Header& header, std::span<const Gradient> gradients) {
  using namespace keys;
  forgetGradients(header);
  if (header.spaceDimension > 0) setMeasurementFrame(header, {});
  double nominal = 0;
  for (const Gradient& gradient : gradients) {
    if (gradient.direction != Vector3{}) nominal = std::max(nominal, gradient.bValue);
  }
  header.keyValues.emplace_back("modality", "DWMRI");
  header.keyValues.emplace_back(kBValueKey, fmt::format("{}", nominal));
  const AffineMap fromLps = componentsToLps(header).inverse();
  for (int64_t volume = 0; const auto& [bValue, direction, isSkipped] : gradients) {
    const double scale = nominal > 0 ? std::sqrt(bValue / nominal) : 0;
    const Vector3 stated = scale * fromLps.ofVector(direction) + Vector3{};
    addNumbered(header, kGradientPrefix, volume, fmt::format("{:.10g}", fmt::join(stated, " ")));
    const bool isIsotropic = direction == Vector3{} && bValue > 0;
    if (isIsotropic) addNumbered(header, kIsotropicPrefix, volume, fmt::format("{}", bValue));
    // Other programs would take an isotropic volume for b = 0, which is harmless only up to this.
    constexpr double kUnweighted = 50;
    if (isSkipped || (isIsotropic && bValue > kUnweighted))
      addNumbered(header, kSkipPrefix, volume, "true");
    ++volume;
  }
}

bool isGradientKey(const keys::Entry& entry) {
  return entry.first.starts_with("DWMRI_") || entry == keys::Entry("modality", "DWMRI");
}

}  // namespace gput
