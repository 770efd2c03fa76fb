#include "cmds/shared/range_survey.h"

#include <cmath>
#include <numeric>

#include "cmds/shared/levels.h"

namespace gput::cmds {
namespace {

bool clips(const RangeEnd& end) { return end.isPercent && end.amount != 0; }

}  // namespace

RangeSurvey::RangeSurvey(const RangeRequest& request, std::optional<SampleType> type)
    : request_(request),
      wantsHistogram_(clips(request.low) || clips(request.high)),
      histogram_(wantsHistogram_ ? request.bins : 0) {
  const bool isGiven = !request.low.isPercent && !request.high.isPercent;
  if (isGiven || (type && includeIfBlind(*type))) extremes_.endPass();
}

int RangeSurvey::passesLeft() const { return extremes_.passesLeft() + (wantsHistogram_ ? 1 : 0); }

void RangeSurvey::add(gpu::Device& device, std::span<const Header> headers, Slabs inputs) {
  if (extremes_.passesLeft() > 0) {
    if (!includeIfBlind(headers[0].type)) extremes_.add(device, headers, inputs);
    return;
  }
  const gpu::Grid grid = sharedGrid(device, inputs[0]);
  const auto rows = static_cast<int32_t>(device.cpu() ? grid.items[0] : 16);
  const auto bins = static_cast<int32_t>(request_.bins);
  const int64_t count = int64_t{rows} * (bins + 1);
  const gpu::Buffer counts = device.filled(count * int64_t{sizeof(uint32_t)}, 0);
  const Levels levels(static_cast<double>(extremes_.least), static_cast<double>(extremes_.greatest),
                      bins);
  device.launch(levels.program(headers[0].type), "histogram", grid,
                {inputs[0].buffer, inputs[0].count(), counts, rows, levels});
  partials_.add<uint32_t>(device, counts, count, [this, bins](const std::vector<uint32_t>& values) {
    for (auto row = values.begin(); row != values.end(); row += bins + 1) {
      std::transform(row, row + bins, histogram_.begin(), histogram_.begin(), std::plus());
    }
  });
}

void RangeSurvey::endPass() {
  if (extremes_.passesLeft() > 0) return extremes_.endPass();
  partials_.flush();
  wantsHistogram_ = false;
}

bool RangeSurvey::includeIfBlind(SampleType type) {
  if (!request_.blind8 || sizeOf(type) != 1) return false;
  extremes_.include(lowestValue(type), highestValue(type));
  return true;
}

double RangeSurvey::resolve(const RangeEnd& end, bool fromBelow) const {
  if (!end.isPercent) return end.amount;
  if (!extremes_.foundFinite()) return 0;
  const auto least = static_cast<double>(extremes_.least);
  const auto greatest = static_cast<double>(extremes_.greatest);
  const double extreme = fromBelow ? least : greatest;
  if (!clips(end)) return extreme;

  const int64_t bins = request_.bins;
  const auto countAt = [&](int64_t depth) {
    return histogram_[fromBelow ? depth : bins - 1 - depth];
  };
  const uint64_t total = std::accumulate(histogram_.begin(), histogram_.end(), uint64_t{0});
  const double target = std::abs(end.amount) * static_cast<double>(total) / 100;
  int64_t depth = 1;
  for (uint64_t sum = countAt(0) + countAt(1);
       static_cast<double>(sum) < target && depth + 1 < bins;) {
    sum += countAt(++depth);
  }
  const auto bin = static_cast<double>(fromBelow ? depth - 1 : bins - depth);
  const double value = (greatest - least) * bin / static_cast<double>(bins - 1) + least;
  return end.amount > 0 ? value : 2 * extreme - value;
}

}  // namespace gput::cmds
