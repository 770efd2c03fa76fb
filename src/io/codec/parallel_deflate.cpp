#include "io/codec/parallel_deflate.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/host_limits.h"
#include "base/lazy_library.h"
#include "io/codec/byte_order.h"

namespace gput::io {
namespace {

using namespace std::string_view_literals;

// No name and no time, so that the same samples give the same file.
constexpr std::string_view kGzipHeader = "\x1f\x8b\x08\0\0\0\0\0\0\x03"sv;
constexpr std::string_view kZlibHeader = "\x78\x01"sv;
constexpr std::string_view kEmptyLastBlock = "\x03\0"sv;

// Both end on a byte boundary without marking a last block, so their results can be joined.

size_t deflateWithIsal(ConstBytes plain, Bytes output, Scratch& workspace) {
  isal_zstream stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.level_buf = cPointer(workspace.reserve(stream.level_buf_size));
  stream.flush = SYNC_FLUSH;
  stream.next_in = cPointer(plain);
  stream.next_out = cPointer(output);
  stream.avail_out = static_cast<uint32_t>(output.size());
  // When a stream starts with more than 16 bytes, ISA-L hashes the address of `stream` in place of
  // the third, and its output varies from run to run. It takes at least 4 to count as started.
  const size_t opening = std::min<size_t>(8, plain.size());
  for (const size_t count : {opening, plain.size() - opening}) {
    stream.avail_in = static_cast<uint32_t>(count);
    const int status = isal_deflate(&stream);
    if (status != COMP_OK) throw Error("compression failed with ISA-L code {}", status);
  }
  if (stream.avail_out == 0) throw Error("compression outgrew its buffer");
  return output.size() - stream.avail_out;
}

size_t deflateWithZlib(ConstBytes plain, Bytes output, int level) {
  constexpr int kUsualMemoryLevel = 8;
  z_stream stream{};
  int status =
      deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, kUsualMemoryLevel, Z_DEFAULT_STRATEGY);
  stream.next_in = cPointer(plain);
  stream.avail_in = static_cast<uInt>(plain.size());
  stream.next_out = cPointer(output);
  stream.avail_out = static_cast<uInt>(output.size());
  if (status == Z_OK) status = deflate(&stream, Z_SYNC_FLUSH);
  deflateEnd(&stream);
  if (status != Z_OK) throw Error("compression failed with zlib code {}", status);
  return output.size() - stream.avail_out;
}

std::string_view headerOf(Wrapper wrapper) {
  return wrapper == Wrapper::Gzip ? kGzipHeader : kZlibHeader;
}

std::string trailerOf(Wrapper wrapper, uint32_t checksum, uint64_t plainBytes) {
  const std::string end(kEmptyLastBlock);
  if (wrapper == Wrapper::Zlib) return end + wordOf(checksum, 4, std::endian::big);
  return end + wordOf(checksum, 4, std::endian::little) +
         wordOf(plainBytes, 4, std::endian::little);
}

}  // namespace

size_t ParallelDeflate::usualThreadCount() {
  // Beyond this the one thread that fills the blocks and writes them sets the pace.
  constexpr size_t kMostThreads = 12;
  return std::min<size_t>(usableCpus(), kMostThreads);
}

ParallelDeflate::ParallelDeflate(Options options, std::function<void(ConstBytes)> emit)
    : options_(std::move(options)),
      emit_(std::move(emit)),
      context_(options_.contextBytes),
      ring_(options_.threadCount + 1),
      checksum_(options_.wrapper == Wrapper::Gzip ? 0 : 1) {
  lazy::isal.load();
  if (!options_.separatesBlocks) emit_(bytesOf(headerOf(options_.wrapper)));
}

void ParallelDeflate::write(ConstBytes bytes) {
  while (!bytes.empty()) {
    if (std::exchange(endsBlock_, false) || ring_[filling_].inputBytes == options_.blockBytes) {
      submit(false);
    }
    Block& block = ring_[filling_];
    Bytes room = inputOf(block).subspan(context_.size() + block.inputBytes);
    block.inputBytes += copyAndAdvance(bytes, room);
  }
}

void ParallelDeflate::finish() {
  if (ring_[filling_].inputBytes > 0) submit(true);
  while (!tasks_.empty()) emitOldest();
  if (!options_.separatesBlocks) {
    emit_(bytesOf(trailerOf(options_.wrapper, checksum_, plainBytes_)));
  }
}

Bytes ParallelDeflate::inputOf(Block& block) const {
  return block.input.reserve(options_.contextBytes + options_.blockBytes);
}

void ParallelDeflate::submit(bool isLast) {
  Block& block = ring_[filling_];
  const Bytes input = inputOf(block);
  std::ranges::copy(context_, input.begin());
  std::ranges::copy(input.subspan(block.inputBytes, context_.size()), context_.begin());
  // A file of one block starts no thread.
  const bool isOnly = std::exchange(isFirstBlock_, false) && isLast;
  tasks_.submit([this, &block] { return compress(block); }, isOnly);
  filling_ = (filling_ + 1) % ring_.size();
  if (tasks_.isFull()) emitOldest();
  ring_[filling_].inputBytes = 0;
}

ParallelDeflate::Compressed ParallelDeflate::compress(Block& block) const {
  const Bytes input = inputOf(block).first(options_.contextBytes + block.inputBytes);
  const ConstBytes plain = options_.prepare ? options_.prepare(input, block.prepared) : input;
  const uint32_t checksum = options_.wrapper == Wrapper::Gzip
                                ? crc32_gzip_refl(0, cPointer(plain), plain.size())
                                : isal_adler32(1, cPointer(plain), plain.size());
  const Bytes output = block.output.reserve(plain.size() + plain.size() / 8 + 1024);
  const size_t size = options_.level ? deflateWithZlib(plain, output, *options_.level)
                                     : deflateWithIsal(plain, output, block.workspace);
  return {output.first(size), plain.size(), checksum};
}

void ParallelDeflate::emitOldest() {
  const Compressed block = tasks_.take();
  if (options_.separatesBlocks) {
    emit_(bytesOf(std::string(headerOf(options_.wrapper))
                      .append(textOf(block.bytes))
                      .append(trailerOf(options_.wrapper, block.checksum, block.plainBytes))));
  } else {
    emit_(block.bytes);
  }
  const auto combine = options_.wrapper == Wrapper::Gzip ? crc32_combine : adler32_combine;
  checksum_ = static_cast<uint32_t>(
      combine(checksum_, block.checksum, static_cast<z_off_t>(block.plainBytes)));
  plainBytes_ += block.plainBytes;
}

std::unique_ptr<Encoder> encodeGzip(OutputFile& output, std::optional<int> level) {
  return std::make_unique<ParallelDeflate>(ParallelDeflate::Options{.level = level},
                                           [&output](ConstBytes bytes) { output.write(bytes); });
}

}  // namespace gput::io
