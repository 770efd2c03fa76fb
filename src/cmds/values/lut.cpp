#include <cmath>
#include "cmds/parsing/range_options.h"
#include "ops/pointwise/lookup.h"

namespace gput::cmds {
namespace {

Usage describeLookup(bool blends) {
  if (blends) {
    return {"rmap",
            "Map values through evenly spaced points, as a colour map",
            {"As `unu rmap`: it blends the two nearest entries."},
            {},
            {{"Colour a slice from black through red to yellow:",
              "printf '%s\\n' '0 0 0' '255 0 0' '255 255 0' > fire.txt && gput slice -a 2 -p 30 -i "
              "data/txs.nrrd then rmap -m fire.txt -t uchar -o fire.png"}}};
  }
  return {"lut",
          "Look values up in a table",
          {"As `unu lut`: each entry serves an equal share of the values."},
          {},
          {{"Sort the values into three classes:",
            "seq 3 | gput reshape -s 3 then lut -m - -t uchar -i data/txs.nrrd -o classes.nrrd"}}};
}

// lut and rmap.
class LookupCommand : public Command {
 public:
  explicit LookupCommand(bool blends) : blends_(blends) {}

  Usage usage() override {
    Usage usage = describeLookup(blends_);
    usage.paragraphs[0] +=
        " The map's last axis counts the entries, and its extent is the values that they span. If "
        "it has none, they span the input's range. A first axis before that becomes the result's "
        "channels.";
    usage.options = {
        required({"-m,--map", "FILE",
                  "The map. With -, that is the incoming array, and -i names the other.",
                  storeText(map_)}),
        {"-r,--rescale", "", "Stretch the input's range over the map, even if that has an extent.",
         raise(rescales_)},
        typeOption(type_, "Type of the result. Default: the map's.")};
    std::ranges::copy(rangeOptions(range_, "meets the start of a stretched map", setting.asUnu),
                      std::back_inserter(usage.options));
    return usage;
  }

  [[nodiscard]] Words operands() const override { return {std::string(kMainInput), map_}; }

  Outcome build(Graph& graph, Arrays inputs) override {
    const Header& map = inputs[1]->header();
    ops::LookupTable table = ops::readTable(graph, inputs[1], blends_);
    table.asUnu = setting.asUnu;
    std::optional<ops::ValueRange> range;
    if (rescales_ || std::isnan(map.axes.back().min + map.axes.back().max)) {
      range = ops::findRange(graph, inputs[0], range_);
    }
    Header output = inputs[0]->header();
    output.type = type_.value_or(map.type);
    output.recordOperation(blends_ ? "rmap" : "lut", map.contentAsOperand());
    return ops::lookUp(graph, inputs[0], std::move(table), range, std::move(output));
  }

 private:
  bool blends_;
  std::string map_;
  bool rescales_ = false;
  ops::RangeRequest range_;
  std::optional<SampleType> type_;
};

}  // namespace

std::unique_ptr<Command> makeLut() { return std::make_unique<LookupCommand>(false); }
std::unique_ptr<Command> makeRmap() { return std::make_unique<LookupCommand>(true); }

}  // namespace gput::cmds
