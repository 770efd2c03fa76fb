#include "cmds/shared/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "cmds/shared/cast_watch.h"
#include "cmds/shared/world_grid.h"
#include "core/axis_kinds.h"
#include "core/error.h"
#include "core/keys/keys.h"
#include "core/text.h"

namespace gput::cmds {
namespace {

// As kernels/operate.cl declares them.
enum class Form { Constant, Array, PerChannel };
struct Channels {
  int64_t phase = 0;
  int64_t step = 1;
  int64_t count = 1;
};

const Header& modelAmong(std::span<const Header> inputs, const Arithmetic& request) {
  if (!request.model) return *std::ranges::max_element(inputs, {}, &Header::sampleCount);
  const auto before = std::span(request.constants).first(*request.model);
  return inputs[std::count(before.begin(), before.end(), std::nullopt)];
}

// Each step that takes an array twice doubles its content, which a long chain could not hold.
std::string contentOf(const Header& input) {
  constexpr size_t kLongest = 65536;
  return input.content.empty() || input.content.size() > kLongest ? "???" : input.content;
}

// What becomes of any labels in the input that gives the header.
Derivation deriveFrom(const Header& model, std::span<const Header> inputs,
                      const Arithmetic& request) {
  Derivation derivation = Derivation::of(model, Derivation::Values::Other);
  derivation.input = static_cast<size_t>(&model - inputs.data());
  const Operator& operation = *request.operation;
  if (operation.holds != nullptr && inputs.size() == 1) {
    derivation.values = Derivation::Values::Tested;
    derivation.test = [holds = operation.holds, constants = request.constants](double label) {
      return holds(constants[0].value_or(label), constants[1].value_or(label));
    };
    return derivation;
  }
  // Its labels survive if all else that can reach the result is background, a mask or more labels.
  const Header* next = inputs.data();
  for (size_t slot = 0; slot < request.constants.size(); ++slot) {
    const std::optional<double>& constant = request.constants[slot];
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

class Operation : public Map {
 public:
  Operation(std::span<const Header> inputs, const Arithmetic& request)
      : constants_(request.constants) {
    const Header& model = modelAmong(inputs, request);
    output = model;
    output.type = request.type.value_or(model.type);
    output.oldMin = output.oldMax = kUnset;
    output.sampleUnits.clear();
    derivation = deriveFrom(model, inputs, request);

    Words contents;
    bool casts = false;
    for (const std::optional<double>& constant : constants_) {
      if (constant) {
        contents.push_back(fmt::format("{:g}", *constant));
        continue;
      }
      const Header& input = inputs[forms_.size()];
      forms_.push_back(formOf(input, request.roles));
      if (forms_.back() == Form::Array && gridsDiffer(model, input)) {
        notes.emplace_back(
            "the operands' grids differ in the world, but samples are paired by position in the "
            "file, as in unu; `gput diff` shows how they differ");
      }
      casts |= request.type && input.type != *request.type;
      contents.push_back(contentOf(input));
      if (request.type && input.type != *request.type) {
        contents.back() = fmt::format("({})({})", nrrdName(*request.type), contents.back());
      }
    }
    output.content = fmt::format("{}({})", request.operation->name, join(contents, ","));

    constants_.resize(3, 0.0);
    size_t input = 0;
    for (size_t slot = 0; slot < constants_.size(); ++slot) {
      const std::string name(1, "ABC"[slot]);
      program_.type(name, constants_[slot] ? SampleType::Double : inputs[input].type)
          .define(name + "_FORM",
                  static_cast<int>(constants_[slot] ? Form::Constant : forms_[input]));
      if (!constants_[slot]) ++input;
    }
    program_.type("OUT", output.type)
        .type("WORK", SampleType::Double)
        .define("CASTS", casts)
        .define("OPERATION", request.operation->expression);
  }

  [[nodiscard]] Range needs(size_t input, Range made) const override {
    return forms_[input] == Form::Array ? made : Range{0, channels_.count};
  }

  // Between a sum and a power.
  [[nodiscard]] double effort() const override { return 5; }

  void apply(gpu::Device& device, Slabs inputs, const Slab& made) override {
    channels_.phase = made.range.begin;
    std::vector<gpu::Argument> arguments{made.buffer, made.count(), channels_,
                                         watch_.buffer(device, output.type)};
    const Slab* next = inputs.data();
    for (const std::optional<double>& constant : constants_) {
      arguments.emplace_back(constant ? gpu::Buffer() : next++->buffer);
      arguments.emplace_back(constant.value_or(0));
    }
    device.launch(program_, "operate", gpu::Samples{made.count()}, arguments);
  }

  void conclude(gpu::Device& device) override { watch_.conclude(device, *this, "give -t float"); }

 private:
  Form formOf(const Header& input, const AxisRoles& roles) {
    if (input.shapeText() == output.shapeText()) return Form::Array;
    const int64_t count = input.sampleCount();
    const bool isList = std::ranges::count(input.axes, count, &Axis::size) > 0;
    for (size_t axis = 0; axis < output.axes.size() && isList; ++axis) {
      const bool suitsOthers = channels_.count == 1 || channels_.count == count;
      if (roles.isChannel(output, axis) && output.axes[axis].size == count && suitsOthers) {
        channels_ = {0, output.stride(axis), count};
        return Form::PerChannel;
      }
    }
    throw Error(
        "the shapes {} and {} differ; an operand must match, or be a number or one value "
        "for each channel",
        output.shapeText(), input.shapeText());
  }

  std::vector<std::optional<double>> constants_;
  std::vector<Form> forms_;
  Channels channels_;
  CastWatch watch_;
  gpu::Program program_{"convert", "operate"};
};

}  // namespace

std::unique_ptr<Stage> makeArithmetic(std::span<const Header> inputs, const Arithmetic& request) {
  return std::make_unique<Operation>(inputs, request);
}

}  // namespace gput::cmds
