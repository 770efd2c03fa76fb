#include "core/orientation.h"

#include <algorithm>

#include "core/error.h"
#include "core/keys/keys.h"
#include "core/text.h"
#include "core/world_grid.h"

namespace gput {

bool isGuessedOrientation(const Header& header) { return valueOfKey(header, kFormCodeKey) == "0"; }

bool namesSides(const Header& header) {
  return header.space.find("-superior") != std::string::npos;
}

std::vector<Side> parseSides(std::string_view code) {
  constexpr std::string_view kLetters = "LRPASI";
  std::vector<Side> sides;
  for (const char letter : uppercase(code)) {
    const size_t number = kLetters.find(letter);
    if (number == std::string_view::npos ||
        std::ranges::count(sides, number / 2, &Side::coordinate) > 0) {
      break;
    }
    sides.push_back({number / 2, number % 2 == 0 ? 1.0 : -1.0});
  }
  if (sides.size() < std::max<size_t>(2, code.size())) {
    throw UsageError("\"{}\" is not a code such as RAS, with one each of L or R, P or A, S or I",
                     code);
  }
  return sides;
}

AffineMap spaceToLps(const Header& header) {
  return AffineMap::scaling({signInLps(header, 0), signInLps(header, 1), 1});
}

AffineMap indexToLps(const Header& header, const std::vector<size_t>& axes) {
  for (const size_t axis : axes) {
    if (header.axes[axis].direction.empty()) throw Error("axis {} has no space direction", axis);
  }
  AffineMap placed = indexToSpace(gridAlong(header, axes));
  auto& [x, y, z] = placed.columns;
  if (axes.size() < 2) y = length(x) * unit(cross(x[2] == 0 ? Vector3{0, 0, 1} : Vector3{1}, x));
  if (axes.size() < 3) z = std::min(length(x), length(y)) * unit(cross(x, y));
  if (!placed.isInvertible()) {
    throw Error("the space directions lie in one plane; `geometry --axes` sets new ones");
  }
  return spaceToLps(header) * placed;
}

std::vector<Side> nearestSides(const AffineMap& toLps, size_t count) {
  AffineMap turn = toLps;
  for (Vector3& column : turn.columns) column = unit(column);
  turn = turn.withoutStretch();
  std::vector<Side> sides;
  std::vector<size_t> free{0, 1, 2};
  for (size_t i = 0; i < count; ++i) {
    const Vector3& column = turn.columns[i];
    const size_t nearest =
        std::ranges::max(free, {}, [&](size_t coordinate) { return std::abs(column[coordinate]); });
    sides.push_back({nearest, std::copysign(1.0, column[nearest])});
    std::erase(free, nearest);
  }
  return sides;
}

}  // namespace gput
