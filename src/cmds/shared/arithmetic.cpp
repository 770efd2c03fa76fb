#include "cmds/shared/arithmetic.h"

#include <algorithm>

#include "core/error.h"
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

class Operation : public Map {
 public:
  Operation(std::span<const Header> inputs, const Arithmetic& request)
      : constants_(request.constants) {
    const Header& model = modelAmong(inputs, request);
    output = model;
    output.type = request.type.value_or(model.type);
    output.oldMin = output.oldMax = kUnset;
    output.sampleUnits.clear();

    Words contents;
    bool casts = false;
    for (const std::optional<double>& constant : constants_) {
      if (constant) {
        contents.push_back(fmt::format("{:g}", *constant));
        continue;
      }
      const Header& input = inputs[forms_.size()];
      forms_.push_back(formOf(input, request.roles));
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
    std::vector<gpu::Argument> arguments{made.buffer, made.count(), channels_};
    const Slab* next = inputs.data();
    for (const std::optional<double>& constant : constants_) {
      arguments.emplace_back(constant ? gpu::Buffer() : next++->buffer);
      arguments.emplace_back(constant.value_or(0));
    }
    device.launch(program_, "operate", gpu::Samples{made.count()}, arguments);
  }

 private:
  Form formOf(const Header& input, const AxisRoles& roles) {
    if (input.shapeText() == output.shapeText()) return Form::Array;
    for (size_t axis = 0; axis < output.axes.size() && input.axes.size() == 1; ++axis) {
      const int64_t count = input.sampleCount();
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
  gpu::Program program_{"convert", "operate"};
};

}  // namespace

std::unique_ptr<Stage> makeArithmetic(std::span<const Header> inputs, const Arithmetic& request) {
  return std::make_unique<Operation>(inputs, request);
}

}  // namespace gput::cmds
