#pragma once

#include <span>
#include <string>

#include "array/geometry/affine_map.h"
#include "array/geometry/geometry.h"
#include "base/text.h"

namespace gput::cmds {

// The coordinate convention of a bare 4x4 matrix in a text file.
enum class Convention { Unnamed, Lps, Ras, Fsl };

// A value of --transform, such as t.tfm, fsl:t.mat or inverse:t.mat. Throws UsageError.
struct TransformName {
  explicit TransformName(const std::string& word);

  Convention convention = Convention::Unnamed;
  bool isInverted = false;
  std::string path;
};

// The composition of a list of linear transforms. As in ANTs, a point of the result goes through
// the first transform first. FSL FLIRT matrices cannot be mixed with other kinds.
class LinearTransform {
 public:
  // Reads `files`, which hold one path for each of `names`. Throws Error, also for a singular
  // transform, and for a bare matrix whose convention is not named.
  LinearTransform(std::span<const TransformName> names, const Words& files, bool isInverted);

  // Returns the map from points of `reference` to those of `input`, in LPS and in the input's unit.
  // `reference` must come from Geometry::seenFrom(input).
  [[nodiscard]] AffineMap inWorld(const Geometry& input, const Geometry& reference) const;

 private:
  AffineMap map_;
  bool isFlirts_;
};

}  // namespace gput::cmds
