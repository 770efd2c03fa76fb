#include "ops/restore/gather.h"

#include "ops/programs.h"
#include "ops/restore/scan_volumes.h"

namespace gput::ops {
namespace {

class Gatherer : public Node {
 public:
  Gatherer(const Header& input, Places places, SampleType type)
      : from_(input.type), places_(std::make_shared<Places>(std::move(places))) {
    const auto& [x, y, z] = *places_;
    output = makeHeader(type, {std::ssize(x), std::ssize(y), std::ssize(z), input.axes[3].size});
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = outputBox;
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto [least, greatest] = std::ranges::minmax(placesIn(outputBox, axis));
      box[axis] = {least, greatest + 1};
    }
    return {box};
  }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& in = work.inputs[0];
    const Box& box = work.output.box;
    std::vector<int32_t> places;
    for (size_t axis = 0; axis < 3; ++axis) {
      for (const int64_t place : placesIn(box, axis))
        places.push_back(static_cast<int32_t>(place - in.box[axis].begin));
    }
    const gpu::Buffer table = device.table(places);
    for (int64_t volume = box[3].begin; volume < box[3].end; ++volume) {
      device.launch(restoreProgram(), "gather",
                    gpu::Samples{box[0].size(), box[1].size(), box[2].size()},
                    {in.buffer, from_, shapeOf(in.box, volume), work.output.buffer, output.type,
                     shapeOf(box, volume), table});
    }
  }

 private:
  [[nodiscard]] std::span<const int64_t> placesIn(const Box& box, size_t axis) const {
    return std::span((*places_)[axis]).subspan(box[axis].begin, box[axis].size());
  }

  SampleType from_;
  std::shared_ptr<const Places> places_;
};

}  // namespace

Array gather(Graph& graph, Array volumes, Places places, SampleType type) {
  return graph.add(std::make_shared<Gatherer>(volumes->header(), std::move(places), type), volumes);
}

void forEachVolume(Graph& graph, Array volumes,
                   const std::function<void(std::span<const double>)>& take) {
  const auto count = static_cast<size_t>(volumes->header().stride(3));
  std::vector<double> volume;
  volume.reserve(count);
  graph.drain(volumes, [&](const gpu::Download& slab) {
    slab([&](std::span<const std::byte> piece) {
      std::span samples(reinterpret_cast<const double*>(piece.data()),
                        piece.size() / sizeof(double));
      while (!samples.empty()) {
        const std::span part = samples.first(std::min(samples.size(), count - volume.size()));
        volume.insert(volume.end(), part.begin(), part.end());
        samples = samples.subspan(part.size());
        if (volume.size() < count) return;
        take(volume);
        volume.clear();
      }
    });
  });
}

}  // namespace gput::ops
