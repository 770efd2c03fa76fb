// Zarr's entries in the table of formats. A store is read in these steps:
//
//   image_search.h     finds the array that a path names, through the metadata of node.h
//   array_metadata.h   says how it is stored, and multiscale.h what its axes mean
//   chunks.h           decodes the chunks of a box, with shard_index.h and codecs.h
//
// To write one, stored_axes.h places the array's axes, pyramid.h plans the levels and their files,
// level_writer.h fills those, and store_encoder.h ends with the metadata.

#include "io/file/file_identity.h"
#include "io/formats/table.h"
#include "io/formats/zarr/annotations.h"
#include "io/formats/zarr/chunks.h"
#include "io/formats/zarr/image_search.h"
#include "io/formats/zarr/replacement.h"
#include "io/formats/zarr/store_encoder.h"
#include "io/formats/zarr/stored_axes.h"
#include "io/images.h"
#include "io/messages.h"

namespace gput::io {
namespace zarr {
namespace {

namespace fs = std::filesystem;

ParsedFile parseImage(const fs::path& folder) {
  const FoundArray found = findArray(folder);
  const ArrayMetadata array(found.array);
  Description description{.header = array.header, .encoding = array.encoding, .isStore = true};
  std::vector<size_t> axes;
  if (found.image) {
    axes = found.image->describe(found.level, description.header);
    const bool namesLevel = found.array.folder == folder;
    for (size_t level = 1; level < found.image->levelCount() && !namesLevel; ++level)
      description.coarserLevels.push_back(found.image->folderOf(level));
  } else {
    describeNamedAxes(array.axisNames, description.header);
  }
  return {description, [array, axes, folder = found.array.folder] {
            return Samples{.chunked = openChunks(folder, array, axes)};
          }};
}

ParsedFile parse(const Location& location) {
  const fs::path root(location.path);
  const std::optional<StoreNode> node = StoreNode::open(root);
  if (!node) refuseUnknownFormat(location);
  const std::vector<fs::path> folders = listImages(*node);
  const ImageList images{
      std::ssize(folders), [&](int64_t number) {
        const fs::path& folder = folders[number];
        return ImageSummary{folder.lexically_relative(root), parseImage(folder).description.header};
      }};
  if (images.count > 1 && location.options.listsImages && !location.options.image)
    return {{.images = images.summaries(images.count)}};
  return parseImage(folders[images.pick(location)]);
}

// Replacing any group above it would destroy it too.
Words foldersRead(const Location& location) {
  const std::vector<fs::path> above = groupsAbove(location.path);
  return {above.begin(), above.end()};
}

Adaptation adapt(const Header& header, const Policies&) {
  const StoredAxes stored(header);
  Adaptation needs{.refusal = stored.refusal, .flips = stored.flips, .axisOrder = stored.order};
  needs.reordersSpace =
      !stored.flips.empty() ||
      !std::ranges::is_sorted(
          std::span(stored.order).first(std::min(stored.order.size(), stored.spatialCount)));
  return needs;
}

Words notes(const Header& header) {
  Words all = noteLosses("OME-Zarr", header, holdsSegments(header));
  if (std::ranges::any_of(StoredAxes(header).axes,
                          [](const auto& axis) { return axis.scale < 0; })) {
    all.emplace_back(
        "a reversed axis gets a negative scale, which some viewers refuse; to mirror the image "
        "itself, add `then geometry --like` the file before the flip");
  }
  if (hasOwnFrame(header))
    all.emplace_back("OME-Zarr cannot hold the measurement frame; a .nrrd can");
  return all;
}

template <int kVersion>
Format writingFormat(const char* name) {
  return {.name = name,
          .suffixes = {".ome.zarr", ".zarr"},
          .encodings = {Encoding::Raw, Encoding::Gzip},
          .adapt = adapt,
          .encodeStore = [](const StoreFolders& to, const Header& header,
                            Shrinking way) { return makeStoreEncoder(to, header, way, kVersion); },
          .checkReplaceable = checkReplaceable,
          .notes = notes};
}

}  // namespace
}  // namespace zarr

Format omeZarrFormat() {
  Format format = zarr::writingFormat<3>("ome-zarr");
  format.holdsSeveralImages = true;
  format.recognizesFolder = [](const std::string& path) { return zarr::isStoreNode(path); };
  format.findHeader = zarr::findFolder;
  format.parse = zarr::parse;
  format.dataFilesRead = zarr::foldersRead;
  return format;
}

Format olderOmeZarrFormat() { return zarr::writingFormat<2>("ome-zarr-0.4"); }

}  // namespace gput::io
