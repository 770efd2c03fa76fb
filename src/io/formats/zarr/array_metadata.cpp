#include "io/formats/zarr/array_metadata.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "array/tiling.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::zarr {
namespace {

// Returns them in Zarr's order.
std::vector<int64_t> sizesIn(const Json& object, const char* key) {
  const Json& list = memberOf(object, key);
  if (!list.is_array()) throw Error("{} is missing, or is not a list", key);
  if (list.size() > kMaxAxes) throw Error("{} is over the limit of {} axes", key, kMaxAxes);
  std::vector<int64_t> sizes;
  double samples = 1;
  for (const Json& size : list) {
    if (size == 0) throw Error("the array is empty: {} has a 0", key);
    if (!size.is_number() || size < 1 || size != std::floor(size.get<double>()))
      throw Error("{} has {}, which is not a size", key, shown(size));
    if ((samples *= size.get<double>()) > kMaxSamples)
      throw Error("{} {} is over the limit of 2^44 samples", key, shown(list));
    sizes.push_back(size.get<int64_t>());
  }
  return sizes;
}

// An array with no axis is read as one of size 1.
std::vector<int64_t> fastestFirst(std::vector<int64_t> sizes) {
  std::ranges::reverse(sizes);
  if (sizes.empty()) sizes = {1};
  return sizes;
}

// Version 3 lets the name alone stand for an object with no configuration.
std::string nameOf(const Json& extension) {
  return extension.is_string() ? extension.get<std::string>() : textIn(extension, "name");
}

const Json& settingsOf(const Json& extension) { return memberOf(extension, "configuration"); }

std::endian byteOrderIn(const Json& settings) {
  return textIn(settings, "endian") == "big" ? std::endian::big : std::endian::little;
}

}  // namespace

ArrayMetadata::ArrayMetadata(const StoreNode& array) {
  const Json& metadata = array.metadata;
  format = SampleFormat::parse(memberOf(metadata, array.version == 2 ? "dtype" : "data_type"),
                               array.version);
  fill = format.parseFill(memberOf(metadata, "fill_value"));
  header = makeHeader(format.widening.type, fastestFirst(sizesIn(metadata, "shape")));
  axisOrder.resize(header.axes.size());
  std::iota(axisOrder.begin(), axisOrder.end(), 0);
  array.version == 2 ? parseVersion2(metadata) : parseVersion3(metadata);
  checkLimits();
  const Json::array_t& names = array.version == 2 ? listIn(array.attributes, "_ARRAY_DIMENSIONS")
                                                  : listIn(metadata, "dimension_names");
  if (names.size() != header.axes.size()) return;
  for (const Json& name : names) axisNames.insert(axisNames.begin(), nameOf(name));
}

std::string ArrayMetadata::keyOf(const std::vector<int64_t>& index) const {
  std::string key = keyPrefix;
  for (size_t axis = index.size(); axis-- > 0 && separator != 0;) {
    if (!key.empty()) key += separator;
    key += std::to_string(index[axis] / fileSizes[axis]);
  }
  return key;
}

void ArrayMetadata::parseVersion2(const Json& metadata) {
  setFileSizes(sizesIn(metadata, "chunks"));
  setSeparator(textIn(metadata, "dimension_separator"));
  const Json& order = memberOf(metadata, "order");
  if (order != "C" && order != "F") throw Error("the order {} is neither C nor F", shown(order));
  if (order == "F") std::ranges::reverse(axisOrder);
  for (const Json& filter : listIn(metadata, "filters")) addFilter(textIn(filter, "id"), filter);
  const Json& compressor = memberOf(metadata, "compressor");
  if (!compressor.is_null()) addFilter(textIn(compressor, "id"), compressor);
}

void ArrayMetadata::parseVersion3(const Json& metadata) {
  const Words known{"zarr_format",     "node_type",           "shape",
                    "data_type",       "chunk_grid",          "codecs",
                    "fill_value",      "chunk_key_encoding",  "attributes",
                    "dimension_names", "storage_transformers"};
  for (const auto& entry : metadata.items()) {
    const bool mayBeIgnored = memberOf(entry.value(), "must_understand") == false;
    if (!mayBeIgnored && !entry.value().is_null() && std::ranges::count(known, entry.key()) == 0)
      throw Error("the extension {} is not supported", excerpt(entry.key()));
  }
  if (const Json::array_t& list = listIn(metadata, "storage_transformers"); !list.empty())
    throw Error("the storage transformer {} is not supported", excerpt(nameOf(list[0])));
  const Json& grid = memberOf(metadata, "chunk_grid");
  if (nameOf(grid) != "regular")
    throw Error("the chunk grid {} is not supported", excerpt(nameOf(grid)));
  setFileSizes(sizesIn(settingsOf(grid), "chunk_shape"));

  const Json& keys = memberOf(metadata, "chunk_key_encoding");
  if (nameOf(keys) == "default") {
    keyPrefix = "c";
    separator = '/';
  } else if (nameOf(keys) != "v2") {
    throw Error("the chunk key encoding {} is not supported", excerpt(nameOf(keys)));
  }
  setSeparator(textIn(settingsOf(keys), "separator"));
  if (listIn(metadata, "shape").empty() && !keyPrefix.empty()) separator = 0;
  parseCodecs(listIn(metadata, "codecs"));
}

void ArrayMetadata::parseCodecs(const Json::array_t& list) {
  constexpr std::string_view kNumcodecs = "numcodecs.";
  bool hasBytes = false;
  for (const Json& codec : list) {
    const std::string name = nameOf(codec);
    if (name == "transpose" && !hasBytes && !holdsDifferences) {
      transpose(memberOf(settingsOf(codec), "order"));
    } else if (name == "sharding_indexed" && !hasBytes) {
      if (&codec != &list.back() || holdsDifferences)
        throw Error("codecs that apply to a whole shard are not supported");
      return addSharding(settingsOf(codec));
    } else if ((name == "bytes" || name == "endian") && !hasBytes) {
      hasBytes = true;
      format.byteOrder = byteOrderIn(settingsOf(codec));
    } else {
      addFilter(name.substr(name.starts_with(kNumcodecs) ? kNumcodecs.size() : 0),
                settingsOf(codec));
    }
  }
  if (!hasBytes) throw Error("the codecs lack \"bytes\"");
}

// Both lists of axes in the metadata have the slowest first, and so `axisOrder` is read backward.
void ArrayMetadata::transpose(const Json& order) {
  if (order == "F") std::ranges::reverse(axisOrder);
  if (order == "F" || order == "C" || order == Json::array()) return;
  const size_t count = axisOrder.size();
  std::vector<size_t> permuted;
  for (const Json& axis : order) {
    if (axis.is_number_unsigned() && axis < count)
      permuted.insert(permuted.begin(), axisOrder[count - 1 - axis.get<size_t>()]);
  }
  if (order.size() != count || !std::ranges::is_permutation(permuted, axisOrder))
    throw Error("the transpose order {} is not a permutation of the axes", shown(order));
  axisOrder = permuted;
}

void ArrayMetadata::addSharding(const Json& settings) {
  const std::vector<int64_t> inner = fastestFirst(sizesIn(settings, "chunk_shape"));
  if (inner.size() != axisOrder.size()) throw Error("a shard and its chunks have different axes");
  Sharding sharding{.sizes = chunkSizes,
                    .innerSizes = chunkSizes,
                    .axisOrder = axisOrder,
                    .isIndexFirst = textIn(settings, "index_location") == "start"};
  for (size_t i = 0; i < inner.size(); ++i) {
    if (chunkSizes[axisOrder[i]] % inner[i] != 0)
      throw Error("a shard's size is not a multiple of its chunks' size");
    sharding.innerSizes[axisOrder[i]] = inner[i];
  }
  if (sharding.chunkCount() > kMaxZarrShardChunks)
    throw Error("a shard is over the limit of {} chunks", kMaxZarrShardChunks);
  for (const Json& codec : listIn(settings, "index_codecs")) {
    if (nameOf(codec) == "bytes") {
      sharding.byteOrder = byteOrderIn(settingsOf(codec));
    } else if (nameOf(codec) != "crc32c" || std::exchange(sharding.hasChecksum, true)) {
      throw Error("the codec {} of a shard's index is not supported", excerpt(nameOf(codec)));
    }
  }
  chunkSizes = sharding.innerSizes;
  shardings.push_back(std::move(sharding));
  parseCodecs(listIn(settings, "codecs"));
}

void ArrayMetadata::addFilter(const std::string& name, const Json& settings) {
  constexpr size_t kMostCodecs = 8;
  if (name == "delta" && codecs.empty() && !holdsDifferences && !format.widening.apply) {
    for (const char* const key : {"dtype", "astype"}) {
      const std::string type = textIn(settings, key);
      const auto isOwn = [&](int version) {
        return type.ends_with(typeName(header.type, version).substr(version == 2 ? 1 : 0));
      };
      if (!type.empty() && !isOwn(2) && !isOwn(3))
        throw Error("the delta filter to another type, {}, is not supported", excerpt(type));
    }
    holdsDifferences = true;
    return;
  }
  const std::optional<ByteCodec::Kind> kind = ByteCodec::find(name);
  if (!kind || textIn(settings, "location") == "start") {
    throw Error(
        "the codec {} is not supported; save the array again with blosc, zstd, gzip, zlib, lz4 or "
        "bz2",
        excerpt(name));
  }
  if (codecs.size() == kMostCodecs) throw Error("it has over {} codecs", kMostCodecs);
  const Json& width = memberOf(settings, "elementsize");
  codecs.push_back({*kind, width.is_number_unsigned() ? std::max<int64_t>(1, width) : 4});
  if (*kind < ByteCodec::Kind::Shuffle) encoding = name;
}

void ArrayMetadata::setSeparator(const std::string& text) {
  if (text.empty()) return;
  if (text != "." && text != "/")
    throw Error("the separator {} of chunk keys is neither . nor /", excerpt(text));
  separator = text[0];
}

void ArrayMetadata::setFileSizes(const std::vector<int64_t>& shape) {
  chunkSizes = fileSizes = fastestFirst(shape);
  if (chunkSizes.size() != header.axes.size())
    throw Error("the array has {} axes, and its chunks {}", header.axes.size(), chunkSizes.size());
}

void ArrayMetadata::checkLimits() const {
  const Tiling chunks{Box::whole(header), chunkSizes};
  if (chunks.tileSamples() * sizeOf(header.type) > kMaxZarrChunkBytes)
    throw Error("a chunk is over the limit of {}", formatByteSize(kMaxZarrChunkBytes));
  if (chunks.count() > kMaxZarrChunks) {
    throw Error("{} in chunks of {} is over the limit of {} chunks", header.shapeText(),
                makeHeader(header.type, chunkSizes).shapeText(), kMaxZarrChunks);
  }
}

}  // namespace gput::io::zarr
