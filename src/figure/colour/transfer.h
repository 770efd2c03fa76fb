#pragma once

#include "figure/colour/colour_map.h"

namespace gput::figure {

enum class Preset { Auto, Bone, Skin, Vessels, Lung };

// How a volume is to look in a rendering. The preset supplies the opacity and colours that are left
// empty.
struct TransferParams {
  Preset preset = Preset::Auto;
  ops::ControlPoints<double> opacity;  // per world unit, by value
  ops::ControlPoints<Colour> colours;
  std::optional<double> surface;  // the value of an isosurface

  [[nodiscard]] bool isDefault() const {
    return preset == Preset::Auto && opacity.empty() && colours.empty() && !surface;
  }
};

// Completes the transfer function from the values of one channel, which may have its own `colour`.
ops::TransferFunction chooseTransfer(Graph& graph, Array channel, const TransferParams& params,
                                     const std::optional<Colour>& colour);

}  // namespace gput::figure
