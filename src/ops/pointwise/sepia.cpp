#include "ops/pointwise/sepia.h"

#include "base/error.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

// The W3C Filter Effects matrix, in thousandths, blended with the identity.
template <class Real>
std::array<Real, 9> sepiaMatrix(double amount) {
  constexpr std::array<double, 9> kFull{393, 769, 189, 349, 686, 168, 272, 534, 131};
  std::array<Real, 9> matrix{};
  for (size_t i = 0; i < matrix.size(); ++i) {
    matrix[i] = static_cast<Real>(amount * kFull[i] + (i % 4 == 0 ? 1000 * (1 - amount) : 0));
  }
  return matrix;
}

class SepiaToner : public Node {
 public:
  SepiaToner(const Header& input, std::optional<size_t> channelAxis, double amount)
      : channels_(channelAxis ? input.axes[*channelAxis].size : 1),
        axis_(channelAxis.value_or(0)),
        addsAxis_(!channelAxis),
        amount_(amount) {
    output = input;
    output.recordOperation("sepia");
    derivation = Derivation::of(input, Derivation::Values::Other);
    if (channelAxis) {
      derivation.axes[*channelAxis] = {.combines = true};
    } else {
      output.axes.emplace(output.axes.begin());
      derivation.insertAxis(0);
    }
    Axis& colour = output.axes[axis_];
    colour.size = channels_ % 2 == 0 ? 4 : 3;
    colour.kind = colour.size == 4 ? "RGBA-color" : "RGB-color";
    tilePreferences.wholeAxes = {axis_};
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box box = outputBox;
    box[axis_] = {0, channels_};
    if (addsAxis_) box.axes.erase(box.axes.begin());
    return {box};
  }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& out = work.output;
    const gpu::Program program = sepiaProgram(output.type);
    const auto pixels = static_cast<int32_t>(work.inputs[0].count() / channels_);
    device.launch(
        program, "sepia" + std::to_string(channels_), gpu::Samples{pixels},
        {work.inputs[0].buffer, out.buffer, pixels, static_cast<int32_t>(out.box.stride(axis_)),
         program.needsDouble() ? gpu::Argument(sepiaMatrix<double>(amount_))
                               : gpu::Argument(sepiaMatrix<float>(amount_))});
  }

 private:
  int64_t channels_;
  size_t axis_;
  bool addsAxis_;
  double amount_;
};

}  // namespace

Array sepia(Graph& graph, Array picture, double amount, const AxisHints& hints) {
  const Header& input = picture->header();
  if (input.type != SampleType::UChar && input.type != SampleType::UShort &&
      !isFloating(input.type)) {
    throw Error("sepia takes uchar, ushort, float or double samples, not {}; quantize them first",
                shortName(input.type));
  }
  const Axes axes(input, hints);
  if (!axes.channels.empty()) {
    const size_t axis = axes.channels[0];
    const Axis& channels = input.axes[axis];
    if (channels.size > 4) throw Error("sepia takes 1 to 4 channels, not {}", channels.size);
    return graph.add(std::make_shared<SepiaToner>(input, axis, amount), picture);
  }
  if (axes.space.size() > 2) {
    throw Error("sepia takes a picture, not a {} volume; make one with mip, project or slice",
                input.shapeText());
  }
  if (input.axes.size() == kMaxAxes) throw Error("there is no room for one more axis");
  return graph.add(std::make_shared<SepiaToner>(input, std::nullopt, amount), picture);
}

}  // namespace gput::ops
