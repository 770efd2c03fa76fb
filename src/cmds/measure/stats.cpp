#include <fmt/core.h>

#include "array/geometry/geometry.h"
#include "cmds/parsing/label_options.h"
#include "cmds/parsing/options.h"
#include "cmds/reports/stats_rows.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/sparse_slices.h"
#include "ops/reduce/regions.h"
#include "ops/segment/recognition.h"
#include "ops/surface/shapes.h"

namespace gput::cmds {
namespace {

constexpr size_t kMostPercents = 101;

double parsePercent(const std::string& word) {
  const double percent = parseFinite(word);
  if (percent < 0 || percent > 100) throw UsageError("{} is not between 0 and 100", word);
  return percent + 0;
}

class Stats : public ReportCommand {
  void describe(Usage& usage) override {
    makesTable = true;
    usage.summary = "Measure an array, or each label of a segmentation";
    usage.keywords = "statistics measure mean volume count regionprops info";
    usage.text = {
        "Prints a row for each file, channel and label. Label 0 and empty labels are left out. The "
        "table rounds to six digits, and leaves out columns that are empty or all 0. CSV and JSON "
        "have every column and digit, and give a file that fails one row, with its `error`.",
        "`count` is the number of finite voxels, and `non_finite` the number of the others. `min`, "
        "`max`, `mean`, `std` and each percentile `pP` use only the finite ones. `std` divides by "
        "N. Percentiles are exact, with linear interpolation as in NumPy. `volume` includes all "
        "voxels, in the file's `unit` cubed, or squared in 2-D; with no spacings it is a voxel "
        "count, and if only some axes have a spacing it is left out. `channel` counts from 0 "
        "through all non-spatial axes, `channel_name` is its name in the file, and `frame` its "
        "place in a series.",
        "With --labels, `centroid_x`, `centroid_y` and `centroid_z` are the unweighted centroid in "
        "the file's world coordinates, which `space` names as RAS, LAS or LPS. `min_i` to `max_k` "
        "are the bounding box, as `crop` takes it. A .seg.nrrd gives each segment's `name`, and "
        "the `layer` that keeps overlapping segments apart; --names takes the names from a table. "
        "A label that --show or --hide leaves out gets no row. In CSV, text that begins with =, +, "
        "- or @ gets an apostrophe first, so that a spreadsheet keeps it as text."};
    const Words more{
        "--shape adds these, in the file's unit. `surface_area` is by the Crofton formula with 13 "
        "directions, and `sphericity` is the area of a ball of the same volume over that. "
        "`diameter` is the greatest distance between two voxels' centres (Feret's). `major_axis`, "
        "`middle_axis` and `minor_axis` are the full lengths of the ellipsoid with the same second "
        "moments.",
        "`touches_edge` is 1 if the label reaches the edge of the array, where it may be cut off. "
        "`peak_x` to `peak_z` are the place of the first voxel that has the `max`. In 2-D or one "
        "slice, the area is the perimeter, and the ball a disc.",
        fmt::format(
            "A mask or label map must be on the array's grid, in any order of axes, or have its "
            "sizes and no geometry. It applies to every channel and frame, unless it has the same "
            "ones itself; then each applies to its own. Labels are whole numbers of any type. The "
            "report may have up to {} rows for each file, whose memory is in addition to --memory.",
            ops::kMostRegions)};
    usage.text.insert(usage.text.end(), more.begin(), more.end());
    usage.add(batchOperand());
    usage.addFile(FileKind::Labels, "--labels",
                  "Measure each label of this label map separately. - is the incoming array.");
    usage.add(labelOptions_.options());
    usage.addFile(FileKind::Labels, "--mask",
                  "Measure only where this mask is neither 0 nor NaN, in any layer. - is the "
                  "incoming array.");
    usage.add(
        "--values", "FILE",
        "Measure this file instead of the incoming array, which is then the labels or the mask.",
        [this](const Words& words) { files.arrays[0].name = words[0]; });
    usage
        .add("-p,--percentiles", "P...", "Percentiles to add, from 0 to 100. 50 is the median.",
             [this](const Words& words) {
               std::ranges::transform(words, std::back_inserter(percents_), parsePercent);
             })
        .mayRepeat = true;
    usage.add("--shape", "", "Add each label's area, sphericity, diameter, axes and peak.",
              setTrue(measuresShape_));
    usage.add(formatOptions(*this));
    usage.add(channelAxisOption(hints_));
    usage.example("The range, mean and quartiles of a volume:",
                  "gput stats -i data/txs.nrrd -p 25 50 75");
    usage.example("The volume above a threshold, and where it lies:",
                  "gput calc 'x > otsu(x)' -i data/txs.nrrd then stats --labels -");
    usage.example(
        "Only some organs, as a table for a spreadsheet:",
        "gput stats -i data/ct.nrrd --labels data/organs.seg.nrrd --show '*lung*' -o lungs.csv");
    usage.example("Intensities under labels that the chain has made, for a spreadsheet:",
                  "gput calc 'floor(x / 1000)' -i data/txs.nrrd then stats --labels - --values "
                  "data/txs.nrrd --csv");
    usage.example("The shape of each organ:",
                  "gput stats --shape --labels - -i data/organs.seg.nrrd");
    usage.input = MainInput::Shared;
  }

  void check() override {
    if (percents_.size() > kMostPercents)
      throw UsageError("-p takes at most {} numbers", kMostPercents);
    const bool hasLabels = files.find("--labels").has_value();
    if (labelOptions_.isGiven() && !hasLabels) {
      throw UsageError("--names, --show and --hide apply to a label map; give it with --labels");
    }
    if (measuresShape_ && !hasLabels) {
      throw UsageError(
          "--shape measures labels; give them with --labels, or --labels - if they are the input");
    }
    std::vector<Column> columns{{"file", true, true},
                                {"channel", true},
                                {"label", !hasLabels},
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
    if (hasLabels) {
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
    // A program may count the columns of CSV, so there it comes after the older ones.
    columns.insert(isAligned() ? columns.begin() + 2 : columns.end(),
                   {{"channel_name", true, true}, {"frame", true}});
    if (measuresShape_) {
      columns.insert(columns.end(), {{"surface_area"},
                                     {"sphericity"},
                                     {"diameter"},
                                     {"major_axis"},
                                     {"middle_axis", true},
                                     {"minor_axis"},
                                     {"touches_edge"},
                                     {"peak_x"},
                                     {"peak_y"},
                                     {"peak_z", true}});
    }
    using enum TableFormat;
    table_.emplace(isAligned() ? Aligned : (format == ReportFormat::Csv ? Csv : JsonRows),
                   std::move(columns));
  }

  Report measure(Graph& graph, JobIo& job) override {
    ops::noteGuessedChannels(graph, job.input->header(), hints_);
    ops::RegionParams request{job.input, hints_, job.array("--labels"), job.array("--mask")};
    SegmentNames names;
    if (const Array labels = request.labels) {
      ops::refuseColoursAsLabels(labels);
      names = labelOptions_.withTable(job, segmentNames(labels->header()));
      // An array that is its own labels must stay so, for each layer to be paired with itself.
      const Array shown = labelOptions_.select(graph, labels, names);
      for (Array* const use : {&request.array, &request.labels, &request.mask}) {
        if (*use == labels) *use = shown;
      }
    }
    const Header& header = request.array->header();
    if (measuresShape_) ops::checkMeasurable(Geometry(header, Axes(header, hints_).space));
    if (measuresShape_) ops::refuseSingleSliceSegmentation(request.array);
    request.isReadAgain = measuresShape_;
    graph.retainOnly({});
    ops::Regions found(graph, request, percents_);
    graph.retainOnly({});
    std::vector<ops::Shape> outlines =
        measuresShape_ ? ops::findShapes(graph, found) : std::vector<ops::Shape>();
    return {[this, request, names, regions = std::move(found),
             shapes = std::move(outlines)](const ReportContext& context) {
      const StatsRows rows(regions, percents_.size(), request, names, isAligned(), shapes);
      table_->addRows(context, context.file.empty() ? request.array->name : context.file,
                      rows.count(), std::cref(rows));
      return std::string();
    }};
  }

  void noteFailure(const std::string& file, const std::string& message) override {
    table_->addFailure(file, message);
  }

  std::string summary() override { return table_->close(); }

  [[nodiscard]] bool isAligned() const { return format == ReportFormat::Text; }

  std::vector<double> percents_;
  bool measuresShape_ = false;
  AxisHints hints_;
  LabelOptions labelOptions_;
  std::optional<ReportTable> table_;
};

const Verb kStatsVerb("stats", Group::Measure, create<Stats>, kEveryday);

}  // namespace
}  // namespace gput::cmds
