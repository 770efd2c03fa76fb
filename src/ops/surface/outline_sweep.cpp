#include "ops/surface/outline_sweep.h"

#include "array/tiling.h"
#include "base/error.h"
#include "base/thread_pool.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

// A slab's numbers should stay in the cache, and its margins should not outweigh it.
constexpr int64_t kUsualSlabVoxels = int64_t{1} << 21;
constexpr int64_t kMemoryForEachVoxel = 64;

// A voxel's cell is on the surfaces of up to eight regions.
constexpr int64_t kMostListedForVoxel = 8 * sizeof(Cell);
constexpr int64_t kLongestList = kMiB;
constexpr int64_t kListsInMemory = 16;

// A part's stage is its memory, in these.
constexpr int64_t kStageBytes = 1024;

int64_t bytesOfNumbers(const NumberSlab& grid) {
  return int64_t{grid.strides[2]} * (grid.planes + 2 * grid.margins[2]) * int64_t{sizeof(int32_t)};
}

gpu::LaunchGrid forEachRow(const gpu::Device& device, int64_t rows) {
  constexpr int64_t kGpuRows = 32;
  return {{rows, 1, 1}, {device.traits().cpuTraversal ? 1 : kGpuRows, 1, 1}};
}

}  // namespace

RegionNumbering numberLabels(gpu::Device& device, const std::vector<long double>& labels,
                             int32_t first, int32_t step) {
  LabelIndex index;
  index.reserve(std::ssize(labels));
  for (const long double label : labels) {
    index[label < 0 ? static_cast<int64_t>(label)
                    : static_cast<int64_t>(static_cast<uint64_t>(label))]
        .first = std::exchange(first, first + step);
  }
  return {.index = device.table(index.slots()),
          .slots = static_cast<uint32_t>(index.slots().size())};
}

OutlineSweep::OutlineSweep(RegionInputs inputs, const std::array<int32_t, 3>& margins,
                           bool takesCells)
    : inputs_(std::move(inputs)), margins_(margins), swept_(Box::whole(inputs_.grid())) {
  output = makeHeader(SampleType::UChar, {1});
  swept_.axes.resize(3, {0, 1});
  for (size_t axis = 0; axis < 3; ++axis) {
    if (swept_[axis].size() > kLongestOutlinedAxis) {
      throw Error("an axis of {} samples is over the limit of {}", swept_[axis].size(),
                  kLongestOutlinedAxis);
    }
    if (takesCells && axis > 0) swept_[axis].end += margins[axis];
  }
}

// A part's share has the group as a last axis.
Parts OutlineSweep::parts(const Box&, PartSize size) const {
  int64_t widest = 1;
  for (const Array& array : inputs_.arrays())
    widest = std::max(widest, sizeOf(array->header().type));
  const int64_t memory = std::min(size.most, INT32_MAX / widest) * widest;
  // Short rows take more room than their voxels.
  const int64_t width = swept_[0].size();
  const int64_t rows =
      std::min(std::max(kUsualSlabVoxels, size.preferred / 4), memory / kMemoryForEachVoxel) /
      (width + 2 * int64_t{margins_[0]} + ROW_SLACK);
  const Tiling slabs = Tiling::slabs(swept_, rows * width, 1);
  return {
      slabs.count() * inputs_.groupCount(), [=, this](int64_t number) {
        const int64_t group = number / slabs.count();
        Part part{.share = slabs.tile(number % slabs.count()),
                  .stage = static_cast<int32_t>(memory / kStageBytes)};
        Box box = Box::whole(inputs_.grid());
        for (size_t axis = 1; axis < box.axes.size(); ++axis) {
          const Range own = part.share[axis];
          box[axis] = Range{own.begin - margins_[axis], own.end + margins_[axis]}.within(box[axis]);
        }
        part.needs = inputs_.needsOf(box, group);
        part.share.axes.push_back({group, group + 1});
        return part;
      }};
}

std::vector<int64_t> OutlineSweep::scratch(const Box&, const Part& part, const gpu::Traits&) const {
  std::vector<int64_t> buffers = keptBytes(part.stage * kStageBytes);
  buffers.insert(buffers.end(), inputs_.types().maskHoldsLabels + 1,
                 bytesOfNumbers(gridOf(part.share)));
  buffers.insert(buffers.end(), 2, listBytesFor(part));
  return buffers;
}

void OutlineSweep::run(gpu::Device& device, const Work& work) {
  Box share = work.part.share;
  const int64_t group = share.axes.back().begin;
  share.axes.pop_back();
  const int64_t start = swept_.offsetOf(share);
  if (start == 0) begin(device, group, work.part.stage * kStageBytes, work.openSpillFile);
  add({device, inputs_.slabIn(work, true), gridOf(share), listBytesFor(work.part)});
  if (start + share.count() == swept_.count()) end(device, group);
}

NumberSlab OutlineSweep::gridOf(const Box& share) const {
  const auto narrow = [](int64_t number) { return static_cast<int32_t>(number); };
  NumberSlab grid{narrow(share[0].size()), narrow(share[1].size()), narrow(share[2].size()),
                  narrow(share[1].begin), narrow(share[2].begin)};
  std::ranges::copy(margins_, grid.margins);
  grid.strides[0] = 1;
  grid.strides[1] = grid.width + 2 * margins_[0] + ROW_SLACK;
  grid.strides[2] = grid.strides[1] * (grid.rows + 2 * margins_[1]);
  return grid;
}

int64_t OutlineSweep::listBytesFor(const Part& part) const {
  const int64_t row = (part.share[0].size() + 1) * kMostListedForVoxel;
  const int64_t ample = std::min(kLongestList, part.stage * kStageBytes / kListsInMemory);
  return std::clamp(ample, row, row * part.share[1].size() * part.share[2].size());
}

gpu::Buffer OutlineSweep::Slab::number(const RegionSlabData& from,
                                       const RegionNumbering& how) const {
  gpu::Buffer numbers = device.allocate(bytesOfNumbers(grid));
  const int64_t rows =
      int64_t{grid.rows + 2 * grid.margins[1]} * (grid.planes + 2 * grid.margins[2]);
  device.launch(surfaceProgram(), "numberRegions", forEachRow(device, rows),
                from.arguments({grid, how.index, how.slots, how.above, numbers}));
  return numbers;
}

void OutlineSweep::Slab::list(const std::string& kernel,
                              const std::vector<gpu::Argument>& arguments, int64_t recordBytes,
                              const gpu::Receiver& take) const {
  const int32_t rows = grid.rows * grid.planes;
  const gpu::Buffer marks = device.allocate(rows * int64_t{sizeof(uint64_t)});
  const auto launch = [&](int32_t first, int32_t end, const gpu::Buffer& places,
                          const gpu::Buffer& records) {
    std::vector<gpu::Argument> all = arguments;
    all.insert(all.end(), {first, end - first, places, marks, records});
    device.launch(surfaceProgram(), kernel, forEachRow(device, end - first), all);
  };
  const int64_t bytes = rows * int64_t{sizeof(int32_t)};
  const gpu::Buffer counted = device.allocate(bytes);
  launch(0, rows, counted, nullptr);
  std::vector<int32_t> places = gpu::receive<int32_t>(device.download(counted, bytes));

  // Each list takes as many rows as it has room for.
  std::vector<std::pair<int32_t, int64_t>> lists{{0, 0}};  // its first row, and its records
  for (int32_t row = 0; row < rows; ++row) {
    if ((lists.back().second + places[row]) * recordBytes > listBytes) lists.emplace_back(row, 0);
    lists.back().second += std::exchange(places[row], static_cast<int32_t>(lists.back().second));
  }
  const gpu::Buffer starts = device.table(places);
  Task<void> taking;
  for (size_t i = 0; i < lists.size() && lists[i].second > 0; ++i) {
    const gpu::Buffer records = device.allocate(listBytes);
    launch(lists[i].first, i + 1 < lists.size() ? lists[i + 1].first : rows, starts, records);
    // The host takes one list while the device makes the next.
    if (i > 0) taking.get();
    const gpu::Download list = device.download(records, lists[i].second * recordBytes);
    const bool isLast = i + 1 == lists.size();
    taking = threadPool().submit([list, &take] { list(take); }, isLast);
    if (isLast) taking.get();
  }
}

}  // namespace gput::ops
