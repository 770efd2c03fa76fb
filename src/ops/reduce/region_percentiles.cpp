#include "ops/reduce/region_percentiles.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "ops/partials.h"
#include "ops/programs.h"
#include "ops/reduce/statistics.h"

// Exact selection by repeated histograms: each pass narrows the range of keys in which the sample
// of a given rank lies, until one key is left.

namespace gput::ops {
namespace {

// The windows of a pass share this many words, unless that leaves each with too few.
constexpr int64_t kWindowWords = int64_t{1} << 23;
constexpr int64_t kLeastWindowWords = 8;
constexpr int64_t kMostWindowWords = 65536;
constexpr int64_t kLongestKeyList = 4096;
constexpr int64_t kGpuWordCopies = 16;

struct RankSearch {
  uint64_t first = 0;
  uint64_t last = 0;

  // Among the samples that have those keys.
  uint64_t rank = 0;
  uint64_t count = 0;

  [[nodiscard]] bool isOpen() const { return first < last; }
};

// Each region has two searches for each percentile: for the samples on either side of it.
std::vector<RankSearch> startSearches(const AllTotals& regions,
                                      const std::vector<double>& percents) {
  std::vector<RankSearch> searches;
  searches.reserve(2 * regions.size() * percents.size());
  for (int64_t region = 0; region < regions.size(); ++region) {
    const RegionTotals& totals = regions[region];
    for (const double percent : percents) {
      for (const uint64_t rank : PercentilePlace(percent, totals.count).ranks) {
        RankSearch search{~totals.keys[0], totals.keys[1], rank, totals.count};
        if (rank == 0) search.last = search.first;
        if (rank + 1 == totals.count) search.first = search.last;
        searches.push_back(search);
      }
    }
  }
  return searches;
}

// One pass, which narrows every open search. Its value is whether any is still open.
class KeyCounter : public RegionSweep {
 public:
  KeyCounter(const RegionInputs& inputs, const AllTotals& totals, std::span<RankSearch> searches)
      : RegionSweep(inputs), totals_(totals), searches_(searches) {}

  bool value() { return std::ranges::any_of(searches_, &RankSearch::isOpen); }

 private:
  [[nodiscard]] std::span<RankSearch> searchesOf(Range regions) const {
    const Range own = regions * (std::ssize(searches_) / totals_.size());
    return searches_.subspan(own.begin, own.size());
  }

  // The searches of a region have the same keys, or none in common.
  void listWindows(Range regions) {
    windows_.clear();
    index_ = {};
    index_.reserve(regions.size());
    std::vector<RankSearch> open;
    for (int64_t region = regions.begin; region < regions.end; ++region) {
      open.clear();
      std::ranges::copy_if(searchesOf({region, region + 1}), std::back_inserter(open),
                           &RankSearch::isOpen);
      if (open.empty()) continue;
      std::ranges::sort(open, {}, &RankSearch::first);
      const auto areAlike = [](const RankSearch& a, const RankSearch& b) {
        return a.first == b.first;
      };
      open.erase(std::unique(open.begin(), open.end(), areAlike), open.end());
      const int64_t label = totals_[region].label;
      index_[label] = {label, static_cast<int32_t>(windows_.size()),
                       static_cast<int32_t>(open.size())};
      for (const RankSearch& search : open) {
        const auto most = static_cast<int16_t>(std::min<uint64_t>(search.count, INT16_MAX));
        windows_.push_back({.first = search.first, .last = search.last, .most = most});
      }
    }
  }

  static int64_t wordsOf(const KeyWindow& window) {
    return 1 + (window.shift == LISTS_KEYS
                    ? window.most
                    : static_cast<int64_t>((window.last - window.first) >> window.shift));
  }

  void begin(gpu::Device& device, int64_t group) override {
    listWindows(totals_.ofGroup(group));
    if (windows_.empty()) return;
    const uint64_t room = std::bit_floor<uint64_t>(
        std::clamp(kWindowWords / std::ssize(windows_), kLeastWindowWords, kMostWindowWords));
    wordCount_ = 0;
    for (KeyWindow& window : windows_) {
      const uint64_t span = window.last - window.first;
      const bool isFew = uint64_t(window.most) < std::min<uint64_t>({room, span, kLongestKeyList});
      window.shift =
          static_cast<int16_t>(isFew ? int{LISTS_KEYS} : int(std::bit_width(span / room)));
      window.start = static_cast<int32_t>(wordCount_);
      wordCount_ += wordsOf(window);
    }
    const bool isCpu = device.traits().cpuTraversal;
    const int64_t affordable = (isCpu ? 8 * kWindowWords : kWindowWords / 8) / wordCount_;
    copyCount_ =
        std::clamp<int64_t>(affordable, 1, isCpu ? device.info().computeUnits : kGpuWordCopies);
    indexOnDevice_ = device.table(index_.slots());
    windowsOnDevice_ = device.table(windows_);
    copies_ = device.filled(copyCount_ * wordCount_ * int64_t{sizeof(uint64_t)}, 0);
  }

  void add(gpu::Device& device, const Slab& slab) override {
    if (windows_.empty()) return;
    device.launch(regionRanksProgram(device.traits()), "countRegionKeys",
                  device.traits().cpuTraversal ? gpu::LaunchGrid{{copyCount_, 1, 1}}
                                               : sharedGrid(device, slab.shape.count),
                  slab.arguments({indexOnDevice_, static_cast<uint32_t>(index_.slots().size()),
                                  windowsOnDevice_, copies_, static_cast<int32_t>(copyCount_),
                                  static_cast<int32_t>(wordCount_)}));
  }

  void end(gpu::Device& device, int64_t group) override {
    if (!windows_.empty()) narrowAll(totals_.ofGroup(group), collect(device));
  }

  // Of all copies together: each list in order, and the running totals of each window's bins.
  std::vector<uint64_t> collect(gpu::Device& device) {
    std::vector<uint64_t> words = gpu::receive<uint64_t>(device.download(
        std::exchange(copies_, nullptr), copyCount_ * wordCount_ * int64_t{sizeof(uint64_t)}));
    for (const KeyWindow& window : windows_) {
      const std::span own(&words[window.start], wordsOf(window));
      const bool isList = window.shift == LISTS_KEYS;
      for (int64_t copy = 1; copy < copyCount_; ++copy) {
        const uint64_t* const other = own.data() + copy * wordCount_;
        if (!isList) std::transform(own.begin(), own.end(), other, own.begin(), std::plus());
        for (uint64_t i = 1; isList && i <= other[0] && own[0] + 1 < own.size(); ++i) {
          own[++own[0]] = other[i];
        }
      }
      if (isList) {
        std::ranges::sort(own.subspan(1));
      } else {
        std::partial_sum(own.begin(), own.end(), own.begin());
      }
    }
    return words;
  }

  void narrowAll(Range regions, const std::vector<uint64_t>& words) {
    for (int64_t region = regions.begin; region < regions.end; ++region) {
      for (RankSearch& search : searchesOf({region, region + 1})) {
        if (!search.isOpen()) continue;
        const LabelEntry& entry = index_[totals_[region].label];
        const KeyWindow& window =
            *std::ranges::lower_bound(std::span(windows_).subspan(entry.first, entry.count),
                                      search.first, {}, &KeyWindow::first);
        narrow(search, window, std::span(words).subspan(window.start, wordsOf(window)));
      }
    }
  }

  static void narrow(RankSearch& search, const KeyWindow& window, std::span<const uint64_t> words) {
    const bool isList = window.shift == LISTS_KEYS;
    if (search.count != (isList ? words.front() : words.back())) {
      throw Error("a file changed while it was being read");
    }
    if (isList) {
      search.first = search.last = words[1 + search.rank];
      return;
    }
    const uint64_t bin = std::ranges::upper_bound(words, search.rank) - words.begin();
    const uint64_t below = bin == 0 ? 0 : words[bin - 1];
    search.first += bin << window.shift;
    if (bin + 1 < words.size()) search.last = search.first + (uint64_t{1} << window.shift) - 1;
    search.rank -= below;
    search.count = words[bin] - below;
  }

  const AllTotals& totals_;
  std::span<RankSearch> searches_;

  LabelIndex index_;
  std::vector<KeyWindow> windows_;
  int64_t wordCount_ = 0;
  int64_t copyCount_ = 0;
  gpu::Buffer indexOnDevice_, windowsOnDevice_, copies_;
};

}  // namespace

std::vector<double> findPercentiles(Graph& graph, const RegionInputs& inputs,
                                    const std::shared_ptr<const AllTotals>& totals,
                                    const std::vector<double>& percents) {
  if (totals->size() * std::ssize(percents) > kMostRegionPercentiles) {
    throw Error("{} percentiles of {} labels are over the limit of {} in all", percents.size(),
                totals->size(), kMostRegionPercentiles);
  }
  std::vector<RankSearch> searches = startSearches(*totals, percents);
  for (bool isOpen = std::ranges::any_of(searches, &RankSearch::isOpen); isOpen;) {
    isOpen = graph.evaluate(KeyCounter(inputs, *totals, searches), inputs.arrays());
  }
  std::vector<double> percentiles;
  for (size_t i = 0; i < searches.size() / 2; ++i) {
    const uint64_t count = (*totals)[static_cast<int64_t>(i / percents.size())].count;
    const auto sample = [&](size_t side) {
      return static_cast<double>(sampleOfKey(searches[2 * i + side].first, inputs.grid().type));
    };
    const PercentilePlace place(percents[i % percents.size()], count);
    percentiles.push_back(count == 0 ? kUnset : place.between(sample(0), sample(1)));
  }
  return percentiles;
}

}  // namespace gput::ops
