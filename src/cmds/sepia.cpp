#include "cmds/shared/axis_roles.h"
#include "cmds/shared/options.h"
#include "core/error.h"

namespace gput::cmds {
namespace {

// The W3C Filter Effects matrix, in thousandths, blended with the identity.
template <class Work>
std::array<Work, 9> sepiaMatrix(double amount) {
  constexpr std::array<double, 9> kFull{393, 769, 189, 349, 686, 168, 272, 534, 131};
  std::array<Work, 9> matrix{};
  for (size_t i = 0; i < matrix.size(); ++i) {
    matrix[i] = static_cast<Work>(amount * kFull[i] + (i % 4 == 0 ? 1000 * (1 - amount) : 0));
  }
  return matrix;
}

class Toning : public Map {
 public:
  Toning(const Header& input, std::optional<size_t> channelAxis, double amount)
      : channels_(channelAxis ? input.axes[*channelAxis].size : 1),
        step_(input.stride(channelAxis.value_or(0))),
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
    Axis& colour = output.axes[channelAxis.value_or(0)];
    colour.size = channels_ % 2 == 0 ? 4 : 3;
    colour.kind = colour.size == 4 ? "RGBA-color" : "RGB-color";
    grain = step_ * colour.size;
  }

  [[nodiscard]] Range needs(size_t, Range made) const override {
    return made / grain * (step_ * channels_);
  }

  void apply(gpu::Device& device, Slabs inputs, const Slab& made) override {
    // Sums of 16-bit samples in thousandths need more digits than a float has.
    const bool needsDouble = output.type == SampleType::UShort || output.type == SampleType::Double;
    // A GPU's work item takes a multiple of 16 bytes where it can.
    const bool isRgb8 = output.type == SampleType::UChar && channels_ % 2 == 1;
    const auto pixels = static_cast<int32_t>(inputs[0].count() / channels_);
    device.launch(gpu::Program{"convert", "sepia"}
                      .type("IN", output.type)
                      .type("OUT", output.type)
                      .type("WORK", needsDouble ? SampleType::Double : SampleType::Float)
                      .define("CHANNELS", channels_)
                      .define("INTERLEAVED", step_ == 1)
                      .gpuLanes(isRgb8 ? 16 : 4),
                  "sepia", gpu::Samples{pixels},
                  {inputs[0].buffer, made.buffer, pixels, static_cast<int32_t>(step_),
                   needsDouble ? gpu::Argument(sepiaMatrix<double>(amount_))
                               : gpu::Argument(sepiaMatrix<float>(amount_))});
  }

 private:
  int64_t channels_;
  int64_t step_;
  double amount_;
};

class Sepia : public Command {
 public:
  Usage usage() override {
    return {
        "sepia",
        "Tone a picture in sepia",
        {"Takes grey, grey with alpha, RGB or RGBA: 8-bit, 16-bit, or floating from 0 to 1. "
         "The result is RGB or RGBA of the same type, with alpha untouched. The W3C Filter "
         "Effects matrix is applied to the stored values, which are then rounded and clamped."},
        {{"--amount", "A", "From 0, for no change, to 1. Default: 1.", store(amount_, parseAmount)},
         roles_.option()},
        {{"Tone a PNG:", "gput sepia -i data/colors.png -o sepia.png"}}};
  }

  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header> inputs) const override {
    const Header& input = inputs[0];
    if (input.type != SampleType::UChar && input.type != SampleType::UShort &&
        !isFloating(input.type)) {
      throw Error("sepia takes uchar, ushort, float or double samples, not {}; quantize them first",
                  shortName(input.type));
    }
    for (size_t axis = 0; axis < input.axes.size(); ++axis) {
      const Axis& channels = input.axes[axis];
      const bool isSeries = axis >= 2 && (channels.kind == "time" || channels.kind == "list");
      if (!roles_.isChannel(input, axis) || isSeries) continue;
      if (channels.size > 4) throw Error("sepia takes 1 to 4 channels, not {}", channels.size);
      return std::make_unique<Toning>(input, axis, amount_);
    }
    if (roles_.spatialAxes(input).size() > 2) {
      throw Error("sepia takes a picture, not a {} volume; make one with mip, project or slice",
                  input.shapeText());
    }
    if (input.axes.size() == kMaxAxes) throw Error("there is no room for one more axis");
    return std::make_unique<Toning>(input, std::nullopt, amount_);
  }

 private:
  static double parseAmount(const std::string& word) {
    const double amount = parseFinite(word);
    if (amount < 0 || amount > 1) throw UsageError("{} is not from 0 to 1", word);
    return amount;
  }

  double amount_ = 1;
  AxisRoles roles_;
};

}  // namespace

std::unique_ptr<Command> makeSepia() { return std::make_unique<Sepia>(); }

}  // namespace gput::cmds
