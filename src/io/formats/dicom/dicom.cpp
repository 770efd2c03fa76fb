// DICOM's entry in the table of formats. A file or a folder is read in these steps:
//
//   folder.h         lists the files, and instance.h reads each one's header through DCMTK
//   series.h         sorts their frames into the images that FILE#N picks from
//   volume.h         arranges one image's frames as an array; segmentation.h does so for a SEG
//   frame_reader.h   decodes and rescales a frame, when plane_chunks.h is asked for it

#include <set>

#include "io/codec/decoders.h"
#include "io/formats/dicom/plane_chunks.h"
#include "io/formats/dicom/segmentation.h"
#include "io/formats/dicom/series.h"
#include "io/formats/dicom/volume.h"
#include "io/images.h"
#include "io/messages.h"
#include "io/reader.h"

namespace gput::io {
namespace dicom {
namespace {

// One series, ready to be read.
struct Image {
  Description description;
  size_t planeAxes;
  PlaneDecoder decode;
  Words notes;
};

void readPlane(const Volume& volume, int64_t plane, FrameReader& reader, Bytes samples) {
  const Frame& frame = *volume.frames[plane];
  reader.readValues(frame, volume.header.type, samples);
  for (auto [copy, end] = volume.copies.equal_range(&frame); copy != end; ++copy) {
    Scratch buffer;
    const Bytes other = buffer.reserve(samples.size());
    reader.readValues(*copy->second, volume.header.type, other);
    if (std::memcmp(other.data(), samples.data(), samples.size()) == 0) continue;
    throw Error("a slice is duplicated: {} and {} have one position and time, but other pixels",
                frame.name(), copy->second->name());
  }
}

// One part that is named by itself is read as it is.
void checkConcatenations(const Series& series) {
  std::map<std::string_view, std::set<const Instance*>> parts;
  for (const Frame* frame : series.frames) {
    if (frame->file->concatenationSize > 0 && !frame->file->path.empty())
      parts[frame->file->concatenationUid].insert(frame->file);
  }
  for (const auto& [uid, files] : parts) {
    const Instance& any = **std::ranges::min_element(files, {}, &Instance::name);
    if (static_cast<double>(files.size()) >= any.concatenationSize) continue;
    throw Error("{}it is part of a concatenation of {} files, of which only {} are here",
                any.context(), any.concatenationSize, files.size());
  }
}

Image imageOf(const Series& series, const ReadOptions& options) {
  if (!series.trouble.empty()) throw Error("{}", series.trouble);
  checkConcatenations(series);
  const std::string encoding(series.first->format.encoding);
  if (series.first->segmentation) {
    const auto labels = std::make_shared<LabelVolume>(series.frames);
    return {{.header = labels->header(), .encoding = encoding},
            labels->sliceAxes(),
            std::bind_front(&LabelVolume::readSlice, labels)};
  }
  const auto volume = std::make_shared<Volume>(series.frames, options.takesUnevenSlices);
  return {
      {.header = volume->header, .encoding = encoding, .slicePositions = volume->slicePositions},
      series.first->format.isGrey() ? size_t{2} : 3,
      [volume](int64_t plane, FrameReader& reader, Bytes samples) {
        readPlane(*volume, plane, reader, samples);
      },
      volume->notes};
}

Collection collect(const Location& location) {
  if (!location.file) return scanFolder(location.path);
  const FileBytes bytes = FileBytes::of(*location.file);
  Collection one;
  one.instances.push_back(readInstance(bytes));
  if (!one.instances[0]) throw Error("the file has changed while it was being read");
  one.instances[0]->held = bytes;
  return one;
}

ParsedFile parse(const Location& location) {
  const auto files = std::make_shared<const Collection>(collect(location));
  if (files->instances.empty()) refuseUnknownFormat(location);
  const std::vector<Series> all = findSeries(*files);
  if (all.empty()) {
    const Instance& first = *files->instances[0];
    throw Error("{}{}{}", location.file ? "" : "it holds no DICOM image; ", first.context(),
                first.trouble);
  }
  const ImageList images{std::ssize(all), [&](int64_t number) {
                           const Series& series = all[number];
                           ImageSummary summary{.name = series.name(),
                                                .description = series.first->description};
                           try {
                             summary.header = imageOf(series, location.options).description.header;
                           } catch (const Error& error) {
                             summary.trouble = error.what();
                           }
                           return summary;
                         }};
  if (images.count > 1 && location.options.listsImages && !location.options.image) {
    return {{.images = images.summaries(images.count)}};
  }
  const Image image = imageOf(all[images.pick(location)], location.options);
  return {image.description, [files, image, name = inputName(location.path)] {
            for (const std::string& note : image.notes)
              printNote(fmt::format("{}: {}", name, note));
            // The frames belong to `files`, which the decoder keeps alive.
            const PlaneDecoder decode = [files, own = image.decode](
                                            int64_t plane, FrameReader& reader, Bytes samples) {
              own(plane, reader, samples);
            };
            return Samples{.chunked =
                               chunksOfPlanes(image.description.header, image.planeAxes, decode)};
          }};
}

}  // namespace
}  // namespace dicom

Format dicomFormat() {
  return {.name = "dicom",
          .suffixes = {".dcm", ".dicom", ".ima"},
          .holdsSeveralImages = true,
          .recognizes =
              [](BufferedSource& input) {
                return dicom::hasSignature(textOf(peekDecoded(input, dicom::kSignatureBytes)));
              },
          .recognizesFolder = [](const std::string&) { return true; },
          .parse = dicom::parse,
          .dataFilesRead =
              [](const Location& location) {
                return location.file ? Words() : dicom::listDicomFiles(location.path);
              }};
}

}  // namespace gput::io
