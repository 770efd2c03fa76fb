#pragma once

#include <string>

#include "core/affine_map.h"
#include "core/geometry.h"

namespace gput::cmds {

// What the numbers of a bare 4x4 matrix mean.
enum class Convention { Unnamed, Lps, Ras, Fsl };

// A value of --transform, such as t.tfm or fsl:t.mat.
struct TransformName {
  explicit TransformName(const std::string& word);

  Convention convention = Convention::Unnamed;
  std::string path;
};

// A linear transform of ITK's in text, or the rows of a 4x4 matrix, as its file has it. Throws
// Error, also for one that has no inverse, and for a matrix whose convention is not named.
AffineMap readTransform(const std::string& path, Convention convention);

// Such a transform as one that takes points of `reference` to those of `input`, in LPS and in the
// input's unit. The reference is `seenFrom` the input.
AffineMap inWorld(const AffineMap& transform, Convention convention, const Geometry& input,
                  const Geometry& reference);

}  // namespace gput::cmds
