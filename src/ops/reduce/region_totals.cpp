#include "ops/reduce/region_totals.h"

#include <bit>
#include <cmath>

#include "base/error.h"
#include "base/host_memory.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

__extension__ using Signed128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

constexpr int64_t kFirstSlots = 1024;
constexpr int64_t kSlotGrowth = 4;

// Tables that take this many samples for each slot to fill are emptied, and stay as small.
constexpr int64_t kSamplesRepayingSlot = 32;

// There are more tables than a device needs only while they are this small in all.
constexpr int64_t kSmallTables = 4 * kMiB;
constexpr int64_t kLargestTables = 1024 * kMiB;

constexpr int64_t kGpuTables = 32;
constexpr int64_t kLongestGpuShare = 256;
constexpr int64_t kGpuShareGroup = 128;
constexpr int64_t kSharesInGpuUnit = 2048;
constexpr int64_t kSharesInCore = 4;

// On a CPU, each SIMD lane sums 16-bit keys in 32 bits.
constexpr int64_t kLongestCpuShare = int64_t{gpu::Program::kCpuLanes} << 16;

bool needsWideTotals(const RegionInputs& inputs) {
  const RegionSlab& types = inputs.types();
  const auto isLong = [](const Axis& axis) { return axis.size > 65536; };
  return types.valueType > static_cast<int>(SampleType::UShort) ||
         std::max(types.labelType, types.maskHoldsLabels != 0 ? types.maskType : ABSENT) >
             static_cast<int>(SampleType::UInt) ||
         inputs.grid().sampleCount() > UINT32_MAX ||
         (inputs.findsPlaces() && std::ranges::any_of(inputs.grid().axes, isLong));
}

RegionTotals widened(const NarrowTotals& narrow) {
  const auto least = [&](size_t field) { return uint32_t{UINT16_MAX} - narrow.reach[field]; };
  return {
      .label = narrow.label,
      .count = narrow.count,
      .positions = {narrow.sums[1], narrow.sums[2], narrow.sums[3]},
      .sum = narrow.sums[0],
      .squares = narrow.squares,
      .keys = {~uint64_t{least(0)}, narrow.reach[4]},
      .box = {~least(1), narrow.reach[5], ~least(2), narrow.reach[6], ~least(3), narrow.reach[7]}};
}

const RegionTotals& widened(const RegionTotals& totals) { return totals; }

constexpr uint64_t signBitOf(SampleType type) { return uint64_t{1} << (8 * sizeOf(type) - 1); }

// The exponent's bits in the region's largest magnitude.
int exponentOf(const RegionTotals& totals, SampleType type) {
  const uint64_t sign = signBitOf(type);
  const uint64_t magnitude =
      std::max(sign - std::min(sign, ~totals.keys[0]), std::max(sign, totals.keys[1]) - sign);
  return std::max(1, static_cast<int>(magnitude >> (type == SampleType::Float ? 23 : 52)));
}

class RegionAdder : public RegionSweep {
 public:
  // `extremes` is what an earlier pass found in floats.
  RegionAdder(const RegionInputs& inputs, std::shared_ptr<const AllTotals> extremes)
      : RegionSweep(inputs), isWide_(needsWideTotals(inputs)), extremes_(std::move(extremes)) {}

  // The slab before this one is kept until it is known to be done.
  [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part& part,
                                             const gpu::Traits&) const override {
    std::vector<int64_t> bytes;
    if (part.share.count() == inputs().grid().sampleCount()) return bytes;
    for (const Array& array : inputs().arrays()) {
      bytes.push_back(part.share.count() * sizeOf(array->header().type));
    }
    return bytes;
  }

  std::shared_ptr<const AllTotals> value() { return found_; }

 private:
  struct Attempt {
    Slab slab;
    int32_t shareLength;
    gpu::Buffer progress;
    int32_t number = 0;
    int64_t tableNumber = 0;
    gpu::Download status;
  };

  void begin(gpu::Device& device, int64_t group) override {
    if (group == 0) found_ = std::make_shared<AllTotals>();
    makeTables(device, inputs().types().labelType == ABSENT ? 2 : kFirstSlots);
    if (!extremes_) return;
    const Range regions = extremes_->ofGroup(group);
    LabelIndex index;
    index.reserve(regions.size());
    for (int64_t region = regions.begin; region < regions.end; ++region) {
      const RegionTotals& totals = (*extremes_)[region];
      index[totals.label].first = exponentOf(totals, inputs().grid().type);
    }
    exponents_ = device.table(index.slots());
    exponentSlots_ = index.slots().size();
  }

  // A slab's status is read one slab late, so that the device does not wait for the host.
  void add(gpu::Device& device, const Slab& slab) override {
    const bool isCpu = device.traits().cpuTraversal;
    const int64_t shares = device.info().computeUnits * (isCpu ? kSharesInCore : kSharesInGpuUnit);
    const int64_t length =
        std::min(roundUp(ceilDiv(slab.shape.count, shares), gpu::Program::kCpuLanes),
                 isCpu ? kLongestCpuShare : kLongestGpuShare);
    const int64_t words = 1 + ceilDiv(slab.shape.count, length);
    Attempt attempt{slab, static_cast<int32_t>(length),
                    device.filled(words * int64_t{sizeof(int32_t)}, 0)};
    launch(device, attempt);
    settle(device, std::exchange(pending_, std::move(attempt)));
  }

  void end(gpu::Device& device, int64_t) override {
    settle(device, std::exchange(pending_, std::nullopt));
    collect(device, takeTables(device));
    found_->endGroup(inputs().types().labelType == static_cast<int>(SampleType::ULong));
  }

  [[nodiscard]] int64_t slotBytes(const gpu::Device& device) const {
    return device.traits().cpuTraversal && !isWide_ ? sizeof(NarrowTotals) : sizeof(RegionTotals);
  }

  void makeTables(gpu::Device& device, int64_t slots) {
    const int64_t most = std::min(kLargestTables, device.traits().largestBuffer);
    const auto mostSlots = static_cast<int64_t>(std::bit_floor<uint64_t>(most / slotBytes(device)));
    slots_ = std::min({slots, kMostRegions, mostSlots});
    const int64_t bytes = slots_ * slotBytes(device);
    const bool isCpu = device.traits().cpuTraversal;
    const int64_t needed = isCpu ? device.info().computeUnits : 1;
    const uint64_t each =
        std::clamp<int64_t>(kSmallTables / (needed * bytes), 1, isCpu ? kSharesInCore : kGpuTables);
    tableCount_ = std::min(needed * static_cast<int64_t>(std::bit_floor(each)), most / bytes);
    tables_ = device.filled(tableCount_ * bytes, 0);
    samplesInTables_ = 0;
    ++tableNumber_;
  }

  void launch(gpu::Device& device, Attempt& attempt) {
    const gpu::LaunchGrid grid =
        device.traits().cpuTraversal
            ? gpu::LaunchGrid{{tableCount_, 1, 1}}
            : gpu::LaunchGrid{{ceilDiv(attempt.slab.shape.count, attempt.shareLength), 1, 1},
                              {kGpuShareGroup, 1, 1}};
    attempt.tableNumber = tableNumber_;
    device.launch(
        regionTotalsProgram(isWide_, device.traits()), "addUpRegions", grid,
        attempt.slab.arguments({attempt.shareLength, attempt.progress, ++attempt.number, tables_,
                                static_cast<int32_t>(tableCount_), static_cast<uint32_t>(slots_),
                                exponents_, exponentSlots_}));
    attempt.status = device.download(attempt.progress, sizeof(int32_t));
  }

  // If a hash table filled up, the rest of the slab is run again with fresh tables.
  void settle(gpu::Device& device, std::optional<Attempt> attempt) {
    if (!attempt) return;
    while (isStuck(*attempt)) {
      gpu::Download full;
      if (attempt->tableNumber == tableNumber_) {
        full = takeTables(device);
        makeTables(device,
                   slots_ * (samplesInTables_ < kSamplesRepayingSlot * slots_ ? kSlotGrowth : 1));
      }
      launch(device, *attempt);
      if (full) collect(device, full);
    }
    if (attempt->number == 1) samplesInTables_ += attempt->slab.shape.count;
  }

  bool isStuck(Attempt& attempt) const {
    const int32_t status = gpu::receive<int32_t>(std::exchange(attempt.status, nullptr))[0];
    if (status == FOUND_FRACTION) {
      throw Error(
          "{}: labels must be whole numbers within 64 bits; round them with `copy -t int`, or make "
          "a mask with `calc`",
          inputs().labelsName());
    }
    return status == attempt.number;
  }

  gpu::Download takeTables(gpu::Device& device) {
    return device.download(std::exchange(tables_, nullptr),
                           tableCount_ * slots_ * slotBytes(device));
  }

  void collect(const gpu::Device& device, const gpu::Download& tables) {
    // Narrow kernels take every label for an int.
    const int64_t labelBits =
        inputs().types().labelType == static_cast<int>(SampleType::UInt) ? UINT32_MAX : int64_t{-1};
    const auto collectAs = [&]<class Slot>(Slot slot) {
      tables([&](std::span<const std::byte> piece) {
        for (size_t at = 0; at < piece.size(); at += sizeof slot) {
          std::memcpy(&slot, &piece[at], sizeof slot);
          if (slot.label == 0) continue;
          RegionTotals totals = widened(slot);
          totals.label &= labelBits;
          found_->add(totals);
        }
      });
    };
    if (slotBytes(device) == sizeof(NarrowTotals)) return collectAs(NarrowTotals{});
    collectAs(RegionTotals{});
  }

  bool isWide_;
  std::shared_ptr<const AllTotals> extremes_;
  gpu::Buffer exponents_;
  uint32_t exponentSlots_ = 0;

  gpu::Buffer tables_;
  int64_t slots_ = 0;
  int64_t tableCount_ = 0;
  int64_t tableNumber_ = 0;
  int64_t samplesInTables_ = 0;
  std::optional<Attempt> pending_;

  std::shared_ptr<AllTotals> found_;
};

}  // namespace

void AllTotals::add(const RegionTotals& more) {
  ofLastGroup_.reserve(1);
  LabelEntry& entry = ofLastGroup_[more.label];
  if (entry.count != 0) {
    RegionTotals* const to = &stored(entry.first);
    ADD_TOTALS(to, more, true, ADD_ALONE, RAISE_ALONE, RAISE_ALONE)
    return;
  }
  if (size() == kMostRegions) {
    throw Error("there are more than {} labels, over all channels and layers", kMostRegions);
  }
  if (size() % kInBlock == 0) blocks_.push_back(allocateHost(kInBlock * sizeof more));
  entry = {more.label, static_cast<int32_t>(size()), 1};
  order_.push_back(entry.first);
  stored(entry.first) = more;
}

void AllTotals::endGroup(bool hasUnsignedLabels) {
  std::vector<LabelEntry> entries = std::exchange(ofLastGroup_, {}).entries();
  const auto rankOf = [flip = hasUnsignedLabels ? INT64_MIN : 0](const LabelEntry& entry) {
    return entry.label ^ flip;
  };
  if (!std::ranges::is_sorted(entries, {}, rankOf)) std::ranges::sort(entries, {}, rankOf);
  std::ranges::transform(entries, order_.begin() + starts_.back(), &LabelEntry::first);
  starts_.push_back(size());
}

std::shared_ptr<const AllTotals> findTotals(Graph& graph, const RegionInputs& inputs) {
  const auto pass = [&](const std::shared_ptr<const AllTotals>& extremes) {
    return graph.evaluate(RegionAdder(inputs, extremes), inputs.arrays());
  };
  if (inputs.types().valueType < static_cast<int>(SampleType::Float)) return pass(nullptr);
  inputs.retainIn(graph);
  return pass(pass(nullptr));
}

long double sampleOfKey(uint64_t key, SampleType type) {
  if (!isFloating(type)) return static_cast<long double>(key) + lowestValue(type);
  const uint64_t sign = signBitOf(type);
  const uint64_t bits = key < sign ? sign | (sign - key) : key - sign;
  return type == SampleType::Float ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                   : std::bit_cast<double>(bits);
}

// The squares are taken about the whole number nearest to the mean, exactly, so nothing cancels.
Moments momentsOf(const RegionTotals& totals, SampleType type) {
  const auto joined = [](uint64_t high, uint64_t low) { return Unsigned128{high} << 64 | low; };
  const Unsigned128 sum = joined(totals.sumCarry, totals.sum);
  const auto centre = static_cast<uint64_t>((sum + totals.count / 2) / totals.count);
  const auto rest = static_cast<int64_t>(sum - Unsigned128{centre} * totals.count);

  // The squares less centre * (sum + rest), in three words.
  const Unsigned128 factor = sum + rest;
  const Unsigned128 low = Unsigned128{centre} * static_cast<uint64_t>(factor);
  const Unsigned128 high = joined(totals.squaresCarry[1], totals.squaresCarry[0]) -
                           centre * (factor >> 64) - (low >> 64) -
                           (totals.squares < static_cast<uint64_t>(low));
  const long double squares =
      static_cast<long double>(high) * 0x1p64L + (totals.squares - static_cast<uint64_t>(low));

  const auto count = static_cast<long double>(totals.count);
  const long double deviation = std::sqrt(squares / count - (rest / count) * (rest / count));
  const auto zero =
      isFloating(type) ? uint64_t{1} << 63 : static_cast<uint64_t>(-lowestValue(type));
  const long double mean =
      static_cast<long double>(static_cast<Signed128>(sum - Unsigned128{zero} * totals.count)) /
      count;
  if (!isFloating(type)) return {static_cast<double>(mean), static_cast<double>(deviation)};
  const int bias = type == SampleType::Float ? 127 : 1023;
  const int scale = exponentOf(totals, type) - bias - TERM_BITS;
  return {static_cast<double>(std::ldexp(mean, scale)),
          static_cast<double>(std::ldexp(deviation, scale))};
}

}  // namespace gput::ops
