#pragma once

#include <optional>

#include "kernels/render/mip.h"
#include "ops/render/volume_space.h"

namespace gput::ops {

enum class View { Anterior, Posterior, Left, Right, Superior, Inferior };

// The camera's options, as the user gives them. Defaults come from the volume's geometry.
struct CameraParams {
  std::array<int64_t, 2> size{512, 512};  // the image's width and height, in pixels
  std::optional<View> view;               // by default anterior, or inferior for a flat stack
  double azimuth = 0;                     // in degrees, as is the elevation
  double elevation = 0;
  std::optional<Vector3> from, at,
      up;  // the eye, the look-at point and the up vector, in world space
  std::optional<double> fieldOfView;  // vertical, in degrees; nullopt for an orthographic view
  std::array<std::optional<std::array<double, 2>>, 2> window;  // left to right, and top to bottom
  std::optional<double> near, far, step;  // depths from the look-at point, and the sample spacing
  std::optional<int64_t> turntable;       // the number of frames in a full turn
};

// Throws UsageError if the direction of view is zero, or is parallel to `up`.
void checkLineOfSight(const Vector3& forward, const std::optional<Vector3>& up);

// A camera that frames a volume, and gives each frame's rays. Lengths are in world units.
class Camera {
 public:
  // The camera's unit axes: into the image, to its right, and down it.
  using Frame = std::array<Vector3, 3>;

  // The rays cross `space`, and the view is that of `framed`, in the same world. Throws Error if
  // the options give no view.
  Camera(const CameraParams& params, const VolumeSpace& space, const VolumeSpace& framed);

  [[nodiscard]] int64_t frames() const { return params_.turntable.value_or(1); }

  // Returns a pixel's width (axis 0) or height (1), on the plane through the look-at point.
  [[nodiscard]] double pixelSize(size_t axis) const { return std::abs(pixel_[axis]); }

  // Returns the growth per pixel of the tangent of a ray's angle; 0 for an orthographic view.
  [[nodiscard]] double slant(size_t axis) const {
    return params_.fieldOfView ? pixel_[axis] / distance_ : 0;
  }

  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] Frame frameAt(int64_t frame) const;
  [[nodiscard]] Rays rays(int64_t frame) const;

 private:
  void orient(const VolumeSpace& framed);
  void frameVolume(const VolumeSpace& framed);
  [[nodiscard]] Frame turned(Frame frame, const Vector3& axis, double degrees) const;

  // Returns a volume's corners along the camera's axes, relative to the look-at point.
  [[nodiscard]] std::array<Vector3, 8> cornersIn(const Frame& frame,
                                                 const VolumeSpace& volume) const;

  CameraParams params_;
  VolumeSpace space_;
  Vector3 at_;
  Vector3 up_{};
  Frame frame_{};
  double handedness_ = 1;
  double distance_ = 0;
  double step_;
  std::array<double, 2> pixel_{};
  std::array<double, 2> centre_{};

  // The depths of the volume's nearest and farthest corners in any frame, from the look-at point.
  double nearest_ = HUGE_VAL;
  double farthest_ = -HUGE_VAL;
};

}  // namespace gput::ops
