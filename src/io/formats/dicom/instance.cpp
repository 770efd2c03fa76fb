#include "io/formats/dicom/instance.h"

#include <algorithm>

#include "io/codec/decoders.h"
#include "io/formats/dicom/properties.h"
#include "io/formats/dicom/segment_table.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

// What a file with no pixels is, by the start of its SOP class after 1.2.840.10008.
std::string_view kindOfObject(const std::string& sopClass) {
  constexpr std::array<std::array<std::string_view, 2>, 8> kKinds{{
      {"1.3.10", "a DICOMDIR, which only lists files; name its folder"},
      {"5.1.4.1.1.4.2", "an MR spectrum"},
      {"5.1.4.1.1.9.", "a waveform"},
      {"5.1.4.1.1.11.", "a presentation state"},
      {"5.1.4.1.1.88.", "a structured report"},
      {"5.1.4.1.1.104.", "an encapsulated document"},
      {"5.1.4.1.1.481.3", "an RT structure set (RTSTRUCT), which holds contours"},
      {"5.1.4.1.1.481.5", "an RT plan"},
  }};
  for (const auto& [start, kind] : kKinds) {
    if (sopClass.starts_with(fmt::format("1.2.840.10008.{}", start))) return kind;
  }
  return "not an image, or is cut short";
}

void identify(const Dataset& attributes, Instance& instance) {
  instance.sopClass = attributes.text(
      attributes.has(Tag::SOPClassUID) ? Tag::SOPClassUID : Tag::MediaStorageSOPClassUID);
  instance.studyUid = attributes.text(Tag::StudyInstanceUID);
  instance.seriesUid = attributes.text(Tag::SeriesInstanceUID);
  instance.concatenationUid = attributes.text(Tag::ConcatenationUID);
  instance.patientId = attributes.text(Tag::PatientID);
  instance.frameOfReference = attributes.text(Tag::FrameOfReferenceUID);
  instance.description = attributes.text(Tag::SeriesDescription);
  const std::string_view time = attributes.text(Tag::StudyTime);
  instance.studyTime =
      secondsOf(attributes.text(Tag::StudyDate), time.empty() ? "00" : time).value_or(0);
  instance.seriesNumber = attributes.hint({Tag::SeriesNumber});
  instance.concatenationSize = attributes.hint({Tag::InConcatenationTotalNumber}).value_or(0);
  instance.statedSlices = attributes.hint({Tag::NumberOfSlices}).value_or(0);
  instance.modality = modalityOf(attributes);
  instance.isEchoPlanar = attributes.text(Tag::EchoPlanarPulseSequence) == "YES" ||
                          std::ranges::count(attributes.values(Tag::ScanningSequence), "EP") > 0;
  instance.isLossy = attributes.hint({Tag::LossyImageCompression}) == 1;
}

void refuseTiles(const Dataset& attributes) {
  if (attributes.has(Tag::TotalPixelMatrixColumns)) {
    throw Error(
        "it is a whole slide in tiles, which gput does not read; Bio-Formats' `bfconvert` converts "
        "it");
  }
  for (const std::string_view type : attributes.values(Tag::ImageType)) {
    if (type != "MOSAIC" && type != "VFRAME") continue;
    throw Error(
        "it is a mosaic, whose slices only the vendor's private header describes; `dcm2niix` "
        "converts it");
  }
}

void checkRawLength(const FileBytes& file, const Instance& instance, int64_t frames) {
  const PixelData& data = instance.pixelData;
  const PixelFormat& format = instance.format;
  const int64_t needed = ceilDiv(frames * format.rawBits(), 8);
  const int64_t length = data.length.value_or(0);
  const int64_t room = data.deflatedFrom ? file.size * kMaxDeflateRatio : file.size - data.start;
  if (length >= needed && room < needed) {
    throw Error("the file is truncated: it has {} of its {} of pixels", room,
                counted(needed, "byte"));
  }
  // Some writers add a few zeros. Any other surplus means that the sizes are wrong.
  const auto isPadding = [&](int64_t surplus) {
    std::array<std::byte, 512> bytes{};
    if (data.deflatedFrom || surplus > std::min(std::ssize(bytes), needed / frames / 64))
      return false;
    std::ignore = file.readSome(data.start + needed, Bytes(bytes).first(surplus));
    return bytes == decltype(bytes){};
  };
  if (length < needed || (length - needed > 3 && !isPadding(length - needed))) {
    throw Error("its pixel data has {}, but {} of {}x{} take {}", counted(length, "byte"),
                counted(frames, "frame"), format.columns, format.rows, needed);
  }
}

void readImage(const FileBytes& file, Dataset& attributes, Instance& instance) {
  refuseTiles(attributes);
  instance.format = PixelFormat(attributes, instance.pixelData);
  const int64_t count =
      std::max<int64_t>(1, attributes.integer(Tag::NumberOfFrames, 0, kMaxDicomFrames, 1));
  if (instance.pixelData.length) {
    checkRawLength(file, instance, count);
  } else {
    instance.fragments = locateFrames(file, instance.pixelData, count);
  }
  if (attributes.has(Tag::SegmentationType))
    instance.segmentation = readSegmentation(attributes, instance.format);
  instance.frames = describeFrames(instance, attributes, count);
}

}  // namespace

FileBytes Instance::open() const {
  if (pixelData.deflatedFrom && frames.size() > 1) {
    std::call_once(inflation, [&, start = *pixelData.deflatedFrom] {
      const auto deflated = (held ? *held : FileBytes::at(path)).streamFrom(start);
      held = FileBytes::copyOf(*decodeRawDeflate(*deflated));
    });
  }
  return held ? *held : FileBytes::at(path);
}

std::unique_ptr<Instance> readInstance(const FileBytes& file) {
  std::optional<Container> container = readContainer(file);
  if (!container) return nullptr;
  Dataset& attributes = container->attributes;
  auto instance = std::make_unique<Instance>();
  identify(attributes, *instance);
  instance->isImage = container->pixelData || attributes.has(Tag::BitsAllocated);
  if (!container->failure.empty()) {
    instance->trouble = container->failure;
  } else if (!container->pixelData) {
    instance->trouble = fmt::format("it has no pixels: it is {}", kindOfObject(instance->sopClass));
  } else {
    instance->pixelData = *container->pixelData;
    try {
      readImage(file, attributes, *instance);
    } catch (const Error& error) {
      instance->trouble = error.what();
    }
  }
  return instance;
}

}  // namespace gput::io::dicom
