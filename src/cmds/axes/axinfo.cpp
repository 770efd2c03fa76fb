#include <cmath>
#include "array/teem_names.h"
#include "cmds/parsing/header_text.h"
#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class AxInfo : public HeaderCommand {
 public:
  Usage usage() override {
    return {"axinfo",
            "Set what the header says of axes",
            {"As `unu axinfo`. What is not given stays as it is. It starts no device."},
            {required({"-a,--axes", "AXIS...",
                       "The axes to change: numbers from 0, the fastest, or x, y or z.",
                       storeEach(axes_, parseAxisName)}),
             {"-l,--label", "TEXT", "Their label.", storeText(given_.label)},
             {"-u,--units", "TEXT", "Their unit.", storeText(given_.unit)},
             extentOption(given_, "Their extent."),
             {"-sp,--spacing", "D", "Their spacing.", store(given_.spacing, parseOptional)},
             {"-c,--center",
              "CENTERING",
              "cell, node or none.",
              store(centering_, parseCentering),
              {"cell", "node", "none"}},
             {"-dir,--direction", "VECTOR", "Their space direction, as '(0,0,2.5)', or none.",
              store(direction_, parseVector)},
             {"-k,--kind", "KIND", "Their kind, such as space, time, list or rgb, or none.",
              store(kind_, parseKind)}},
            {{"Name an axis:", "gput axinfo -a 2 -l depth -i data/txs.nrrd -o named.nrrd"}}};
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    Header output = inputs[0]->header();
    if (direction_) checkInSpace(*direction_, output);
    for (const size_t axis : numbersOf(axes_, output))
      output.axes[axis] = changed(output.axisAt(axis));
    teem::checkConsistency(output);
    return ops::withHeader(graph, inputs[0], std::move(output));
  }

 private:
  [[nodiscard]] Axis changed(Axis axis) const {
    for (const auto text : {&Axis::label, &Axis::unit}) {
      if (!(given_.*text).empty()) axis.*text = given_.*text;
    }
    for (const auto number : {&Axis::min, &Axis::max, &Axis::spacing}) {
      if (!std::isnan(given_.*number)) axis.*number = given_.*number;
    }
    axis.centering = centering_.value_or(axis.centering);
    axis.direction = direction_.value_or(axis.direction);
    axis.kind = kind_.value_or(axis.kind);
    return axis;
  }

  std::vector<AxisName> axes_;
  Axis given_;
  std::optional<Centering> centering_;
  std::optional<std::vector<double>> direction_;
  std::optional<std::string> kind_;
};

}  // namespace

std::unique_ptr<Command> makeAxInfo() { return std::make_unique<AxInfo>(); }

}  // namespace gput::cmds
