#include "ops/segment/runs.h"

#include "ops/programs.h"
#include "ops/segment/bit_mask.h"

namespace gput::ops {
namespace {

constexpr int64_t kEntryBytes = sizeof(uint32_t);
constexpr int64_t kWordBytes = sizeof(uint64_t);

}  // namespace

Runs::Runs(gpu::Device& device, gpu::Buffer mask, const gpu::Buffer& labels, const MaskShape& shape,
           int64_t mostPlanes, int connectivity)
    : device_(device), shape_(shape), mask_(std::move(mask)) {
  std::vector<gpu::Buffer> buffers;
  for (const int64_t bytes : scratch(shape, mostPlanes)) buffers.push_back(device.allocate(bytes));
  starts_ = buffers[0];
  runsBeforeWord_ = buffers[1];
  entries_ = buffers[2];
  roots_ = buffers[3];
  const gpu::Buffer& rootsBeforeWord = buffers[4];

  const int32_t planeWords = shape.words * shape.rows;
  const int32_t words = planeWords * shape.planes;
  if (shape.hasLabels != 0) {
    launch("markLabelStarts", words, {mask_, labels, shape, starts_});
  } else {
    launch("markStarts", words, {mask_, shape, starts_});
  }
  runsBeforePlane_ = count(starts_, planeWords, shape.planes, runsBeforeWord_);
  const auto runs = static_cast<int32_t>(runsBeforePlane_.back());
  if (runs == 0) return;
  launch("makeRoots", runs, {entries_, runs});
  if (shape.hasLabels != 0) {
    launch("joinLabelRuns", words,
           {mask_, labels, shape, starts_, runsBeforeWord_, connectivity, entries_});
  } else {
    launch("joinRuns", words, {mask_, shape, runsBeforeWord_, connectivity, entries_});
  }
  const auto rootWords = static_cast<int32_t>(ceilDiv(runs, WORD_BITS));
  launch("markRoots", rootWords, {entries_, runs, roots_});
  componentCount_ = count(roots_, rootWords, 1, rootsBeforeWord).back();
  launch("numberRuns", runs, {entries_, runs, roots_, rootsBeforeWord});
  if (shape.hasLabels == 0) roots_.reset();
}

int64_t Runs::mostRuns(const MaskShape& shape, int64_t planes) {
  return ceilDiv(shape.width, shape.hasLabels != 0 ? 1 : 2) * shape.rows * planes;
}

std::vector<int64_t> Runs::scratch(const MaskShape& shape, int64_t planes) {
  const int64_t words = planes * shape.rows * shape.words;
  const int64_t runs = mostRuns(shape, planes);
  const int64_t rootWords = ceilDiv(runs, WORD_BITS);
  return {words * kWordBytes, words * kEntryBytes, runs * kEntryBytes, rootWords * kWordBytes,
          rootWords * kEntryBytes};
}

std::vector<uint32_t> Runs::componentsIn(int64_t plane) const {
  const Range bytes = Range{runsBeforePlane_[plane], runsBeforePlane_[plane + 1]} * kEntryBytes;
  if (bytes.empty()) return {};
  const gpu::Buffer some = device_.allocate(mostRuns(shape_, 1) * kEntryBytes);
  device_.copy(entries_, some, {.width = bytes.size(), .from = {bytes.begin}});
  std::vector<uint32_t> components = gpu::receive<uint32_t>(device_.download(some, bytes.size()));
  for (uint32_t& entry : components) entry -= NUMBERED;
  return components;
}

std::vector<uint32_t> Runs::weights(const WeighArgs& weighing, const gpu::Buffer& counted) const {
  if (componentCount_ == 0) return {};
  const gpu::Buffer sums = device_.filled(componentCount_ * kEntryBytes, 0);
  const int64_t words = int64_t{shape_.planes - weighing.firstPlane} * shape_.rows * shape_.words;
  launch("weigh", ceilDiv(words, WEIGHED_TOGETHER),
         {counted, shape_, starts_, runsBeforeWord_, entries_, weighing, sums});
  return gpu::receive<uint32_t>(device_.download(sums, componentCount_ * kEntryBytes));
}

std::vector<int64_t> Runs::labelsIn(const gpu::Buffer& labels) const {
  if (componentCount_ == 0) return {};
  const gpu::Buffer found = device_.allocate(componentCount_ * kWordBytes);
  launch("findLabels", int64_t{shape_.planes} * shape_.rows * shape_.words,
         {labels, shape_, starts_, runsBeforeWord_, roots_, entries_, found});
  return gpu::receive<int64_t>(device_.download(found, componentCount_ * kWordBytes));
}

void Runs::renumber(const std::vector<uint32_t>& table) {
  const auto runs = static_cast<int32_t>(runsBeforePlane_.back());
  if (runs > 0) launch("renumber", runs, {entries_, runs, device_.table(table)});
}

void Runs::paint(const PaintArgs& painting, const gpu::Buffer& out) const {
  launch("paint",
         vectorsIn(device_, componentsProgram(), shape_.width) * painting.rows * painting.planes,
         {mask_, shape_, starts_, runsBeforeWord_, entries_, painting, out});
}

void Runs::launch(const std::string& kernel, int64_t count,
                  const std::vector<gpu::Argument>& arguments) const {
  device_.launch(componentsProgram(), kernel, gridOver(device_, count), arguments);
}

std::vector<int64_t> Runs::count(const gpu::Buffer& marks, int32_t planeWords, int32_t planes,
                                 const gpu::Buffer& before) const {
  const int64_t inPlane = ceilDiv(planeWords, STRETCH);
  const int64_t stretches = inPlane * planes;
  const gpu::Buffer counts = device_.allocate(stretches * kEntryBytes);
  launch("countMarks", stretches, {marks, planeWords, planes, counts, gpu::Buffer()});
  std::vector<uint32_t> sums =
      gpu::receive<uint32_t>(device_.download(counts, stretches * kEntryBytes));
  std::vector<int64_t> beforePlane;
  uint32_t total = 0;
  for (int64_t stretch = 0; stretch < stretches; ++stretch) {
    if (stretch % inPlane == 0) beforePlane.push_back(total);
    total += std::exchange(sums[stretch], total);
  }
  beforePlane.push_back(total);
  launch("countMarks", stretches, {marks, planeWords, planes, device_.table(sums), before});
  return beforePlane;
}

}  // namespace gput::ops
