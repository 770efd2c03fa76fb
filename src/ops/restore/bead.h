#pragma once

#include "ops/restore/psf.h"

namespace gput::ops {

// If a PSF is the image of a bead, which lies on a level background, this removes the background
// and all that is not joined to the bead, and centres it on its peak. Returns the background's
// level.
std::optional<double> isolateBead(Psf& psf);

}  // namespace gput::ops
