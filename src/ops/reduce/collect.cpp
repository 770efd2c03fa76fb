#include "ops/reduce/collect.h"

#include <cmath>

namespace gput::ops {
namespace {

class Collector : public Reduction<std::shared_ptr<const std::vector<double>>> {
 public:
  Collector(const Header& input, Collecting how) : Reduction(input), type_(input.type), how_(how) {}

  void run(gpu::Device& device, const Work& work) override {
    const Tile& slab = work.inputs[0];
    const gpu::Download samples = device.download(slab.buffer, slab.count() * sizeOf(type_));
    visitType(type_, [&]<class Sample>(Sample) {
      std::ranges::copy(gpu::receive<Sample>(samples), std::back_inserter(numbers_));
    });
  }

  std::shared_ptr<const std::vector<double>> value() override {
    if (how_ == Collecting::FiniteAndSorted) {
      std::erase_if(numbers_, [](double number) { return !std::isfinite(number); });
      std::ranges::sort(numbers_);
    }
    return std::make_shared<std::vector<double>>(numbers_);
  }

 private:
  SampleType type_;
  Collecting how_;
  std::vector<double> numbers_;
};

}  // namespace

std::shared_ptr<const std::vector<double>> collect(Graph& graph, Array array, Collecting how) {
  return graph.reduce(std::make_shared<Collector>(array->header(), how), {&array, 1});
}

}  // namespace gput::ops
