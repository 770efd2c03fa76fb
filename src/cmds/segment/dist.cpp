#include "cmds/parsing/options.h"
#include "ops/segment/distance.h"
#include "unu/teem_command.h"

namespace gput::cmds {
namespace {

class Dist : public Command {
 public:
  Usage usage() override {
    return {
        "dist",
        "Distance to the nearest sample above a threshold",
        {"As `unu dist`: the exact Euclidean distance, in the file's units, less half the mean "
         "spacing so that it reaches 0 at the object's surface. Inside it is 0. With no object at "
         "all, it is infinite. scipy.ndimage.distance_transform_edt is `dist -inv --centers`.",
         "Each channel, and each volume of a series, is taken by itself. In a label map, -inv and "
         "-sgn measure the depth within each label, to the background or to another label; -th "
         "makes it one object."},
        {{"-th,--thresh", "T", "Samples above this are inside. Default: 0.",
          store(request_.threshold, parseNumber)},
         {"-inv", "", "Take the other samples as inside.", raise(request_.inverts)},
         {"-sgn", "", "Give negative distances inside.", raise(request_.isSigned)},
         {"--centers", "", "Measure between the centres of voxels, as SciPy does.",
          raise(request_.isBetweenCentres)},
         {"-t,--type",
          "TYPE",
          "float or double. Default: float.",
          store(request_.type, parseSampleType),
          {"float", "double"}},
         channelAxisOption(request_.hints),
         teemOption(
             {"-b,--bias", "B", "Add this times a sample's difference from the threshold."})},
        {{"The distance to the nearest bright voxel:",
          "gput dist -th 1500 -i data/txs.nrrd -o distance.nrrd"},
         {"The depth within an object:",
          "gput dist -th 500 -inv --centers -i data/txs.nrrd -o depth.nrrd"}}};
  }

  [[nodiscard]] PaletteUse paletteUse(size_t) const override { return PaletteUse::Labels; }

  Outcome build(Graph& graph, Arrays inputs) override {
    request_.asUnu = setting.asUnu;
    return ops::distanceTransform(graph, inputs[0], request_);
  }

 private:
  ops::DistanceParams request_;
};

}  // namespace

std::unique_ptr<Command> makeDist() { return std::make_unique<Dist>(); }

}  // namespace gput::cmds
