#include "io/limits.h"
#include "support.h"

namespace gput::io {
namespace {

using Reading = InEmptyFolder;
using testing::HasSubstr;

constexpr std::string_view kFourBytes = "NRRD0005\ntype: uchar\ndimension: 2\nsizes: 2 2\n";

std::string fourBytes(std::string_view rest) { return std::string(kFourBytes).append(rest); }

std::string samplesOf(std::string_view contents) {
  save("a.nrrd", contents);
  return readSamples("a.nrrd");
}

TEST_F(Reading, TypedHeadersGiveTheirSamples) {
  save("s1", "ab");
  save("s3", "cd");
  save("titled", "title\n..abcd");
  for (const char* rest : {
           "  Encoding :\tRAW \n \nabcd",
           "\n# storage\nencoding: raw\n\nabcd",
           "encoding: text\n\n97, +98,\n99.0 1e2",
           "encoding: hex\n\n6 162\r\n6364",
           "encoding: raw\nbyte skip: -1\n\n....abcd",
           "encoding: raw\ndata file: titled\n\nline skip: 1\nbyte skip: 2",
           "encoding: raw\ndata file: s%d 1 3 2",
           "encoding: raw\ndatafile: LIST\ns1\n\ns3\n",
           "encoding: raw\ndata file: SKIPLIST 1\n8 titled\n-1 titled",
       }) {
    EXPECT_EQ(samplesOf(fourBytes(rest)), "abcd") << rest;
  }
}

TEST_F(Reading, SamplesThatLookLikeLineEndsStaySamples) {
  EXPECT_EQ(samplesOf(fourBytes("encoding: raw\n\n\n\r\n#")), "\n\r\n#");
}

TEST_F(Reading, RefusalNamesTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"\nabcd", "no \"encoding\" field"},
      {"encoding: zip\n\nabcd", "\"zip\" is not one of"},
      {"encoding: raw\n\x01\x02\x03\x04", "blank line"},
      {"encoding: raw\nspacings: 1,5 2\n\nabcd", "decimal comma"},
      {"encoding: raw\nspacings: 1\n\nabcd", "spacings: expected 2 values"},
      {"encoding: raw\nkinds: RGB-color domain\n\nabcd", "RGB-color"},
      {"encoding: raw\nspace origin: (1,2)\n\nabcd", "needs a \"space\""},
      {"encoding: raw\nlabels: \"a\" \"b\n\nabcd", "closing quote"},
      {"encoding: raw\nbyte skip: 1\n\nabcd", "expected 4 bytes, but found 3"},
      {"encoding: raw\nline skip: 1\n\nabcd", "within the line skip"},
      {"encoding: gzip\n\nabcd", "not gzip"},
      {"encoding: ascii\n\n1 2 256 4", "value 3 of the data, \"256\", does not fit"},
      {"encoding: hex\n\n6162636g", "hexadecimal"},
      {"encoding: raw\ndata file: s%d 1 2 0", "steps of 0"},
      {"encoding: raw\ndata file: s%d 1 2000000000 1", "2000000000 files"},
      {"encoding: raw\ndata file: s%n 1 2 1", "No such file"},
  };
  for (const auto& [rest, cause] : cases) EXPECT_THAT(refusalOf(fourBytes(rest)), HasSubstr(cause));
}

TEST_F(Reading, HeaderBeyondALimitIsRefused) {
  EXPECT_THAT(refusalOf(fourBytes(std::string(kMaxHeaderBytes, '#'))), HasSubstr("limit of 16M"));
  std::string comments;
  for (size_t i = 0; i < kMaxHeaderLines; ++i) comments += "#\n";
  EXPECT_THAT(refusalOf(fourBytes(comments)), HasSubstr("limit of 250000 lines"));
  EXPECT_THAT(refusalOf("NRRD0001\ntype: uchar\ndimension: 17\n"), HasSubstr("from 1 to 16"));
  EXPECT_THAT(refusalOf("NRRD0001\ntype: uchar\ndimension: 2\nsizes: 4194304 4194305\n"),
              HasSubstr("2^44"));
}

std::vector<std::string> checksummedFiles(std::string_view samples) {
  std::vector<std::string> files;
  for (const WriteOptions& options : {WriteOptions{.compression = {Encoding::Gzip}},
                                      WriteOptions{.compression = {Encoding::Bzip2}},
                                      WriteOptions{.format = parseFormat("png")}}) {
    writeArray("whole", makeHeader(SampleType::UChar, {20, 15}), samples, options);
    files.push_back(load("whole"));
  }
  return files;
}

TEST_F(Reading, EveryTruncationIsRefused) {
  for (const std::string& file : checksummedFiles(Random(1).bytes(300, 7))) {
    for (size_t size = 0; size < file.size(); ++size) {
      EXPECT_NE(refusalOf(file.substr(0, size)), "") << size << " of " << file.size();
    }
  }
}

TEST_F(Reading, FlippedBitNeverChangesASample) {
  Random random(2);
  const std::string samples = random.bytes(300, 7);
  for (const std::string& file : checksummedFiles(samples)) {
    for (size_t i = file.starts_with("NRRD") ? file.find("\n\n") : 0; i < file.size(); ++i) {
      std::string damaged = file;
      damaged[i] = static_cast<char>(damaged[i] ^ 1 << random.between(0, 7));
      EXPECT_TRUE(!refusalOf(damaged).empty() || samplesOf(damaged) == samples) << i;
    }
  }
}

// Here ISA-L says that more input is left than it was given.
TEST_F(Reading, DamageNearTheEndOfGzipIsRefused) {
  using namespace std::string_literals;
  const std::string file =
      "NRRD0005\ntype: uchar\ndimension: 1\nsizes: 48\nencoding: gzip\n\n"
      "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x63\x67\x78\xcf\x7c\x9d\x7d\x3f\xf7\x72\xfe\x7e"
      "\xe1\x72\xf1\x78\x69\x77\x79\x7d\x65\x71\xf5\xff\x5a\xcf\xf5\xce\x1b\x6d\x37\x9b\x6f\xd5"
      "\x6e\x97\xef\x14\xee\x66\xef\xa5\xee\xc7\x1f\x12\x3d\xf4\x7e\x24\x3b\x89\xea\x01\xf9\x10"
      "\x3e\xa5\x60\x00\x00\x00"s;
  EXPECT_THAT(refusalOf(file), HasSubstr("damaged"));
}

TEST_F(Reading, StoppingEarlyStillVerifiesTheChecksum) {
  std::string file = checksummedFiles(Random(3).bytes(300)).front();
  file[file.size() - 8] ^= 1;
  save("a.nrrd", file);
  const auto reader = openReader("a.nrrd");
  EXPECT_THROW(reader->finish(), Error);
}

TEST_F(Reading, GzipMembersAndTailLongerThanTheBuffers) {
  Random random(4);
  std::string samples, members;
  for (const int64_t size : {1, 700'001, 3, 262'100, 1'500'000}) {
    const std::string part = random.bytes(size);
    writeArray("part.nhdr", makeHeader(SampleType::UChar, {size}), part,
               {.compression = {Encoding::Gzip}});
    samples += part;
    members += load("part.raw.gz");
  }
  for (const size_t size : {samples.size(), size_t{1'200'007}, size_t{5}}) {
    const std::string header = fmt::format(
        "NRRD0001\ntype: uchar\ndimension: 1\nsizes: {}\nencoding: gz\nbyte skip: -1\n\n", size);
    EXPECT_TRUE(samplesOf(header + members) == samples.substr(samples.size() - size)) << size;
  }
}

}  // namespace
}  // namespace gput::io
