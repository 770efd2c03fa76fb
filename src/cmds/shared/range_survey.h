#pragma once

#include <optional>
#include <vector>

#include "cmds/shared/extremes.h"

namespace gput::cmds {

// One end of quantize's range: a value, or how much of the data to clip there.
struct RangeEnd {
  double amount = 0;
  bool isPercent = true;

  bool operator==(const RangeEnd&) const = default;
};

struct RangeRequest {
  RangeEnd low;
  RangeEnd high;
  int64_t bins = 5000;
  bool blind8 = true;
};

// Finds the range as unu does: first the extremes, then a histogram, as far as each is needed.
class RangeSurvey : public Survey {
 public:
  // Knowing the type of all the data can save the first pass.
  RangeSurvey(const RangeRequest& request, std::optional<SampleType> type);

  [[nodiscard]] int passesLeft() const override;
  void add(gpu::Device& device, std::span<const Header> headers, Slabs inputs) override;
  void endPass() override;

  [[nodiscard]] double low() const { return resolve(request_.low, true); }
  [[nodiscard]] double high() const { return resolve(request_.high, false); }

 private:
  bool includeIfBlind(SampleType type);
  [[nodiscard]] double resolve(const RangeEnd& end, bool fromBelow) const;

  RangeRequest request_;
  Extremes extremes_;
  bool wantsHistogram_;
  std::vector<uint64_t> histogram_;
  Partials partials_;
};

}  // namespace gput::cmds
