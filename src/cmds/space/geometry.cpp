#include "array/geometry/geometry.h"
#include "array/geometry/measurement_frame.h"
#include "array/geometry/orientation.h"
#include "array/keys/nifti_keys.h"
#include "array/teem_names.h"
#include "cmds/parsing/spatial_options.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

std::string parseUnit(const std::string& word) {
  if (inNanometres(word) == 0) throwUnknown("unit", word, {"nm", "um", "mm", "cm", "m"});
  return shortUnit(word);
}

void setUnit(Header& header, size_t axis, const std::string& unit) {
  if (header.axes[axis].direction.empty()) {
    header.axes[axis].unit = unit;
    return;
  }
  // A fourth coordinate is time.
  header.spaceUnits.resize(header.spaceDimension);
  std::fill_n(header.spaceUnits.begin(), std::min<size_t>(3, header.spaceDimension), unit);
}

void setStep(Axis& axis, double step) {
  const double before = axis.worldStep();
  if (!axis.direction.empty()) {
    if (!(before > 0)) throw Error("a space direction is zero; give --axes too");
    for (double& component : axis.direction) component = component / before * step;
    return;
  }
  axis.spacing = axis.isReversed() ? -step : step;
  if (!std::isnan(axis.max)) axis.max = axis.min + (axis.max - axis.min) / before * step;
}

// Turns each axis along a coordinate of the header's space. Its spacing and unit go with it.
void setDirections(Header& header, const std::vector<size_t>& spatial,
                   const std::vector<Side>& sides) {
  const Header before = header;
  std::string unit;
  for (size_t i = 0; i < spatial.size(); ++i) {
    const std::string& own = unitOf(before, spatial[i]);
    if (unit.empty()) unit = own;
    const double ratio = inNanometres(own) / inNanometres(unit);
    Axis& axis = header.axes[spatial[i]];
    const double step = axis.worldStep() > 0 ? axis.worldStep() : 1;
    const auto [coordinate, sign] = sides[i];
    axis.direction.assign(header.spaceDimension, 0);
    axis.direction[coordinate] = sign * spaceToLps(header).columns[coordinate][coordinate] * step *
                                 (std::isnormal(ratio) ? ratio : 1);
    axis.spacing = axis.min = axis.max = kUnset;
    axis.unit.clear();
  }
  if (!unit.empty()) setUnit(header, spatial[0], unit);
  if (header.origin.empty()) header.origin.assign(header.spaceDimension, 0);
}

void growSpace(Header& header, size_t dimension) {
  if (header.spaceDimension >= dimension) return;
  header.spaceDimension = dimension;
  header.measurementFrame.clear();
  if (!header.origin.empty()) header.origin.resize(dimension);
  if (!header.spaceUnits.empty()) header.spaceUnits.resize(dimension, header.spaceUnits.back());
  for (Axis& axis : header.axes) {
    if (!axis.direction.empty()) axis.direction.resize(dimension);
  }
}

void takeGrid(Header& header, const Header& reference, AxisHints hints) {
  const Header grid = Geometry(reference).header;
  hints.leastSpatialAxes = std::max(hints.leastSpatialAxes, grid.axes.size());
  const std::vector<size_t> spatial = Axes(header, hints).space;
  if (const std::string own = Geometry(header, spatial).header.shapeText();
      own != grid.shapeText()) {
    throw Error(
        "the sizes are {}, and the reference's {}; `reslice --like` samples it on another grid",
        own, grid.shapeText());
  }
  for (Axis& axis : header.axes) axis.direction.clear();
  for (size_t i = 0; i < spatial.size(); ++i) header.axes[spatial[i]] = grid.axes[i];
  if (header.spaceDimension != grid.spaceDimension) header.measurementFrame.clear();
  header.space = grid.space;
  header.spaceDimension = grid.spaceDimension;
  header.origin = grid.origin;
  header.spaceUnits = grid.spaceUnits;
  takeFormKeys(grid, header);
}

// Gradients and tensors were measured along the axes of the array, wherever those now point.
void turnFrameWithAxes(const Header& input, const std::vector<size_t>& spatial, Header& output) {
  const Geometry before(input, spatial);
  const Geometry after(output, spatial);
  if (!after.isOriented()) return;
  const auto inOwnSpace = [](const Geometry& grid) {
    return grid.fromSpace.inverse() * voxelFrameOf(grid);
  };
  const AffineMap turn = inOwnSpace(after) * inOwnSpace(before).transposed();
  constexpr double kNoTurn = 1e-9;
  const double trace = turn.columns[0][0] + turn.columns[1][1] + turn.columns[2][2];
  turnMeasurementFrame(input, trace > 3 - kNoTurn ? AffineMap{} : turn, output);
}

class SetGeometry : public HeaderCommand {
  void describe(Usage& usage) override {
    usage.summary = "Set or correct the spacing, origin, orientation or units";
    usage.keywords = "spacing origin units orientation";
    usage.text = {
        "Changes only the header, so the anatomy moves in world coordinates. To change the grid "
        "and keep the anatomy in place, use "
        "`reorient` or `reslice`.",
        "Whatever is not given stays as it is. A file with no anatomical space gets one from "
        "--axes: RAS or LAS if that is the code, else LPS."};
    usage.addFile(FileKind::HeaderOnly, "--like",
                  "Copy the geometry of this file, which must have the same sizes: for a "
                  "mask that was saved without one. The other options then apply on top.");
    usage.add(spacingOption(spacings_, "The distance between voxel centres."));
    usage.add("--origin", "COORDINATE...",
              "The position of the first voxel's centre, in the file's world coordinates.",
              storeEach(origin_, parseFinite));
    usage.add(
        "--axes", "CODE",
        "The side of the patient that each axis points to, as RAS or LPS. Any tilt is removed.",
        [this](const Words& words) { sides_ = parseSides(code_ = uppercase(words[0])); },
        {"RAS", "LPS", "LAS"});
    usage.add(
        "--units", "UNIT",
        "The unit of the spacings and origin: nm, um, mm, cm or m. The numbers are not converted.",
        store(unit_, parseUnit), {"nm", "um", "mm", "cm", "m"});
    usage.add(channelAxisOption(hints_));
    usage.example("Correct the distance between slices:",
                  "gput geometry --spacing = = 1.25 -i data/txs.nrrd -o fixed.nrrd");
    usage.example("Say that a volume was stored from the head down:",
                  "gput geometry --axes LPI --origin 0 0 0 -i data/txs.nrrd -o down.nrrd");
  }

  void check() override {
    if (!files.find("--like") && spacings_.empty() && origin_.empty() && sides_.empty() &&
        unit_.empty()) {
      throw UsageError("give --like, --spacing, --origin, --axes or --units");
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    const Array like = job.array("--like");
    Header output = job.input->header();
    AxisHints hints = hints_;
    if (sides_.size() == 3 || spacings_.size() == 3) hints.leastSpatialAxes = 3;
    if (like) takeGrid(output, like->header(), hints);
    if (!like && spacings_.size() < 2 && sides_.empty())
      ops::noteGuessedChannels(graph, output, hints);
    const std::vector<size_t> spatial = axesFor("--axes", sides_.size(), output, hints);
    if (spatial.empty()) throw Error("this {} array has no spatial axis", output.shapeText());
    const Spacings spacings = onEachAxis("--spacing", spacings_, output, hints);
    for (const size_t axis : spatial) {
      if (!unit_.empty()) setUnit(output, axis, unit_);
    }
    if (!sides_.empty()) orient(output, spatial);
    for (const size_t axis : spatial) {
      if (const std::optional<Length>& spacing = spacings[axis]) {
        space(output, axis, *spacing, spatial[0]);
      }
    }
    if (!origin_.empty()) place(output, spatial);
    if (like || !sides_.empty()) turnFrameWithAxes(job.input->header(), spatial, output);
    teem::checkConsistency(output);
    return ops::withHeader(graph, job.input, std::move(output));
  }

  void orient(Header& header, const std::vector<size_t>& spatial) const {
    if (!isAnatomical(header.space)) {
      const std::string name = code_ == "RAS" || code_ == "LAS" ? code_ : "LPS";
      if (header.spaceDimension > 4) throw Error("its space has too many dimensions for --axes");
      growSpace(header, 3);
      header.space = teem::findSpace(header.spaceDimension == 4 ? name + "T" : name).value_or("");
    }
    setDirections(header, spatial, sides_);
    if (valueOfKey(header, kFormCodeKey) == "0") eraseKey(header, kFormCodeKey);
  }

  // An axis with no unit takes that of the spacing, or else that of the first axis.
  static void space(Header& header, size_t axis, const Length& spacing, size_t firstAxis) {
    const std::string unit = spacing.unit.empty() ? unitOf(header, firstAxis) : spacing.unit;
    if (unitOf(header, axis).empty() && !unit.empty()) setUnit(header, axis, shortUnit(unit));
    setStep(header.axes[axis], spacing.inUnitOf(header, axis));
  }

  // Only a space can hold an origin, so a file without gets one that has no name.
  void place(Header& header, const std::vector<size_t>& spatial) const {
    if (header.axes[spatial[0]].direction.empty()) {
      growSpace(header, std::max(spatial.size(), std::min<size_t>(3, origin_.size())));
      std::vector<Side> sides;
      for (size_t i = 0; i < spatial.size(); ++i) {
        const bool isReversed = header.axes[spatial[i]].isReversed();
        sides.push_back({i, (isReversed ? -1 : 1) * spaceToLps(header).columns[i][i]});
      }
      setDirections(header, spatial, sides);
    }
    if (origin_.size() != header.spaceDimension) {
      throw Error("--origin needs {} numbers, one for each dimension of the space",
                  header.spaceDimension);
    }
    header.origin = origin_;
  }

  Spacings spacings_;
  std::vector<double> origin_;
  std::string code_;
  std::vector<Side> sides_;
  std::string unit_;
  AxisHints hints_;
};

const Verb kGeometryVerb("geometry", Group::Space, create<SetGeometry>);

}  // namespace
}  // namespace gput::cmds
