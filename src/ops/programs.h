#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "gpu/program.h"
#include "gpu/traits.h"

namespace gput::ops {

// Every program that an operation runs comes from here, so that the build can compile them all for
// the built-in device, and `gput warm` for a driver.
std::vector<gpu::Program> programSet(const gpu::Traits& traits);

// It runs every operation up to this one. With fewer it needs no SLEEF, and a GPU has room for more
// work items.
gpu::Program pointwiseProgram(int highestOpcode);
gpu::Program oneStepProgram();
gpu::Program castProgram();
gpu::Program lookupProgram();
gpu::Program sepiaProgram(SampleType type);
gpu::Program moveProgram(int64_t sampleBytes);

gpu::Program extremesProgram();
gpu::Program histogramProgram();
gpu::Program sumProgram();
gpu::Program diffProgram();
gpu::Program regionTotalsProgram(bool isWide, const gpu::Traits& traits);
gpu::Program regionRanksProgram(const gpu::Traits& traits);
gpu::Program projectProgram(SampleType total, int work);

gpu::Program convolveProgram(SampleType work, bool sumsAsUnu, const gpu::Traits& traits);

// For a GPU, with as many taps on each of three axes. Empty unless the set has it.
std::optional<gpu::Program> marchProgram(SampleType type, int64_t taps);

gpu::Program rankProgram(int64_t sampleBytes);

// With a sorting network for one window. Only the commonest are in the set.
gpu::Program medianProgram(int64_t sampleBytes, const std::array<int, 3>& widths,
                           const gpu::Traits& traits);

// Also packs masks.
gpu::Program componentsProgram();

gpu::Program distanceProgram(SampleType squares);

// The types that scanners and microscopes write, for which some kernels have classes of their own.
inline constexpr std::array kScanTypes{SampleType::UChar, SampleType::Short, SampleType::UShort,
                                       SampleType::Float};

inline bool isScanType(SampleType type) { return std::ranges::count(kScanTypes, type) > 0; }

gpu::Program alignedRayProgram(const gpu::Traits& traits);

// These take kScanTypes. The commonest rays, which skip to the greatest tent, have a class.
gpu::Program rayProgram(SampleType type, bool trilinearMax, const gpu::Traits& traits);
gpu::Program compositeProgram(SampleType type, const gpu::Traits& traits);

// For a GPU, which summarises with more lanes than it casts with. A CPU's programs do both.
gpu::Program cellProgram(SampleType type);

// One blends each of kScanTypes, one blends the others as doubles, and one picks from any.
gpu::Program resliceProgram(SampleType type, bool blends);

}  // namespace gput::ops
