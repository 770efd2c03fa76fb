#include "io/formats/dicom/segmentation.h"

#include <cmath>
#include <numeric>
#include <set>

#include "array/axes/axes.h"
#include "array/keys/channels.h"
#include "array/values/value_kind.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "io/formats/dicom/properties.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

using Kind = Segmentation::Kind;

// Returns the index of each group on a grid of about this spacing, or nothing if it does not fit.
std::vector<int64_t> indicesOnGrid(const std::vector<Frames>& groups, double spacing) {
  std::vector<int64_t> indices{0};
  for (const double gap : gapsBetween(groups)) {
    const double steps = gap / spacing;
    const double whole = std::round(steps);
    if (!(whole >= 1 && static_cast<double>(indices.back()) + whole < kMaxDicomFrames &&
          std::abs(steps - whole) < 0.1 + whole / 100)) {
      return {};
    }
    indices.push_back(indices.back() + std::llround(whole));
  }
  const SliceLine line(groups, indices.back());
  for (size_t i = 0; i < groups.size(); ++i) {
    for (const Frame* frame : groups[i]) {
      if (!line.isAt(*frame, static_cast<double>(indices[i]))) return {};
    }
  }
  return indices;
}

// True if three gaps in a row are equal and wide, where others are narrower.
bool hasCoarserPart(const std::vector<int64_t>& indices) {
  std::vector<int64_t> gaps(indices.size());
  std::adjacent_difference(indices.begin(), indices.end(), gaps.begin());
  for (size_t i = 3; i < gaps.size(); ++i) {
    if (gaps[i] > 1 && gaps[i] == gaps[i - 1] && gaps[i] == gaps[i - 2])
      return std::ranges::count(gaps, 1) > 0;
  }
  return false;
}

// Since empty slices are left out, the gaps are multiples of the spacing, which need not be stated.
std::vector<int64_t> indicesOf(const std::vector<Frames>& groups) {
  const Frame& first = *groups[0][0];
  if (!first.plane) return {0};
  double leastGap = INFINITY;
  for (const double gap : gapsBetween(groups)) leastGap = std::min(leastGap, gap);
  const bool areEquallyThick = std::ranges::all_of(groups, [&](const Frames& group) {
    return std::abs(group[0]->thickness - first.thickness) <= first.thickness / 100;
  });
  for (const double spacing : {first.sliceSpacing, first.thickness, leastGap}) {
    if (spacing == 0 || !areEquallyThick) continue;
    auto indices = indicesOnGrid(groups, spacing);
    if (!indices.empty() && (first.sliceSpacing > 0 || !hasCoarserPart(indices))) return indices;
  }
  throw Error("the frames of this segmentation do not lie on evenly spaced slices");
}

// Calls visit(pixel, sample) for each sample that is not 0. Most are, so it skips eight at a time.
template <class Visit>
void forEachInside(ConstBytes samples, const Visit& visit) {
  for (size_t start = 0; start < samples.size(); start += 8) {
    if (start + 8 <= samples.size() && loadAs<uint64_t>(samples.subspan(start)) == 0) continue;
    for (size_t i = start; i < std::min(start + 8, samples.size()); ++i) {
      if (samples[i] != std::byte{}) visit(i, static_cast<int>(samples[i]));
    }
  }
}

// What the pixels of some slices show.
struct Survey {
  void add(const Frames& slice, int64_t fullValue, FrameReader& reader) {
    // Each pixel has the number of a list of the segments that cover it.
    std::vector<std::vector<int64_t>> lists(1);
    cover.assign(slice[0]->file->format.pixelCount(), 0);
    for (const Frame* frame : slice) {
      std::vector<uint32_t> extended(lists.size());
      forEachInside(reader.readStored(*frame), [&](size_t pixel, int sample) {
        hasFractions |= sample != fullValue;
        uint32_t& next = extended[cover[pixel]];
        if (next == 0) {
          std::vector<int64_t> list = lists[cover[pixel]];
          for (const int64_t other : list) overlaps.insert(std::minmax(other, frame->segment));
          list.push_back(frame->segment);
          next = static_cast<uint32_t>(lists.size());
          lists.push_back(std::move(list));
        }
        cover[pixel] = next;
      });
    }
  }

  std::set<std::pair<int64_t, int64_t>> overlaps;  // the lesser number first
  bool hasFractions = false;
  std::vector<uint32_t> cover;
};

}  // namespace

LabelVolume::LabelVolume(const Frames& frames) : table_(*frames[0]->file->segmentation) {
  const std::vector<Frames> groups = groupByPosition(frames);
  const std::vector<int64_t> indices = indicesOf(groups);
  for (size_t i = 0; i < groups.size(); ++i) {
    std::map<int64_t, const Frame*> ofSegment;
    for (const Frame* frame : groups[i]) {
      const int64_t segment = table_.kind == Kind::LabelMap ? 0 : frame->segment;
      if (frame->file->format.type != frames[0]->file->format.type || !frame->file->segmentation)
        throw Error("{}it is not of one kind with {}", frame->context(), frames[0]->name());
      if (table_.kind != Kind::LabelMap && !table_.segments.contains(segment))
        throw Error("{}it shows segment {}, which is not described", frame->context(), segment);
      if (const auto [other, isNew] = ofSegment.emplace(segment, frame); !isNew) {
        throw Error(
            "{} and {} show one segment at one position, as for a series; gput reads a "
            "segmentation of one volume",
            other->second->name(), frame->name());
      }
    }
    slices_[indices[i]] = groups[i];
  }
  SampleType type = frames[0]->file->format.type;
  if (table_.kind != Kind::LabelMap) {
    assignLayers();
    type = hasFractions_                           ? SampleType::Float
           : table_.segments.rbegin()->first > 255 ? SampleType::UShort
                                                   : SampleType::UChar;
  }
  std::optional<SliceLine> line;
  if (frames[0]->plane) line.emplace(groups, indices.back());
  header_ = headerOfGrid(*frames[0], type, line ? &*line : nullptr, indices.back() + 1);
  if (layers_ > 1) {
    header_.axes.insert(
        header_.axes.begin(),
        {.size = layers_, .kind = "list", .label = hasFractions_ ? kChannelLabel : ""});
  }
  header_.checkSampleCount();
  if (header_.stride(sliceAxes()) * sizeOf(type) > kMaxDicomFrameBytes)
    throw Error("a slice of its {} layers is over the limit of {} MiB", layers_,
                kMaxDicomFrameBytes >> 20);
  addProperties(frames, header_);
  describeSegments();
}

void LabelVolume::assignLayers() {
  std::vector<const Frames*> slices;
  for (const auto& [index, frames] : slices_) {
    if (frames.size() > 1 || table_.kind == Kind::Fractional) slices.push_back(&frames);
  }
  std::set<std::pair<int64_t, int64_t>> overlaps;
  std::mutex mutex;
  threadPool().parallelFor(std::ssize(slices), false, [&](int64_t begin, int64_t end) {
    FrameReader reader;
    Survey survey;
    for (int64_t i = begin; i < end; ++i) survey.add(*slices[i], table_.fullValue, reader);
    const std::scoped_lock lock(mutex);
    overlaps.merge(survey.overlaps);
    hasFractions_ |= survey.hasFractions && table_.kind == Kind::Fractional;
  });
  // Each segment takes the first layer that no earlier one which it overlaps has taken.
  std::map<int64_t, std::set<int64_t>> taken;
  for (const auto& [segment, style] : table_.segments) {
    int64_t layer = hasFractions_ ? std::ssize(layerOfSegment_) : 0;
    while (taken[segment].contains(layer)) ++layer;
    layerOfSegment_[segment] = layer;
    layers_ = std::max(layers_, layer + 1);
    for (auto pair = overlaps.lower_bound({segment, 0});
         pair != overlaps.end() && pair->first == segment; ++pair)
      taken[pair->second].insert(layer);
  }
}

void LabelVolume::describeSegments() {
  if (hasFractions_) {
    std::vector<Channel> channels;
    for (const auto& [number, style] : table_.segments) {
      Channel& channel = channels.emplace_back();
      if (style.name) channel.setName(*style.name);
      if (!style.colour) continue;
      const auto byte = [&colour = *style.colour](size_t i) {
        return static_cast<int>(std::lround(255 * colour[i]));
      };
      channel.setColour(TableColour::ofBytes(byte(0), byte(1), byte(2)));
    }
    return setChannels(header_, channels);
  }
  BySegment<SegmentStyle> styles;
  for (const auto& [number, style] : table_.segments) {
    if (number == table_.background || (number == 0 && labelOfZero() == 0)) continue;
    styles[{layers_ > 1 ? layerOfSegment_[number] : 0, number == 0 ? labelOfZero() : number}] =
        style;
  }
  setSegments(header_, styles);
  markValues(header_, ValueKind::Labels);
}

// 0 is gput's background. Where a label map has another, its own segment 0 takes that number.
int64_t LabelVolume::labelOfZero() const {
  const auto zero = table_.segments.find(0);
  const bool isReal =
      zero != table_.segments.end() && lowercase(zero->second.name.value_or("")) != "background";
  return isReal ? table_.background : 0;
}

template <class Label>
void LabelVolume::paint(const Frames& frames, FrameReader& reader, Bytes samples) const {
  const auto store = [&](size_t index, auto value) {
    const auto label = static_cast<Label>(value);
    std::memcpy(&samples[index * sizeof label], &label, sizeof label);
  };
  for (const Frame* frame : frames) {
    const ConstBytes stored = reader.readStored(*frame);
    if (table_.kind == Kind::LabelMap) {
      std::ranges::copy(stored, samples.begin());
      const int64_t ofZero = labelOfZero();
      for (size_t i = 0; table_.background != 0 && i < stored.size() / sizeof(Label); ++i) {
        const auto number = static_cast<int64_t>(loadAs<Label>(stored.subspan(i * sizeof(Label))));
        if (number == 0 || number == table_.background) store(i, number == 0 ? ofZero : 0);
      }
      continue;
    }
    const int64_t layer = layerOfSegment_.at(frame->segment);
    forEachInside(stored, [&](size_t pixel, int sample) {
      store(pixel * layers_ + layer, hasFractions_ ? sample / static_cast<double>(table_.fullValue)
                                                   : static_cast<double>(frame->segment));
    });
  }
}

void LabelVolume::readSlice(int64_t slice, FrameReader& reader, Bytes samples) const {
  std::ranges::fill(samples, std::byte{});
  const auto found = slices_.find(slice);
  if (found == slices_.end()) return;
  if (hasFractions_) return paint<float>(found->second, reader, samples);
  if (header_.type == SampleType::UShort) return paint<uint16_t>(found->second, reader, samples);
  paint<uint8_t>(found->second, reader, samples);
}

}  // namespace gput::io::dicom
