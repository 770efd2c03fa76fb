#include "cmds/parsing/label_options.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "base/words.h"
#include "ops/pointwise/appearance.h"
#include "ops/rearrange/reshape.h"
#include "ops/segment/recognition.h"
#include "ops/segment/selection.h"

namespace gput::cmds {
namespace {

using ops::kEveryLayer;

constexpr size_t kMostSuggestedNames = 5;

[[noreturn]] void refuseLabelName(const std::string& word, const SegmentNames& names) {
  if (names.empty()) {
    throw Error(
        "its labels have no names, so \"{}\" is unknown; give numbers, or a table with --names",
        word);
  }
  std::string typed = lowercase(word);
  std::erase(typed, '*');
  std::set<std::pair<size_t, std::string>> ranked;
  for (const auto& [place, name] : names) {
    const std::string known = lowercase(name);
    ranked.emplace(known.find(typed) != kNowhere ? 0 : editDistance(typed, known), name);
  }
  const size_t nearest = ranked.begin()->first;
  const bool isNear = nearest <= std::max<size_t>(2, typed.size() / 3);
  Words suggested;
  for (const auto& [distance, name] : ranked) {
    if (suggested.size() == kMostSuggestedNames || (isNear && distance > nearest)) break;
    suggested.push_back('"' + name + '"');
  }
  throw Error("no label is named \"{}\"; {} {}{}{}", word,
              isNear ? "did you mean" : "the nearest names are", fmt::join(suggested, ", "),
              isNear ? "?" : "",
              word.find(',') != kNowhere ? " (separate labels with spaces, not commas)" : "");
}

// Only * is special, since names may hold brackets, question marks and backslashes.
std::string patternOfName(std::string_view word) {
  std::string pattern;
  for (const char letter : word) {
    if (letter == '[' || letter == '?' || letter == '\\') pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

ops::LabelSet labelsNamed(const std::string& word, const SegmentNames& names) {
  // "7" is always a number, but "007" may be a name.
  const std::optional<long double> number = toWideInteger(word);
  if (number && fmt::format("{:.0f}", *number) == word) return {{kEveryLayer, *number}};
  for (const bool isPattern : {false, true}) {
    for (const bool ignoresCase : {false, true}) {
      const std::string typed = ignoresCase ? lowercase(word) : word;
      const std::string pattern = patternOfName(typed);
      ops::LabelSet found;
      for (const auto& [place, name] : names) {
        const std::string known = ignoresCase ? lowercase(name) : name;
        if (isPattern ? matchesPattern(known, pattern) : known == typed) found.insert(place);
      }
      if (!found.empty()) return found;
    }
  }
  if (!number) refuseLabelName(word, names);
  return {{kEveryLayer, *number}};
}

ops::LabelSet labelsNamed(const Words& words, const SegmentNames& names) {
  ops::LabelSet all;
  for (const std::string& word : words) all.merge(labelsNamed(word, names));
  return all;
}

// A row of the table styles its label in each layer that has segments, and always in the first.
void addTableStyles(const NameTable& table, Header& header) {
  BySegment<SegmentStyle> styles = segmentStyles(header);
  std::set<int64_t> layers{0};
  for (const auto& [place, style] : styles) layers.insert(place.first);
  const ColourTable palette = paletteOf(header);
  for (const auto& [label, row] : table) {
    if (label == 0) continue;
    for (const int64_t layer : layers) {
      const auto [entry, isNew] = styles.try_emplace({layer, label});
      SegmentStyle& style = entry->second;
      if (isNew && label > 0 && label < palette.size()) {
        // As without a table, a palette's black does not count, since it would not show.
        const Vector3 colour = palette[static_cast<size_t>(label)].shares();
        if (colour != Vector3{}) style.colour = colour;
      }
      if (row.name) style.name = row.name;
      if (row.colour) style.colour = row.colour;
    }
  }
  setSegments(header, styles);
}

}  // namespace

Options LabelOptions::options() {
  Option names = fileOption(
      FileKind::Raw, "--names",
      "A table of the labels' names and colours: FreeSurfer's, ITK-SNAP's, Slicer's, a BIDS "
      "dseg.tsv, or any CSV or TSV of numbers and names. It overrules the label map's own.");
  names.set = [this](const Words& words) { tableName_ = words[0]; };
  const auto listOption = [](std::string name, std::string help, Words& list) {
    return Option{
        .names = std::move(name),
        .values = "L...",
        .help = std::move(help),
        .set = [&list](const Words& words) { list.insert(list.end(), words.begin(), words.end()); },
        .mayRepeat = true};
  };
  return {
      names,
      listOption("--show", "Keep only these labels: numbers, names, or patterns such as 'rib_*'.",
                 shown_),
      listOption("--hide", "Leave out these labels, given as for --show.", hidden_)};
}

bool LabelOptions::isGiven() const { return tableName_ || !shown_.empty() || !hidden_.empty(); }

Array LabelOptions::apply(Graph& graph, const JobIo& job, Array labels) const {
  if (!isGiven()) return labels;
  labels = ops::takeIndicesAsLabels(graph, labels);
  ops::refuseColoursAsLabels(labels);
  labels = select(graph, labels, withTable(job, segmentNames(labels->header())));
  Header header = labels->header();
  if (tableName_) addTableStyles(tableFor(job), header);
  markValues(header, ValueKind::Labels);
  return ops::withHeader(graph, labels, std::move(header));
}

SegmentNames LabelOptions::withTable(const JobIo& job, SegmentNames names) const {
  if (!tableName_) return names;
  const NameTable& table = tableFor(job);
  SegmentNames merged;
  std::map<long double, std::string> replaced;
  for (auto& [place, name] : names) {
    const auto row = table.find(place.second);
    if (row == table.end() || !row->second.name) {
      merged[place] = std::move(name);
    } else if (const std::string& other = replaced.try_emplace(place.second, name).first->second;
               other != name) {
      throw Error(
          "label {:.0f} is \"{}\" in one layer and \"{}\" in another, and the table could mean "
          "either; remove its row, or take one layer with `slice`",
          place.second, other, name);
    }
  }
  for (const auto& [label, row] : table) {
    if (row.name) merged[{kEveryLayer, label}] = *row.name;
  }
  return merged;
}

Array LabelOptions::select(Graph& graph, Array labels, const SegmentNames& names) const {
  if (!shown_.empty()) labels = ops::keepLabels(graph, labels, labelsNamed(shown_, names));
  if (!hidden_.empty()) labels = ops::removeLabels(graph, labels, labelsNamed(hidden_, names));
  return labels;
}

const NameTable& LabelOptions::tableFor(const JobIo& job) const {
  const Words& given = job.files.rawInputs;
  const std::string& path =
      job.rawPaths.at(std::ranges::find(given, tableName_.value_or("")) - given.begin());
  if (tablePath_ != path) {
    table_ = readNameTable(path);
    tablePath_ = path;
  }
  return table_;
}

std::string_view nameOfLabel(const SegmentNames& names, int64_t layer, long double label) {
  auto found = names.find({layer, label});
  if (found == names.end()) found = names.find({kEveryLayer, label});
  return found == names.end() ? std::string_view() : found->second;
}

}  // namespace gput::cmds
