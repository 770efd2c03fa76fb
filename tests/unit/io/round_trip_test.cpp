#include <bit>
#include <cmath>
#include <cstring>

#include "io/formats/nrrd/header_format.h"
#include "support.h"
#include "unu/policies.h"

namespace gput::io {
namespace {

using RoundTrip = InEmptyFolder;

constexpr std::array kEncodings{"raw", "gzip", "gz:0", "gz:9", "bzip2", "ascii", "hex"};

double randomNumber(Random& random) {
  return std::ldexp(static_cast<double>(random.between(1, int64_t{1} << 53)),
                    static_cast<int>(random.between(-90, 20)));
}

std::string randomText(Random& random, bool withLineBreaks = false) {
  constexpr std::array kPieces{"a", " ", "µ", "日", "\"", "\\", "\\n", ": ", ":=", "#", "%s", "\t"};
  std::string text = "x";
  for (int64_t i = random.between(0, 8); i > 0; --i) {
    text += withLineBreaks && random.between(0, 3) == 0 ? "\nsizes: 1" : random.pick(kPieces);
  }
  return text + "y";
}

Header described(Header header, Random& random) {
  const auto vector = [&] {
    return std::vector{randomNumber(random), -randomNumber(random), randomNumber(random)};
  };
  const bool inSpace = random.between(0, 1) == 1;
  if (inSpace) {
    header.space = "right-anterior-superior";
    header.spaceDimension = 3;
    header.origin = vector();
    header.spaceUnits = {"µm", "", randomText(random)};
    header.measurementFrame = {vector(), vector(), vector()};
  }
  for (Axis& axis : header.axes) {
    if (inSpace) {
      axis.direction = vector();
    } else {
      axis.spacing = randomNumber(random);
      axis.min = -randomNumber(random);
      axis.unit = randomText(random);
    }
    axis.kind = random.pick(std::array{"domain", "list", "time"});
    axis.centering = random.pick(std::array{Centering::Unknown, Centering::Node, Centering::Cell});
    axis.label = randomText(random);
  }
  header.content = randomText(random);
  header.sampleUnits = randomText(random);
  header.oldMax = randomNumber(random);
  header.comments = {randomText(random), randomText(random)};
  header.keyValues = {
      {"Größe", randomText(random, true)}, {"sizes", randomText(random, true)}, {"a:b", ""}};
  return header;
}

void expectSameHeader(const Header& found, const Header& given) {
  EXPECT_EQ(describeFields(found), describeFields(given));
  // These do not pass through the formatting that is under test.
  EXPECT_EQ(found.keyValues, given.keyValues);
  EXPECT_EQ(found.origin, given.origin);
  EXPECT_EQ(found.oldMax, given.oldMax);
  EXPECT_EQ(found.axes.at(0).label, given.axes[0].label);
}

// Any bits, but for NaN's payload, which text does not keep.
std::string randomSamples(const Header& header, Random& random) {
  std::string samples = random.bytes(header.byteCount());
  visitType(header.type, [&](auto sample) {
    for (size_t i = 0; i < samples.size(); i += sizeof sample) {
      std::memcpy(&sample, &samples[i], sizeof sample);
      if (std::isnan(sample)) sample = std::numeric_limits<decltype(sample)>::quiet_NaN();
      std::memcpy(&samples[i], &sample, sizeof sample);
    }
  });
  return samples;
}

void expectRoundTrip(const std::string& path, const Header& header, const WriteOptions& options,
                     Random& random) {
  const std::string samples = randomSamples(header, random);
  writeArray(path, header, samples, options);
  const std::string inOneWrite = load(filesWritten(path, options).back());
  writeArray(path, header, samples, options, random.between(1, 5000));
  EXPECT_TRUE(load(filesWritten(path, options).back()) == inOneWrite);
  EXPECT_TRUE(readSamples(path, random.between(1, 5000)) == samples);
  expectSameHeader(describeFile(path, {.policies = options.policies}).header, header);
}

TEST_F(RoundTrip, NrrdOfAnyTypeShapeAndEncoding) {
  for (int seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<int64_t> sizes(random.between(1, 4));
    for (int64_t& size : sizes) size = random.between(1, 12);
    const Header header = described(makeHeader(random.pick(kSampleTypes), sizes), random);
    const WriteOptions options{
        .compression = parseEncoding(random.pick(kEncodings)),
        .byteOrder = random.pick(std::array{std::endian::little, std::endian::big})};
    const char* path = random.pick(std::array{"a.nrrd", "a.nhdr", "LIST 1.nhdr", "%d 1 2 1.nhdr"});
    expectRoundTrip(path, header, options, random);
  }
}

TEST_F(RoundTrip, NrrdLargerThanEveryBuffer) {
  Random random(1);
  const Header header = described(makeHeader(SampleType::Float, {601, 503}), random);
  for (const char* encoding : kEncodings) {
    SCOPED_TRACE(encoding);
    expectRoundTrip("a.nrrd", header,
                    {.compression = parseEncoding(encoding), .byteOrder = std::endian::big},
                    random);
  }
}

// Otherwise a picture holds no free text.
TEST_F(RoundTrip, PngOfAnyLayoutAsUnu) {
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int64_t most = seed % 25 == 0 ? 900 : 40;
    std::vector<int64_t> sizes{random.between(1, 4), random.between(1, most),
                               random.between(1, most)};
    if (sizes[0] == 1) sizes.erase(sizes.begin());
    const Header header =
        described(makeHeader(unsignedOfSize(random.between(1, 2)), sizes), random);
    expectRoundTrip("a.png", header,
                    {.format = parseFormat("png"), .policies = unu::filePolicies()}, random);
  }
}

TEST_F(RoundTrip, MappedWindowsHoldTheSamples) {
  Random random(2);
  const Header header = makeHeader(SampleType::UChar, {20000});
  const std::string samples = random.bytes(header.byteCount());
  writeArray("a.nrrd", header, samples);
  const auto file = openReader("a.nrrd")->mappable();
  ASSERT_NE(file, nullptr);
  for (int i = 0; i < 50; ++i) {
    const int64_t offset = random.between(0, header.byteCount());
    const int64_t length = random.between(0, header.byteCount() - offset);
    EXPECT_TRUE(textOf(file->map(offset, length).bytes) == samples.substr(offset, length));
  }
}

TEST_F(RoundTrip, LineBreakInTextCannotAddAField) {
  Header header = makeHeader(SampleType::UChar, {2});
  const std::string text = "a\nspacings: 3\rline skip: 1";
  header.content = header.sampleUnits = header.axes[0].label = text;
  header.comments = {text};
  header.keyValues = {{text, text}, {"spacings: 3", ""}};
  writeArray("a.nrrd", header, "ab");
  EXPECT_EQ(readSamples("a.nrrd"), "ab");
  const Header found = describeFile("a.nrrd").header;
  EXPECT_TRUE(std::isnan(found.axes[0].spacing));
  EXPECT_EQ(found.keyValues.size(), 2);
}

}  // namespace
}  // namespace gput::io
