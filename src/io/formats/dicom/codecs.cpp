#include "io/formats/dicom/codecs.h"

#include <charls/charls_jpegls_decoder.h>

#include "base/lazy_library.h"
#include "io/codec/byte_order.h"
#include "io/codec/decoders.h"
#include "io/codec/pack_bits.h"
#include "io/codec/widening.h"
#include "io/formats/dicom/toolkit.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

// Each byte of each component is a plane of PackBits, and the highest byte comes first.
Decoded decodeRle(ConstBytes stream, const PixelFormat& format, Bytes stored) {
  constexpr size_t kHeaderBytes = 64;
  if (stream.size() < kHeaderBytes) throw CutShort();
  const auto wordAt = [&](size_t i) {
    return numberOfWord(textOf(stream).substr(4 * i, 4), std::endian::little);
  };
  const size_t width = sizeOf(format.type);
  const size_t planes = format.samples * width;
  if (wordAt(0) != planes) throw DamagedData("it has the wrong number of planes");
  const std::unique_ptr<StripCodec> codec = makePackBitsCodec();
  Scratch buffer;
  const size_t pixels = format.pixelCount();
  // Room for a byte of padding, and one more that shows a surplus.
  const Bytes plane = buffer.reserve(pixels + 2);
  for (size_t i = 0; i < planes; ++i) {
    const size_t begin = wordAt(1 + i);
    const size_t end = i + 1 < planes ? wordAt(2 + i) : stream.size();
    if (begin < kHeaderBytes || begin > end || end > stream.size()) throw DamagedData();
    codec->begin(stream.subspan(begin, end - begin));
    if (const size_t count = codec->read(plane); count < pixels || count == plane.size())
      throw DamagedData("a plane has the wrong length");
    const size_t place = std::endian::native == std::endian::big ? i : i ^ (width - 1);
    for (size_t pixel = 0; pixel < pixels; ++pixel) stored[pixel * planes + place] = plane[pixel];
  }
  return {format.bitsStored, false, format.model};
}

// A codec gives bytes for up to 8 bits and else words, whatever the file's header allocates.
template <class Decode>
void decodeAndWiden(const CodedSizes& sizes, const PixelFormat& format, Bytes stored,
                    const Decode& decode) {
  sizes.check(format);
  const int64_t width = sizes.precision <= 8 ? 1 : 2;
  if (width == sizeOf(format.type)) return decode(stored);
  const int64_t count = format.pixelCount() * format.samples;
  Scratch buffer;
  const Bytes narrow = buffer.reserve(count * width);
  decode(narrow);
  fromScaled(unsignedOfSize(width), 1, 0, unsignedOfSize(sizeOf(format.type)))
      .apply(narrow, stored);
}

// Lossless compression keeps any stray bits above the stored ones, and lossy compression may
// overshoot into them.
int bitsOf(const PixelFormat& format, int precision) {
  return format.mayBeLossy ? precision : std::min(precision, format.bitsStored);
}

Decoded decodeJpeg(ConstBytes stream, const PixelFormat& format, Bytes stored) {
  std::string_view rest = textOf(stream);
  if (!rest.starts_with("\xFF\xD8")) throw DamagedData("it does not begin as a JPEG does");
  const auto numberAt = [&](size_t at, size_t bytes) {
    if (at + bytes > rest.size()) throw CutShort();
    return static_cast<int>(numberOfWord(rest.substr(at, bytes), std::endian::big));
  };
  bool isJfif = false;
  for (rest.remove_prefix(2);;) {
    while (numberAt(0, 2) == 0xFFFF) rest.remove_prefix(1);
    const int marker = numberAt(0, 2);
    if (marker < 0xFFC0) throw DamagedData("a marker is missing");
    if (marker <= 0xFFCF && (marker == 0xFFC0 || marker % 4 != 0)) break;  // the start of the frame
    isJfif |= marker == 0xFFE0;
    rest.remove_prefix(std::min<size_t>(rest.size(), 2 + numberAt(2, 2)));
  }
  const CodedSizes sizes{numberAt(7, 2), numberAt(5, 2), numberAt(9, 1), numberAt(4, 1)};
  decodeAndWiden(sizes, format, stored, [&](Bytes samples) {
    if (const char* const failure = toolkit().decodeJpeg(stream, sizes.precision, samples))
      throw DamagedData(failure);
  });
  Decoded decoded{format.bitsStored, false, format.model};
  if (numberAt(0, 2) % 4 == 3) return decoded;  // it is lossless
  decoded.bits = sizes.precision;
  // Converters often leave the colour model of the picture before it was compressed.
  if (sizes.samples == 3 && numberAt(10, 1) == 'R') {
    decoded.model = ColourModel::Rgb;
  } else if (sizes.samples == 3 && format.bitsAllocated == 8 &&
             (isJfif || numberAt(11, 1) != numberAt(14, 1))) {
    decoded.model = ColourModel::YCbCr;
  }
  return decoded;
}

Decoded decodeJpegLs(ConstBytes stream, const PixelFormat& format, Bytes stored) {
  lazy::charls.load();
  const std::unique_ptr<charls_jpegls_decoder, decltype(&charls_jpegls_decoder_destroy)> decoder(
      charls_jpegls_decoder_create(), charls_jpegls_decoder_destroy);
  if (!decoder) throw std::bad_alloc();
  const auto check = [](charls_jpegls_errc status) {
    if (status != charls_jpegls_errc::success) throw DamagedData(charls_get_error_message(status));
  };
  charls_frame_info frame{};
  charls_interleave_mode order{};
  check(charls_jpegls_decoder_set_source_buffer(decoder.get(), stream.data(), stream.size()));
  check(charls_jpegls_decoder_read_header(decoder.get()));
  check(charls_jpegls_decoder_get_frame_info(decoder.get(), &frame));
  check(charls_jpegls_decoder_get_interleave_mode(decoder.get(), &order));
  decodeAndWiden({frame.width, frame.height, frame.component_count, frame.bits_per_sample}, format,
                 stored, [&](Bytes samples) {
                   check(charls_jpegls_decoder_decode_to_buffer(decoder.get(), samples.data(),
                                                                samples.size(), 0));
                 });
  return {bitsOf(format, frame.bits_per_sample),
          format.samples > 1 && order == charls_interleave_mode::none, format.model};
}

}  // namespace

void CodedSizes::check(const PixelFormat& format) const {
  if (columns == format.columns && rows == format.rows && samples == format.samples &&
      precision > 0 && precision <= 8 * sizeOf(format.type)) {
    return;
  }
  throw Error("its header says {}x{}x{} in {} bits, but its compressed data {}x{}x{} in {}",
              format.columns, format.rows, format.samples, format.bitsAllocated, columns, rows,
              samples, precision);
}

Decoded decodeFrame(ConstBytes stream, const PixelFormat& format, Bytes stored) {
  if (stream.empty()) throw CutShort();
  switch (format.codec) {
    case Codec::Rle: return decodeRle(stream, format, stored);
    case Codec::Jpeg: return decodeJpeg(stream, format, stored);
    case Codec::JpegLs: return decodeJpegLs(stream, format, stored);
    default: return decodeJpeg2000(stream, format, stored);
  }
}

}  // namespace gput::io::dicom
