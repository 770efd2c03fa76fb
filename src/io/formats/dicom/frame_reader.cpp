#include "io/formats/dicom/frame_reader.h"

#include <algorithm>
#include <cmath>

#include "io/codec/byte_order.h"
#include "io/codec/decoders.h"
#include "io/codec/widening.h"

namespace gput::io::dicom {
namespace {

// The lowest bit comes first, and a frame may begin in the middle of a byte.
void unpackBits(ConstBytes packed, int64_t firstBit, Bytes samples) {
  static const auto kSpread = [] {
    std::array<std::array<std::byte, 8>, 256> table{};
    for (size_t i = 0; i < 8 * table.size(); ++i)
      table[i / 8][i % 8] = static_cast<std::byte>(i / 8 >> i % 8 & 1);
    return table;
  }();
  const auto bitAt = [&](size_t bit) {
    return kSpread[static_cast<size_t>(packed[bit / 8])][bit % 8];
  };
  size_t i = 0;
  for (; i < samples.size() && (firstBit + i) % 8 != 0; ++i) samples[i] = bitAt(firstBit + i);
  for (; i + 8 <= samples.size(); i += 8)
    std::memcpy(&samples[i], &kSpread[static_cast<size_t>(packed[(firstBit + i) / 8])], 8);
  for (; i < samples.size(); ++i) samples[i] = bitAt(firstBit + i);
}

void repeatChroma(ConstBytes pairs, Bytes pixels) {
  for (size_t i = 0; i < pixels.size() / 3; ++i) {
    const ConstBytes pair = pairs.subspan(i / 2 * 4);
    pixels[3 * i] = pair[i % 2];
    pixels[3 * i + 1] = pair[2];
    pixels[3 * i + 2] = pair[3];
  }
}

void interleavePlanes(ConstBytes planes, size_t width, Bytes pixels) {
  const size_t planeBytes = planes.size() / 3;
  for (size_t byte = 0; byte < 3 * width; ++byte) {
    const ConstBytes from = planes.subspan(byte / width * planeBytes + byte % width);
    for (size_t at = 0; at < planeBytes; at += width) pixels[3 * at + byte] = from[at];
  }
}

void convertYCbCrToRgb(Bytes pixels) {
  for (size_t at = 0; at < pixels.size(); at += 3) {
    const int y = static_cast<int>(pixels[at]);
    const int blue = static_cast<int>(pixels[at + 1]) - 128;
    const int red = static_cast<int>(pixels[at + 2]) - 128;
    // The coefficients of ITU-R BT.601, times 65536.
    const std::array changes{91881 * red, -22553 * blue - 46802 * red, 116130 * blue};
    for (size_t i = 0; i < 3; ++i)
      pixels[at + i] = static_cast<std::byte>(std::clamp(y + ((changes[i] + 32768) >> 16), 0, 255));
  }
}

template <class Entry>
void lookUpColours(ConstBytes indices, const Palette& palette, Bytes pixels) {
  for (size_t i = 0; i < indices.size() / sizeof(int32_t); ++i) {
    const int64_t entry = loadAs<int32_t>(indices.subspan(i * sizeof(int32_t))) - palette.first;
    const auto& levels =
        palette.colours[std::clamp<int64_t>(entry, 0, std::ssize(palette.colours) - 1)];
    const std::array colour{static_cast<Entry>(levels[0]), static_cast<Entry>(levels[1]),
                            static_cast<Entry>(levels[2])};
    std::memcpy(&pixels[i * sizeof colour], &colour, sizeof colour);
  }
}

// The type was chosen by BitsStored, which a codestream with more bits may belie.
void checkRange(const Frame& frame, ConstBytes stored, SampleType type) {
  Scratch buffer;
  const size_t count = stored.size() / sizeOf(frame.file->format.type);
  const Bytes values = buffer.reserve(count * sizeof(double));
  fromScaled(frame.file->format.type, frame.slope, frame.intercept, SampleType::Double)
      .apply(stored, values);
  const double least = lowestValue(type);
  const double most = highestValue(type);
  for (size_t i = 0; i < count; ++i) {
    if (const auto value = loadAs<double>(values.subspan(i * sizeof(double)));
        value < least || value > most) {
      throw Error("its samples have more than the {} bits of its BitsStored",
                  frame.file->format.bitsStored);
    }
  }
}

bool isWhole(double number) { return number == std::floor(number); }

}  // namespace

SampleType typeOfValues(std::span<const Frame* const> frames) {
  using enum SampleType;
  const PixelFormat& first = frames[0]->file->format;
  if (first.model == ColourModel::Palette) return first.palette.hasWords ? UShort : UChar;
  if (std::ranges::all_of(frames, [](const Frame* frame) { return frame->slope == 0; }))
    throw Error("its RescaleSlope is 0");
  bool areAsStored = true;
  bool areIntegers = true;
  bool needsDoubles = false;
  double least = 0;
  double most = 0;
  for (const Frame* frame : frames) {
    const PixelFormat& format = frame->file->format;
    areAsStored &= frame->slope == 1 && frame->intercept == 0 && format.type == first.type;
    areIntegers &= !isFloating(format.type) && isWhole(frame->slope) && isWhole(frame->intercept);
    needsDoubles |=
        frame->slope != 0 && typeOfScaled(format.type, frame->slope, frame->intercept) == Double;
    needsDoubles |= std::abs(frame->intercept) > highestValue(Float);
    for (const double stored : format.storedRange()) {
      least = std::min(least, stored * frame->slope + frame->intercept);
      most = std::max(most, stored * frame->slope + frame->intercept);
    }
  }
  if (areAsStored) return first.type;
  for (const SampleType type : {Short, UShort, Int}) {
    if (areIntegers && least >= lowestValue(type) && most <= highestValue(type)) return type;
  }
  return needsDoubles || areIntegers ? Double : Float;
}

void FrameReader::readValues(const Frame& frame, SampleType type, Bytes values) try {
  const PixelFormat& format = frame.file->format;
  Bytes samples = stored_.reserve(format.storedBytes());
  const Decoded decoded = decode(frame, samples);
  const bool keepsWidth = format.model != ColourModel::Palette && !isFloating(type) &&
                          sizeOf(type) == sizeOf(format.type) && frame.slope == 1;
  const bool isUnscaled = type == format.type && frame.slope == 1 && frame.intercept == 0;
  const bool mayOverflow =
      decoded.bits > format.bitsStored && !isFloating(type) && !isUnscaled && format.isGrey();
  if (format.samples > 1) {
    decoded.isPlanar ? interleavePlanes(samples, sizeOf(type), values)
                     : void(std::ranges::copy(samples, values.begin()));
    if (decoded.model == ColourModel::YCbCr) convertYCbCrToRgb(values);
    return;
  }
  // The usual CT and MR take this one step.
  if (keepsWidth && !mayOverflow) {
    return fromBitField(format.type, format.lowBit, decoded.bits, std::llround(frame.intercept))
        .apply(samples, values);
  }
  if (decoded.bits < 8 * sizeOf(format.type)) {
    const Bytes masked = between_.reserve(samples.size());
    fromBitField(format.type, format.lowBit, decoded.bits, 0).apply(samples, masked);
    samples = masked;
  }
  if (mayOverflow) checkRange(frame, samples, type);
  if (isUnscaled && format.isGrey()) return void(std::ranges::copy(samples, values.begin()));
  if (format.isGrey())
    return fromScaled(format.type, frame.slope, frame.intercept, type).apply(samples, values);
  const Bytes indices = encoded_.reserve(format.pixelCount() * sizeof(int32_t));
  fromScaled(format.type, 1, 0, SampleType::Int).apply(samples, indices);
  (sizeOf(type) == 1 ? lookUpColours<uint8_t> : lookUpColours<uint16_t>)(indices, format.palette,
                                                                         values);
} catch (const Error& error) {
  throw Error("{}{}", frame.context(), error.what());
}

ConstBytes FrameReader::readStored(const Frame& frame) try {
  const Bytes stored = stored_.reserve(frame.file->format.storedBytes());
  decode(frame, stored);
  return stored;
} catch (const Error& error) {
  throw Error("{}{}", frame.context(), error.what());
}

Decoded FrameReader::decode(const Frame& frame, Bytes stored) {
  if (file_ != frame.file) {
    bytes_ = frame.file->open();
    file_ = frame.file;
  }
  const PixelFormat& format = file_->format;
  if (format.codec != Codec::Raw)
    return decodeFrame(readFragments(bytes_, file_->fragments[frame.index], encoded_), format,
                       stored);
  readRaw(frame, stored);
  return {format.bitsStored, format.isPlanar, format.model};
}

void FrameReader::readRaw(const Frame& frame, Bytes stored) {
  const PixelFormat& format = file_->format;
  const PixelData& data = file_->pixelData;
  const int64_t swapped =
      data.isBigEndian ? std::max<int64_t>(sizeOf(format.type), data.hasWords ? 2 : 1) : 1;
  const int64_t firstBit = frame.index * format.rawBits();
  const int64_t begin = firstBit / (8 * swapped) * swapped;
  const int64_t end = ceilDiv(firstBit + format.rawBits(), 8 * swapped) * swapped;
  const bool isInPlace =
      end - begin == std::ssize(stored) && format.bitsAllocated > 1 && !format.sharesChroma;
  const Bytes raw = isInPlace ? stored : encoded_.reserve(end - begin);
  readPixelData(begin, raw);
  if (data.isBigEndian) swapByteOrder(raw, swapped);
  if (isInPlace) return;
  const int64_t skippedBits = firstBit - 8 * begin;
  if (format.bitsAllocated == 1) return unpackBits(raw, skippedBits, stored);
  if (format.sharesChroma) return repeatChroma(raw.subspan(skippedBits / 8), stored);
  std::copy_n(raw.begin() + skippedBits / 8, stored.size(), stored.begin());
}

void FrameReader::readPixelData(int64_t offset, Bytes bytes) const {
  const PixelData& data = file_->pixelData;
  if (!data.deflatedFrom || file_->frames.size() > 1) {
    if (bytes_.readSome(data.start + offset, bytes) < bytes.size())
      throw Error("its pixel data is cut short");
    return;
  }
  const std::unique_ptr<BufferedSource> deflated = bytes_.streamFrom(*data.deflatedFrom);
  const std::unique_ptr<ByteSource> stream = decodeRawDeflate(*deflated);
  stream->skip(data.start + offset);
  if (stream->read(bytes) < bytes.size()) throw CutShort();
  // Deflate has no checksum here, but most damage shows in where the stream ends.
  constexpr int64_t kMostTrailingBytes = 1 << 20;
  stream->skip(kMostTrailingBytes);
}

}  // namespace gput::io::dicom
