// Any bytes as the one shard of an array. The first byte picks the codecs, and where the index is.
// There is no checksum, which would stop every change at the door.

#include <array>
#include <fstream>

#include "folders.h"

namespace gput::io {
namespace {

std::string sharded(std::string_view shape, std::string_view codecs, bool isIndexFirst) {
  return fmt::format(
      R"({{"name": "sharding_indexed", "configuration": {{"chunk_shape": {}, "codecs": [{}],
          "index_codecs": ["bytes"], "index_location": "{}"}}}})",
      shape, codecs, isIndexFirst ? "start" : "end");
}

// zarr_seeds.py makes the same choices.
void tryShard(uint8_t choice, std::string_view shard) {
  constexpr std::array kCompressors{"", "blosc", "zstd", "gzip", "lz4", "zlib", "bz2", "shuffle"};
  const std::string name = kCompressors.at(choice % 8);
  std::string codecs = name.empty() ? R"("bytes")" : R"("bytes", ")" + name + '"';
  if ((choice & 16) != 0) codecs = sharded("[8, 16]", codecs, false);
  const std::filesystem::path folder = makeFuzzFolder();
  std::ofstream(folder / "zarr.json") << fmt::format(
      R"({{"zarr_format": 3, "node_type": "array", "shape": [15, 30], "data_type": "uint16",
          "chunk_grid": {{"name": "regular", "configuration": {{"chunk_shape": [16, 32]}}}},
          "chunk_key_encoding": "v2", "fill_value": 1, "codecs": [{}]}})",
      sharded("[16, 16]", codecs, (choice & 8) != 0));
  std::ofstream(folder / "0.0", std::ios::binary) << shard;
  tryImage(folder);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace gput::io

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (size > 0) gput::io::tryShard(data[0], {data + 1, size - 1});
  return 0;
}
