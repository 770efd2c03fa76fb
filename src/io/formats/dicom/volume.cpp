#include "io/formats/dicom/volume.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "io/formats/dicom/frame_reader.h"
#include "io/formats/dicom/properties.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

auto echoOf(const Frame* frame) {
  return std::pair(frame->contrast.echoTime, frame->contrast.echoNumber);
}

// Sorts the frames at one position by echo and then by time, and moves any copies out.
void sortRepeats(Frames& group, std::multimap<const Frame*, const Frame*>& copies) {
  const auto keyOf = [](const Frame* frame) {
    const Contrast& contrast = frame->contrast;
    return std::tie(contrast.echoTime, contrast.echoNumber, frame->moment, contrast.bValue,
                    contrast.gradient);
  };
  std::ranges::stable_sort(group, {}, keyOf);
  Frames distinct;
  for (const Frame* frame : group) {
    if (!distinct.empty() && keyOf(frame) == keyOf(distinct.back())) {
      copies.emplace(distinct.back(), frame);
    } else {
      distinct.push_back(frame);
    }
  }
  group = std::move(distinct);
}

void checkRepeatCounts(const std::vector<Frames>& groups) {
  const auto [fewest, most] = std::ranges::minmax_element(groups, {}, &Frames::size);
  if (fewest->size() == most->size()) return;
  const auto countOf = [&](size_t size) { return std::ranges::count(groups, size, &Frames::size); };
  if (countOf(most->size()) < countOf(fewest->size()) && fewest->size() == 1) {
    throw Error(
        "{} and {} are at the same position, where other slices are single; a slice is duplicated, "
        "or a second volume is incomplete",
        (*most)[0]->name(), (*most)[1]->name());
  }
  throw Error(
      "a slice is missing or duplicated: there are {} at the position of {}, but {} at that of {}",
      most->size(), (*most)[0]->name(), fewest->size(), (*fewest)[0]->name());
}

// True if two frames at different positions could be slices of one volume.
bool areOfOneVolume(const Contrast& a, const Contrast& b, bool isRepeated) {
  const auto isNear = [](double x, double y) { return std::abs(x - y) <= 0.1 * std::max(x, y); };
  if (a.echoTime != b.echoTime && (a.echoNumber != b.echoNumber || !isNear(a.echoTime, b.echoTime)))
    return false;
  return !isRepeated ||
         (a.phase == b.phase && (a.bValue == b.bValue || isNear(a.bValue, b.bValue)) &&
          length(a.gradient - b.gradient) < 0.05);
}

// Where the instance numbers are in no order, as on some scanners, each position's frames are
// matched to those of the first by what they show.
void matchVolumes(std::vector<Frames>& groups) {
  const Frames& model = groups[0];
  for (Frames& group : groups) {
    for (size_t i = 0; i < model.size(); ++i) {
      const auto next = group.begin() + static_cast<int64_t>(i);
      const auto match = std::find_if(next, group.end(), [&](const Frame* frame) {
        return areOfOneVolume(model[i]->contrast, frame->contrast, model.size() > 1);
      });
      if (match == group.end()) {
        throw Error(
            "a slice is missing: none at the position of {} has the echo or time point of {}",
            group[i]->name(), model[i]->name());
      }
      std::rotate(next, match, match + 1);
    }
  }
}

[[noreturn]] void refuseUneven(const std::vector<Frames>& groups, const Vector3& normal) {
  std::vector<double> gaps;
  for (size_t i = 1; i < groups.size(); ++i)
    gaps.push_back(depthOf(*groups[i][0], normal) - depthOf(*groups[i - 1][0], normal));
  std::vector<double> sorted = gaps;
  std::ranges::sort(sorted);
  const double usual = sorted[(sorted.size() - 1) / 2];
  const size_t odd =
      std::ranges::max_element(gaps, {}, [&](double gap) { return std::abs(gap - usual); }) -
      gaps.begin();
  throw Error(
      "the slices are uneven, or some are missing: {} and {} are {:.4g} mm apart, but others "
      "{:.4g} "
      "mm; `gput reslice --upright` takes each from its true place",
      groups[odd][0]->name(), groups[odd + 1][0]->name(), gaps[odd], usual);
}

// Returns the index of each slice on the line, or nothing if they are evenly spaced.
std::vector<double> placeSlices(const std::vector<Frames>& groups, const SliceLine& line) {
  std::vector<double> indices;
  bool areEven = true;
  for (const Frames& group : groups) {
    for (const Frame* frame : group) {
      if (line.isAt(*frame, static_cast<double>(indices.size()))) continue;
      areEven = false;
      if (line.isAt(*frame, line.indexOf(*frame))) continue;
      throw Error("the slices do not lie on one line: {} is shifted within its plane",
                  frame->name());
    }
    indices.push_back(line.indexOf(*group[0]));
  }
  return areEven ? std::vector<double>() : indices;
}

// Returns the number of echoes, or 1 unless all have equally many frames.
size_t countEchoes(const Frames& repeats) {
  const size_t each = std::ranges::count(repeats, echoOf(repeats[0]), echoOf);
  for (size_t i = 1; i < repeats.size(); ++i) {
    if ((echoOf(repeats[i]) != echoOf(repeats[i - 1])) != (i % each == 0)) return 1;
  }
  return repeats.size() % each == 0 ? repeats.size() / each : 1;
}

// Returns each frame's seconds after the first, by the first clock that runs forward, or nothing.
std::vector<double> timesOf(std::span<const Frame* const> repeats) {
  for (const auto clock :
       {&Moment::referenceTime, &Moment::acquisitionTime, &Moment::triggerTime}) {
    std::vector<double> times;
    for (const Frame* frame : repeats)
      times.push_back(std::round((frame->moment.*clock - repeats[0]->moment.*clock) * 1e5) / 1e5);
    if (std::ranges::adjacent_find(times, std::greater_equal()) == times.end()) return times;
  }
  return {};
}

// These are 3D Slicer's keys for a sequence, which gput keeps true.
void setIndexValues(Header& header, const std::vector<double>& values) {
  const size_t axis = header.axes.size() - 1;
  setKey(header, fmt::format("axis {} index type", axis), "numeric");
  setKey(header, fmt::format("axis {} index values", axis),
         fmt::format("{}", fmt::join(values, " ")));
}

// Adds the axis for the frames of one position and echo. It is time if they differ in nothing else.
void addRepeatAxis(std::span<const Frame* const> repeats, bool isDiffusion, Header& header) {
  Axis& axis = header.axes.emplace_back(Axis{.size = std::ssize(repeats), .kind = "list"});
  const Frame& first = *repeats[0];
  const auto differs = [&](const Frame* frame) {
    return echoOf(frame) != echoOf(&first) ||
           std::abs(frame->technique.inversionTime - first.technique.inversionTime) > 0 ||
           std::abs(frame->technique.flipAngle - first.technique.flipAngle) > 0;
  };
  if (isDiffusion || std::ranges::any_of(repeats, differs)) return;
  const std::vector<double> times = timesOf(repeats);
  const double repetition = first.technique.repetitionTime / 1000;
  const bool hasRepetition = first.file->isEchoPlanar && repetition > 0;
  if (times.empty() && !hasRepetition && first.moment.phase == repeats[1]->moment.phase) return;
  axis.label = kTimeLabel;
  if (times.empty() && !hasRepetition) return;
  axis.unit = "s";
  const double mean =
      times.empty() ? repetition : times.back() / static_cast<double>(axis.size - 1);
  for (size_t i = 0; i < times.size(); ++i) {
    if (std::abs(times[i] / mean - static_cast<double>(i)) > 0.05)
      return setIndexValues(header, times);
  }
  // A scanner's clock is coarser than its repetition time.
  axis.spacing = std::abs(mean / repetition - 1) < 0.01 ? repetition : std::round(mean * 1e6) / 1e6;
}

void addEchoAxis(const Frames& repeats, size_t echoes, Header& header) {
  header.axes.push_back({.size = static_cast<int64_t>(echoes), .kind = "list", .label = "echo"});
  if (repeats[0]->contrast.echoTime <= 0) return;
  std::vector<double> times;
  for (size_t i = 0; i < repeats.size(); i += repeats.size() / echoes)
    times.push_back(repeats[i]->contrast.echoTime);
  header.axes.back().unit = "ms";
  setIndexValues(header, times);
}

}  // namespace

Volume::Volume(const Frames& all, bool mayBeUneven) {
  std::vector<Frames> groups = groupByPosition(all);
  std::optional<SliceLine> line;
  if (all[0]->plane) {
    line.emplace(groups, std::ssize(groups) - 1);
    slicePositions = placeSlices(groups, *line);
  }
  for (Frames& group : groups) sortRepeats(group, copies);
  checkRepeatCounts(groups);
  if (line && !slicePositions.empty() && !mayBeUneven) refuseUneven(groups, line->first.normal());
  matchVolumes(groups);
  const Frames& repeats = groups[0];
  for (size_t i = 0; i < repeats.size(); ++i) {
    for (const Frames& group : groups) frames.push_back(group[i]);
  }

  const Frame& first = *frames[0];
  header = headerOfGrid(first, typeOfValues(all), line ? &*line : nullptr, std::ssize(groups));
  addProperties(frames, header);
  isDiffusion =
      std::ranges::any_of(repeats,
                          [](const Frame* frame) {
                            return frame->contrast.bValue > 0 || hasType(*frame, "DIFFUSION");
                          }) &&
      repeats.size() > 1;
  const size_t echoes = countEchoes(repeats);
  if (repeats.size() > echoes)
    addRepeatAxis(std::span(repeats).first(repeats.size() / echoes), isDiffusion, header);
  if (echoes > 1) addEchoAxis(repeats, echoes, header);
  // The frames of one file may be slices that have a spacing, but no place in the patient.
  if (Axis& last = header.axes.back(); !line && repeats.size() > 1 && last.label.empty() &&
                                       first.pixelSpacing && first.sliceSpacing > 0) {
    last = {.size = last.size, .spacing = first.sliceSpacing, .kind = "domain", .unit = "mm"};
  }
  header.checkSampleCount();
}

}  // namespace gput::io::dicom
