#include <cmath>
#include "cmds/parsing/range_options.h"
#include "ops/pointwise/lookup.h"

namespace gput::cmds {
namespace {

void describeLookup(bool blends, Usage& usage) {
  if (blends) {
    usage.summary = "Map values through an interpolated table, as a colour map";
    usage.keywords = "colormap curve";
    usage.text = {"Interpolates linearly between the table's evenly spaced entries."};
    usage.example("Colour a slice from black through red to yellow:",
                  "printf '%s\\n' '0 0 0' '255 0 0' '255 255 0' > fire.txt && gput slice -a 2 -p "
                  "30 -i data/txs.nrrd then rmap -m fire.txt -t uchar -o fire.png");
    return;
  }
  usage.summary = "Map values through a lookup table";
  usage.keywords = "lookup table";
  usage.text = {"Each entry of the table covers an equal part of the range of values."};
  usage.example(
      "Sort the values into three classes:",
      "seq 3 | gput reshape -s 3 then lut -m - -t uchar -i data/txs.nrrd -o classes.nrrd");
}

// lut and rmap.
class LookupCommand : public ArrayCommand {
  void describe(Usage& usage) override {
    describeLookup(verbName == "rmap", usage);
    usage.text[0] +=
        " The table's last axis counts the entries, and its axis min and max are the values that "
        "they span; without those, they span the input's range. If the table has two axes, the "
        "first becomes the result's channels.";
    usage.require(fileOption(FileKind::Array, "-m,--map",
                             "The table. If it is -, the incoming array is the table, and -i "
                             "names the array to map."));
    usage.add(
        "-r,--rescale", "",
        "Rescale the input's range onto the table, even if the table has an axis min and max.",
        setTrue(rescales_));
    usage.add(typeOption(type_, "Type of the result. Default: the table's."));
    usage.add(rangeOptions(range_, "maps to the table's start when it is rescaled", policies));
  }

  Array build(Graph& graph, JobIo& job) override {
    const Header& map = job.array("-m")->header();
    ops::LookupTable table = ops::readTable(graph, job.array("-m"), verbName == "rmap");
    table.castTruncates = policies.castsTruncate;
    std::optional<ops::ValueRange> range;
    if (rescales_ || std::isnan(map.axes.back().min + map.axes.back().max)) {
      range = ops::findRange(graph, job.input, range_);
    }
    Header output = job.input->header();
    output.type = type_.value_or(map.type);
    output.recordOperation(verbName, map.contentAsOperand());
    return ops::lookUp(graph, job.input, std::move(table), range, std::move(output));
  }

  bool rescales_ = false;
  ops::RangeParams range_;
  std::optional<SampleType> type_;
};

const Verb kLutVerb("lut", Group::Values, create<LookupCommand>);
const Verb kRmapVerb("rmap", Group::Values, create<LookupCommand>);

}  // namespace
}  // namespace gput::cmds
