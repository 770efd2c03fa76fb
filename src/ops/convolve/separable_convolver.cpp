#include "ops/convolve/separable_convolver.h"

#include <cmath>

#include "base/host_memory.h"
#include "ops/programs.h"

namespace gput::ops {
namespace {

// In samples. A row this long is read at full speed, and its patch stays in the L2 cache.
constexpr int64_t kPatchWidth = 640;
constexpr int64_t kPatchSamples = 40'000;

// A block of columns from this many rows stays in the L1 cache.
constexpr int64_t kRowsAtOnce = 96;

// The largest halo along x, in samples: when the launch filters other axes too, and when not.
constexpr int64_t kMostSharedHalo = 64;
constexpr int64_t kMostHalo = 8192;

// Cycles per tap and sample: down columns, along a row, and scalar. Then cycles to transpose one.
constexpr double kTapDown = 1.0 / 14;
constexpr double kTapAlong = 1.0 / 9;
constexpr double kTapScalar = 2;
constexpr double kTransposing = 1.2;
constexpr double kCyclesForSample = 10;
constexpr double kCyclesForRow = 40;

int32_t narrow(int64_t number) { return static_cast<int32_t>(number); }

int64_t widestFor(int64_t halo) { return std::max(kPatchWidth, 2 * halo); }

int64_t haloOf(const Box& box, const AxisTaps& taps) {
  return (taps.line.taps - 1) * box.stride(taps.axis);
}

}  // namespace

AxisTaps::AxisTaps(gpu::Device& device, size_t along, const Taps& given, SampleType work,
                   double pad)
    : axis(along),
      line{narrow(given.size), narrow(given.outputSize), narrow(given.count), given.isUniform},
      lead(given.first[0]) {
  const int64_t rows = std::ssize(given.first);
  const bool isCpu = device.traits().cpuTraversal;
  const auto weightsAs = [&]<class Real>(Real) {
    // A long signal has more weights than samples, so they are written just once.
    const int64_t bytes = std::ssize(given.weights) * int64_t{sizeof(Real)};
    const std::shared_ptr<std::byte> block = allocateHost(bytes);
    auto* const laidOut = reinterpret_cast<Real*>(block.get());
    if (isCpu) std::copy(given.weights.begin(), given.weights.end(), laidOut);
    for (int64_t j = 0; j < rows && !isCpu; ++j) {
      for (int64_t tap = 0; tap < given.count; ++tap) {
        laidOut[tap * rows + j] = static_cast<Real>(given.weight(j, tap));
      }
    }
    return device.upload({{block.get(), static_cast<size_t>(bytes)}, block});
  };
  first = device.table(std::vector<int32_t>(given.first.begin(), given.first.end()));
  weights = work == SampleType::Double ? weightsAs(0.0) : weightsAs(0.0F);
  tables = {first, weights, gpu::scalar(work, pad)};
}

SeparableConvolver::SeparableConvolver(gpu::Device& device, SampleType work, Boundary boundary,
                                       bool sumsAxisByAxis)
    : device_(device),
      work_(work),
      boundary_(boundary),
      program_(convolveProgram(work, sumsAxisByAxis, device.traits())),
      identity_(device, 0, {}, work, 0),
      block_(BLOCK_BYTES / sizeOf(work)),
      flag_(device) {}

void SeparableConvolver::run(Tile from, SampleType fromType, const Tile& out, SampleType outType,
                             std::span<const AxisTaps> axes, bool flagsNonFinite) const {
  const bool isCpu = device_.traits().cpuTraversal;
  while (!axes.empty()) {
    const Roles roles = isCpu ? chooseRoles(from.box, axes) : Roles{.y = axes.data()};
    Tile to{out.buffer, from.box};
    for (const AxisTaps* taps : {roles.z, roles.y, roles.x}) {
      if (taps == nullptr) continue;
      to.box[taps->axis] = out.box[taps->axis];
      axes = axes.subspan(1);
    }
    if (!axes.empty()) to.buffer = device_.allocate(to.count() * sizeOf(work_));
    const ConvolutionPass pass{static_cast<int32_t>(fromType),
                               static_cast<int32_t>(axes.empty() ? outType : work_), from.count(),
                               static_cast<int32_t>(boundary_), flagsNonFinite && axes.empty()};
    if (roles.isScalar) {
      runScalar(from, to, pass, *roles.y);
    } else if (isCpu) {
      runOnCpu(from, to, pass, roles);
    } else {
      runOnGpu(from, to, pass, *roles.y);
    }
    from = to;
    fromType = work_;
  }
}

// Returns the cheapest way to filter this axis by itself.
SeparableConvolver::Roles SeparableConvolver::rolesAlone(const Box& box,
                                                         const AxisTaps& taps) const {
  const auto real = [](int64_t number) { return static_cast<double>(number); };
  const int64_t inner = box.stride(taps.axis);
  const int64_t row = inner * taps.line.outputSize;
  const double reads = real(taps.line.size) / taps.line.outputSize;
  const auto costIn = [&](int64_t columns, double tap) {
    return taps.line.taps * tap * real(roundUp(columns, block_)) / real(columns) +
           kCyclesForRow * (1 + reads) / real(std::min(columns, kPatchWidth));
  };
  const int64_t mostHalo = std::min(kMostHalo, device_.info().localMemoryBytes / sizeOf(work_) / 5);
  const double down = costIn(inner, kTapDown);
  const double along =
      taps.line.isUniform != 0 && haloOf(box, taps) <= mostHalo
          ? costIn(row, kTapAlong) +
                real(haloOf(box, taps)) / real(std::min(row, widestFor(haloOf(box, taps))))
          : INFINITY;
  const int64_t lines = std::min(block_ / inner * inner, box.count() / taps.line.size);
  const double turned = lines > 0 ? costIn(lines, kTapDown) + kTransposing * (1 + reads) : INFINITY;
  if (kTapScalar * taps.line.taps + kCyclesForSample < std::min({along, down, turned})) {
    return {.y = &taps, .isScalar = true};
  }
  if (along < std::min(down, turned)) return {.x = &taps};
  return {.y = &taps, .transposesLines = turned < down};
}

SeparableConvolver::Roles SeparableConvolver::chooseRoles(const Box& box,
                                                          std::span<const AxisTaps> axes) const {
  const auto nextTo = [&](size_t i) {
    return i + 1 < axes.size() && axes[i + 1].axis + 1 == axes[i].axis
               ? rolesAlone(box, axes[i + 1])
               : Roles{};
  };
  const auto isDown = [](const Roles& roles) {
    return roles.y != nullptr && !roles.transposesLines && !roles.isScalar;
  };
  Roles roles = rolesAlone(box, axes[0]);
  size_t y = 0;
  if (isDown(nextTo(0)) && axes[0].line.taps <= MOST_PLANE_TAPS &&
      axes[1].line.taps <= 2 * MOST_PLANE_TAPS) {
    roles = {.z = axes.data(), .y = &axes[++y]};
  }
  const AxisTaps* const x = nextTo(y).x;
  if (x == nullptr || haloOf(box, *x) > kMostSharedHalo || box.stride(x->axis) > kMostSharedHalo) {
    return roles;
  }
  // A patch must hold the columns that the boundary repeats.
  const bool isWhole = x->line.outputSize == x->line.size && box.stride(x->axis + 1) <= kPatchWidth;
  const bool isCentred =
      std::abs(2 * x->lead + x->line.taps - 1) <= 1 || boundary_ >= Boundary::Pad;
  const bool repeatsNearby =
      boundary_ != Boundary::Wrap && (boundary_ != Boundary::Mirror || isCentred);
  if (x->line.taps > x->line.size || !(isWhole || repeatsNearby)) return roles;
  return {.z = roles.z, .y = &axes[y], .x = x};
}

PatchArgs SeparableConvolver::choosePatches(const Box& box, const Roles& roles) const {
  const AxisTaps& fastest = roles.x != nullptr ? *roles.x : *roles.y;
  const int64_t inner = box.stride(fastest.axis);
  const int64_t row = inner * (roles.x != nullptr ? fastest.line.outputSize : 1);
  const int64_t halo = roles.x != nullptr ? haloOf(box, fastest) : 0;
  const int64_t rows =
      roles.y != nullptr ? roles.y->line.outputSize : box.count() / box.stride(fastest.axis + 1);
  const int64_t taps = roles.y != nullptr ? roles.y->line.taps : 1;
  const int64_t room =
      std::min(kPatchSamples * 4, device_.info().localMemoryBytes / 3) / sizeOf(work_);

  // Tall enough that most rows which a patch reads are its own.
  const int64_t tall =
      roles.y == nullptr ? 8 : std::min(rows, std::clamp<int64_t>(4 * taps, 32, 256));
  const int64_t widest =
      roles.x != nullptr ? widestFor(halo) : std::clamp(room / tall, block_, kPatchWidth);
  const int64_t width = roundUp(ceilDiv(row, ceilDiv(row, widest)), block_);
  const int64_t margin = roundUp(halo, gpu::Program::kCpuLanes);
  const int64_t pitch = margin + roundUp(width + halo, block_) + gpu::Program::kCpuLanes;
  const int64_t most = std::max<int64_t>(1, room / pitch);
  const int64_t height = ceilDiv(
      rows,
      ceilDiv(rows, std::min(most, roles.transposesLines ? 256 : std::max(tall, 8192 / pitch))));
  const bool isShort = roles.transposesLines && roles.y->line.size < kRowsAtOnce;
  return {.channels = narrow(roles.x != nullptr || roles.transposesLines ? inner : 1),
          .width = narrow(width),
          .height = narrow(height),
          .rowsAtOnce =
              narrow(roles.y == nullptr ? height : std::min(most, isShort ? most : kRowsAtOnce)),
          .pitch = narrow(pitch),
          .margin = narrow(margin),
          .filtersY = roles.y != nullptr,
          .filtersX = roles.x != nullptr,
          .transposesLines = roles.transposesLines};
}

void SeparableConvolver::runOnCpu(const Tile& from, const Tile& to, ConvolutionPass pass,
                                  const Roles& roles) const {
  const PatchArgs patch = choosePatches(from.box, roles);
  const auto lineOr = [](const AxisTaps* taps, int64_t size) {
    return taps != nullptr ? taps->line : TapLine{narrow(size), narrow(size), 1, 1};
  };
  const TapLine x =
      lineOr(roles.x, roles.x != nullptr ? 1 : from.box.stride(roles.y->axis) / patch.channels);
  const TapLine y = lineOr(roles.y, from.count() / x.size / patch.channels);
  const int64_t row = int64_t{x.outputSize} * patch.channels;
  const int64_t planes = to.count() / row / y.outputSize;

  const auto local = [&](int64_t samples) {
    return gpu::LocalMemory{(samples + block_) * sizeOf(work_)};
  };
  const int64_t tallest = std::max(patch.rowsAtOnce, patch.height);
  std::vector<gpu::Argument> arguments{
      from.buffer,
      to.buffer,
      pass,
      flag_.buffer(),
      patch,
      local(patch.filtersY != 0 ? int64_t{patch.rowsAtOnce} * patch.pitch : 0),
      local(int64_t{patch.height} * patch.pitch),
      local(roles.transposesLines ? tallest * block_ : 0)};
  for (const auto& [taps, line] :
       {std::pair(roles.z, lineOr(roles.z, 1)), {roles.y, y}, {roles.x, x}}) {
    arguments.emplace_back(line);
    std::ranges::copy((taps != nullptr ? *taps : identity_).tables, std::back_inserter(arguments));
  }
  device_.launch(
      program_, "convolve",
      gpu::LaunchGrid{{ceilDiv(planes, roles.transposesLines ? block_ / patch.channels : 1),
                       ceilDiv(row, patch.width), ceilDiv(y.outputSize, patch.height)}},
      arguments);
}

void SeparableConvolver::runScalar(const Tile& from, const Tile& to, ConvolutionPass pass,
                                   const AxisTaps& taps) const {
  std::vector<gpu::Argument> arguments{from.buffer,    to.buffer,  pass,
                                       flag_.buffer(), to.count(), narrow(to.box.stride(taps.axis)),
                                       taps.line};
  std::ranges::copy(taps.tables, std::back_inserter(arguments));
  device_.launch(program_, "convolveSingly", gpu::Samples{to.count()}, arguments);
}

void SeparableConvolver::runOnGpu(const Tile& from, const Tile& to, ConvolutionPass pass,
                                  const AxisTaps& taps) const {
  constexpr int64_t kGroup = 256;
  constexpr int64_t kWidestStrip = 64;
  const int64_t lanes = program_.lanes(false);
  const int64_t inner = from.box.stride(taps.axis);
  const int64_t outer = from.count() / inner / taps.line.size;
  const bool isUniform = taps.line.isUniform != 0;
  const bool spreadsAcross = !isUniform && inner >= (outer < lanes ? lanes : lanes * kWidestStrip);
  const int64_t columns = ceilDiv(inner, spreadsAcross ? lanes : 1);
  const int64_t width = std::min(columns, kWidestStrip);
  const Strips strips{narrow(inner), narrow(outer), narrow(width), narrow(ceilDiv(columns, width)),
                      spreadsAcross};
  const int64_t items = width * strips.strips *
                        ceilDiv(taps.line.outputSize, isUniform ? lanes : 1) *
                        ceilDiv(outer, isUniform || spreadsAcross ? 1 : lanes);
  std::vector<gpu::Argument> arguments{from.buffer,    to.buffer, pass,
                                       flag_.buffer(), strips,    taps.line};
  std::ranges::copy(taps.tables, std::back_inserter(arguments));
  device_.launch(program_, isUniform ? "convolveUniform" : "convolveVarying",
                 gpu::LaunchGrid{{items, 1, 1}, {kGroup, 1, 1}}, arguments);
}

}  // namespace gput::ops
