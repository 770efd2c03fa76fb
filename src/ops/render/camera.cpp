#include "ops/render/camera.h"

#include <algorithm>
#include <numbers>

#include "base/error.h"

namespace gput::ops {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
constexpr double kMostSteps = 1 << 20;

// How far from a point the bound of its cell holds: CELL - 1 samples, less a margin for rounding.
constexpr double kBoundReach = 2.9;
constexpr double kLongestStretch = 16;

constexpr Vector3 kSuperior{0, 0, 1};
constexpr Vector3 kAnterior{0, -1, 0};

// The way that each View looks, in LPS.
constexpr std::array<Vector3, 6> kForward{
    {{0, 1, 0}, {0, -1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}}};

bool areParallel(const Vector3& a, const Vector3& b) {
  return !(length(cross(unit(a), unit(b))) > 1e-9);
}

}  // namespace

void checkLineOfSight(const Vector3& forward, const std::optional<Vector3>& up) {
  if (length(forward) == 0) throw UsageError("-fr and -at are the same point");
  if (up && areParallel(forward, *up)) throw UsageError("-up is parallel to the direction of view");
}

Camera::Camera(const CameraParams& params, const VolumeSpace& space, const VolumeSpace& framed)
    : params_(params),
      space_(space),
      at_(params.at.value_or(framed.centre())),
      step_(params.step.value_or(space.smallestVoxel() / 2)) {
  const std::array<Vector3, 8> corners = space.corners();
  for (const Vector3& corner : corners) {
    if (!(2 * length(corner - space.centre()) / step_ <= kMostSteps)) {
      throw Error("a step of {:g} puts more than 2^20 samples on a ray; give a larger -step",
                  step_);
    }
  }
  orient(framed);
  frameVolume(framed);
}

void Camera::orient(const VolumeSpace& framed) {
  const bool looksAlongZ =
      framed.isFlatStack() && !(params_.up && areParallel(*params_.up, kSuperior));
  const View view = params_.view.value_or(looksAlongZ ? View::Inferior : View::Anterior);
  Vector3 forward = framed.anatomical(kForward[static_cast<size_t>(view)]);
  if (params_.from) {
    forward = at_ - *params_.from;
    distance_ = length(forward);
  } else if (framed.isLeftHanded()) {
    handedness_ = -1;
  }
  up_ = params_.up.value_or(areParallel(forward, kSuperior) ? framed.anatomical(kAnterior)
                                                            : kSuperior);
  checkLineOfSight(forward, up_);
  up_ = unit(up_);
  forward = unit(forward);
  const Vector3 right = unit(cross(forward, up_));
  frame_ = turned({forward, handedness_ * right, cross(forward, right)}, up_, params_.azimuth);
  frame_ = turned(frame_, frame_[1], -params_.elevation);
}

void Camera::frameVolume(const VolumeSpace& framed) {
  const std::array size{static_cast<double>(params_.size[0]), static_cast<double>(params_.size[1])};
  const double slope = std::tan(params_.fieldOfView.value_or(0) / 2 * kDegree);
  double halfHeight = 0;
  double backOff = 0;
  for (int64_t frame = 0; frame < frames(); ++frame) {
    for (const auto& [depth, u, v] : cornersIn(frameAt(frame), framed)) {
      const double needed = std::max(std::abs(v), std::abs(u) * size[1] / size[0]);
      halfHeight = std::max(halfHeight, needed);
      nearest_ = std::min(nearest_, depth);
      farthest_ = std::max(farthest_, depth);
      if (params_.fieldOfView) backOff = std::max(backOff, needed / slope - depth);
    }
  }
  if (params_.fieldOfView) {
    if (!params_.from) distance_ = std::max(backOff, step_);
    pixel_.fill(2 * slope * distance_ / size[1]);
    return;
  }
  pixel_.fill(2 * halfHeight / size[1]);
  for (size_t axis = 0; axis < 2; ++axis) {
    const auto& window = params_.window[axis];
    if (!window) continue;
    centre_[axis] = ((*window)[0] + (*window)[1]) / 2;
    pixel_[axis] = ((*window)[1] - (*window)[0]) / size[axis];
    if (!params_.window[1 - axis]) pixel_[1 - axis] = std::abs(pixel_[axis]);
  }
}

Camera::Frame Camera::frameAt(int64_t frame) const {
  return turned(frame_, up_, 360 * static_cast<double>(frame) / static_cast<double>(frames()));
}

Camera::Frame Camera::turned(Frame frame, const Vector3& axis, double degrees) const {
  if (degrees == 0) return frame;
  for (Vector3& vector : frame) vector = rotated(vector, axis, handedness_ * degrees * kDegree);
  return frame;
}

std::array<Vector3, 8> Camera::cornersIn(const Frame& frame, const VolumeSpace& volume) const {
  std::array<Vector3, 8> corners = volume.corners();
  for (Vector3& corner : corners) {
    const Vector3 offset = corner - at_;
    corner = {dot(offset, frame[0]), dot(offset, frame[1]), dot(offset, frame[2])};
  }
  return corners;
}

Rays Camera::rays(int64_t frame) const {
  const auto [forward, right, down] = frameAt(frame);
  const auto [nearest, farthest] = std::ranges::minmax(cornersIn({forward, right, down}, space_));

  // Step 0 is in the middle of the volume, where floats are finest.
  const double base = params_.near.value_or(0);
  const double middle = std::round(((nearest[0] + farthest[0]) / 2 - base) / step_);
  const double depth = base + middle * step_;
  double firstK = std::floor((nearest[0] - depth) / step_);
  double lastK = std::ceil((farthest[0] - depth) / step_);
  if (params_.near) firstK = std::max(firstK, -middle);
  if (params_.far)
    lastK = std::min(lastK, std::floor((*params_.far - base) / step_ + 1e-9) - middle);
  if (params_.fieldOfView) firstK = std::max(firstK, std::floor((-distance_ - depth) / step_) + 1);

  // In perspective, a ray moves away from the axis by this much of its offset with each step.
  const double spread = params_.fieldOfView ? step_ / distance_ : 0;
  const double scale = 1 + spread * depth / step_;
  const Vector3 centre = centre_[0] * right + centre_[1] * down;
  const Vector3 perU = space_.indexOfVector(pixel_[0] * right);
  const Vector3 perV = space_.indexOfVector(pixel_[1] * down);
  const Vector3 origin = space_.indexOfPoint(at_ + depth * forward + scale * centre);
  const Vector3 step = space_.indexOfVector(step_ * forward + spread * centre);

  const auto floats = [](auto... values) { return std::array{static_cast<float>(values)...}; };
  const auto [width, height] = params_.size;
  const double front = std::max(nearest_, params_.near.value_or(nearest_));
  const double span = std::max(std::min(farthest_, params_.far.value_or(farthest_)) - front, step_);
  Rays rays{.firstK = static_cast<float>(firstK),
            .lastK = static_cast<float>(lastK),
            .width = static_cast<int32_t>(width),
            .height = static_cast<int32_t>(height),
            .depthAtZero = static_cast<float>((depth - front) / span),
            .depthStep = static_cast<float>(step_ / span)};
  double longestStep = 0;
  for (size_t i = 0; i < 3; ++i) {
    std::ranges::copy(floats(origin[i], scale * perU[i], scale * perV[i]), rays.origin[i]);
    std::ranges::copy(floats(step[i], spread * perU[i], spread * perV[i]), rays.step[i]);
    rays.boxLow[i] = static_cast<float>(space_.low[i]);
    rays.boxHigh[i] = static_cast<float>(space_.high[i]);
    const double sideways = std::abs(perU[i]) * static_cast<double>(width) +
                            std::abs(perV[i]) * static_cast<double>(height);
    longestStep = std::max(longestStep, std::abs(step[i]) + spread * sideways / 2);
  }
  rays.stretch = static_cast<int32_t>(std::min(kLongestStretch, 1 + 2 * kBoundReach / longestStep));
  return rays;
}

}  // namespace gput::ops
