#include <openjpeg.h>

#include "base/lazy_library.h"
#include "base/words.h"
#include "io/codec/decoders.h"
#include "io/formats/dicom/codecs.h"

namespace gput::io::dicom {
namespace {

// An OpenJPEG stream over bytes in memory.
class MemoryStream {
 public:
  explicit MemoryStream(ConstBytes bytes) : all_(bytes), rest_(bytes) {
    opj_stream_set_user_data(handle(), this, nullptr);
    opj_stream_set_user_data_length(handle(), bytes.size());
    opj_stream_set_read_function(handle(), [](void* buffer, size_t count, void* self) {
      Bytes room(static_cast<std::byte*>(buffer), count);
      const size_t copied = copyAndAdvance(static_cast<MemoryStream*>(self)->rest_, room);
      return copied > 0 ? copied : SIZE_MAX;
    });
    opj_stream_set_seek_function(handle(), [](OPJ_OFF_T position, void* self) -> OPJ_BOOL {
      return static_cast<MemoryStream*>(self)->seek(position);
    });
    opj_stream_set_skip_function(handle(), [](OPJ_OFF_T count, void* self) -> OPJ_OFF_T {
      auto& stream = *static_cast<MemoryStream*>(self);
      return stream.seek(std::ssize(stream.all_) - std::ssize(stream.rest_) + count) ? count : -1;
    });
  }

  [[nodiscard]] opj_stream_t* handle() const { return handle_.get(); }

 private:
  bool seek(int64_t position) {
    if (position < 0 || position > std::ssize(all_)) return false;
    rest_ = all_.subspan(position);
    return true;
  }

  ConstBytes all_, rest_;
  std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> handle_{
      opj_stream_create(4096, OPJ_TRUE), opj_stream_destroy};
};

template <class Word>
void interleave(std::span<const opj_image_comp_t> components, Bytes stored) {
  const size_t pixelBytes = components.size() * sizeof(Word);
  for (size_t i = 0; i < components.size(); ++i) {
    const int32_t* const values = components[i].data;
    for (size_t pixel = 0; pixel < stored.size() / pixelBytes; ++pixel) {
      const auto word = static_cast<Word>(values[pixel]);
      std::memcpy(&stored[pixel * pixelBytes + i * sizeof word], &word, sizeof word);
    }
  }
}

bool transformsColours(opj_codec_t* codec) {
  opj_codestream_info_v2_t* info = opj_get_cstr_info(codec);
  const bool transforms = info != nullptr && info->m_default_tile_info.mct != 0;
  opj_destroy_cstr_info(&info);
  return transforms;
}

}  // namespace

Decoded decodeJpeg2000(ConstBytes stream, const PixelFormat& format, Bytes stored) {
  lazy::openjpeg.load();
  // The standard asks for a bare codestream, but some writers store a whole .jp2 file.
  const bool isBare = textOf(stream).starts_with("\xFF\x4F");
  const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(
      opj_create_decompress(isBare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2), opj_destroy_codec);
  std::string complaint;
  opj_set_error_handler(
      codec.get(),
      [](const char* message, void* first) {
        if (auto& text = *static_cast<std::string*>(first); text.empty()) text = trimmed(message);
      },
      &complaint);
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  const MemoryStream input(stream);
  opj_image_t* image = nullptr;
  const bool hasHeader = opj_setup_decoder(codec.get(), &parameters) &&
                         opj_read_header(input.handle(), codec.get(), &image);
  const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> owner(image, opj_image_destroy);
  if (!hasHeader) throw DamagedData(complaint);
  const auto checkSizes = [&] {
    for (const opj_image_comp_t& component : std::span(image->comps, image->numcomps)) {
      CodedSizes{component.w, component.h, image->numcomps, static_cast<int>(component.prec)}.check(
          format);
    }
  };
  checkSizes();
  const bool givesRgb = format.model == ColourModel::YCbCr && transformsColours(codec.get());
  if (!opj_decode(codec.get(), input.handle(), image)) throw DamagedData(complaint);
  // The boxes of a .jp2 may have changed the components.
  checkSizes();
  const std::span components(image->comps, image->numcomps);
  if (std::ranges::count(components, nullptr, &opj_image_comp_t::data) > 0) throw DamagedData();
  (sizeOf(format.type) == 1   ? interleave<uint8_t>
   : sizeOf(format.type) == 2 ? interleave<uint16_t>
                              : interleave<uint32_t>)(components, stored);
  return {static_cast<int>(components[0].prec), false, givesRgb ? ColourModel::Rgb : format.model};
}

}  // namespace gput::io::dicom
