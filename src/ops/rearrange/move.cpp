#include "ops/rearrange/move.h"

#include "kernels/rearrange/move.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

static_assert(MOST_MOVED_AXES == kMaxAxes);

// Rows of fewer samples would leave most lanes idle.
constexpr int32_t kShortRow = gpu::Program::kCpuLanes;

constexpr int64_t kGpuTransposers = 256;

bool isPlain(const MovedAxis& axis) { return axis.size == 0; }

// Drops axes of size 1 that need no boundary, and merges neighbouring axes that are contiguous.
std::vector<MovedAxis> simplified(const std::vector<AxisMove>& axes, long& from) {
  std::vector<MovedAxis> kept;
  for (const AxisMove& axis : axes) {
    MovedAxis moved{axis.first, axis.size, static_cast<int32_t>(axis.count),
                    static_cast<int32_t>(axis.fromStride * axis.step),
                    static_cast<int32_t>(axis.toStride)};
    from -= axis.begin * axis.fromStride;
    if (axis.step < 0 || Range{0, axis.size}.contains({axis.first, axis.first + axis.count})) {
      from += axis.first * axis.fromStride;
      moved.first = moved.size = 0;
      if (axis.count == 1) continue;
      MovedAxis* const last = kept.empty() ? nullptr : &kept.back();
      if (last != nullptr && isPlain(*last) &&
          int64_t{last->count} * last->fromStride == moved.fromStride &&
          int64_t{last->count} * last->toStride == moved.toStride) {
        last->count *= moved.count;
        continue;
      }
    }
    kept.push_back(moved);
  }
  if (kept.empty()) kept.push_back({0, 0, 1, 1, 1});
  return kept;
}

// Moves the axis to vectorise along to the front. Returns how many interleaved channels it has.
int32_t chooseRows(std::vector<MovedAxis>& axes) {
  const MovedAxis first = axes[0];
  if (first.count >= kShortRow || axes.size() == 1) return 1;
  if (isPlain(first) && first.fromStride == 1 && first.toStride == 1) {
    axes.erase(axes.begin());
    return first.count;
  }
  const auto isLong = [](const MovedAxis& axis) { return axis.count >= kShortRow; };
  if (const auto found = std::ranges::find_if(axes, isLong); found != axes.end()) {
    std::rotate(axes.begin(), found, found + 1);
  }
  return 1;
}

// If the input is contiguous along another axis, moves that to second place and returns true.
bool choosePlanes(std::vector<MovedAxis>& axes) {
  const auto along = std::ranges::find(axes, 1, &MovedAxis::fromStride);
  if (along == axes.begin() || along == axes.end() || !std::ranges::all_of(axes, isPlain) ||
      axes[0].toStride != 1 || std::min(axes[0].count, along->count) < kShortRow) {
    return false;
  }
  std::rotate(axes.begin() + 1, along, along + 1);
  return true;
}

void findPlainPart(Move& move) {
  const MovedAxis& x = move.axes[0];
  if (x.fromStride != move.channels || x.toStride != move.channels) return;
  const Range all{0, x.count};
  const Range inside = isPlain(x) ? all : (Range{0, x.size} - x.first).within(all);
  if (inside.empty()) return;
  move.plainBegin = static_cast<int32_t>(inside.begin * move.channels);
  move.plainEnd = static_cast<int32_t>(inside.end * move.channels);
  move.plainShift = x.first * move.channels;
}

}  // namespace

void moveSamples(gpu::Device& device, const gpu::Buffer& from, const gpu::Buffer& to,
                 const MoveParams& moving) {
  Move move{.to = static_cast<int32_t>(moving.toStart),
            .boundary = static_cast<int32_t>(moving.boundary),
            .rows = 1};
  std::vector<MovedAxis> axes = simplified(moving.axes, move.from);
  move.channels = chooseRows(axes);
  const bool transposes = move.channels == 1 && choosePlanes(axes);
  std::ranges::copy(axes, move.axes);
  move.rank = static_cast<int32_t>(axes.size());
  for (size_t axis = transposes ? 2 : 1; axis < axes.size(); ++axis) move.rows *= axes[axis].count;

  const int64_t sampleBytes = sizeOf(moving.type);
  const SampleType bits = unsignedOfSize(sampleBytes);
  const int64_t side = SIDE_FOR(sampleBytes);
  const gpu::Program program = moveProgram(sampleBytes);
  const bool isCpu = device.traits().cpuTraversal;
  if (transposes) {
    const int64_t groups = ceilDiv(axes[0].count, side) * ceilDiv(axes[1].count, side) *
                           ceilDiv(move.rows, isCpu ? PLANES_IN_GROUP : 1);
    const int64_t team =
        isCpu ? 1 : std::min(kGpuTransposers, device.largestGroup(program, "transpose"));
    return device.launch(program, "transpose", gpu::LaunchGrid{{groups * team, 1, 1}, {team, 1, 1}},
                         {from, to, move});
  }
  findPlainPart(move);
  const int64_t width = roundUp(int64_t{axes[0].count} * move.channels, program.lanes(isCpu));
  const gpu::Argument pad = visitType(
      bits, [&]<class Bits>(Bits) { return gpu::Argument(static_cast<Bits>(moving.padBits)); });
  device.launch(program, "moveRows", gpu::Samples{move.rows * width}, {from, to, move, pad});
}

void placeShare(gpu::Device& device, const Work& work, SampleType type, const Box& in,
                const std::vector<size_t>& order) {
  const Box& share = work.part.share;
  MoveParams moving{.type = type, .toStart = work.output.box.offsetOf(share)};
  for (size_t i = 0; i < order.size(); ++i) {
    moving.axes.push_back({.count = share[i].size(),
                           .size = share[i].size(),
                           .fromStride = order[i] < in.axes.size() ? in.stride(order[i]) : 0,
                           .toStride = work.output.box.stride(i)});
  }
  moveSamples(device, work.inputs[0].buffer, work.output.buffer, moving);
}

}  // namespace gput::ops
