#include "ops/restore/debias.h"

#include <cmath>

#include "array/keys/gradients.h"
#include "base/error.h"
#include "ops/convolve/convolution.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/alignment.h"
#include "ops/restore/bias_fit.h"
#include "ops/restore/gather.h"

namespace gput::ops {
namespace {

Places placesOf(const BiasLattice& lattice) {
  Places places;
  for (size_t i = 0; i < 3; ++i) {
    for (int64_t at = 0; at < lattice[i].count; ++at)
      places[i].push_back(lattice[i].first + at * lattice[i].step);
  }
  return places;
}

// The fields of all volumes, at the nodes of the fit.
class BiasFields {
 public:
  // With `shared`, only that volume is fitted.
  BiasFields(Graph& graph, const ScanVolumes& scan, Array inside, bool isMasked,
             std::optional<int64_t> shared)
      : graph_(graph), whole_(scan.array()->header()) {
    const BiasLattice lattice = biasLatticeFor(scan.sizes, scan.spacings);
    coarse_ = makeHeader(SampleType::Float, {biasNodeCount(lattice, 0), biasNodeCount(lattice, 1),
                                             biasNodeCount(lattice, 2), scan.count()});
    int64_t number = 0, fitted = 0;
    const Array samples = gather(graph, inside, placesOf(lattice), SampleType::Double);
    forEachVolume(graph, samples, [&](std::span<const double> volume) {
      std::vector<double> field;
      if (!shared || number == *shared) field = fitBias(volume, lattice, isMasked);
      ++number;
      fitted += field.empty() ? 0 : 1;
      field.resize(coarse_.stride(3), 1);
      for (const double value : field) nodes_.push_back(static_cast<float>(value));
    });
    if (fitted == (shared ? 1 : scan.count())) return;
    if (isMasked && fitted == 0)
      throw Error("the mask covers too few positive samples to find the shading");
    graph.note(fmt::format("{} too few positive samples to find the shading, and is unchanged",
                           fitted == 0 ? "it has" : "some channel or frame has"));
  }

  // Multiplies a volume's field by a gain. That of a mean lies between the field's own extremes,
  // unless samples of both signs cancel.
  void scale(int64_t volume, double gain) {
    const std::span field =
        std::span(nodes_).subspan(volume * coarse_.stride(3), coarse_.stride(3));
    const auto [least, greatest] = std::ranges::minmax(field);
    gain = std::clamp(std::isnan(gain) ? 1 : gain, 1.0 / greatest, 1.0 / least);
    for (float& value : field) value = static_cast<float>(value * gain);
  }

  // Gives every volume the field of this one.
  void share(int64_t volume) {
    const auto size = static_cast<size_t>(coarse_.stride(3));
    for (size_t i = 0; i < nodes_.size(); ++i) nodes_[i] = nodes_[volume * size + i % size];
  }

  // Interpolates them to every voxel.
  [[nodiscard]] Array array() const {
    ConvolveParams params{.work = SampleType::Float};
    for (size_t i = 0; i < 4; ++i) {
      const int64_t nodes = coarse_.axes[i].size, size = whole_.axes[i].size;
      params.axes.push_back(
          nodes == size ? AxisFilter(size)
                        : AxisFilter(Curve("tent"), 1, Sampling::whole(nodes, size, false), true));
    }
    Header output = whole_;
    output.type = SampleType::Float;
    const std::span bytes = std::as_bytes(std::span(nodes_));
    return convolve(graph_, graph_.addSamples(coarse_, {bytes.begin(), bytes.end()}, "the field"),
                    output, params);
  }

 private:
  Graph& graph_;
  Header whole_, coarse_;
  std::vector<float> nodes_;
};

}  // namespace

Debiased debias(Graph& graph, Array scan, Array mask, const RestoreParams& params) {
  const ScanVolumes volumes(graph, scan, params);
  const SampleType floating = floatingFor(scan->header().type);
  const auto divided = [&](Array samples, Array field, const Cast& cast) {
    Pointwise quotient(samples, {OP_DIVIDE, {Expression(samples), Expression(field)}}, cast);
    quotient.derivation.values = Derivation::Values::Blended;
    return addPointwise(graph, std::move(quotient));
  };
  Array inside = volumes.array();
  if (mask) {
    const Expression flags(volumes.arranged(repeatLike(graph, mask, scan, params.hints)));
    inside = addPointwise(
        graph,
        {inside, withNanAsFalse(OP_CHOOSE, {flags, Expression(inside), kUnset}), {floating}});
  }
  volumes.beginWork();

  // Fields of their own would change the ratios between the volumes, which are what is measured.
  std::optional<int64_t> shared;
  if (const auto gradients = gradientsOf(scan->header());
      gradients && std::ssize(*gradients) == volumes.count())
    shared = std::ranges::min_element(*gradients, {}, &Gradient::bValue) - gradients->begin();
  BiasFields fields(graph, volumes, inside, mask != nullptr, shared);
  const std::vector<double> before = volumes.reduced(inside, Measure::Sum);
  const std::vector<double> after =
      volumes.reduced(divided(inside, fields.array(), {floating}), Measure::Sum);
  for (int64_t i = 0; i < volumes.count(); ++i) fields.scale(i, after[i] / before[i]);
  if (shared) fields.share(*shared);

  const Array field = fields.array();
  const Array corrected = divided(volumes.array(), field, volumes.castForBrighter());
  return {volumes.restore(corrected, "debias", Derivation::Values::Blended),
          volumes.restore(field, "biasfield", Derivation::Values::Other)};
}

}  // namespace gput::ops
