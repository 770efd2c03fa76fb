#pragma once

#include <span>
#include <unordered_map>

#include "io/formats/gif/palette.h"

namespace gput::io {

// Counts colours in bounded memory: each has its own bin until there are too many, and then the
// bins widen. The order of the pixels does not change the result.
class ColourHistogram {
 public:
  void add(std::span<const Rgb> pixels);

  // Those of pure black and pure white that occur. They are in no bin.
  [[nodiscard]] Palette extremes() const;

  // In order of colour, with counts for weights.
  [[nodiscard]] std::vector<ColourSum> bins() const;

 private:
  void addRun(Rgb colour, int64_t length);
  void widenBins();

  std::unordered_map<uint32_t, ColourSum> bins_;
  uint32_t keptBits_ = 0xffffff;  // of a packed colour, to make its bin's key
  bool hasBlack_ = false;
  bool hasWhite_ = false;
};

}  // namespace gput::io
