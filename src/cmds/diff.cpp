#include <fmt/ranges.h>

#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "cmds/json.h"
#include "cmds/parsing/options.h"
#include "cmds/table.h"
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
    const auto name = names.find({overlap.layer, overlap.label});
    facts.push_back({{"label", labelOf(overlap)},
                     {"layer", overlap.layer},
                     {"name", name == names.end() ? Json() : Json(name->second)},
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
    const auto name = names.find({overlap.layer, overlap.label});
    if (name != names.end()) text += fmt::format(" ({})", printable(name->second));
    text += fmt::format(": Dice {:.6f}; {} in A, {} in B, {} in both", overlap.dice(),
                        overlap.counts[0], overlap.counts[1], overlap.counts[2]);
  }
  return text;
}

// Without what gput adds to a file unasked, nor the colours that a palette gives to labels.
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

class Diff : public Command {
 public:
  Usage usage() override {
    return {
        "diff",
        "Compare two arrays, for golden tests",
        {"Prints how many samples differ, the largest error and where it is, and the header fields "
         "that differ. Samples agree when |A - B| is at most --abs plus --rel times |B|. NaN "
         "equals NaN. Encoding, byte order, comments, `content` and gput's mark of a mask or label "
         "map never count. Where B has A's grid with the axes flipped or permuted, samples are "
         "paired by their places in the world, unless --data-only is given.",
         "The tolerances apply to the geometry too, with |B| the length of a vector. There --abs "
         "never excuses a shift of half a voxel.",
         "--labels adds a line for each label but 0 of either array: its Dice coefficient, which "
         "is twice the samples that have it in both, over the sum of those in A and in B. The "
         "arrays must lie on one grid. Labels are paired by value, and by layer in a .seg.nrrd.",
         "-o writes a picture over the first two spatial axes, white where any sample differs. The "
         "exit status is 0 for the same, 1 for different, and 2 for trouble."},
        {required({"", "A", "A file, or - for the incoming array.", storeText(operands_[0])}),
         required({"", "B", "What it should be.", storeText(operands_[1])}),
         {"--abs,-eps,--epsilon", "T", "Absolute tolerance. Default: 0.",
          store(tolerance_.absolute, parseTolerance)},
         {"--rel", "T", "Relative tolerance. Default: 0.",
          store(tolerance_.relative, parseTolerance)},
         {"--data-only,-od,--onlydata", "", "Compare only sizes and values.", raise(dataOnly_)},
         {"--labels", "", "Add the Dice coefficient of each label.", raise(comparesLabels_)},
         {"--ignore",
          "KEY...",
          "Fields or keys to pass over, as 'space origin' or 'ITK_*'.",
          [this](const Words& words) { std::ranges::copy(words, std::back_inserter(ignored_)); },
          {},
          false,
          true},
         {"-q,--quiet", "", "Print nothing when they are the same.", raise(isQuiet_)},
         {"-x,--exit", "", "Exit with 1 when they differ, even when called as `unu`.",
          raise(exits_)},
         jsonOption(json_)},
        {{"Check that compression changes nothing:",
          "gput copy -e bzip2 -i data/txs.nrrd | gput diff - data/txs.nrrd"},
         {"See how well a smoothed volume's labels agree with the sharp one's:",
          "gput calc 'floor(x / 1000)' -i data/txs.nrrd -o sharp.nrrd && gput filter -k median:3 "
          "-i data/txs.nrrd then calc 'floor(x / 1000)' then diff - sharp.nrrd --labels || true"}}};
  }

  [[nodiscard]] Role role() const override { return Role::Compare; }
  [[nodiscard]] Words operands() const override { return operands_; }

  [[nodiscard]] PaletteUse paletteUse(size_t) const override {
    return comparesLabels_ ? PaletteUse::Labels : PaletteUse::Colours;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    if (comparesLabels_) std::ranges::for_each(inputs, ops::refuseColoursAsLabels);
    std::array pair{inputs[0], inputs[1]};
    if (!dataOnly_ && !setting.asUnu) {
      const ops::Aligned aligned = ops::alignTo(graph, inputs[1], inputs[0]);
      if (aligned.coincides) pair[1] = aligned.array;
    }
    if (!comparesLabels_ && !setting.writesArray) graph.retainOnly({});
    const std::optional<ops::Differences> found = ops::compare(graph, pair, tolerance_);
    Outcome outcome(ops::markDifferences(graph, pair, tolerance_));
    outcome.report = [this, a = inputs[0], b = inputs[1], found,
                      overlaps = comparesLabels_
                                     ? ops::findOverlaps(graph, inputs)
                                     : std::vector<ops::Overlap>()](const ReportContext& job) {
      return report(job, toCompare(job.describe(a)), toCompare(job.describe(b)), found, overlaps);
    };
    return outcome;
  }

  Closing close(bool succeeded) override {
    if (!succeeded) return {kTrouble};
    return {allSame_ || (setting.asUnu && !exits_) ? 0 : kDifferent};
  }

 private:
  std::string report(const ReportContext& job, const Description& a, const Description& b,
                     const std::optional<ops::Differences>& found,
                     const std::vector<ops::Overlap>& overlaps) {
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
      SegmentNames names = segmentNames(b.header);
      names.merge(segmentNames(a.header));
      if (json_) {
        facts["labels"] = overlapFacts(overlaps, names);
      } else {
        text += overlapLines(overlaps, names);
      }
    }
    if (job.isBatch) facts["file"] = job.file;
    if (json_) return textOf(facts);
    if (same && isQuiet_) return {};
    return (setting.asUnu ? asUnuSaysIt(same, text) : text) + '\n';
  }

  [[nodiscard]] std::string asUnuSaysIt(bool same, const std::string& text) const {
    const std::string start = dataOnly_ ? "unu diff: data values " : "unu diff: nrrds ";
    if (!same)
      return start + "differ: " + join(split(text.substr(text.find(": ") + 2), '\n'), "; ");
    if (tolerance_.absolute == 0) return start + "are the same";
    return fmt::format("{}are same or within {:g} of each other", start, tolerance_.absolute);
  }

  Words operands_{"-", "-"};
  ops::Tolerance tolerance_;
  Words ignored_;
  bool dataOnly_ = false;
  bool comparesLabels_ = false;
  bool isQuiet_ = false;
  bool exits_ = false;
  bool json_ = false;
  bool allSame_ = true;
};

}  // namespace

std::unique_ptr<Command> makeDiff() { return std::make_unique<Diff>(); }

}  // namespace gput::cmds
