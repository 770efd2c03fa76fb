#include <fmt/core.h>

#include "array/geometry/geometry.h"
#include "array/geometry/length.h"
#include "array/keys/channels.h"
#include "base/error.h"
#include "cmds/parsing/options.h"
#include "cmds/table.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/rearrange.h"
#include "ops/reduce/regions.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

constexpr size_t kMostPercents = 101;

double parsePercent(const std::string& word) {
  const double percent = parseFinite(word);
  if (percent < 0 || percent > 100) throw UsageError("{} is not between 0 and 100", word);
  return percent + 0;
}

// Turns the regions of one job into rows.
class StatsRows {
 public:
  StatsRows(const ops::Regions& regions, size_t percentCount, const ops::RegionRequest& request,
            bool namesChannelFirst)
      : regions_(regions),
        grid_(regions.inputs().grid()),
        geometry_(grid_, ops::axesInOrder(grid_.axes.size())),
        voxelVolume_(geometry_.voxelVolume()),
        unit_(unitOf(grid_, 0)),
        hasLabels_(request.labels != nullptr),
        namesChannelFirst_(namesChannelFirst),
        noPercentiles_(percentCount, kUnset) {
    if (hasLabels_) names_ = segmentNames(request.labels->header());
    nameChannels(request.array->header(), request.hints);
    if (!geometry_.namesSides()) return;
    for (const std::string& side : split(grid_.space, '-')) space_ += side[0];
    space_ = uppercase(space_.substr(0, 3));
  }

  // Without labels, even a channel with nothing inside its mask has a row.
  [[nodiscard]] int64_t count() const {
    return hasLabels_ ? regions_.size() : regions_.inputs().groupCount();
  }

  void operator()(int64_t row, CellWriter& cells) const {
    const Range own = hasLabels_ ? Range{row, row + 1} : regions_.ofGroup(row);
    const ops::Region region = own.empty()
                                   ? ops::Region{.channel = row, .percentiles = noPercentiles_}
                                   : regions_[own.begin];
    const auto name = names_.find({region.layer, region.label});
    const std::string& channel =
        channelNames_[region.channel / channelStride_ % channelNames_.size()];
    cells.whole(region.channel);
    if (namesChannelFirst_) cells.text(channel);
    hasLabels_ ? cells.huge(region.label) : cells.none();
    name == names_.end() ? cells.none() : cells.text(name->second);
    cells.whole(region.count);
    cells.real(static_cast<double>(region.count + region.nonFinite) * voxelVolume_);
    for (const long double extreme : {region.least, region.greatest}) {
      isFloating(grid_.type) ? cells.real(static_cast<double>(extreme)) : cells.huge(extreme);
    }
    cells.real(region.moments.mean);
    cells.real(region.moments.deviation);
    for (const double percentile : region.percentiles) cells.real(percentile);
    cells.whole(region.nonFinite);
    cells.text(unit_);
    if (hasLabels_) writePlace(region, cells);
    if (!namesChannelFirst_) cells.text(channel);
  }

 private:
  // A row's channel counts through every axis that is not spatial.
  void nameChannels(const Header& header, const AxisHints& hints) {
    const std::optional<size_t> named = namedChannelAxis(header);
    const Axes axes(header, hints);
    if (!named || !axes.isSpace(*named)) {
      for (const Channel& channel : channelsOf(header)) channelNames_.push_back(channel.name());
    }
    if (channelNames_.empty()) channelNames_.emplace_back();
    for (const size_t axis : axes.others) {
      if (axis < named) channelStride_ *= header.axes[axis].size;
    }
  }

  void writePlace(const ops::Region& region, CellWriter& cells) const {
    cells.whole(region.layer);
    const Vector3 centroid = geometry_.toSpace.ofPoint(region.centroid);
    const size_t dimension =
        grid_.axes[0].direction.empty() ? grid_.axes.size() : grid_.spaceDimension;
    for (size_t i = 0; i < 3; ++i) cells.real(i < dimension ? centroid[i] : kUnset);
    for (const bool isLast : {false, true}) {
      for (size_t axis = 0; axis < 3; ++axis) {
        const Range range = region.box[axis];
        axis < grid_.axes.size() ? cells.whole(isLast ? range.end - 1 : range.begin) : cells.none();
      }
    }
    cells.text(space_);
  }

  const ops::Regions& regions_;
  const Header& grid_;
  Geometry geometry_;
  double voxelVolume_;
  std::string_view unit_;
  std::string space_;
  bool hasLabels_;
  bool namesChannelFirst_;
  Words channelNames_;
  int64_t channelStride_ = 1;
  std::vector<double> noPercentiles_;
  SegmentNames names_;
};

class Stats : public Command {
 public:
  Usage usage() override {
    return {
        "stats",
        "Measure an array, or each label of a segmentation",
        {"Prints a row for each file, channel and label. Label 0 has none, nor has a label with no "
         "sample. The table rounds to six digits and leaves out columns that say nothing. CSV and "
         "JSON have every column and digit, and CSV has one header line for a whole batch.",
         "`count` is the number of finite samples, and `non_finite` of the others. `min`, `max`, "
         "`mean`, `std` and each percentile `pP` are of the finite ones. `std` divides by N. "
         "Percentiles are exact, and lie linearly between two samples, as NumPy's do. `volume` is "
         "that of both kinds, in the file's `unit` cubed, or squared in 2-D; with no spacings it "
         "counts samples, and with only some it is left out. `channel` counts from 0 through every "
         "axis that is not spatial, and `channel_name` is its name in the file.",
         "Labels add `centroid_x`, `centroid_y` and `centroid_z`, unweighted and in the file's own "
         "world coordinates, which `space` names as RAS, LAS or LPS, and the first and last "
         "position along each spatial axis, `min_i` to "
         "`max_k`, as `crop` takes them. A .seg.nrrd gives each `name`, and the `layer` that keeps "
         "overlapping segments apart. In CSV, text that begins with =, +, - or @ gets an "
         "apostrophe first, so that a spreadsheet keeps it as text.",
         fmt::format("Masks and labels lie on the array's grid, in any order of axes, or have its "
                     "sizes and no geometry. "
                     "They serve every channel, unless they have the same channels themselves. "
                     "Labels are whole numbers of any type. A file may have {} rows, whose memory "
                     "--memory does not count.",
                     ops::kMostRegions)},
        {{"", "FILE...", "The files. Default: -, standard input or the chain's array.",
          [this](const Words& words) { files_ = words; }},
         {"--mask", "FILE",
          "Measure only where this is neither 0 nor NaN, in any layer. - is the incoming array.",
          storeText(mask_)},
         {"--labels", "FILE", "Measure each label of this apart. - is the incoming array.",
          storeText(labels_)},
         {"--values", "FILE",
          "Measure this in place of the incoming array, which is then the labels or the mask.",
          storeText(values_)},
         {"-p,--percentiles",
          "P...",
          "Percentiles to add, from 0 to 100. 50 is the median.",
          [this](const Words& words) {
            std::ranges::transform(words, std::back_inserter(percents_), parsePercent);
          },
          {},
          false,
          true},
         {"--csv", "", "Print CSV.", raise(csv_)},
         jsonOption(json_),
         channelAxisOption(hints_)},
        {{"The range, mean and quartiles of a volume:", "gput stats -i data/txs.nrrd -p 25 50 75"},
         {"The volume above a threshold, and where it lies:",
          "gput calc 'x > otsu(x)' -i data/txs.nrrd then stats --labels -"},
         {"Intensities under labels that the chain has made, for a spreadsheet:",
          "gput calc 'floor(x / 1000)' -i data/txs.nrrd then stats --labels - --values "
          "data/txs.nrrd --csv"}}};
  }

  void check() override {
    if (csv_ && json_) throw UsageError("give --csv or --json, not both");
    if (percents_.size() > kMostPercents)
      throw UsageError("-p takes at most {} numbers", kMostPercents);
    std::vector<Column> columns{{"file", true, true},
                                {"channel", true},
                                {"label", !labels_},
                                {"name", true, true},
                                {"count"},
                                {"volume"},
                                {"min"},
                                {"max"},
                                {"mean"},
                                {"std"}};
    for (const double percent : percents_) {
      if (std::ranges::count(percents_, percent) > 1) throw UsageError("-p has {} twice", percent);
      columns.push_back({fmt::format("p{}", percent)});
    }
    columns.insert(columns.end(), {{"non_finite", true}, {"unit", true, true}});
    if (labels_) {
      columns.insert(columns.end(), {{"layer", true},
                                     {"centroid_x"},
                                     {"centroid_y"},
                                     {"centroid_z", true},
                                     {"min_i"},
                                     {"min_j"},
                                     {"min_k"},
                                     {"max_i"},
                                     {"max_j"},
                                     {"max_k"},
                                     {"space", true, true}});
    }
    // A program may count the columns of CSV, so there it comes last.
    columns.insert(isAligned() ? columns.begin() + 2 : columns.end(), {"channel_name", true, true});
    using enum TableFormat;
    table_.emplace(csv_ ? Csv : (json_ ? JsonRows : Aligned), std::move(columns));
  }

  [[nodiscard]] Role role() const override { return Role::Report; }
  [[nodiscard]] Words files() const override { return files_; }

  // Each is read once, however often it is named.
  [[nodiscard]] Words operands() const override {
    Words names{values_};
    for (const auto& name : {labels_, mask_}) {
      if (name && std::ranges::count(names, *name) == 0) names.push_back(*name);
    }
    return names;
  }

  [[nodiscard]] PaletteUse paletteUse(size_t operand) const override {
    const std::string name = operands().at(operand);
    return name == labels_ || name == mask_ ? PaletteUse::Labels : PaletteUse::Colours;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    ops::noteGuessedChannels(graph, inputs[0]->header(), hints_);
    const Words names = operands();
    const auto named = [&](const std::optional<std::string>& name) {
      return name ? inputs[std::ranges::find(names, *name) - names.begin()] : nullptr;
    };
    const ops::RegionRequest request{inputs[0], hints_, named(labels_), named(mask_)};
    if (labels_) ops::refuseColoursAsLabels(request.labels);
    graph.retainOnly({});
    Outcome outcome;
    outcome.report = [this, request,
                      regions = ops::Regions(graph, request, percents_)](const ReportContext& job) {
      const StatsRows rows(regions, percents_.size(), request, isAligned());
      table_->addRows(job, job.file.empty() ? request.array->name : job.file, rows.count(),
                      std::cref(rows));
      return std::string();
    };
    return outcome;
  }

  void noteFailure(const std::string& file, const std::string& message) override {
    table_->addFailure(file, message);
  }

  Closing close(bool succeeded) override { return {succeeded ? 0 : 1, table_->close()}; }

 private:
  [[nodiscard]] bool isAligned() const { return !csv_ && !json_; }

  Words files_;
  std::string values_ = "-";
  std::optional<std::string> labels_;
  std::optional<std::string> mask_;
  std::vector<double> percents_;
  AxisHints hints_;
  bool csv_ = false;
  bool json_ = false;
  std::optional<Table> table_;
};

}  // namespace

std::unique_ptr<Command> makeStats() { return std::make_unique<Stats>(); }

}  // namespace gput::cmds
