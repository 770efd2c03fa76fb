#include <zlib.h>

#include "io/codec/parallel_deflate.h"
#include "support.h"

namespace gput::io {
namespace {

namespace fs = std::filesystem;
using Writing = InEmptyFolder;

std::string deflated(std::string_view plain, Wrapper wrapper, size_t threadCount) {
  std::string stream;
  ParallelDeflate compressor({.wrapper = wrapper, .blockBytes = 1000, .threadCount = threadCount},
                             [&](ConstBytes bytes) { stream += textOf(bytes); });
  compressor.write(bytesOf(plain));
  compressor.finish();
  return stream;
}

// zlib stops after one gzip member, as pynrrd does.
std::string inflatedByZlib(std::string_view compressed, size_t size) {
  constexpr int kEitherWrapper = 32;
  std::string plain(size, '\0');
  z_stream stream{.next_in = cPointer(bytesOf(compressed)),
                  .avail_in = static_cast<uInt>(compressed.size()),
                  .next_out = cPointer(bytesOf(plain)),
                  .avail_out = static_cast<uInt>(size)};
  EXPECT_EQ(inflateInit2(&stream, MAX_WBITS + kEitherWrapper), Z_OK);
  EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  EXPECT_EQ(stream.avail_in, 0);
  inflateEnd(&stream);
  return plain;
}

// The address of the compressor's state differs in each run, and must not show in its output.
std::string deflatedDeeperInStack(std::string_view plain, size_t depth) {
  auto* const volatile padding = __builtin_alloca(1 + depth);
  static_cast<void>(padding);
  return deflated(plain, Wrapper::Zlib, 1);
}

TEST(ParallelDeflate, GivesOneStreamAtAnyAddress) {
  constexpr size_t kStep = size_t{64} << 10;
  for (size_t size = 20; size < 100; size += 4) {
    const std::string plain = "\2\2" + std::string(size, '\0');
    const std::string stream = deflatedDeeperInStack(plain, 0);
    for (size_t depth = kStep; depth <= 64 * kStep; depth += kStep) {
      ASSERT_TRUE(deflatedDeeperInStack(plain, depth) == stream) << size;
    }
  }
}

// An address that is hashed shows only in data with the same hash, so here the data holds it.
TEST(ParallelDeflate, GivesOneStreamForDataThatHoldsTheAddress) {
  const auto stack = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  for (uintptr_t below = 0; below < 4; ++below) {
    const auto word = static_cast<uint32_t>((stack >> 16) - below);
    for (size_t lead = 0; lead < 16; ++lead) {
      std::string plain = std::string("abcdefghijklmnop").substr(0, lead);
      for (int i = 0; i < 20; ++i) plain += textOf(std::as_bytes(std::span(&word, 1)));
      ASSERT_TRUE(deflatedDeeperInStack(plain, 0) == deflatedDeeperInStack(plain, 1 << 20)) << lead;
    }
  }
}

TEST(ParallelDeflate, GivesOneStreamWhateverTheThreadCount) {
  Random random(1);
  for (const int64_t size : {1, 999, 1000, 1001, 5000, 23'456}) {
    for (const Wrapper wrapper : {Wrapper::Gzip, Wrapper::Zlib}) {
      const std::string plain = random.bytes(size, random.pick(std::array{0, 3, 255}));
      const std::string stream = deflated(plain, wrapper, 1);
      EXPECT_TRUE(inflatedByZlib(stream, plain.size()) == plain) << size;
      EXPECT_TRUE(deflated(plain, wrapper, 7) == stream) << size;
    }
  }
}

TEST_F(Writing, AbandonedWriterLeavesOnlyTheOlderFile) {
  for (const char* path : {"a.nrrd", "a.nhdr", "a.png"}) {
    save(path, "older");
    Writer(path, makeHeader(SampleType::UChar, {1000, 3000}), {.format = formatOfSuffix(path)})
        .write(bytesOf(std::string(2'000'000, 'x')));
    EXPECT_EQ(load(path), "older");
    fs::remove(path);
    EXPECT_TRUE(fs::is_empty("."));
  }
}

TEST_F(Writing, ReplacedFileKeepsItsPermissions) {
  const fs::perms permissions = fs::perms::owner_all | fs::perms::group_read;
  save("a.nrrd", "older");
  fs::permissions("a.nrrd", permissions);
  writeArray("a.nrrd", makeHeader(SampleType::UChar, {1}), "x");
  EXPECT_EQ(readSamples("a.nrrd"), "x");
  EXPECT_EQ(fs::status("a.nrrd").permissions(), permissions);
}

TEST(ParseEncoding, TakesUnusSpellings) {
  EXPECT_EQ(parseEncoding("txt").encoding, Encoding::Ascii);
  EXPECT_EQ(parseEncoding("BZ2:3").encoding, Encoding::Bzip2);
  EXPECT_EQ(parseEncoding("gz:9f").level, 9);
  EXPECT_EQ(parseEncoding("gz:h").level, std::nullopt);
  for (const char* text : {"", "zip", "gz:", "gz:10", "bz2:0", "raw:1"}) {
    EXPECT_THROW(parseEncoding(text), UsageError) << text;
  }
}

}  // namespace
}  // namespace gput::io
