#include "io/formats/dicom/series.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

std::string identityOf(const Instance& file) {
  return file.seriesUid.empty() ? file.studyUid + '/' + file.folder : file.seriesUid;
}

// A segmentation, a dose, or a picture with no position such as a radiograph, is a whole image.
bool standsAlone(const Frame& frame) {
  const Instance& file = *frame.file;
  return !frame.plane || file.segmentation || (file.modality == "RTDOSE" && file.frames.size() > 1);
}

// What the frames of one array share exactly, but for their series.
auto layoutOf(const Frame& frame) {
  const Instance& file = *frame.file;
  const PixelFormat& format = file.format;
  const bool isColour = !format.isGrey();
  return std::tuple(
      file.seriesNumber, format.columns, format.rows, std::min(format.model, ColourModel::Rgb),
      isColour ? format.bitsAllocated : 0, format.model == ColourModel::Palette,
      format.palette.hasWords, frame.plane.has_value(), hasType(frame, "LOCALIZER"),
      file.segmentation ? std::string_view() : std::string_view(frame.stackId),
      std::string_view(!standsAlone(frame)             ? ""
                       : file.concatenationUid.empty() ? std::string_view(file.path)
                                                       : std::string_view(file.concatenationUid)));
}

// True if their orientations and spacings agree to within rounding.
bool areParallel(const Frame& a, const Frame& b) {
  constexpr double kRounding = 3e-4;
  if (!a.plane || !a.pixelSpacing || !b.plane || !b.pixelSpacing)
    return a.pixelSpacing == b.pixelSpacing;
  const auto differs = [&](size_t i) {
    return std::abs((*a.pixelSpacing)[i] / (*b.pixelSpacing)[i] - 1);
  };
  return std::max({length(a.plane->alongRow - b.plane->alongRow),
                   length(a.plane->downColumn - b.plane->downColumn), differs(0), differs(1)}) <
         kRounding;
}

void checkCount(size_t count) {
  if (count <= kMaxDicomImages) return;
  throw Error("it is over the limit of {} images; name a folder or a file within it",
              kMaxDicomImages);
}

std::vector<Series> groupFrames(const Collection& files) {
  std::vector<Series> all;
  std::map<std::pair<std::string, decltype(layoutOf({}))>, std::vector<size_t>> alike;
  for (const auto& file : files.instances) {
    for (const Frame& frame : file->frames) {
      std::vector<size_t>& candidates = alike[{identityOf(*file), layoutOf(frame)}];
      auto found = std::ranges::find_if(
          candidates, [&](size_t i) { return areParallel(*all[i].frames[0], frame); });
      if (found == candidates.end()) {
        found = candidates.insert(found, all.size());
        all.push_back({file.get()});
        checkCount(all.size());
      }
      all[*found].frames.push_back(&frame);
    }
  }
  return all;
}

template <class KeyOf>
std::vector<Series> splitBy(const Series& series, const KeyOf& keyOf) {
  std::map<decltype(keyOf(*series.frames[0])), Series> parts;
  for (const Frame* frame : series.frames)
    parts.try_emplace(keyOf(*frame), Series{frame->file}).first->second.frames.push_back(frame);
  std::vector<Series> all;
  all.reserve(parts.size());
  for (auto& [key, part] : parts) all.push_back(std::move(part));
  return all;
}

// True if the acquisitions of a series, each a stack of slices, do not make one grid together.
bool areSeparatePasses(const std::vector<Frames>& groups, const std::vector<Series>& passes) {
  std::map<size_t, size_t> groupsOfSize;
  size_t usual = 0;
  for (const Frames& group : groups) usual = std::max(usual, ++groupsOfSize[group.size()]);
  // One odd position is more likely a lost slice, and many passes are more likely time points.
  constexpr size_t kMostPasses = 8;
  if (groupsOfSize.size() > 1) return groups.size() - usual > 1 && passes.size() <= kMostPasses;
  if (groups[0].size() > 1) return false;

  // Passes that follow each other make one stack, and so do those that MR interleaves evenly.
  size_t changes = 0;
  bool areEven = true;
  const SliceLine line(groups, std::ssize(groups) - 1);
  for (size_t i = 1; i < groups.size(); ++i) {
    changes += groups[i][0]->moment.acquisitionNumber != groups[i - 1][0]->moment.acquisitionNumber;
    areEven &= line.isAt(*groups[i][0], static_cast<double>(i));
  }
  return changes >= passes.size() && (!areEven || passes[0].first->modality == "CT");
}

// Where frames overlap, some may be other images and not later ones: the magnitude and the phase,
// water and fat, or passes that cover different ranges.
std::vector<Series> splitRepeats(const Series& series) {
  if (standsAlone(*series.frames[0])) return {series};
  const std::vector<Frames> groups = groupByPosition(series.frames);
  const auto mixesTypes = [](const Frames& group) {
    return std::ranges::any_of(group,
                               [&](const Frame* frame) { return frame->type != group[0]->type; });
  };
  if (std::ranges::any_of(groups, mixesTypes))
    return splitBy(series, [](const Frame& frame) { return std::string_view(frame.type); });

  std::vector<Series> passes =
      splitBy(series, [](const Frame& frame) { return frame.moment.acquisitionNumber; });
  if (passes.size() == 1) return passes;
  for (Series& pass : passes) {
    const size_t positions = groupByPosition(pass.frames).size();
    if (positions < 2 || positions < pass.frames.size()) return {series};
    pass.part = fmt::format("acquisition {}", pass.frames[0]->moment.acquisitionNumber);
  }
  return areSeparatePasses(groups, passes) ? passes : std::vector{series};
}

auto instanceNumbersOf(const Series& series) {
  const auto [first, last] = std::ranges::minmax_element(
      series.frames, {}, [](const Frame* frame) { return frame->moment.instanceNumber; });
  return std::pair((*first)->moment.instanceNumber, (*last)->moment.instanceNumber);
}

// Some CT scanners give each volume of a dynamic scan a series UID of its own. The volumes keep one
// series number, and their instance numbers run on.
bool continues(const Series& earlier, const Series& later) {
  const Frame& a = *earlier.frames[0];
  const Frame& b = *later.frames[0];
  if (standsAlone(a) || !a.file->seriesNumber || layoutOf(a) != layoutOf(b) ||
      identityOf(*a.file) == identityOf(*b.file) || a.file->studyUid != b.file->studyUid ||
      a.file->description != b.file->description || a.type != b.type || !areParallel(a, b) ||
      (a.moment.acquisitionNumber >= b.moment.acquisitionNumber &&
       a.moment.acquisitionTime >= b.moment.acquisitionTime) ||
      instanceNumbersOf(earlier).second >= instanceNumbersOf(later).first) {
    return false;
  }
  Frames both = earlier.frames;
  both.insert(both.end(), later.frames.begin(), later.frames.end());
  return groupByPosition(both).size() <= std::max(earlier.frames.size(), later.frames.size());
}

// A file with no frames is damaged, or is of a kind that is not read, or is no image at all.
void addTroubles(const Collection& files, std::vector<Series>& all) {
  std::multimap<std::string, size_t> byUid;
  std::multimap<std::string, size_t> byFolder;
  for (size_t i = 0; i < all.size(); ++i) {
    if (standsAlone(*all[i].frames[0]) && all[i].first->concatenationUid.empty()) continue;
    std::set<std::string> uids;
    std::set<std::string> folders;
    for (const Frame* frame : all[i].frames) {
      if (uids.insert(frame->file->seriesUid).second) byUid.emplace(frame->file->seriesUid, i);
      if (folders.insert(frame->file->folder).second) byFolder.emplace(frame->file->folder, i);
    }
  }
  std::set<std::string> listed;
  for (const auto& file : files.instances) {
    if (!file->frames.empty()) continue;
    const std::string trouble = file->context() + file->trouble;
    // Reports and presentation states may share a series with images, but not a class.
    bool isBlamed = false;
    auto [next, end] = file->seriesUid.empty() ? byFolder.equal_range(file->folder)
                                               : byUid.equal_range(file->seriesUid);
    for (; next != end; ++next) {
      Series& series = all[next->second];
      if (!file->sopClass.empty() && file->sopClass != series.first->sopClass) continue;
      if (series.trouble.empty()) series.trouble = trouble;
      isBlamed = true;
    }
    if (!isBlamed && file->isImage && listed.insert(identityOf(*file)).second)
      all.push_back({.first = file.get(), .trouble = trouble});
  }
}

void sortSeries(std::vector<Series>& all) {
  using Key = std::tuple<double, std::string, double, double, std::string, std::string>;
  // Derived series often leave the study's date out.
  std::map<std::string, double> timeOfStudy;
  for (const Series& series : all) {
    double& time = timeOfStudy[series.first->studyUid];
    time = std::max(time, series.first->studyTime);
  }
  std::multimap<Key, Series> sorted;
  for (Series& series : all) {
    const Instance& file = *series.first;
    const bool isEmpty = series.frames.empty();
    sorted.emplace(
        Key(timeOfStudy[file.studyUid], file.studyUid, file.seriesNumber.value_or(INFINITY),
            isEmpty ? 0 : instanceNumbersOf(series).first, file.seriesUid,
            isEmpty ? "" : series.frames[0]->type),
        std::move(series));
  }
  all.clear();
  for (auto& [key, series] : sorted) all.push_back(std::move(series));
}

}  // namespace

std::string Series::name() const {
  Words words;
  if (first->seriesNumber) words.push_back(fmt::format("series {}", *first->seriesNumber));
  if (!first->modality.empty()) words.emplace_back(first->modality);
  if (frames.empty()) return join(words, ", ");
  const Frame& frame = *frames[0];
  if (frame.plane) {
    Vector3 normal = frame.plane->normal();
    for (double& component : normal) component = std::abs(component);
    const std::array kPlanes{"sagittal", "coronal", "axial"};
    words.emplace_back(kPlanes[std::ranges::max_element(normal) - normal.begin()]);
  } else {
    words.emplace_back("no position");
  }
  constexpr std::array<std::array<const char*, 3>, 10> kKinds{{
      {"localizer", "LOCALIZER", "SCOUT"},
      {"phase", "PHASE", "P"},
      {"real", "REAL", "R"},
      {"imaginary", "IMAGINARY", "I"},
      {"water", "WATER", "W"},
      {"fat", "FAT", "F"},
      {"in phase", "IN_PHASE", "IP"},
      {"opposed phase", "OUT_PHASE", "OP"},
      {"ADC", "ADC", "ADC"},
      {"trace", "TRACEW", "ISOTROPIC"},
  }};
  for (const auto& [word, value, other] : kKinds) {
    if (hasType(frame, value) || (first->modality == "MR" && hasType(frame, other)))
      words.emplace_back(word);
  }
  if (!part.empty()) words.push_back(part);
  return join(words, ", ");
}

std::vector<Series> findSeries(const Collection& files) {
  std::vector<Series> parts;
  for (const Series& series : groupFrames(files)) {
    std::ranges::move(splitRepeats(series), std::back_inserter(parts));
    checkCount(parts.size());
  }
  sortSeries(parts);
  std::vector<Series> all;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0 && continues(parts[i - 1], parts[i])) {
      all.back().frames.insert(all.back().frames.end(), parts[i].frames.begin(),
                               parts[i].frames.end());
    } else {
      all.push_back(parts[i]);
    }
  }
  addTroubles(files, all);
  checkCount(all.size());
  sortSeries(all);
  return all;
}

}  // namespace gput::io::dicom
