#include <atomic>
#include <numeric>

#include "app/job/file_source.h"
#include "io/file/input_file.h"
#include "support.h"

namespace gput::io {
namespace {

using Chunks = InEmptyFolder;
using testing::HasSubstr;

// The samples of `box`, out of those of a whole array of bytes.
std::string cutOut(std::string_view samples, const Box& whole, const Box& box) {
  const Tiling rows = Tiling::slabs(box, box[0].size());
  std::string part;
  for (int64_t row = 0; row < rows.count(); ++row) {
    part += samples.substr(whole.offsetOf(rows.tile(row)), box[0].size());
  }
  return part;
}

// A format of folders, as DICOM is: each file holds one 4x3 slice, and is one chunk.
class SliceFolder : public ChunkedFile {
 public:
  explicit SliceFolder(std::string path) : path_(std::move(path)) {}

  static Format format() {
    return {.name = "slices",
            .recognizesFolder = [](auto& path) { return std::filesystem::exists(path + "/0"); },
            .parse =
                [](const Location& location) {
                  return ParsedFile{
                      {.header = makeHeader(SampleType::UChar, {4, 3, 5})}, [=] {
                        return Samples{.chunked = std::make_shared<SliceFolder>(location.path)};
                      }};
                }};
  }

  [[nodiscard]] std::vector<int64_t> chunkSizes() const override { return {4, 3, 1}; }

  void read(const Box& box, Bytes samples) override {
    for (int64_t z = box[2].begin; z < box[2].end; ++z) {
      std::string slice(12, '\0');
      InputFile(fmt::format("{}/{}", path_, z)).read(std::as_writable_bytes(std::span(slice)));
      const std::string part = cutOut(slice, {{{0, 4}, {0, 3}}}, {{box[0], box[1]}});
      ConstBytes from = bytesOf(part);
      copyAndAdvance(from, samples);
    }
  }

 private:
  std::string path_;
};

TEST_F(Chunks, FormatOpensAFolder) {
  const std::array table{*defaultFormat(), SliceFolder::format()};
  const std::string samples = Random(1).bytes(60);
  std::filesystem::create_directory("series");
  const auto open = [&] { return openReader("series", {}, table); };
  EXPECT_THAT(open, testing::ThrowsMessage<Error>(HasSubstr("series: this is a folder")));
  for (size_t z = 0; z < 5; ++z) save(fmt::format("series/{}", z), samples.substr(12 * z, 12));

  std::string streamed(60, '\0');
  open()->read(std::as_writable_bytes(std::span(streamed)));
  EXPECT_EQ(streamed, samples);

  std::filesystem::remove("series/4");
  EXPECT_EQ(textOf(open()->chunks()->readBox({{{1, 3}, {2, 3}, {3, 4}}}).bytes),
            samples.substr(45, 2));
  EXPECT_THROW(open()->finish(), Error);
}

// Counts the boxes that it decodes. Each sample is its own x.
class CountingFile : public ChunkedFile {
 public:
  [[nodiscard]] std::vector<int64_t> chunkSizes() const override { return {10}; }

  void read(const Box& box, Bytes samples) override {
    ++reads;
    std::iota(cPointer(samples), cPointer(samples) + samples.size(), box[0].begin);
  }

  std::atomic<int> reads = 0;
};

TEST(ChunkReader, DecodesEachExpectedBoxOnceAndStaysWithinItsMemory) {
  const auto file = std::make_shared<CountingFile>();
  ChunkReader reader(file, makeHeader(SampleType::UChar, {255}), 30);
  const Tiling tiles = reader.grid().grouped({{{33, 251}}}, 12);
  EXPECT_EQ(tiles, (Tiling{{{{30, 255}}}, {10}}));
  reader.expect(tiles.count(),
                [&](int64_t number) { return tiles.tile(tiles.count() - 1 - number); });
  for (int64_t done = 1; done <= tiles.count(); ++done) {
    const Box box = tiles.tile(tiles.count() - done);
    EXPECT_EQ(static_cast<int64_t>(reader.readBox(box).bytes[0]), box[0].begin);
    EXPECT_LE(file->reads, done + 2);
  }
  EXPECT_EQ(file->reads, tiles.count());
}

TEST_F(Chunks, SourceGivesAnyBoxOfATiffWhateverItExpected) {
  Random random(2);
  Header header = makeHeader(SampleType::UChar, {3, 21, 17, 40});
  header.axes[0].kind = "RGB-color";
  const Box whole = Box::whole(header);
  const std::string samples = random.bytes(header.byteCount());
  writeArray("a.tif", header, samples,
             {.format = parseFormat("tiff"), .compression = {Encoding::Gzip}});
  app::FileSource source("a.tif", app::FileSource::Opening::Now, {.memory = 16 << 10},
                         std::make_shared<std::atomic_bool>(true));
  ASSERT_EQ(source.access(), Source::Access::Chunked);
  source.prefetch();
  EXPECT_EQ(textOf(source.peek(2000)), samples.substr(0, 2000));

  const auto anyBox = [&] {
    Box box = whole;
    for (Range& range : box.axes) {
      range.begin = random.between(0, range.end - 1);
      range.end = random.between(range.begin + 1, range.end);
    }
    return box;
  };
  for (int pass = 0; pass < 20; ++pass) {
    std::vector<Box> boxes(8);
    std::ranges::generate(boxes, anyBox);
    source.expect(boxes);
    // One that was not expected comes in between, and some are never read.
    boxes.insert(boxes.begin() + random.between(0, 8), anyBox());
    boxes.resize(random.between(1, 9));
    for (const Box& box : boxes) {
      EXPECT_TRUE(textOf(source.read(box).bytes) == cutOut(samples, whole, box)) << pass;
    }
  }
}

}  // namespace
}  // namespace gput::io
