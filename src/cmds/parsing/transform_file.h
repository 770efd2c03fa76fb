#pragma once

#include <span>
#include <string>

#include "array/geometry/affine_map.h"
#include "array/geometry/geometry.h"
#include "base/text.h"

namespace gput::cmds {

// What the numbers of a bare 4x4 matrix mean.
enum class Convention { Unnamed, Lps, Ras, Fsl };

// A value of --transform, such as t.tfm, fsl:t.mat or inverse:t.mat. Throws UsageError.
struct TransformName {
  explicit TransformName(const std::string& word);

  Convention convention = Convention::Unnamed;
  bool isInverted = false;
  std::string path;
};

// A list of linear transforms as one. As in ANTs, a point of the result goes through the first of
// them first. Either all are FLIRT's, or none.
class LinearTransform {
 public:
  // Reads `files`, which are this job's for the names. Throws Error, also for a transform that has
  // no inverse, and for a matrix whose convention is not named.
  LinearTransform(std::span<const TransformName> names, const Words& files, bool isInverted);

  // Takes points of `reference` to those of `input`, in LPS and in the input's unit. The reference
  // is `seenFrom` the input.
  [[nodiscard]] AffineMap inWorld(const Geometry& input, const Geometry& reference) const;

 private:
  AffineMap map_;
  bool isFlirts_;
};

}  // namespace gput::cmds
