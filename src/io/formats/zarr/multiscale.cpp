#include "io/formats/zarr/multiscale.h"

#include <cmath>
#include <utility>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/geometry/length.h"
#include "array/keys/keys.h"
#include "io/formats/zarr/annotations.h"
#include "io/formats/zarr/own_attribute.h"
#include "io/messages.h"

namespace gput::io::zarr {
namespace {

// An entry of `axes`, with the transformations applied: index i lies at shift + i * scale.
struct StatedAxis {
  std::string name, type, unit;
  double scale = kUnset;
  double shift = 0;

  [[nodiscard]] bool isSpace() const { return type == "space"; }
  [[nodiscard]] bool isScaled() const { return std::isnormal(scale); }
};

std::string typeOfName(const std::string& name) {
  if (name == "x" || name == "y" || name == "z") return "space";
  if (name == "t" || name == kTimeLabel) return "time";
  return name == "c" || name == kChannelLabel ? "channel" : "";
}

StatedAxis parseAxis(const Json& entry) {
  StatedAxis axis{lowercase(entry.is_string() ? entry.get<std::string>() : textIn(entry, "name")),
                  textIn(entry, "type"), textIn(entry, "unit")};
  if (axis.type.empty()) axis.type = typeOfName(axis.name);
  return axis;
}

// Returns them fastest first. Before version 0.3 the axes were always tczyx.
std::vector<StatedAxis> parseAxes(const Json& multiscale, size_t count) {
  if (multiscale.contains("coordinateSystems"))
    throw Error("this is OME-Zarr 0.6 or later, and gput reads up to 0.5");
  Json::array_t entries = listIn(multiscale, "axes");
  if (entries.empty()) {
    entries = {"t", "c", "z", "y", "x"};
    entries.erase(entries.begin(), entries.end() - std::min<int64_t>(5, int64_t(count)));
  }
  if (entries.size() != count)
    throw Error("multiscales names {} axes, but the array has {}", entries.size(), count);
  std::vector<StatedAxis> axes;
  for (const Json& entry : entries) axes.insert(axes.begin(), parseAxis(entry));
  return axes;
}

void applyTransformations(const Json& owner, std::vector<StatedAxis>& axes) {
  for (const Json& step : listIn(owner, "coordinateTransformations")) {
    const std::string type = textIn(step, "type");
    if (type == "identity") continue;
    if (type != "scale" && type != "translation")
      throw Error("the coordinate transformation {} is not supported", excerpt(type));
    if (step.contains("path")) throw Error("a {} that is kept in a file is not supported", type);
    const Json::array_t& numbers = listIn(step, type.c_str());
    if (numbers.size() != axes.size() || !std::ranges::all_of(numbers, &Json::is_number)) {
      throw Error("the {} {} is not a number for each of {} axes", type,
                  shown(memberOf(step, type.c_str())), axes.size());
    }
    for (size_t i = 0; i < axes.size(); ++i) {
      StatedAxis& axis = axes[i];
      const auto number = numbers[axes.size() - 1 - i].get<double>();
      if (type == "scale") axis.scale = (std::isnan(axis.scale) ? 1 : axis.scale) * number;
      axis.shift = type == "scale" ? axis.shift * number : axis.shift + number;
    }
  }
}

// Commands compare lengths as numbers, so all get the unit of the first.
void shareUnit(std::vector<StatedAxis>& axes) {
  std::string common;
  for (StatedAxis& axis : axes) {
    axis.unit = axis.isSpace() ? shortUnit(axis.unit) : shortTimeUnit(axis.unit);
    if (!axis.isSpace() || inNanometres(axis.unit) == 0) continue;
    if (common.empty()) common = axis.unit;
    axis.scale *= ratioOfUnits(axis.unit, common);
    axis.shift *= ratioOfUnits(axis.unit, common);
    axis.unit = common;
  }
  for (const StatedAxis& axis : axes) {
    if (std::isinf(axis.scale * kMaxSamples) || !std::isfinite(2 * axis.shift))
      throw Error("the scale or translation of axis {} is too large", excerpt(axis.name));
  }
}

void setRole(const StatedAxis& stated, Axis& axis) {
  axis.kind = stated.isSpace() ? "domain" : stated.type == "time" ? "time" : "list";
  if (stated.type == "channel") axis.label = kChannelLabel;
  if (std::ranges::count(kSeriesLabels, stated.name) > 0) axis.label = stated.name;
}

// A scale of 1 with no unit is all that OME-Zarr can say of an axis that has no spacing.
void setSpacing(const StatedAxis& stated, Axis& axis) {
  const bool isPlain = stated.scale == 1 && stated.shift == 0 && stated.unit.empty();
  if (!stated.isScaled() || stated.type == "channel" || (isPlain && !stated.isSpace())) return;
  axis.spacing = stated.scale;
  axis.unit = stated.unit;
  if (!stated.isSpace() && stated.shift == 0) return;
  axis.centering = Centering::Cell;
  axis.min = stated.shift - stated.scale / 2;
  axis.max = axis.min + stated.scale * static_cast<double>(axis.size);
}

// Returns the coordinate that each spatial axis follows, and gives the header that world. Returns
// nothing if they are plainly x, y and z in order, which needs no directions.
//
// An axis's `orientation` names no world: beside the same one, ngff-zarr writes the translation in
// LPS or in RAS, according to the library that loaded the scan.
std::vector<Side> findWorld(const std::vector<StatedAxis>& space, const OwnAttribute& own,
                            Header& header) {
  const auto areDistinct = [&](const std::vector<Side>& sides) {
    return sides.size() == space.size() && std::ranges::all_of(sides, [&](const Side& side) {
             return std::ranges::count(sides, side.coordinate, &Side::coordinate) == 1;
           });
  };
  std::vector<Side> sides;
  sides.reserve(space.size());
  for (const size_t coordinate : own.coordinates) sides.push_back({coordinate});
  if (!sides.empty() && areDistinct(sides)) {
    header.space = own.space;
    header.origin = own.origin;
    for (const std::string& key : own.flags) setKey(header, key, "true");
    header.spaceDimension = own.origin.size();
    return sides;
  }
  std::vector<Side> named;
  for (const StatedAxis& axis : space) {
    if (typeOfName(axis.name) == "space") named.push_back({size_t(axis.name[0] - 'x')});
  }
  if (!areDistinct(named) || std::ranges::is_sorted(named, {}, &Side::coordinate)) return {};
  header.spaceDimension = std::ranges::max(named, {}, &Side::coordinate).coordinate + 1;
  setKey(header, kUnknownSpaceKey, "true");
  return named;
}

void setGeometry(const std::vector<StatedAxis>& stated, const Json& attributes, Header& header) {
  std::vector<StatedAxis> space;
  std::ranges::copy_if(stated, std::back_inserter(space), &StatedAxis::isSpace);
  const std::vector<Side> sides = findWorld(space, OwnAttribute(attributes), header);
  header.origin.resize(header.spaceDimension);
  auto side = sides.begin();
  for (size_t i = 0; i < stated.size(); ++i) {
    const StatedAxis& own = stated[i];
    Axis& axis = header.axes[i];
    setRole(own, axis);
    if (sides.empty() || !own.isSpace()) {
      setSpacing(own, axis);
      continue;
    }
    const size_t coordinate = side++->coordinate;
    axis.direction.resize(header.spaceDimension);
    axis.direction[coordinate] = own.isScaled() ? own.scale : 1;
    header.origin[coordinate] = own.shift;
    if (!own.unit.empty()) header.spaceUnits.assign(header.spaceDimension, own.unit);
  }
}

}  // namespace

std::vector<Multiscale> Multiscale::allOf(const StoreNode& group) {
  // Each has a copy of the group's metadata.
  constexpr size_t kMostImages = 16;
  std::vector<Multiscale> all;
  const Json& entries = group.ome("multiscales");
  if (group.isArray || entries.is_null()) return all;
  for (const Json& entry : entries) {
    if (all.size() < kMostImages && !listIn(entry, "datasets").empty())
      all.push_back({group, entry});
  }
  if (all.empty()) throw Error("multiscales lists no datasets");
  return all;
}

std::filesystem::path Multiscale::folderOf(size_t level) const {
  return group_.below(textIn(listIn(entry_, "datasets").at(level), "path"));
}

std::vector<size_t> Multiscale::describe(size_t level, Header& header) const {
  const auto axesAt = [&](size_t number) {
    std::vector<StatedAxis> axes = parseAxes(entry_, header.axes.size());
    applyTransformations(listIn(entry_, "datasets").at(number), axes);
    applyTransformations(entry_, axes);
    shareUnit(axes);
    return axes;
  };
  const std::vector<StatedAxis> all = axesAt(level);
  const std::vector<StatedAxis> finest = axesAt(0);
  const std::vector<Axis> stored = std::exchange(header.axes, {});
  std::vector<StatedAxis> stated;
  std::vector<size_t> kept;
  const bool hasUnit = std::ranges::any_of(
      all, [](const StatedAxis& axis) { return axis.isSpace() && !axis.unit.empty(); });
  for (size_t i = 0; i < all.size(); ++i) {
    const bool isFlatZ = all.size() == 5 && all[i].name == "z" && all[i].shift == 0 &&
                         !(all[i].scale > finest[i].scale);
    if (i > 0 && stored[i].size == 1 && (!all[i].isSpace() || isFlatZ)) continue;
    kept.push_back(i);
    stated.push_back(all[i]);
    // Beside axes that have a unit, a bare 1 says that the spacing is unknown.
    if (hasUnit && all[i].isSpace() && all[i].unit.empty() && finest[i].scale == 1)
      stated.back().scale = kUnset;
    header.axes.push_back(stored[i]);
  }
  setGeometry(stated, group_.attributes, header);
  readAnnotations(group_, header);
  return kept;
}

void describeNamedAxes(const Words& names, Header& header) {
  std::vector<StatedAxis> stated;
  for (const std::string& name : names) stated.push_back(parseAxis(name));
  if (std::ranges::count(stated, "", &StatedAxis::type) == 0) setGeometry(stated, {}, header);
}

}  // namespace gput::io::zarr
