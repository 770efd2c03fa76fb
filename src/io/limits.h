#pragma once

#include <cstddef>
#include <cstdint>

namespace gput::io {

// The limits on what a file may hold. docs/formats.md lists them for users.
inline constexpr size_t kMaxHeaderBytes = size_t{16} << 20;
inline constexpr size_t kMaxHeaderLines = 250'000;
inline constexpr size_t kMaxNamedLabels = 40'000;
inline constexpr size_t kMaxExtensions = 10'000;
inline constexpr int64_t kMaxExtensionBytes = int64_t{4} << 20;
inline constexpr size_t kMaxMetaImageAxes = 10;
inline constexpr int64_t kMaxMetaImageSide = (int64_t{1} << 31) - 1;
inline constexpr size_t kMaxMghFooterBytes = size_t{16} << 20;
inline constexpr int64_t kMaxPngWidth = int64_t{1} << 24;
inline constexpr int64_t kMaxPngHeight = (int64_t{1} << 31) - 1;
inline constexpr size_t kMaxInterlacedBytes = size_t{4} << 30;
inline constexpr size_t kMaxNpyHeaderBytes = size_t{64} << 10;
inline constexpr int64_t kMaxTiffPages = int64_t{1} << 20;
inline constexpr int64_t kMaxTiffSide = (int64_t{1} << 31) - 1;
inline constexpr size_t kMaxTiffDescriptionBytes = size_t{128} << 20;
inline constexpr int64_t kMaxGifSide = 65535;

inline constexpr int64_t kMaxDicomFiles = 250'000;
inline constexpr int kMaxDicomDepth = 32;
inline constexpr int64_t kMaxDicomFrames = 1'000'000;
inline constexpr size_t kMaxDicomImages = 10'000;
inline constexpr size_t kMaxDicomHeaderBytes = size_t{256} << 20;
inline constexpr int64_t kMaxDicomFrameBytes = int64_t{1} << 30;

inline constexpr int64_t kMaxZarrMetadataBytes = int64_t{64} << 20;
inline constexpr int64_t kMaxZarrChunkBytes = int64_t{512} << 20;
inline constexpr int64_t kMaxZarrChunks = int64_t{1} << 28;
inline constexpr int64_t kMaxZarrShardChunks = int64_t{1} << 20;
inline constexpr size_t kMaxZarrNodes = 100'000;
inline constexpr int kMaxZarrDepth = 8;

// A GIF's delays are 16-bit counts of hundredths of a second, and viewers slow down any below 2.
inline constexpr double kMinGifRate = 0.002;
inline constexpr double kMaxGifRate = 50;

// A row of pixels is decoded whole, and in a stream so is a row of tiles.
inline constexpr int64_t kMaxTiffRowBytes = int64_t{512} << 20;

// The time that Teem takes to read a row grows with its square.
inline constexpr int64_t kMaxTableColumns = int64_t{1} << 15;

// No deflate stream expands by more: a match of 258 bytes takes at least two bits.
inline constexpr int64_t kMaxDeflateRatio = 1032;

}  // namespace gput::io
