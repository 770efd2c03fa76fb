#include "ops/pointwise/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "core/axis_kinds.h"
#include "core/error.h"
#include "core/keys/keys.h"
#include "core/text.h"
#include "core/world_grid.h"
#include "kernels/pointwise/operate.h"
#include "ops/cast_watch.h"

namespace gput::ops {
namespace {

// The kernel's A_FORM and so on.
constexpr std::string_view kConstant = "CONSTANT";
constexpr std::string_view kArray = "ARRAY";
constexpr std::string_view kPerChannel = "PER_CHANNEL";

const Header& modelAmong(std::span<const Header> inputs, const Formula& formula) {
  if (!formula.model) return *std::ranges::max_element(inputs, {}, &Header::sampleCount);
  const auto before = std::span(formula.constants).first(*formula.model);
  return inputs[std::count(before.begin(), before.end(), std::nullopt)];
}

// Each step that takes an array twice doubles its content, which a long chain could not hold.
std::string contentOf(const Header& input) {
  constexpr size_t kLongest = 65536;
  return input.content.empty() || input.content.size() > kLongest ? "???" : input.content;
}

// What becomes of any labels in the input that gives the header.
Derivation deriveFrom(const Header& model, std::span<const Header> inputs, const Formula& formula) {
  Derivation derivation = Derivation::of(model, Derivation::Values::Other);
  derivation.input = static_cast<size_t>(&model - inputs.data());
  const Operator& operation = *formula.applies;
  if (operation.holds != nullptr && inputs.size() == 1) {
    derivation.values = Derivation::Values::Tested;
    derivation.test = [holds = operation.holds, constants = formula.constants](double label) {
      return holds(constants[0].value_or(label), constants[1].value_or(label));
    };
    return derivation;
  }
  // Its labels survive if all else that can reach the result is background, a mask or more labels.
  const Header* next = inputs.data();
  for (size_t slot = 0; slot < formula.constants.size(); ++slot) {
    const std::optional<double>& constant = formula.constants[slot];
    const Header* const array = constant ? nullptr : next++;
    const bool passes = operation.passes.find("abc"[slot]) != std::string_view::npos;
    const bool isHarmless = array == &model ? passes
                            : constant      ? !passes || *constant == 0
                                       : !passes || sizeOf(array->type) == 1 || isLabelMap(*array);
    if (!isHarmless) return derivation;
  }
  derivation.values = Derivation::Values::Kept;
  // Only a product is sure to leave the background alone.
  if (inputs.size() > 1 && operation.name != "x") {
    for (const size_t axis : declaredAxes(model, false)) derivation.axes[axis].reach = INFINITY;
  }
  return derivation;
}

class Arithmetic : public Node {
 public:
  Arithmetic(std::span<const Header> inputs, const Formula& formula)
      : constants_(formula.constants) {
    const Header& model = modelAmong(inputs, formula);
    output = model;
    output.type = formula.type.value_or(model.type);
    output.oldMin = output.oldMax = kUnset;
    output.sampleUnits.clear();
    derivation = deriveFrom(model, inputs, formula);

    Words contents;
    bool casts = false;
    for (const std::optional<double>& constant : constants_) {
      if (constant) {
        contents.push_back(fmt::format("{:g}", *constant));
        continue;
      }
      const Header& input = inputs[forms_.size()];
      forms_.push_back(formOf(input, formula.roles));
      wholes_.push_back(Box::whole(input));
      casts |= formula.type && input.type != *formula.type;
      contents.push_back(contentOf(input));
      if (formula.type && input.type != *formula.type) {
        contents.back() = fmt::format("({})({})", nrrdName(*formula.type), contents.back());
      }
    }
    output.content = fmt::format("{}({})", formula.applies->name, join(contents, ","));

    constants_.resize(3, 0.0);
    size_t input = 0;
    for (size_t slot = 0; slot < constants_.size(); ++slot) {
      const std::string name(1, "ABC"[slot]);
      program_.type(name, constants_[slot] ? SampleType::Double : inputs[input].type)
          .define(name + "_FORM", constants_[slot] ? kConstant : forms_[input]);
      if (!constants_[slot]) ++input;
    }
    program_.type("OUT", output.type)
        .type("WORK", SampleType::Double)
        .define("CASTS", casts)
        .define("OPERATION", formula.applies->expression);
  }

  [[nodiscard]] std::vector<Box> needs(const Box& made) const override {
    std::vector<Box> boxes = wholes_;
    for (size_t input = 0; input < boxes.size(); ++input) {
      if (forms_[input] == kArray) boxes[input] = made;
    }
    return boxes;
  }

  // Between a sum and a power.
  [[nodiscard]] double effort(const Box&) const override { return 5; }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& made = work.made;
    Channels channels{0, 1, 1};
    if (channelAxis_) {
      const Range range = made.box[*channelAxis_];
      channels = {static_cast<int32_t>(range.begin),
                  static_cast<int32_t>(made.box.stride(*channelAxis_)),
                  static_cast<int32_t>(range.size())};
    }
    std::vector<gpu::Argument> arguments{made.buffer, made.count(), channels,
                                         watch_.buffer(device, output.type)};
    const Tile* next = work.inputs.data();
    for (const std::optional<double>& constant : constants_) {
      arguments.emplace_back(constant ? gpu::Buffer() : next++->buffer);
      arguments.emplace_back(constant.value_or(0));
    }
    device.launch(program_, "operate", gpu::Samples{made.count()}, arguments);
  }

  Words conclude(gpu::Device& device) override {
    return watch_.notesOn(watch_.flags(device), "give -t float");
  }

 private:
  std::string_view formOf(const Header& input, const AxisRoles& roles) {
    if (input.shapeText() == output.shapeText()) return kArray;
    const int64_t count = input.sampleCount();
    const bool isList = std::ranges::count(input.axes, count, &Axis::size) > 0;
    for (size_t axis = 0; axis < output.axes.size() && isList; ++axis) {
      const bool suitsOthers = channelAxis_.value_or(axis) == axis;
      if (roles.isChannel(output, axis) && output.axes[axis].size == count && suitsOthers) {
        channelAxis_ = axis;
        return kPerChannel;
      }
    }
    throw Error(
        "the shapes {} and {} differ; an operand must match, or be a number or one value "
        "for each channel",
        output.shapeText(), input.shapeText());
  }

  std::vector<std::optional<double>> constants_;
  std::vector<std::string_view> forms_;
  std::vector<Box> wholes_;
  std::optional<size_t> channelAxis_;
  CastWatch watch_;
  gpu::Program program_{"convert", "pointwise/operate"};
};

}  // namespace

Array evaluate(Graph& graph, std::span<const Array> arrays, const Formula& formula) {
  std::vector<Header> inputs;
  for (const Array array : arrays) inputs.push_back(array->header());
  const Header& model = modelAmong(inputs, formula);
  for (const Header& input : inputs) {
    if (input.shapeText() != model.shapeText() || !gridsDiffer(model, input)) continue;
    graph.note(
        "the operands' grids differ in the world, but samples are paired by position in the file, "
        "as in unu; `gput diff` shows how they differ");
  }
  return graph.add(std::make_shared<Arithmetic>(inputs, formula), arrays);
}

}  // namespace gput::ops
