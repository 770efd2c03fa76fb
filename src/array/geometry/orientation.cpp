#include "array/geometry/orientation.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace gput {

bool isAnatomical(const std::string& space) { return space.find("-superior") != std::string::npos; }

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
  return AffineMap::scaling({header.space.starts_with("right-") ? -1.0 : 1.0,
                             header.space.find("-anterior-") != std::string::npos ? -1.0 : 1.0, 1});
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

std::vector<AxisMatch> matchSides(const std::vector<Side>& own, const std::vector<Side>& wanted) {
  std::vector<AxisMatch> matches;
  for (const Side& side : wanted) {
    const auto found = std::ranges::find(own, side.coordinate, &Side::coordinate);
    if (found == own.end()) continue;
    matches.push_back({static_cast<size_t>(found - own.begin()), found->sign != side.sign});
  }
  return matches;
}

}  // namespace gput
