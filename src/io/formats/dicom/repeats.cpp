#include "io/formats/dicom/repeats.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "array/axes/axes.h"
#include "array/keys/keys.h"
#include "base/error.h"
#include "io/formats/dicom/instance.h"

namespace gput::io::dicom {
namespace {

// The unit is in the label, since NIfTI would take an axis in ms for time.
constexpr const char* kEchoLabel = "echo time (ms)";

using Repeats = std::span<const Frame* const>;

bool isNear(double a, double b) {
  return std::abs(a - b) <= 0.1 * std::max(std::abs(a), std::abs(b));
}

auto echoOf(const Frame* frame) {
  return std::pair(frame->contrast.echoTime, frame->contrast.echoNumber);
}

// A time with no date is taken to lie within half a day of the other's, so midnight may pass.
Moment momentNear(const Frame& frame, const Frame& other) {
  constexpr double kDay = 86400;
  Moment moment = frame.moment;
  const double offset = moment.acquisitionTime - other.moment.acquisitionTime;
  if (std::max(moment.acquisitionTime, other.moment.acquisitionTime) < kDay)
    moment.acquisitionTime -= kDay * std::round(offset / kDay);
  return moment;
}

bool areDistinct(Repeats frames, double Moment::*field) {
  std::set<double> values;
  for (const Frame* frame : frames) values.insert(frame->moment.*field);
  return values.size() == frames.size();
}

// True if each frame is a time point of its own, so that unequal echo times are no echoes.
bool areAllTimed(Repeats frames) {
  const auto isFirstEcho = [&](const Frame* frame) {
    return frame->contrast.echoNumber == frames[0]->contrast.echoNumber;
  };
  return std::ranges::all_of(frames, isFirstEcho) &&
         (areDistinct(frames, &Moment::phase) || areDistinct(frames, &Moment::acquisitionNumber));
}

// Sorts the frames at one position by echo and then by time, and moves any copies out.
void sortRepeats(Frames& group, Copies& copies) {
  if (group.size() == 1) return;
  const bool areTimed = areAllTimed(group);
  std::map<std::tuple<std::pair<double, double>, Moment, double, Vector3>, const Frame*> sorted;
  for (const Frame* frame : group) {
    const auto [kept, isNew] = sorted.try_emplace(
        {areTimed ? std::pair(0.0, 0.0) : echoOf(frame), momentNear(*frame, *group[0]),
         frame->contrast.bValue, frame->contrast.gradient},
        frame);
    if (!isNew) copies.emplace(kept->second, frame);
  }
  group.clear();
  for (const auto& [key, frame] : sorted) group.push_back(frame);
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
bool areOfOneVolume(const Frame& one, const Frame& other, bool isRepeated) {
  const Contrast& a = one.contrast;
  const Contrast& b = other.contrast;
  if (a.echoTime != b.echoTime && (a.echoNumber != b.echoNumber || !isNear(a.echoTime, b.echoTime)))
    return false;
  return !isRepeated || (one.moment.phase == other.moment.phase && isNear(a.bValue, b.bValue) &&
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
        return areOfOneVolume(*model[i], *frame, model.size() > 1);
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

// Each position may have lost a frame of another volume. That shows if the slices of a volume share
// an acquisition number, or else a time.
void checkAcquisitions(const std::vector<Frames>& groups) {
  for (const auto field : {&Moment::phase, &Moment::acquisitionNumber, &Moment::acquisitionTime}) {
    if (!areDistinct(groups[0], field)) continue;
    const auto valueOf = [&](const Frame* frame) { return frame->moment.*field; };
    const auto agree = [&](const Frames& a, const Frames& b) {
      return std::ranges::equal(a, b, {}, valueOf, valueOf);
    };
    // Slices that each have a time of their own may share one by chance.
    if (field == &Moment::acquisitionTime &&
        std::ranges::adjacent_find(groups, agree) == groups.end())
      return;
    std::map<double, std::pair<size_t, const Frame*>> volumes;
    for (const Frames& group : groups) {
      for (size_t i = 0; i < group.size(); ++i) {
        const auto [index, other] =
            volumes.try_emplace(valueOf(group[i]), i, group[i]).first->second;
        if (index == i) continue;
        throw Error(
            "slices are missing: {} and {} were acquired together, but would fall in different "
            "volumes",
            other->name(), group[i]->name());
      }
    }
    return;
  }
}

// Temporal positions count up by one. Percentages of a heartbeat do not.
void checkTemporalPositions(const Frames& repeats) {
  const auto stepAt = [&](size_t i) {
    return repeats[i]->moment.phase - repeats[i - 1]->moment.phase;
  };
  bool countsUp = false;
  for (size_t i = 1; i < repeats.size(); ++i) countsUp |= stepAt(i) == 1;
  for (size_t i = 1; i < repeats.size() && countsUp; ++i) {
    if (stepAt(i) < 2) continue;
    throw Error("a volume is missing: temporal position {} is followed by {}, in {}",
                repeats[i - 1]->moment.phase, repeats[i]->moment.phase, repeats[i]->name());
  }
}

// Returns the number of echoes, or 1 unless all have equally many frames.
size_t countEchoes(const Frames& repeats) {
  if (areAllTimed(repeats)) return 1;
  const size_t each = std::ranges::count(repeats, echoOf(repeats[0]), echoOf);
  for (size_t i = 1; i < repeats.size(); ++i) {
    if ((echoOf(repeats[i]) != echoOf(repeats[i - 1])) != (i % each == 0)) return 1;
  }
  return repeats.size() % each == 0 ? repeats.size() / each : 1;
}

// Returns each frame's seconds after the first, by the first clock that runs forward, or nothing.
std::vector<double> timesOf(Repeats repeats) {
  for (const auto clock :
       {&Moment::referenceTime, &Moment::acquisitionTime, &Moment::triggerTime}) {
    std::vector<double> times;
    for (const Frame* frame : repeats) {
      const double time = momentNear(*frame, *repeats[0]).*clock - repeats[0]->moment.*clock;
      times.push_back(std::round(time * 1e5) / 1e5);
    }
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

// Describes the last axis by a setting of the scanner. Returns false if the frames do not differ
// in any.
bool describeSetting(Repeats repeats, Header& header) {
  const std::array<std::pair<double Technique::*, const char*>, 4> kSettings{{
      {&Technique::echoTime, kEchoLabel},
      {&Technique::inversionTime, "inversion time (ms)"},
      {&Technique::flipAngle, "flip angle (deg)"},
      {&Technique::kvp, "tube voltage (kV)"},
  }};
  for (const auto& [setting, label] : kSettings) {
    std::vector<double> values;
    for (const Frame* frame : repeats)
      values.push_back(std::isnan(frame->technique.*setting) ? 0 : frame->technique.*setting);
    if (isNear(std::ranges::min(values), std::ranges::max(values))) continue;
    header.axes.back().label = label;
    setIndexValues(header, values);
    return true;
  }
  return false;
}

// Describes the last axis as time, if anything says that it is.
void describeTimes(Repeats repeats, Header& header) {
  Axis& axis = header.axes.back();
  const Frame& first = *repeats[0];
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
  header.axes.push_back(
      {.size = static_cast<int64_t>(echoes), .kind = "list", .label = kEchoLabel});
  if (repeats[0]->contrast.echoTime <= 0) return;
  std::vector<double> times;
  for (size_t i = 0; i < repeats.size(); i += repeats.size() / echoes)
    times.push_back(repeats[i]->contrast.echoTime);
  setIndexValues(header, times);
}

}  // namespace

Copies sortIntoVolumes(std::vector<Frames>& groups) {
  Copies copies;
  for (Frames& group : groups) sortRepeats(group, copies);
  checkRepeatCounts(groups);
  matchVolumes(groups);
  if (groups[0].size() > 1) checkAcquisitions(groups);
  checkTemporalPositions(groups[0]);
  return copies;
}

void addRepeatAxes(const Frames& repeats, Header& header) {
  const size_t echoes = countEchoes(repeats);
  if (repeats.size() > echoes) {
    const Repeats ofEcho = Repeats(repeats).first(repeats.size() / echoes);
    header.axes.push_back({.size = std::ssize(ofEcho), .kind = "list"});
    if (!isDiffusion(repeats) && !describeSetting(ofEcho, header)) describeTimes(ofEcho, header);
  }
  if (echoes > 1) addEchoAxis(repeats, echoes, header);
}

bool isDiffusion(const Frames& repeats) {
  const auto isWeighted = [](const Frame* frame) {
    return frame->contrast.bValue > 0 || hasType(*frame, "DIFFUSION");
  };
  return repeats.size() > 1 && std::ranges::any_of(repeats, isWeighted);
}

}  // namespace gput::io::dicom
