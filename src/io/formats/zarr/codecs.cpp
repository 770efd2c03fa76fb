#include "io/formats/zarr/codecs.h"

#include <blosc.h>
#include <bzlib.h>
#include <isa-l/crc.h>
#include <libdeflate.h>
#include <lz4.h>
#include <malloc.h>
#include <zstd.h>

#include <array>
#include <map>
#include <utility>

#include "base/lazy_library.h"
#include "io/codec/byte_order.h"
#include "io/codec/decoders.h"

namespace gput::io::zarr {
namespace {

using Kind = ByteCodec::Kind;

constexpr size_t kWordBytes = 4;

std::string checksumOf(ConstBytes bytes) {
  lazy::isal.load();
  const uint32_t sum = ~crc32_iscsi(cPointer(bytes), static_cast<int>(bytes.size()), ~0U);
  return wordOf(sum, kWordBytes, std::endian::little);
}

// Blosc allocates about a megabyte for each chunk, and fresh pages would cost a third of its time.
// glibc must not return them to the system after each call. Nor may the slivers that posix_memalign
// cuts off stay in the thread's cache, where they stop the block's reuse, so this fills that cache.
void prepareBlosc() {
  constexpr size_t kCachedOfEachSize = 7;
  lazy::blosc.load();
  [[maybe_unused]] static const int tuned =
      mallopt(M_MMAP_THRESHOLD, 2 << 20) + mallopt(M_TRIM_THRESHOLD, 8 << 20);
  std::array<std::vector<char>, 4 * kCachedOfEachSize> slivers;
  for (size_t i = 0; i < slivers.size(); ++i) slivers[i].resize(24 + 16 * (i / kCachedOfEachSize));
}

// Blosc compresses blocks apart, so a part of a chunk costs only its share.
size_t fromBlosc(ConstBytes from, Bytes to, size_t first, size_t end) {
  prepareBlosc();
  size_t size = 0;
  if (blosc_cbuffer_validate(from.data(), from.size(), &size) != 0 || size > to.size())
    throw DamagedData("its Blosc header does not fit it");
  size_t itemBytes = 0;
  int flags = 0;
  blosc_cbuffer_metainfo(from.data(), &itemBytes, &flags);
  const bool isPart = end <= size && 2 * (end - first) <= size && itemBytes > 0 &&
                      first % itemBytes == 0 && end % itemBytes == 0;
  const int filled = isPart ? blosc_getitem(from.data(), static_cast<int>(first / itemBytes),
                                            static_cast<int>((end - first) / itemBytes), &to[first])
                            : blosc_decompress_ctx(from.data(), to.data(), size, 1);
  if (std::cmp_not_equal(filled, isPart ? end - first : size)) throw DamagedData();
  return size;
}

size_t fromZstd(ConstBytes from, Bytes to) {
  lazy::zstd.load();
  const size_t size = ZSTD_decompress(to.data(), to.size(), from.data(), from.size());
  if (ZSTD_isError(size) != 0) throw DamagedData(ZSTD_getErrorName(size));
  return size;
}

size_t fromDeflate(ConstBytes from, Bytes to, bool isGzip) {
  lazy::deflate.load();
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> state(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!state) throw std::bad_alloc();
  size_t size = 0;
  const auto inflate = isGzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
  if (inflate(state.get(), from.data(), from.size(), to.data(), to.size(), &size) !=
      LIBDEFLATE_SUCCESS) {
    throw DamagedData();
  }
  return size;
}

// numcodecs puts the length before the block.
size_t fromLz4(ConstBytes from, Bytes to) {
  lazy::lz4.load();
  if (from.size() < kWordBytes) throw CutShort();
  const ConstBytes block = from.subspan(kWordBytes);
  const int size = LZ4_decompress_safe(cPointer<char>(block), cPointer<char>(to),
                                       static_cast<int>(block.size()), static_cast<int>(to.size()));
  if (size < 0) throw DamagedData();
  return size;
}

size_t fromBzip2(ConstBytes from, Bytes to) {
  auto size = static_cast<unsigned>(to.size());
  if (BZ2_bzBuffToBuffDecompress(cPointer<char>(to), &size, cPointer<char>(from), from.size(), 0,
                                 0) != BZ_OK) {
    throw DamagedData();
  }
  return size;
}

size_t unshuffle(ConstBytes from, Bytes to, size_t elementBytes) {
  if (from.size() > to.size() || from.size() % elementBytes != 0)
    throw DamagedData("its length does not fit the shuffle filter");
  const size_t count = from.size() / elementBytes;
  for (size_t byte = 0; byte < elementBytes; ++byte) {
    for (size_t i = 0; i < count; ++i) to[i * elementBytes + byte] = from[byte * count + i];
  }
  return from.size();
}

}  // namespace

std::optional<Kind> ByteCodec::find(const std::string& name) {
  static const std::map<std::string, Kind> known{
      {"blosc", Kind::Blosc},     {"zstd", Kind::Zstd},    {"gzip", Kind::Gzip},
      {"zlib", Kind::Zlib},       {"lz4", Kind::Lz4},      {"bz2", Kind::Bzip2},
      {"shuffle", Kind::Shuffle}, {"crc32c", Kind::Crc32c}};
  const auto found = known.find(name);
  return found != known.end() ? std::optional(found->second) : std::nullopt;
}

Bytes ChunkDecoder::decode(std::span<const ByteCodec> codecs, Bytes encoded, size_t size,
                           size_t first, size_t end) {
  Bytes bytes = encoded;
  for (size_t i = codecs.size(); i-- > 0;) {
    if (codecs[i].kind == Kind::Crc32c) {
      bytes = withoutChecksum(bytes);
      continue;
    }
    std::swap(even_, odd_);
    const Bytes room = even_.reserve(i == 0 ? size : mostEncodedBytes(static_cast<int64_t>(size)));
    const auto undo = [&] {
      switch (codecs[i].kind) {
        case Kind::Blosc: return fromBlosc(bytes, room, first, i == 0 ? end : SIZE_MAX);
        case Kind::Zstd: return fromZstd(bytes, room);
        case Kind::Lz4: return fromLz4(bytes, room);
        case Kind::Bzip2: return fromBzip2(bytes, room);
        case Kind::Shuffle: return unshuffle(bytes, room, codecs[i].elementBytes);
        default: return fromDeflate(bytes, room, codecs[i].kind == Kind::Gzip);
      }
    };
    bytes = room.first(undo());
  }
  if (bytes.size() != size)
    throw Error("it is damaged: it holds {} bytes of samples, not {}", bytes.size(), size);
  return bytes;
}

Bytes withoutChecksum(Bytes bytes) {
  if (bytes.size() < kWordBytes) throw CutShort();
  const Bytes checked = bytes.first(bytes.size() - kWordBytes);
  if (checksumOf(checked) != textOf(bytes.last(kWordBytes)))
    throw Error("it is damaged or truncated: its checksum is wrong");
  return checked;
}

void appendChecksum(std::vector<std::byte>& bytes) {
  const std::string sum = checksumOf(bytes);
  std::ranges::copy(bytesOf(sum), std::back_inserter(bytes));
}

std::vector<std::byte> compressWithBlosc(ConstBytes samples, int64_t sampleBytes,
                                         const BloscSettings& settings) {
  prepareBlosc();
  thread_local Scratch buffer;
  const Bytes room = buffer.reserve(samples.size() + BLOSC_MAX_OVERHEAD);
  const int size =
      blosc_compress_ctx(settings.level, BLOSC_SHUFFLE, sampleBytes, samples.size(), samples.data(),
                         room.data(), room.size(), settings.compressor, settings.blockBytes, 1);
  if (size <= 0) throw Error("Blosc cannot compress with {}", settings.compressor);
  std::vector<std::byte> packed;
  packed.reserve(size + kWordBytes);
  packed.assign(room.begin(), room.begin() + size);
  return packed;
}

}  // namespace gput::io::zarr
