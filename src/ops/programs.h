#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "gpu/program.h"
#include "gpu/traits.h"

namespace gput::ops {

// The recipes of all OpenCL C programs. Operations get theirs from the functions below. programSet
// lists the ones that are precompiled: into gput for the CPU, and by `gput warm` for a driver.
std::vector<gpu::Program> programSet(const gpu::Traits& traits);

// The expression interpreter, up to `highestOpcode`. Low opcodes need no maths library.
gpu::Program pointwiseProgram(int highestOpcode);
// A GPU's fast path for an expression of one simple operation on one array.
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

gpu::Program convolveProgram(SampleType work, bool sumsAxisByAxis, const gpu::Traits& traits);

// For MarchingConvolution, with `taps` taps on each axis. nullopt if none is precompiled.
std::optional<gpu::Program> marchProgram(SampleType type, int64_t taps);

// The program of the minimum, maximum and median filters, for samples of this size.
gpu::Program rankProgram(int64_t sampleBytes);

// A faster median, with a sorting network for one window size. Only common ones are precompiled.
gpu::Program medianProgram(int64_t sampleBytes, const std::array<int, 3>& widths,
                           const gpu::Traits& traits);

// Connected components, and the packing of masks into bits.
gpu::Program componentsProgram();

gpu::Program distanceProgram(SampleType squares);

// The watershed, with keys of uint or ulong.
gpu::Program floodProgram(SampleType key);

// The outlines of labels: their shapes, the distances between surfaces, and meshes.
gpu::Program surfaceProgram();

gpu::Program registerProgram();

// Non-local means, Frangi's filter, and the gathering of listed samples.
gpu::Program restoreProgram();

// The FFT, and Richardson-Lucy by it.
gpu::Program fftProgram();

// The sample types that scanners and microscopes write. Some kernels are compiled for each of them.
inline constexpr std::array kScanTypes{SampleType::UChar, SampleType::Short, SampleType::UShort,
                                       SampleType::Float};

inline bool isScanType(SampleType type) { return std::ranges::count(kScanTypes, type) > 0; }

gpu::Program alignedRayProgram(const gpu::Traits& traits);

// These take kScanTypes. `trilinearMax` specialises for the default `mip`: a trilinear maximum.
gpu::Program rayProgram(SampleType type, bool trilinearMax, const gpu::Traits& traits);
gpu::Program compositeProgram(SampleType type, const gpu::Traits& traits);

// Builds a GPU's grid of cell maxima for skipping. On a CPU the two programs above include that.
gpu::Program cellProgram(SampleType type);

// With `blends` it interpolates: in float for kScanTypes, else in double. Without, nearest only.
gpu::Program resliceProgram(SampleType type, bool blends);

// Adds displacement fields, and turns vectors and tensors by them.
gpu::Program fieldsProgram();

}  // namespace gput::ops
