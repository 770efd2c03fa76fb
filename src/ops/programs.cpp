#include "ops/programs.h"

#include <climits>
#include <span>

#include "kernels/pointwise/evaluate.h"
#include "kernels/reduce/project.h"
#include "kernels/render/volume.h"
#include "kernels/segment/flood.h"
#include "kernels/surface/surface.h"
#include "ops/rank/median_network.h"

namespace gput::ops {
namespace {

using gpu::Program;
using enum SampleType;

// A box of 3, and Gaussians with a sigma of 1 and 2.
constexpr std::array<int64_t, 3> kMarchedTaps{3, 5, 11};

// Windows of medians. The built-in device cannot compile for a long job, so it has more: wide ones
// in slices, one for thick slices, and some along time.
using Window = std::array<int, 3>;
constexpr auto kWindows = std::to_array<Window>({{3, 1, 3},
                                                 {3, 3, 3},
                                                 {5, 1, 5},
                                                 {7, 1, 7},
                                                 {5, 5, 5},
                                                 {9, 1, 9},
                                                 {11, 1, 11},
                                                 {5, 5, 3},
                                                 {1, 1, 3},
                                                 {1, 1, 5}});
constexpr size_t kWindowsOnGpu = 5;

// A large network of 64-bit keys takes long to compile, and is seldom wanted.
bool isCommon(int64_t sampleBytes, const Window& widths, const gpu::Traits& traits) {
  const auto common =
      std::span(kWindows).first(traits.cpuTraversal ? kWindows.size() : kWindowsOnGpu);
  return std::ranges::count(common, widths) > 0 && (sampleBytes < 8 || widths[0] == 3);
}

}  // namespace

std::vector<Program> programSet(const gpu::Traits& traits) {
  std::vector<Program> set{pointwiseProgram(INT_MAX),
                           pointwiseProgram(OP_POWER),
                           pointwiseProgram(0),
                           castProgram(),
                           extremesProgram(),
                           histogramProgram(),
                           sumProgram(),
                           diffProgram(),
                           regionTotalsProgram(false, traits),
                           regionTotalsProgram(true, traits),
                           regionRanksProgram(traits),
                           lookupProgram(),
                           convolveProgram(Float, false, traits),
                           convolveProgram(Double, false, traits),
                           convolveProgram(Double, true, traits),
                           componentsProgram(),
                           registerProgram(),
                           restoreProgram(),
                           fftProgram(),
                           distanceProgram(Float),
                           distanceProgram(Double),
                           floodProgram(UInt),
                           floodProgram(ULong),
                           surfaceProgram(),
                           alignedRayProgram(traits)};
  if (!traits.cpuTraversal) set.push_back(oneStepProgram());
  for (const SampleType total : {Float, Long, Double})
    set.push_back(projectProgram(total, PICKING));
  for (const int work : {SUMMING, FOLDING, SQUARING}) set.push_back(projectProgram(Double, work));
  for (const SampleType type : {UChar, UShort, Float, Double}) set.push_back(sepiaProgram(type));
  set.insert(set.end(),
             {resliceProgram(Double, true), resliceProgram(Double, false), fieldsProgram()});
  for (const SampleType type : kScanTypes) {
    set.push_back(resliceProgram(type, true));
    set.insert(set.end(), {rayProgram(type, true, traits), rayProgram(type, false, traits),
                           compositeProgram(type, traits)});
    if (traits.cpuTraversal) continue;
    set.push_back(cellProgram(type));
    for (const int64_t taps : kMarchedTaps) set.push_back(*marchProgram(type, taps));
  }
  for (const int64_t bytes : {1, 2, 4, 8}) {
    set.insert(set.end(), {moveProgram(bytes), rankProgram(bytes)});
    for (const auto& widths : kWindows) {
      if (isCommon(bytes, widths, traits)) set.push_back(medianProgram(bytes, widths, traits));
    }
  }
  return set;
}

Program pointwiseProgram(int highestOpcode) {
  const char* const highest = highestOpcode > OP_POWER
                                  ? "INT_MAX"
                                  : (highestOpcode == OP_POWER ? "OP_POWER" : "(OP_POWER - 1)");
  return Program{"samples",           "work", "levels", "pointwise/power", "pointwise/functions",
                 "pointwise/evaluate"}
      .type("WORK", Double)
      .define("HIGHEST_OPCODE", highest);
}

Program oneStepProgram() {
  return Program{"samples",           "work", "levels", "pointwise/power", "pointwise/functions",
                 "pointwise/one_step"}
      .type("WORK", Double)
      .gpuLanes(8);
}

Program castProgram() { return Program{"samples", "work", "pointwise/cast"}.type("WORK", Float); }

Program lookupProgram() {
  return Program{"samples", "work", "pointwise/lookup"}.type("WORK", Double);
}

Program sepiaProgram(SampleType type) {
  // Sums of 16-bit samples in thousandths need more digits than a float has.
  return Program{"pointwise/sepia"}
      .type("IN", type)
      .type("WORK", type == UShort || type == Double ? Double : Float)
      .gpuLanes(type == UChar ? 16 : 4);
}

Program moveProgram(int64_t sampleBytes) {
  return Program{"boundary", "rearrange/move"}
      .type("IN", unsignedOfSize(sampleBytes))
      .type("OUT", unsignedOfSize(sampleBytes))
      .gpuLanes(static_cast<int>(16 / sampleBytes));
}

Program extremesProgram() { return Program{"samples", "reduce/extremes"}.gpuLanes(8); }

Program histogramProgram() {
  return Program{"samples", "work", "levels", "reduce/histogram"}.type("WORK", Double).gpuLanes(8);
}

Program sumProgram() { return Program{"samples", "work", "reduce/sum"}.type("WORK", Double); }

Program diffProgram() { return Program{"samples", "work", "reduce/diff"}.type("WORK", Double); }

Program regionTotalsProgram(bool isWide, const gpu::Traits& traits) {
  return Program{"samples", "reduce/regions", "reduce/region_totals",
                 traits.cpuTraversal ? "reduce/region_totals_cpu" : "reduce/region_totals_gpu"}
      .define("WIDE", isWide)
      .withLongAtomics(!traits.cpuTraversal)
      .gpuLanes(8);
}

Program regionRanksProgram(const gpu::Traits& traits) {
  return Program{"samples", "reduce/regions", "reduce/region_ranks"}
      .define("WIDE", 1)
      .withLongAtomics(!traits.cpuTraversal);
}

Program projectProgram(SampleType total, int work) {
  return Program{"samples", "work", "reduce/project"}
      .type("TOTAL", total)
      .type("WORK", total == Double ? Double : Float)
      .define("WORKS_BY", work);
}

Program convolveProgram(SampleType work, bool sumsAxisByAxis, const gpu::Traits& traits) {
  return Program{"samples",          "work",
                 "boundary",         "convolve/taps",
                 "convolve/missing", traits.cpuTraversal ? "convolve/patches" : "convolve/axis"}
      .type("WORK", work)
      .define("ROUNDS_PRODUCTS", sumsAxisByAxis)
      .gpuLanes(8);
}

std::optional<Program> marchProgram(SampleType type, int64_t taps) {
  if (!isScanType(type) || std::ranges::count(kMarchedTaps, taps) == 0) {
    return std::nullopt;
  }
  return Program{"samples", "work", "boundary", "convolve/march"}
      .type("IN", type)
      .type("WORK", Float)
      .define("TAPS", taps)
      .gpuLanes(1);
}

Program rankProgram(int64_t sampleBytes) {
  return Program{"boundary", "rank/rank"}
      .type("KEY", unsignedOfSize(sampleBytes))
      .type("COUNT", unsignedOfSize(std::max<int64_t>(2, sampleBytes)))
      .gpuLanes(1);
}

Program medianProgram(int64_t sampleBytes, const Window& widths, const gpu::Traits& traits) {
  Program program = rankProgram(sampleBytes)
                        .define("NETWORK", medianNetwork(widths))
                        .define("WINDOW", int64_t{widths[0]} * widths[1] * widths[2]);
  program.isInSet = isCommon(sampleBytes, widths, traits);
  return program;
}

Program componentsProgram() {
  return Program{"samples",        "work",         "segment/mask",
                 "segment/labels", "segment/pack", "segment/components"}
      .type("WORK", Double)
      .gpuLanes(8);
}

Program distanceProgram(SampleType squares) {
  return Program{"samples",
                 "work",
                 "segment/mask",
                 "segment/labels",
                 "segment/columns",
                 "segment/envelope",
                 "segment/label_search"}
      .type("OUT", squares)
      .type("WORK", squares)
      .gpuLanes(8);
}

Program floodProgram(SampleType key) {
  return Program{"samples",     "work",           "segment/mask", "segment/labels",
                 "unoptimised", "segment/bricks", "segment/flood"}
      .type("KEY", key)
      .type("WORK", Double)
      .gpuLanes(BRICK_LANES);
}

Program surfaceProgram() {
  return Program{
      "samples",         "work",         "segment/mask",  "unoptimised",     "reduce/regions",
      "surface/numbers", "surface/runs", "surface/cells", "surface/nearest", "surface/smooth"}
      .type("WORK", Double)
      .define("WIDE", 1)
      .gpuLanes(BRANCHES);
}

Program registerProgram() {
  return Program{"render/volume",        "render/sample",   "register/cell",
                 "register/information", "register/deform", "register/field"}
      .type("IN", Float)
      .define("IN_ROWS", 1)
      .gpuLanes(1);
}

Program restoreProgram() {
  return Program{"samples",        "work",          "unoptimised",
                 "restore/gather", "restore/means", "restore/vessels"}
      .type("WORK", Double)
      .gpuLanes(1);
}

Program fftProgram() {
  return Program{"samples", "work", "unoptimised", "restore/fft", "restore/deconvolve"}
      .type("WORK", Double)
      .gpuLanes(1);
}

Program alignedRayProgram(const gpu::Traits& traits) {
  return Program{"samples", "render/volume", "render/picture", "render/aligned",
                 traits.cpuTraversal ? "render/aligned_cpu" : "render/aligned_gpu"}
      .gpuLanes(1);
}

Program rayProgram(SampleType type, bool trilinearMax, const gpu::Traits& traits) {
  Program program = traits.cpuTraversal ? Program{"render/volume", "render/cells", "render/picture",
                                                  "render/sample", "render/rays",  "render/mip"}
                                        : Program{"render/volume", "render/picture",
                                                  "render/sample", "render/rays", "render/mip"};
  return program.type("IN", type).define("TRILINEAR_MAX", trilinearMax).gpuLanes(1);
}

Program compositeProgram(SampleType type, const gpu::Traits& traits) {
  Program program = traits.cpuTraversal ? Program{"render/volume", "render/cells", "render/sample",
                                                  "render/rays", "render/composite"}
                                        : Program{"render/volume", "render/sample", "render/rays",
                                                  "render/composite"};
  return program.type("IN", type).gpuLanes(1);
}

Program cellProgram(SampleType type) {
  return Program{"render/volume", "render/cells"}.type("IN", type).gpuLanes(CELL);
}

Program resliceProgram(SampleType type, bool blends) {
  Program program{"samples",         "work",
                  "render/volume",   "render/sample",
                  "reslice/contour", "reslice/displacement",
                  "reslice/reslice"};
  const bool hasClass = blends && isScanType(type);
  if (hasClass) program.type("IN", type);
  return program.type("WORK", blends && !hasClass ? Double : Float)
      .define("BLENDS", blends)
      .define("IN_ROWS", 1)
      .gpuLanes(1);
}

Program fieldsProgram() {
  return Program{"samples", "render/volume", "reslice/displacement", "reslice/fields"}
      .type("WORK", Double)
      .gpuLanes(1);
}

}  // namespace gput::ops
