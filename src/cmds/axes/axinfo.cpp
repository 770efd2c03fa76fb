#include <cmath>
#include "array/teem_names.h"
#include "cmds/parsing/header_text.h"
#include "cmds/parsing/options.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

class AxInfo : public HeaderCommand {
  void describe(Usage& usage) override {
    usage.summary = "Set the label, unit, spacing or kind of axes";
    usage.keywords = "kind";
    usage.text = {
        "Changes the NRRD fields of the given axes. Fields that are not given, and the samples, "
        "stay as they are. To correct a scan's spacing or orientation, `geometry` is easier."};
    usage.require("-a,--axes", "AXIS...",
                  "The axes to change: x, y, z, c, t, or their numbers from 0.",
                  storeEach(axes_, parseAxisName));
    usage.add("-l,--label", "TEXT", "The axes' label.", storeText(given_.label));
    usage.add("-u,--units", "TEXT", "The unit of their spacing, such as mm.",
              storeText(given_.unit));
    usage.add(extentOption(given_, "The coordinates of each axis's two ends."));
    usage.add("-sp,--spacing", "D", "The distance between samples.",
              store(given_.spacing, parseOptional));
    usage.add("-c,--center", "CENTERING",
              "Whether a sample fills a cell or lies on a grid node: cell, node or none.",
              store(centering_, parseCentering), {"cell", "node", "none"});
    usage.add("-dir,--direction", "VECTOR",
              "The step in world coordinates from one sample to the next, as '(0,0,2.5)', or none.",
              store(direction_, parseVector));
    usage.add("-k,--kind", "KIND", "What the axes hold, such as space, time, list or rgb, or none.",
              store(kind_, parseKind));
    usage.example("Name an axis:", "gput axinfo -a 2 -l depth -i data/txs.nrrd -o named.nrrd");
  }

  Array build(Graph& graph, JobIo& job) override {
    Header output = job.input->header();
    if (direction_) checkInSpace(*direction_, output);
    for (const size_t axis : numbersOf(axes_, output))
      output.axes[axis] = changed(output.axisAt(axis));
    teem::checkConsistency(output);
    return ops::withHeader(graph, job.input, std::move(output));
  }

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

const Verb kAxinfoVerb("axinfo", Group::Axes, create<AxInfo>);

}  // namespace
}  // namespace gput::cmds
