#include "ops/reslice/transform.h"

#include "array/geometry/length.h"

namespace gput::ops {

AffineMap Transform::withoutFields() const {
  AffineMap all;
  for (const Step& step : steps) {
    if (const auto* const linear = std::get_if<AffineMap>(&step)) all = *linear * all;
  }
  return all;
}

double millimetresPerUnit(const Geometry& input, const Geometry& reference) {
  return ratioOfUnits(inNanometres(input.unit) > 0 ? input.unit : reference.unit, "mm");
}

Header displacementHeader(const Geometry& grid, double millimetres) {
  const AffineMap placed = AffineMap::scaling({millimetres, millimetres, millimetres}) * grid.toLps;
  const bool isPicture =
      grid.header.axes.size() == 2 && placed.columns[0][2] == 0 && placed.columns[1][2] == 0;
  const size_t dimensions = isPicture ? 2 : 3;
  const auto listOf = [&](const Vector3& vector) {
    std::vector<double> list(dimensions);
    setFirstThree(list, vector);
    return list;
  };
  Header header{.type = SampleType::Float,
                .space = isPicture ? "" : "left-posterior-superior",
                .spaceDimension = dimensions,
                .origin = listOf(placed.shift),
                .spaceUnits = std::vector<std::string>(dimensions, "mm")};
  for (size_t i = 0; i < dimensions; ++i) {
    header.axes.push_back({.size = static_cast<int64_t>(grid.sizes()[i]),
                           .direction = listOf(placed.columns[i]),
                           .kind = "domain"});
  }
  header.axes.push_back({.size = static_cast<int64_t>(dimensions), .kind = "vector"});
  return header;
}

}  // namespace gput::ops
