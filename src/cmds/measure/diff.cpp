#include <fmt/ranges.h>

#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "cmds/parsing/label_options.h"
#include "cmds/parsing/options.h"
#include "cmds/reports/json.h"
#include "cmds/reports/table.h"
#include "ops/rearrange/alignment.h"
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

// JSON holds every whole number of 64 bits, signed or not.
Json labelOf(const ops::Overlap& overlap) {
  return overlap.label < 0 ? Json(static_cast<int64_t>(overlap.label))
                           : Json(static_cast<uint64_t>(overlap.label));
}

Json overlapFacts(const std::vector<ops::Overlap>& overlaps, const SegmentNames& names) {
  Json facts = Json::array();
  for (const ops::Overlap& overlap : overlaps) {
    const std::string_view name = nameOfLabel(names, overlap.layer, overlap.label);
    facts.push_back({{"label", labelOf(overlap)},
                     {"layer", overlap.layer},
                     {"name", name.empty() ? Json() : Json(name)},
                     {"dice", overlap.dice()},
                     {"in_a", overlap.counts[0]},
                     {"in_b", overlap.counts[1]},
                     {"in_both", overlap.counts[2]}});
  }
  return facts;
}

std::string overlapLines(const std::vector<ops::Overlap>& overlaps, const SegmentNames& names) {
  std::string text;
  for (const ops::Overlap& overlap : overlaps) {
    text += "\nlabel " + labelOf(overlap).dump();
    if (overlaps.back().layer > 0) text += fmt::format(" of layer {}", overlap.layer);
    const std::string_view name = nameOfLabel(names, overlap.layer, overlap.label);
    if (!name.empty()) text += fmt::format(" ({})", printable(name));
    text += fmt::format(": Dice {:.6f}; {} in A, {} in B, {} in both", overlap.dice(),
                        overlap.counts[0], overlap.counts[1], overlap.counts[2]);
  }
  return text;
}

// Returns the description without the keys that gput adds by itself, or a label map's palette.
Description toCompare(Description description) {
  uniteExtents(description.header);
  Words ignored{kValueKindKey, kWidenedKey, kResolutionKey};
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
        "same grid. Labels are paired by value, and by layer in a .seg.nrrd.",
        "-o writes a picture over the first two spatial axes, white where any voxel differs. The "
        "exit status is 0 if the arrays are the same, 1 if they differ, and 2 on an error."};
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
    usage.add(labelOptions_.options());
    usage
        .add("--ignore", "KEY...", "Header fields or keys to ignore, as 'space origin' or 'ITK_*'.",
             [this](const Words& words) { std::ranges::copy(words, std::back_inserter(ignored_)); })
        .mayRepeat = true;
    usage.add("-q,--quiet", "", "Print nothing when they are the same.", setTrue(isQuiet_));
    usage.add("-x,--exit", "", "Exit with 1 when they differ, even when called as `unu`.",
              setTrue(exits_));
    usage.add(jsonOption(json_));
    usage.example("Check that compression changes nothing:",
                  "gput copy -e bzip2 -i data/txs.nrrd | gput diff - data/txs.nrrd");
    usage.example(
        "See how well a smoothed volume's labels agree with the sharp one's:",
        "gput calc 'floor(x / 1000)' -i data/txs.nrrd -o sharp.nrrd && gput filter -k median:3 -i "
        "data/txs.nrrd then calc 'floor(x / 1000)' then diff - sharp.nrrd --labels || true");
    usage.input = MainInput::None;
  }

  void check() override {
    if (labelOptions_.isGiven() && !comparesLabels_) {
      throw UsageError("--names, --show and --hide apply to label maps; add --labels");
    }
    if (comparesLabels_) files.arrays[0].kind = files.arrays[1].kind = FileKind::Labels;
  }

  Report measure(Graph& graph, JobIo& job) override {
    std::vector<Array> inputs = job.arrays;
    SegmentNames names;
    if (comparesLabels_) {
      std::ranges::for_each(inputs, ops::refuseColoursAsLabels);
      names = segmentNames(inputs[1]->header());
      names.merge(segmentNames(inputs[0]->header()));
      names = labelOptions_.withTable(job, std::move(names));
      for (Array& labels : inputs) labels = labelOptions_.select(graph, labels, names);
    }
    std::array pair{inputs[0], inputs[1]};
    if (!dataOnly_ && !policies.pairsByPosition) {
      const ops::Aligned aligned = ops::alignTo(graph, inputs[1], inputs[0]);
      if (aligned.coincides) pair[1] = aligned.array;
    }
    if (!comparesLabels_ && !job.writesArray) graph.retainOnly({});
    const std::optional<ops::Differences> found = ops::compare(graph, pair, tolerance_);
    const Array picture = ops::markDifferences(graph, pair, tolerance_);
    const auto overlaps =
        comparesLabels_ ? ops::findOverlaps(graph, inputs) : std::vector<ops::Overlap>();
    return {[this, inputs = job.arrays, found, overlaps, names](const ReportContext& context) {
              return report(context, toCompare(context.describe(inputs[0])),
                            toCompare(context.describe(inputs[1])), found, overlaps, names);
            },
            picture};
  }

  int exitStatus(bool succeeded) override {
    if (!succeeded) return kTrouble;
    return allSame_ || (policies.printsForScripts && !exits_) ? 0 : kDifferent;
  }

  std::string report(const ReportContext& job, const Description& a, const Description& b,
                     const std::optional<ops::Differences>& found,
                     const std::vector<ops::Overlap>& overlaps, const SegmentNames& names) {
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
    for (const std::string& field : fields) text += "\n" + field;
    if (comparesLabels_) {
      if (json_) {
        facts["labels"] = overlapFacts(overlaps, names);
      } else {
        text += overlapLines(overlaps, names);
      }
    }
    if (job.isBatch) facts["file"] = job.file;
    if (json_) return textOf(facts);
    if (same && isQuiet_) return {};
    return (policies.printsForScripts ? asOneLine(same, text) : text) + '\n';
  }

  [[nodiscard]] std::string asOneLine(bool same, const std::string& text) const {
    const std::string start = dataOnly_ ? "unu diff: data values " : "unu diff: nrrds ";
    if (!same)
      return start + "differ: " + join(split(text.substr(text.find(": ") + 2), '\n'), "; ");
    if (tolerance_.absolute == 0) return start + "are the same";
    return fmt::format("{}are same or within {:g} of each other", start, tolerance_.absolute);
  }

  ops::Tolerance tolerance_;
  Words ignored_;
  LabelOptions labelOptions_;
  bool dataOnly_ = false;
  bool comparesLabels_ = false;
  bool isQuiet_ = false;
  bool exits_ = false;
  bool json_ = false;
  bool allSame_ = true;
};

const Verb kDiffVerb("diff", Group::Measure, create<Diff>);

}  // namespace
}  // namespace gput::cmds
