#include "ops/reduce/header_differences.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "array/keys/gradient_keys.h"
#include "array/keys/gradients.h"
#include "array/keys/nifti_keys.h"
#include "array/keys/picture_keys.h"

namespace gput::ops {
namespace {

constexpr const char* kAbsent = "(none)";

// These carry what a NIfTI or a TIFF says besides its samples and grid, and most programs drop
// that.
bool isOftenDropped(const std::string& key) {
  return isIncidentalNiftiKey(key) || key.starts_with(kOmeKeyPrefix) || key == kSliceLabelsKey ||
         key == kPaletteKey || key == kColourModelKey ||
         matchesPattern(key, "gput_channel[0-9]*_*");
}

// For each field of the geometry, whether it agrees within the tolerance.
std::map<std::string, bool> compareGeometry(const Header& a, const Header& b, Tolerance tolerance) {
  if (a.axes.size() != b.axes.size() || a.spaceDimension != b.spaceDimension) return {};
  // The absolute tolerance is chosen for values, and may be many voxels. It never excuses a sample
  // that lies nearer to its neighbour's place than to its own.
  double halfVoxel = INFINITY;
  for (const Axis& axis : b.axes) halfVoxel = std::fmin(halfVoxel, 0.49 * axis.worldStep());

  std::map<std::string, bool> agrees;
  const auto compare = [&](const char* field, const std::vector<double>& inA,
                           const std::vector<double>& inB, double mostExcused) {
    double length = 0;
    for (const double component : inB) length = std::hypot(length, component);
    const double allowed = std::min(tolerance.absolute, mostExcused) + tolerance.relative * length;
    const auto isNear = [&](double x, double y) {
      return std::abs(x - y) <= allowed || (std::isnan(x) && std::isnan(y));
    };
    agrees.try_emplace(field, true).first->second &= std::ranges::equal(inA, inB, isNear);
  };
  compare("space origin", a.origin, b.origin, halfVoxel);
  for (size_t i = 0; i < a.axes.size(); ++i) {
    const Axis& own = a.axes[i];
    const Axis& other = b.axes[i];
    const double eachStep = halfVoxel / static_cast<double>(other.size);
    compare("space directions", own.direction, other.direction, eachStep);
    compare("spacings", {own.spacing}, {other.spacing}, eachStep);
    compare("thicknesses", {own.thickness}, {other.thickness}, halfVoxel);
    compare("axis mins", {own.min}, {other.min}, halfVoxel);
    compare("axis maxs", {own.max}, {other.max}, halfVoxel);
  }
  // Its vectors have length 1, so this is a turn of about half a degree.
  constexpr double kSlightTurn = 0.01;
  for (size_t i = 0; i < std::min(a.measurementFrame.size(), b.measurementFrame.size()); ++i) {
    compare("measurement frame", a.measurementFrame[i], b.measurementFrame[i], kSlightTurn);
  }
  return agrees;
}

}  // namespace

Words headerDifferences(const Description& a, const Description& b, Tolerance tolerance,
                        const std::function<bool(const std::string& name, bool isKey)>& counts) {
  std::map<std::string, std::array<std::string, 2>> fields;
  for (size_t side = 0; side < 2; ++side) {
    for (const auto& [name, value] : (side == 0 ? a : b).fields) {
      if (name == "#" || name == "content") continue;
      fields.try_emplace(name, std::array<std::string, 2>{kAbsent, kAbsent}).first->second[side] =
          value;
    }
  }
  std::map<std::string, bool> agrees = compareGeometry(a.header, b.header, tolerance);
  const auto gradients = std::array{gradientsOf(a.header), gradientsOf(b.header)};
  const bool haveSameGradients =
      gradients[0] && gradients[1] && areAlike(*gradients[0], *gradients[1]);
  Words differences;
  for (const auto& [field, values] : fields) {
    const bool isKey = field.ends_with(":=");
    const std::string name = field.substr(0, field.size() - (isKey ? 2 : 0));
    if (values[0] == values[1] || agrees[field] || !counts(name, isKey)) continue;
    if (haveSameGradients && (name == keys::kBValueKey || name.starts_with(keys::kGradientPrefix)))
      continue;
    // Each program rounds the qform in its own way.
    const bool isOnOneSide = values[0] == kAbsent || values[1] == kAbsent;
    if (isKey && (isOnOneSide ? isOftenDropped(name) : name == kQformKey)) continue;
    differences.push_back(
        fmt::format("{}{}: {} vs {}", isKey ? "key " : "", name, values[0], values[1]));
  }
  return differences;
}

}  // namespace gput::ops
