#include "figure/colour/transfer.h"

#include <fmt/core.h>

#include "figure/colour/distribution.h"
#include "ops/render/volume_space.h"

namespace gput::figure {
namespace {

using ops::TransferFunction;

constexpr Colour kIvory{1, 0.96, 0.86};

// In Hounsfield units, with opacities for one voxel.
TransferFunction ctTransfer(Preset preset) {
  switch (preset) {
    case Preset::Skin:
      return {.opacity = {{-500, 0}, {-300, 0.95}}, .colours = {{0, {0.98, 0.78, 0.66}}}};
    case Preset::Vessels:
      return {.opacity = {{130, 0}, {260, 0.3}, {420, 0.35}, {650, 0.95}},
              .colours = {{130, {0.7, 0.05, 0.05}}, {330, {1, 0.22, 0.16}}, {480, kIvory}}};
    case Preset::Lung:
      return {.opacity = {{-930, 0}, {-850, 0.012}, {-700, 0.05}, {-550, 0.25}, {-450, 0}},
              .colours = {{-900, {0.55, 0.75, 1}}, {-700, {0.9, 0.95, 1}}, {-550, {1, 0.8, 0.75}}}};
    default:
      return {.opacity = {{150, 0}, {250, 0.5}, {600, 0.95}},
              .colours = {{150, {0.8, 0.45, 0.3}}, {240, {0.98, 0.82, 0.62}}, {400, kIvory}}};
  }
}

TransferFunction rampTransfer(double start, double middle, double top,
                              const std::optional<Colour>& colour) {
  const Colour dim = colour ? 0.7 * *colour : Colour{0.85, 0.5, 0.35};
  return {.opacity = {{start, 0}, {middle, 0.5}, {top, 0.9}},
          .colours = {{start, dim}, {middle, colour.value_or(kIvory)}}};
}

// What stands out of the background is solid.
TransferFunction brightPartsTransfer(Graph& graph, Array channel, const Distribution& distribution,
                                     const std::optional<Colour>& colour) {
  auto [low, high] = distribution.bulk();
  double threshold = distribution.threshold();
  if (distribution.isSparse() || distribution.isNoise()) {
    const double aboveNoise = distribution.isNoise() ? 2 * high - low : low;
    high = ops::findRange(graph, channel, {.blind8 = false}).high;
    threshold = std::max(aboveNoise, low + 0.3 * (high - low));
    if (high < aboveNoise && !colour)
      graph.note(
          "little stands out of the noise; choose the values to show with --opacity or --iso");
  } else if (const std::optional<double> top = distribution.sparseSignal(graph, channel)) {
    const double far = distribution.farAbove();
    return rampTransfer(far, low + std::sqrt((far - low) * (*top - low)), *top, colour);
  }
  const double start = low + 0.7 * (threshold - low);
  const double top = high > start ? high : start + std::max(1.0, std::abs(start));
  return rampTransfer(start, start + 0.4 * (top - start), top, colour);
}

TransferFunction presetTransfer(Graph& graph, Array channel, Preset preset,
                                const std::optional<Colour>& colour) {
  const Distribution distribution(graph, channel);
  const std::optional<double> water = colour ? std::nullopt : distribution.water();
  if (preset == Preset::Auto && !water)
    return brightPartsTransfer(graph, channel, distribution, colour);
  TransferFunction transfer = ctTransfer(preset);
  const double shift = water.value_or(0);
  for (auto& point : transfer.opacity) point.first += shift;
  for (auto& point : transfer.colours) point.first += shift;
  if (shift != 0)
    graph.note(fmt::format("this looks like a CT with water at {:g}, and is shown so", shift));
  const auto [low, high] = distribution.bulk();
  if (!distribution.isEmpty() && !water &&
      (high <= transfer.opacity[0].first || low >= transfer.opacity.back().first)) {
    graph.note(
        "presets are for Hounsfield units, which these values do not seem to be; try --preset "
        "auto");
  }
  if (colour) transfer.colours = {{0, *colour}};
  return transfer;
}

}  // namespace

TransferFunction chooseTransfer(Graph& graph, Array channel, const TransferParams& params,
                                const std::optional<Colour>& colour) {
  const bool needsPreset =
      params.preset != Preset::Auto || (params.opacity.empty() && !params.surface);
  TransferFunction transfer = needsPreset
                                  ? presetTransfer(graph, channel, params.preset, colour)
                                  : TransferFunction{.colours = {{0, colour.value_or(kIvory)}}};
  if (!params.colours.empty()) transfer.colours = params.colours;
  transfer.surface = params.surface;
  if (params.opacity.empty()) {
    transfer.unitLength = ops::VolumeSpace(channel->header(), {0, 1, 2}).smallestVoxel();
  } else {
    transfer.opacity = params.opacity;
  }
  // Noise is small beside the range over which the opacity changes. Any slope turns a surface.
  const double range =
      transfer.surface ? 0 : transfer.opacity.back().first - transfer.opacity[0].first;
  transfer.relief =
      range > 0 ? range / 16 : 1e-4 * std::max(std::abs(transfer.surface.value_or(1)), 1e-2);
  return transfer;
}

}  // namespace gput::figure
