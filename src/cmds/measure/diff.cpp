#include <fmt/ranges.h>

#include "array/geometry/geometry.h"
#include "array/keys/dicom_keys.h"
#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "cmds/parsing/label_options.h"
#include "cmds/parsing/options.h"
#include "cmds/reports/json.h"
#include "cmds/reports/overlap_report.h"
#include "cmds/reports/table.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/alignment.h"
#include "ops/rearrange/sparse_slices.h"
#include "ops/reduce/header_differences.h"
#include "ops/reduce/regions.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

constexpr int kDifferent = 1;
constexpr int kTrouble = 2;

std::vector<int64_t> positionOf(int64_t sample, const Header& header) {
  std::vector<int64_t> position;
  for (const Axis& axis : header.axes) {
    position.push_back(sample % axis.size);
    sample /= axis.size;
  }
  return position;
}

double parseTolerance(const std::string& word) {
  const double tolerance = parseFinite(word);
  if (tolerance < 0) throw UsageError("a tolerance cannot be negative");
  return tolerance;
}

// An atlas's table of names alone may have thousands of keys. JSON lists them all.
Words firstOf(Words fields) {
  constexpr size_t kMostListed = 20;
  if (fields.size() <= kMostListed + 1) return fields;
  const size_t others = fields.size() - kMostListed;
  fields.resize(kMostListed);
  fields.push_back(fmt::format("and {} more fields or keys", others));
  return fields;
}

// Returns the description without the keys that gput adds by itself, or a label map's palette.
Description toCompare(Description description) {
  uniteExtents(description.header);
  Words ignored{kValueKindKey, kWidenedKey, kResolutionKey, kLostSignKey, kReorderedKey};
  if (isLabelMap(description.header)) ignored.emplace_back(kPaletteKey);
  for (const std::string& key : ignored) {
    std::erase_if(description.fields,
                  [&](const Field& field) { return field.first == key + ":="; });
  }
  for (auto& [name, value] : description.fields) {
    if (!name.ends_with("_Extent:=")) continue;
    value = valueOfKey(description.header, name.substr(0, name.size() - 2)).value_or(value);
  }
  return description;
}

class Diff : public ReportCommand {
  void describe(Usage& usage) override {
    outputUse = OutputUse::Optional;
    makesTable = true;
    usage.summary = "Compare two arrays, or two segmentations";
    usage.keywords = "compare cmp overlap";
    usage.text = {
        "Prints how many voxels differ, the largest error and its index, and the header fields "
        "that differ. Two values agree if |A - B| is at most --abs plus --rel times |B|. NaN "
        "equals NaN. Encoding, byte order, comments, `content` and gput's mark of a mask or label "
        "map are ignored. If B has A's grid with the axes flipped or permuted, voxels are paired "
        "by their world positions, unless --data-only is given.",
        "The tolerances also apply to the origin and directions, with |B| the length of the "
        "vector. A shift of half a voxel always counts as a difference, whatever --abs is.",
        "--labels prints the Dice coefficient of each label except 0. The arrays must be on the "
        "same grid. Labels are paired by value, and by layer in a .seg.nrrd, but a mask of 255 "
        "with one of 1. Labels that --show or "
        "--hide leaves out count as 0 in both arrays; a name may come from either."};
    const Words more{
        "--surface adds how far apart each label's surfaces are, in B's unit, as the "
        "surface-distance package of Nikolov et al. defines them: each piece of a surface counts "
        "by its area. `hausdorff` is the greatest distance from either surface to the other, "
        "`hd95` the greater of their 95th percentiles, `assd` the mean over both together, and "
        "`surface_dice` the share of both that is within the tolerance.",
        "A label that only one array has gets a surface Dice of 0 and infinite distances, which "
        "are inf in CSV and null in JSON.",
        "CSV has a row for each pair of files, or with --labels for each label. --json prints an "
        "object for each pair, and a .json file lists these under `files`. A pair that cannot be "
        "compared gets a row with its `error`. With a suffix other than .csv or .json, -o writes a "
        "picture over the first two spatial axes, white where any voxel differs. The exit status "
        "is 0 if the arrays are the same, 1 if they differ, and 2 on an error."};
    usage.text.insert(usage.text.end(), more.begin(), more.end());
    usage.require(
        fileOption(FileKind::Array, "", "The file to check, or - for the incoming array.", "A"));
    usage.require(fileOption(FileKind::Array, "", "The reference to compare it with.", "B"));
    usage.add("--abs,-eps,--epsilon", "T", "Absolute tolerance. Default: 0.",
              store(tolerance_.absolute, parseTolerance));
    usage.add("--rel", "T", "Relative tolerance. Default: 0.",
              store(tolerance_.relative, parseTolerance));
    usage.add("--data-only,-od,--onlydata", "", "Compare only sizes and values.",
              setTrue(dataOnly_));
    usage.add("--labels", "", "Add the Dice coefficient of each label.", setTrue(comparesLabels_));
    usage.add("--surface", "LENGTH",
              "As --labels, and add the surface distances, with this tolerance for the surface "
              "Dice, as 2mm. A bare number counts voxels, which must then be cubes.",
              store(surfaceTolerance_, parseLength));
    usage.add(labelOptions_.options());
    usage
        .add("--ignore", "KEY...", "Header fields or keys to ignore, as 'space origin' or 'ITK_*'.",
             [this](const Words& words) { std::ranges::copy(words, std::back_inserter(ignored_)); })
        .mayRepeat = true;
    usage.add("-q,--quiet", "", "Print nothing when they are the same.", setTrue(isQuiet_));
    usage.add("-x,--exit", "", "Exit with 1 when they differ, even when called as `unu`.",
              setTrue(exits_));
    usage.add(formatOptions(*this));
    usage.example("Check that compression changes nothing:",
                  "gput copy -e bzip2 -i data/txs.nrrd | gput diff - data/txs.nrrd");
    usage.example(
        "See how well a smoothed volume's labels agree with the sharp one's:",
        "gput calc 'floor(x / 1000)' -i data/txs.nrrd -o sharp.nrrd && gput filter -k median:3 -i "
        "data/txs.nrrd then calc 'floor(x / 1000)' then diff - sharp.nrrd --labels || true");
    usage.example("A table of overlaps and surface distances:",
                  "gput morph dilate -r 1 -i data/organs.seg.nrrd then diff - data/organs.seg.nrrd "
                  "--labels --surface 3mm --csv || true");
    usage.input = MainInput::None;
  }

  void check() override {
    comparesLabels_ |= surfaceTolerance_.has_value();
    if (labelOptions_.isGiven() && !comparesLabels_) {
      throw UsageError("--names, --show and --hide apply to label maps; add --labels");
    }
    if (comparesLabels_) files.arrays[0].kind = files.arrays[1].kind = FileKind::Labels;
    if (format != ReportFormat::Csv) return;
    std::vector<Column> columns{
        {"file"},          {"reference"},         {"same"}, {"samples"}, {"differing"},
        {"largest_error"}, {"header_differences"}};
    for (std::string& name : labelColumns()) columns.push_back({std::move(name)});
    table_.emplace(TableFormat::Csv, std::move(columns));
  }

  [[nodiscard]] Words labelColumns() const {
    return comparesLabels_ ? OverlapReport::columns(surfaceTolerance_.has_value()) : Words();
  }

  Report measure(Graph& graph, JobIo& job) override {
    std::vector<Array> inputs = job.arrays;
    OverlapReport labelled;
    SegmentNames& names = labelled.names;
    const double reach =
        surfaceTolerance_ ? ops::toleranceFor(inputs[1]->header(), *surfaceTolerance_) : 0;
    if (comparesLabels_) {
      std::ranges::for_each(inputs, ops::refuseColoursAsLabels);
      names = segmentNames(inputs[1]->header());
      names.merge(segmentNames(inputs[0]->header()));
      names = labelOptions_.withTable(job, std::move(names));
      for (Array& labels : inputs) labels = labelOptions_.select(graph, labels, names);
    }
    if (comparesLabels_) putOnOneGrid(graph, inputs);
    std::array pair{inputs[0], inputs[1]};
    if (!dataOnly_ && !policies.pairsByPosition) {
      const ops::Aligned aligned = ops::alignTo(graph, inputs[1], inputs[0]);
      if (aligned.coincides) pair[1] = aligned.array;
    }
    if (!comparesLabels_ && !job.writesArray) graph.retainOnly({});
    const std::optional<ops::Differences> found = ops::compare(graph, pair, tolerance_);
    const Array picture = ops::markDifferences(graph, pair, tolerance_);
    if (comparesLabels_) labelled.overlaps = ops::findOverlaps(graph, inputs);
    if (labelled.areMasksOfOneAnd255()) {
      for (Array& mask : inputs) {
        mask = ops::addPointwise(
            graph, {mask, {OP_BELOW, {0.0, ops::Expression(mask)}}, {SampleType::UChar}});
      }
      labelled.overlaps = ops::findOverlaps(graph, inputs);
    }
    if (surfaceTolerance_) {
      labelled.distances = ops::findSurfaceDistances(graph, inputs, labelled.overlaps, reach);
      labelled.unit = Geometry(inputs[1]->header()).unit;
    }
    return {[this, given = job.arrays, found, labels = std::move(labelled)](
                const ReportContext& context) { return report(context, given, found, labels); },
            picture};
  }

  // Resampling one to the other's smaller grid would hide its errors outside that.
  static void putOnOneGrid(Graph& graph, std::vector<Array>& maps) {
    if (isDicomSegmentation(maps[1]->header()))
      maps[1] = ops::withEmptySlices(graph, maps[1], Geometry(maps[0]->header()));
    if (ops::alignTo(graph, maps[0], maps[1]).coincides) return;
    throw Error(
        "{} is on another grid than {}; put both on that of their scan with `gput reslice --like "
        "SCAN`, or if a header is wrong, mend it with `gput geometry --like`",
        maps[0]->name, maps[1]->name);
  }

  void noteFailure(const std::string& file, const std::string& message) override {
    const std::string& name = file.empty() ? files.arrays[0].name : file;
    if (table_) table_->addFailure(name, message);
    if (format == ReportFormat::Json) entries_.push_back({{"file", name}, {"error", message}});
  }

  std::string summary() override {
    if (table_) return table_->close();
    return writesTableFile ? textOf({{"files", std::exchange(entries_, Json::array())}})
                           : takeEntries();
  }

  std::string takeEntries() {
    std::string text;
    for (const Json& entry : std::exchange(entries_, Json::array())) text += textOf(entry);
    return text;
  }

  int exitStatus(bool succeeded) override {
    if (!succeeded) return kTrouble;
    return allSame_ || (policies.printsForScripts && !exits_) ? 0 : kDifferent;
  }

  std::string report(const ReportContext& job, std::span<const Array> pair,
                     const std::optional<ops::Differences>& found, const OverlapReport& labels) {
    const Description a = toCompare(job.describe(pair[0]));
    const Description b = toCompare(job.describe(pair[1]));
    const Words fields =
        ops::headerDifferences(a, b, tolerance_, [&](const std::string& name, bool isKey) {
          const auto matches = [&](const std::string& pattern) {
            return pattern == name || matchesPattern(name, pattern);
          };
          return (!isKey && name == "sizes") ||
                 (!dataOnly_ && std::ranges::none_of(ignored_, matches));
        });
    const int64_t samples = a.header.sampleCount();
    const bool same = fields.empty() && found && found->count == 0;
    allSame_ &= same;

    Json facts{{"same", same},         {"samples", samples},
               {"differing", nullptr}, {"largest_error", nullptr},
               {"at", nullptr},        {"header_differences", fields}};
    std::string text = job.isBatch ? job.file + ": " : "";
    if (found) {
      const std::vector<int64_t> at = positionOf(found->firstLargest, a.header);
      facts["differing"] = found->count;
      facts["largest_error"] = found->largestGap;
      text += fmt::format("{}: {} of {} samples differ", same ? "same" : "different", found->count,
                          samples);
      if (found->largestGap > 0) {
        facts["at"] = at;
        text += fmt::format("; largest error {} at {}", found->largestGap, fmt::join(at, " "));
      }
    } else {
      text += "different: the shapes do not match";
    }
    for (const std::string& field : firstOf(fields)) text += "\n" + field;
    const std::string& file = job.file.empty() ? pair[0]->name : job.file;
    if (table_) {
      const Json ofPair{{"reference", pair[1]->name},
                        {"same", same},
                        {"samples", samples},
                        {"differing", facts["differing"]},
                        {"largest_error", facts["largest_error"]},
                        {"header_differences", join(firstOf(fields), "; ")}};
      addRows(job, file, ofPair, labels);
      return {};
    }
    if (format == ReportFormat::Json) {
      if (comparesLabels_) facts["labels"] = Json::array();
      for (size_t row = 0; row < labels.overlaps.size(); ++row)
        facts["labels"].push_back(labels.facts(row));
      if (job.isBatch || writesTableFile) facts["file"] = file;
      if (writesTableFile) facts["reference"] = pair[1]->name;
      entries_.push_back(std::move(facts));
      return writesTableFile ? "" : takeEntries();
    }
    text += labels.lines();
    if (same && isQuiet_) return {};
    return (policies.printsForScripts ? asOneLine(same, text) : text) + '\n';
  }

  // A pair with no label at all still gets a row.
  void addRows(const ReportContext& job, const std::string& file, const Json& ofPair,
               const OverlapReport& labels) {
    const int64_t rows = std::max<int64_t>(1, std::ssize(labels.overlaps));
    table_->addRows(job, file, rows, [&](int64_t row, CellWriter& cells) {
      cells.values(ofPair);
      if (!labels.overlaps.empty()) return labels.writeCells(row, cells);
      for (size_t left = labelColumns().size(); left > 0; --left) cells.empty();
    });
  }

  [[nodiscard]] std::string asOneLine(bool same, const std::string& text) const {
    const std::string start = dataOnly_ ? "unu diff: data values " : "unu diff: nrrds ";
    if (!same)
      return start + "differ: " + join(split(text.substr(text.find(": ") + 2), '\n'), "; ");
    if (tolerance_.absolute == 0) return start + "are the same";
    return fmt::format("{}are same or within {:g} of each other", start, tolerance_.absolute);
  }

  ops::Tolerance tolerance_;
  std::optional<Length> surfaceTolerance_;
  Words ignored_;
  LabelOptions labelOptions_;
  bool dataOnly_ = false;
  bool comparesLabels_ = false;
  bool isQuiet_ = false;
  bool exits_ = false;
  std::optional<ReportTable> table_;  // for CSV
  Json entries_ = Json::array();      // for JSON, those that are not printed yet
  bool allSame_ = true;
};

const Verb kDiffVerb("diff", Group::Measure, create<Diff>);

}  // namespace
}  // namespace gput::cmds
