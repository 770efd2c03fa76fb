#include "cmds/reports/image_facts.h"

#include <algorithm>
#include <numbers>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/geometry/length.h"
#include "base/error.h"
#include "base/text.h"

namespace gput::cmds {
namespace {

Json textOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

// Headers hold floats, whose last digits would keep equal spacings from being equal in a table.
Json stepOrNull(double step) {
  if (!std::isfinite(step) || step <= 0) return {};
  return toNumber(fmt::format("{:.6g}", step)).value_or(step);
}

int64_t productOfSizes(const Header& header, const std::vector<size_t>& axes) {
  int64_t product = 1;
  for (const size_t axis : axes) product *= header.axes[axis].size;
  return product;
}

void addSpacings(const Header& grid, Json& facts) {
  const std::string unit = grid.axes.empty() ? "" : shortUnit(unitOf(grid, 0));
  for (size_t axis = 0; axis < 3; ++axis) {
    Json& spacing = facts[fmt::format("spacing_{}", "xyz"[axis])];
    if (axis >= grid.axes.size()) continue;
    // Geometry has converted all lengths to one unit. Any other, as in a kymograph, is no length.
    const std::string own = shortUnit(unitOf(grid, axis));
    if (own.empty() || unit.empty() || own == unit)
      spacing = stepOrNull(grid.axes[axis].worldStep());
  }
  facts["unit"] = textOrNull(unit);
}

void addOrientation(const Geometry& geometry, Json& facts) {
  facts["orientation"] = nullptr;
  facts["tilt"] = nullptr;
  if (!geometry.isOriented() || !geometry.toLps.isInvertible()) return;
  std::string code;
  double tilt = 0;
  for (const Side& side : nearestSides(geometry.toLps, geometry.header.axes.size())) {
    const double cosine = std::abs(unit(geometry.toLps.columns[code.size()])[side.coordinate]);
    tilt = std::max(tilt, std::acos(std::min(cosine, 1.0)) * 180 / std::numbers::pi);
    code += (side.sign > 0 ? "LPS" : "RAI")[side.coordinate];
  }
  if (geometry.namesSides()) facts["orientation"] = code;
  facts["tilt"] = std::round(tilt * 1000) / 1000;
}

Json factsOfImage(const Header& header) {
  const Axes axes(header);
  const Geometry geometry(header, axes.space);
  Json facts{{"type", shortName(header.type)}};
  for (size_t i = 0; i < 3; ++i) {
    facts[fmt::format("size_{}", "xyz"[i])] =
        i < axes.space.size() ? Json(header.axes[axes.space[i]].size) : Json();
  }
  facts["channels"] = productOfSizes(header, axes.channels);
  facts["frames"] = productOfSizes(header, axes.series);
  addSpacings(geometry.header, facts);
  addOrientation(geometry, facts);
  const bool hasTime = !axes.series.empty() && axes.roles[axes.series[0]] == AxisRole::Time;
  const Axis time = hasTime ? header.axes[axes.series[0]] : Axis{};
  facts["frame_interval"] = stepOrNull(time.worldStep());
  facts["time_unit"] = textOrNull(shortTimeUnit(time.unit));
  return facts;
}

Json factsOfAllImages(const std::vector<ImageSummary>& images) {
  const auto factsOfOne = [](const ImageSummary& image) {
    return image.trouble.empty() ? factsOfImage(image.header) : Json::object();
  };
  Json shared = factsOfImage(makeHeader(SampleType::UChar, {1}));
  for (const ImageSummary& image : images) {
    Json own = factsOfOne(image);
    for (const auto& fact : shared.items()) {
      const bool agrees = &image == images.data() || own[fact.key()] == fact.value();
      fact.value() = agrees ? own[fact.key()] : Json();
    }
  }
  return shared;
}

}  // namespace

Json imageFacts(const Description& description) {
  Json facts{{"format", description.format}};
  facts.update(description.images.empty() ? factsOfImage(description.header)
                                          : factsOfAllImages(description.images));
  facts["image_count"] = std::max<size_t>(1, description.images.size());
  return facts;
}

}  // namespace gput::cmds
