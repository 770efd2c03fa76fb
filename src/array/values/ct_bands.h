#pragma once

#include <cmath>
#include <functional>

namespace gput {

// The shares of an array's samples in the bands of Hounsfield units that tell a CT.
struct CtBands {
  // Scanners pad the corners of a slice with a value below kPadding.
  static constexpr double kPadding = -1400, kBelowAir = -1100;

  explicit CtBands(const std::function<double(double low, double high)>& shareOf)
      : belowAir(shareOf(kPadding, kBelowAir)),
        air(shareOf(kBelowAir, -900)),
        lung(shareOf(-600, -250)),
        tissue(shareOf(-150, 150)),
        bone(shareOf(200, INFINITY)) {}

  // One for air, and one for fat and soft tissue. With padding, that is evidence enough.
  [[nodiscard]] bool hasPeaks() const {
    return air > 0.01 && air > 2 * belowAir && tissue > 0.01 && tissue > lung;
  }

  [[nodiscard]] bool isOfBody() const {
    return hasPeaks() && tissue > 0.02 && tissue > 1.5 * lung && tissue > 1.2 * bone && bone > 0;
  }

  double belowAir, air, lung, tissue, bone;
};

}  // namespace gput
