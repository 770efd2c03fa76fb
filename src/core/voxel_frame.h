#pragma once

#include "core/header.h"
#include "core/vector3.h"

namespace gput {

// Where the samples of up to three spatial axes lie, in the header's own coordinates. An axis that
// does not say has its samples at 0, 1, 2 and so on.
class VoxelFrame {
 public:
  explicit VoxelFrame(const Header& grid);

  // Of one sample: a length or an area, with fewer than three axes.
  [[nodiscard]] double volume() const { return volume_; }

  // A coordinate that the world lacks is NaN.
  [[nodiscard]] Vector3 pointAt(const Vector3& position) const {
    return origin_ + position[0] * steps_[0] + position[1] * steps_[1] + position[2] * steps_[2];
  }

 private:
  Vector3 origin_{};
  std::array<Vector3, 3> steps_{};
  double volume_;
};

}  // namespace gput
