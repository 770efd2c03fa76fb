#pragma once

#include <optional>
#include <vector>

#include "kernels/render/mip.h"
#include "ops/render/volume_space.h"

namespace gput::ops {

enum class View { Anterior, Posterior, Left, Right, Superior, Inferior };

// What the command line says of the camera. The volume supplies the rest.
struct CameraRequest {
  std::array<int64_t, 2> size{512, 512};
  std::optional<View> view;  // by default anterior
  double azimuth = 0;
  double elevation = 0;
  std::optional<Vector3> from, at, up;
  std::optional<double> fieldOfView;
  std::array<std::optional<std::array<double, 2>>, 2> window;
  std::optional<double> near, far, step;
  std::optional<int64_t> turntable;
};

// Throws UsageError when the direction of view is nothing, or leaves no way to be up.
void checkLineOfSight(const Vector3& forward, const std::optional<Vector3>& up);

class Camera {
 public:
  // Unit vectors: into the picture, to its right, and down it.
  using Frame = std::array<Vector3, 3>;

  // Throws Error when the request gives no view of this volume.
  Camera(const CameraRequest& request, const VolumeSpace& space);

  [[nodiscard]] int64_t frames() const { return request_.turntable.value_or(1); }

  // In world units, on the plane through the look-at point.
  [[nodiscard]] double pixelSize(size_t axis) const { return std::abs(pixel_[axis]); }

  // In perspective, the tangent of a ray's angle grows by this much with each pixel.
  [[nodiscard]] double slant(size_t axis) const {
    return request_.fieldOfView ? pixel_[axis] / distance_ : 0;
  }

  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] Frame frameAt(int64_t frame) const;
  [[nodiscard]] Rays rays(int64_t frame) const;

 private:
  void orient();
  void frameVolume();
  [[nodiscard]] Frame turned(Frame frame, const Vector3& axis, double degrees) const;

  // The volume's corners in one frame's coordinates.
  [[nodiscard]] std::array<Vector3, 8> cornersIn(const Frame& frame) const;

  CameraRequest request_;
  VolumeSpace space_;
  Vector3 at_;
  Vector3 up_{};
  Frame frame_{};
  double handedness_ = 1;
  double distance_ = 0;
  double step_;
  std::array<double, 2> pixel_{};
  std::array<double, 2> centre_{};

  // How near and how far the volume reaches in any frame, from the look-at point.
  double nearest_ = HUGE_VAL;
  double farthest_ = -HUGE_VAL;
};

}  // namespace gput::ops
