#include "io/formats/dicom/volume.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/formats/dicom/frame_reader.h"
#include "io/formats/dicom/properties.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

[[noreturn]] void refuseUneven(const std::vector<Frames>& groups) {
  const std::vector<double> gaps = gapsBetween(groups);
  std::vector<double> sorted = gaps;
  std::ranges::sort(sorted);
  const double usual = sorted[(sorted.size() - 1) / 2];
  const size_t odd =
      std::ranges::max_element(gaps, {}, [&](double gap) { return std::abs(gap - usual); }) -
      gaps.begin();
  throw Error(
      "the slices are uneven, or some are missing: {} and {} are {:.4g} mm apart, but others "
      "{:.4g} mm; `gput reslice --upright` takes each from its true place",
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

// Time points that were taken at slightly different positions would pass for uneven slices.
void checkTimePointsStay(const std::vector<Frames>& groups) {
  std::set<double> passed;
  for (size_t i = 1; i < groups.size(); ++i) {
    const Frame& frame = *groups[i][0];
    const Frame& before = *groups[i - 1][0];
    if (frame.moment.phase == before.moment.phase) continue;
    passed.insert(before.moment.phase);
    if (!passed.contains(frame.moment.phase)) continue;
    throw Error("the time points have their slices at different positions, as {} and {} do",
                before.name(), frame.name());
  }
}

// Some anonymisers give every file a value of its own, which then says nothing.
void checkShared(const Frames& frames, std::string Instance::*identifier, std::string_view what) {
  std::map<std::string_view, const Instance*> firstWith;
  bool isRepeated = false;
  for (const Frame* frame : frames) {
    const Instance* const file = frame->file;
    if ((file->*identifier).empty()) continue;
    isRepeated |= firstWith.try_emplace(file->*identifier, file).first->second != file;
  }
  if (firstWith.size() < 2 || !isRepeated) return;
  throw Error("{} and {} are in one series, but have different {}", firstWith.begin()->second->name,
              firstWith.rbegin()->second->name, what);
}

// The other slices show that the rescale was lost, and is not the identity.
void checkRescales(const Frames& frames) {
  const auto bare = std::ranges::find(frames, false, &Frame::statesRescale);
  const auto isOffset = [](const Frame* frame) { return frame->intercept != 0; };
  if (bare != frames.end() && std::ranges::any_of(frames, isOffset))
    throw Error("{}it has no RescaleIntercept, though other slices do", (*bare)->context());
}

}  // namespace

Volume::Volume(const Frames& all, bool mayBeUneven) {
  checkShared(all, &Instance::patientId, "patient IDs");
  checkShared(all, &Instance::frameOfReference, "frames of reference");
  std::vector<Frames> groups = groupByPosition(all);
  std::optional<SliceLine> line;
  if (all[0]->plane) {
    line.emplace(groups, std::ssize(groups) - 1);
    slicePositions = placeSlices(groups, *line);
  }
  copies = sortIntoVolumes(groups);
  if (!slicePositions.empty()) {
    checkTimePointsStay(groups);
    if (!mayBeUneven) refuseUneven(groups);
  }
  checkRescales(all);
  const Frames& repeats = groups[0];
  for (size_t i = 0; i < repeats.size(); ++i) {
    for (const Frames& group : groups) frames.push_back(group[i]);
  }

  const Frame& first = *frames[0];
  header = headerOfGrid(first, typeOfValues(all), line ? &*line : nullptr, std::ssize(groups));
  addProperties(frames, header);
  addRepeatAxes(repeats, header);
  // The frames of one file may be slices that have a spacing, but no place in the patient.
  if (Axis& last = header.axes.back(); !line && repeats.size() > 1 && last.label.empty() &&
                                       first.pixelSpacing && first.sliceSpacing > 0) {
    last = {.size = last.size, .spacing = first.sliceSpacing, .kind = "domain", .unit = "mm"};
  }
  header.checkSampleCount();

  if (isDiffusion(repeats))
    notes.emplace_back("diffusion gradients are not read from DICOM; `dcm2niix` gives them");
  // PET states the most slices that a series may have, which is usually how many it has.
  if (first.file->statedSlices > static_cast<double>(groups.size()) && groups.size() > 1) {
    notes.push_back(fmt::format("it has {} of the {} slices that its NumberOfSlices allows",
                                groups.size(), first.file->statedSlices));
  }
}

}  // namespace gput::io::dicom
