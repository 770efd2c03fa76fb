#include "ops/reduce/collect.h"

#include <cmath>

namespace gput::ops {
namespace {

class Collector : public Reduction<std::shared_ptr<const Collected>> {
 public:
  explicit Collector(const Header& input) : Reduction(input), type_(input.type) {}

  void run(gpu::Device& device, const Work& work) override {
    const Tile& slab = work.inputs[0];
    const gpu::Download samples = device.download(slab.buffer, slab.count() * sizeOf(type_));
    visitType(type_, [&]<class Sample>(Sample) {
      std::ranges::copy(gpu::receive<Sample>(samples), std::back_inserter(numbers_));
    });
  }

  std::shared_ptr<const Collected> value() override {
    return std::make_shared<Collected>(numbers_);
  }

 private:
  SampleType type_;

  std::vector<double> numbers_;
};

}  // namespace

const std::vector<double>& Collected::finiteAndSorted() const {
  if (sorted_.empty()) {
    std::ranges::copy_if(samples_, std::back_inserter(sorted_),
                         [](double number) { return std::isfinite(number); });
    std::ranges::sort(sorted_);
  }
  return sorted_;
}

std::shared_ptr<const Collected> collect(Graph& graph, Array array) {
  return graph.reduce(std::make_shared<Collector>(array->header()), {&array, 1});
}

}  // namespace gput::ops
