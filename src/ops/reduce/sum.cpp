#include "ops/reduce/sum.h"

#include <cmath>

#include "kernels/reduce/sum.h"
#include "ops/partials.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

__extension__ using Wide = __int128;

class Averager : public Sweep {
 public:
  Averager(const Header& input, const Term& term) : Sweep(input), type_(input.type), term_(term) {}

  void run(gpu::Device& device, const Work& work) override {
    const Tile& slab = work.inputs[0];
    const gpu::LaunchGrid grid = sharedGrid(device, slab.count());
    const gpu::Buffer found = device.allocate(grid.items[0] * int64_t{sizeof(FixedSum)});
    device.launch(sumProgram(), "sum", grid,
                  {slab.buffer, type_, slab.count(), term_.scale, term_.offset,
                   int32_t{term_.isSquared}, found});
    partials_.add<FixedSum>(device, found, grid.items[0],
                            [this](const std::vector<FixedSum>& sums) {
                              for (const FixedSum& sum : sums) {
                                for (size_t limb = 0; limb < LIMBS; ++limb)
                                  limbs_[limb] += sum.limbs[limb];
                                terms_ += sum.terms;
                              }
                            });
  }

  long double value() {
    partials_.flush();
    long double total = 0;
    for (size_t limb = LIMBS; limb-- > 0;) {
      total = std::ldexp(total + static_cast<long double>(limbs_[limb]), -LIMB_BITS);
    }
    return terms_ > 0 ? total / terms_ : kUnset;
  }

 private:
  SampleType type_;
  Term term_;
  std::array<Wide, LIMBS> limbs_{};
  int64_t terms_ = 0;
  Partials partials_;
};

}  // namespace

long double findMeanTerm(Graph& graph, Array input, const Term& term) {
  return graph.evaluate(Averager(input->header(), term), {&input, 1});
}

}  // namespace gput::ops
