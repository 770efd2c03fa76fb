#include "figure/overlay/ct_window.h"

#include <fmt/core.h>

namespace gput::figure {
namespace {

// The scan's values in the overlay's region, from a coarse grid of points on each slice.
std::vector<double> valuesUnder(Graph& graph, const Scene& scan, const Placement& placement,
                                const Overlay& overlay, std::span<const Panel> slices) {
  constexpr int64_t kMostPoints = 128;
  std::vector<double> values;
  for (const Array& layer : overlay.region(graph)) {
    for (Panel panel : slices) {
      const int64_t coarseness = ceilDiv(std::ranges::max(panel.size), kMostPoints);
      panel.pixelSize *= static_cast<double>(coarseness);
      for (int64_t& size : panel.size) size = ceilDiv(size, coarseness);
      const auto sampled = [&](const Placement& own, Array volume) {
        const Array points = own.slice(graph, volume, panel, ops::Sampler::Nearest, 0);
        return ops::collect(graph, firstOfSeries(graph, points, 2));
      };
      const std::vector<double> all = sampled(placement, scan.array());
      const std::vector<double> inside = sampled(overlay.placement(), layer);
      for (size_t i = 0; i < all.size(); ++i) {
        if (inside[i] != 0 && std::isfinite(all[i])) values.push_back(all[i]);
      }
    }
  }
  return values;
}

}  // namespace

ColourParams withCtWindow(Graph& graph, ColourParams colouring, const Scene& scan, Array surveyed,
                          const Placement& placement, const Overlay& overlay,
                          std::span<const Panel> slices) {
  if (!colouring.lows.empty() || !colouring.highs.empty() || scan.channelCount() > 1)
    return colouring;
  const std::optional<double> water = Distribution(graph, std::move(surveyed)).water();
  if (!water) return colouring;
  std::vector<double> values = valuesUnder(graph, scan, placement, overlay, slices);
  const auto median = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, median);
  const double tissue = values.empty() ? 0 : *median - *water;

  // Stated in docs/pictures.md.
  const char* const name = tissue < -400 ? "lung" : (tissue > 200 ? "bone" : "soft");
  graph.note(
      fmt::format("this looks like a CT, so it has the {} window; --window gives another", name));
  colouring.lows = {{namedWindow(name).low + *water, false}};
  colouring.highs = {{namedWindow(name).high + *water, false}};
  return colouring;
}

}  // namespace gput::figure
