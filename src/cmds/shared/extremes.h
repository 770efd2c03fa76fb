#pragma once

#include <limits>

#include "cmds/shared/partials.h"

namespace gput::cmds {

// The least and the greatest finite sample of an array.
class Extremes : public Survey {
 public:
  [[nodiscard]] int passesLeft() const override { return done_ ? 0 : 1; }
  void add(gpu::Device& device, std::span<const Header> headers, Slabs inputs) override;
  void endPass() override;

  // Counts these in as if they were samples.
  void include(long double low, long double high);

  [[nodiscard]] bool foundFinite() const { return least <= greatest; }

  // Long doubles hold every 64-bit integer.
  long double least = std::numeric_limits<long double>::infinity();
  long double greatest = -least;
  bool foundNonFinite = false;

 private:
  Partials partials_;
  bool done_ = false;
};

}  // namespace gput::cmds
