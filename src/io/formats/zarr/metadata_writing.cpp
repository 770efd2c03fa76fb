#include "io/formats/zarr/metadata_writing.h"

#include <cmath>

#include "array/geometry/length.h"
#include "base/error.h"
#include "base/text.h"
#include "io/formats/zarr/own_attribute.h"
#include "io/formats/zarr/sample_format.h"

namespace gput::io::zarr {
namespace {

template <class Value>
Json slowestFirst(const std::vector<Value>& values) {
  return std::vector(values.rbegin(), values.rend());
}

Json extension(const char* name, Json settings) {
  return {{"name", name}, {"configuration", std::move(settings)}};
}

// A unit that OME-Zarr does not list stays as it is.
std::string omeUnitOf(const StoredAxis& axis) {
  for (const char* const name : {"picometer", "angstrom", "nanometer", "micrometer", "millimeter",
                                 "centimeter", "inch", "meter"}) {
    if (axis.name != 't' && shortUnit(name) == shortUnit(axis.unit)) return name;
  }
  for (const char* const name :
       {"nanosecond", "microsecond", "millisecond", "second", "minute", "hour", "day"}) {
    if (axis.name == 't' && shortTimeUnit(name) == shortTimeUnit(axis.unit)) return name;
  }
  return axis.unit;
}

// From OME's RFC 4: toward L, R, P, A, S and I.
const char* orientationName(const Side& side) {
  constexpr std::array kNames{"right-to-left",         "left-to-right",
                              "anterior-to-posterior", "posterior-to-anterior",
                              "inferior-to-superior",  "superior-to-inferior"};
  return kNames.at(2 * side.coordinate + (side.sign < 0 ? 1 : 0));
}

Json formatAxis(const StoredAxis& axis) {
  const char* const type = axis.name == 't' ? "time" : axis.name == 'c' ? "channel" : "space";
  Json entry{{"name", std::string(1, axis.name)}, {"type", type}};
  if (!axis.unit.empty()) entry["unit"] = omeUnitOf(axis);
  if (axis.side)
    entry["orientation"] = {{"type", "anatomical"}, {"value", orientationName(*axis.side)}};
  return entry;
}

// A coarse voxel's centre is that of the fine voxels that it covers.
Json formatDataset(const StoredAxes& stored, const Pyramid& pyramid, size_t level) {
  std::vector<double> scales;
  std::vector<double> shifts;
  for (size_t i = 0; i < stored.axes.size(); ++i) {
    const StoredAxis& axis = stored.axes[i];
    const double scale = std::isnan(axis.scale) ? 1 : axis.scale;
    const auto factor = static_cast<double>(pyramid.levels[level].factors[i]);
    scales.push_back(scale * factor);
    // Without the last digits, which only the sums have made.
    const std::string shift = fmt::format("{:.15g}", axis.shift + scale * (factor - 1) / 2);
    shifts.push_back(toNumber(shift).value_or(kUnset));
    if (!std::isfinite(scales.back() + shifts.back()))
      throw Error("the spacing or the origin is too large");
  }
  return {{"path", std::to_string(level)},
          {"coordinateTransformations",
           {{{"type", "scale"}, {"scale", slowestFirst(scales)}},
            {{"type", "translation"}, {"translation", slowestFirst(shifts)}}}}};
}

}  // namespace

// Every reader of 0.4 has LZ4. Small blocks let a reader decode a few planes of a chunk alone.
BloscSettings bloscSettingsFor(int version) {
  return version == 2 ? BloscSettings{"lz4", 5, 0} : BloscSettings{"zstd", 1, size_t{256} << 10};
}

StoreNode describeLevel(const StoredAxes& stored, const Pyramid::Level& level, SampleType type,
                        int version) {
  std::vector<int64_t> sizes(stored.axes.size());
  std::ranges::transform(level.chunks.region.axes, sizes.begin(), &Range::size);
  Words names;
  for (const StoredAxis& axis : stored.axes) names.emplace_back(1, axis.name);
  const BloscSettings settings = bloscSettingsFor(version);
  Json blosc{{"cname", settings.compressor},
             {"clevel", settings.level},
             {"blocksize", settings.blockBytes}};
  StoreNode array{.version = version, .isArray = true, .attributes = Json::object()};
  array.metadata = {{"zarr_format", version}, {"shape", slowestFirst(sizes)}, {"fill_value", 0}};
  if (version == 2) {
    blosc.update({{"id", "blosc"}, {"shuffle", 1}});
    array.attributes["_ARRAY_DIMENSIONS"] = slowestFirst(names);
    array.metadata.update({{"dtype", typeName(type, version)},
                           {"chunks", slowestFirst(level.chunks.extents)},
                           {"order", "C"},
                           {"dimension_separator", "/"},
                           {"filters", nullptr},
                           {"compressor", blosc}});
    return array;
  }
  blosc.update({{"shuffle", "shuffle"}, {"typesize", sizeOf(type)}});
  const Json bytes = extension("bytes", {{"endian", "little"}});
  const Json checksum{{"name", "crc32c"}};
  const Json sharding{{"chunk_shape", slowestFirst(level.chunks.extents)},
                      {"codecs", {bytes, extension("blosc", blosc), checksum}},
                      {"index_codecs", {bytes, checksum}},
                      {"index_location", "end"}};
  array.metadata.update(
      {{"node_type", "array"},
       {"data_type", typeName(type, version)},
       {"dimension_names", slowestFirst(names)},
       {"chunk_grid", extension("regular", {{"chunk_shape", slowestFirst(level.shardSizes)}})},
       {"chunk_key_encoding", extension("default", {{"separator", "/"}})},
       {"codecs", Json::array({extension("sharding_indexed", sharding)})}});
  return array;
}

StoreNode describeImage(const Header& header, const StoredAxes& stored, const Pyramid& pyramid,
                        Shrinking way, const ChannelRange& rangeOf, int version) {
  Json multiscale{{"name", "image"}, {"type", way == Shrinking::Mode ? "mode" : "mean"}};
  for (auto axis = stored.axes.rbegin(); axis != stored.axes.rend(); ++axis)
    multiscale["axes"].push_back(formatAxis(*axis));
  for (size_t level = 0; level < pyramid.levels.size(); ++level)
    multiscale["datasets"].push_back(formatDataset(stored, pyramid, level));
  Json ome{{"multiscales", Json::array({multiscale})}};
  const auto addUnlessNull = [](Json& object, const char* key, const Json& value) {
    if (!value.is_null()) object[key] = value;
  };
  addUnlessNull(ome, "omero", formatOmero(header, stored.channels(), rangeOf));
  addUnlessNull(ome, "image-label", formatImageLabel(header));

  StoreNode group{.version = version, .metadata = {{"zarr_format", version}}};
  if (version == 2) {
    for (Json& part : ome) (part.is_array() ? part[0] : part)["version"] = "0.4";
    group.attributes = ome;
  } else {
    ome["version"] = "0.5";
    group.metadata["node_type"] = "group";
    group.attributes["ome"] = ome;
  }
  OwnAttribute(header, stored).addTo(group.attributes);
  return group;
}

}  // namespace gput::io::zarr
