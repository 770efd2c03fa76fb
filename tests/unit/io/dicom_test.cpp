#include "io/codec/widening.h"
#include "io/formats/dicom/container.h"
#include "support.h"

namespace gput::io::dicom {
namespace {

using testing::ElementsAre;

TEST(DicomDataset, ReadsPaddedValuesAndFallsBackOnTheOuterOnes) {
  using namespace std::string_view_literals;
  Dataset shared;
  shared.add(Tag::PixelSpacing, " 1.5\\+2e-1 ");
  shared.add(Tag::Rows, "7");
  Dataset frame;
  frame.add(Tag::PixelSpacing, "\\ ");
  frame.add(Tag::Rows, "8.0\0"sv);
  frame.add(Tag::EchoTime, "nan");
  frame.inherit(shared);
  EXPECT_THAT(frame.numbers(Tag::PixelSpacing, 2), ElementsAre(1.5, 0.2));
  EXPECT_EQ(frame.integer(Tag::Rows, 1, 9), 8);
  EXPECT_EQ(frame.hint({Tag::EchoTime, Tag::PixelSpacing}), 1.5);
  EXPECT_THROW(std::ignore = frame.number(Tag::EchoTime, 0), Error);
  EXPECT_THROW(std::ignore = frame.integer(Tag::Rows, 1, 7), Error);
  EXPECT_THROW(std::ignore = frame.integer(Tag::Columns, 1, 7), Error);
}

TEST(DicomDataset, ConvertsDatesAndTimes) {
  EXPECT_EQ(secondsOf("19700102", "010203.5"), 86400 + 3723.5);
  EXPECT_EQ(secondsOf("20000301000000+0100", ""), 951868800);
  EXPECT_EQ(secondsOf("", "01:02"), 3720);
  EXPECT_EQ(secondsOf("20000301", ""), std::nullopt);
  EXPECT_EQ(secondsOf("", "250000"), std::nullopt);
}

TEST(DicomContainer, TakesNoOtherFileForDicom) {
  using namespace std::string_view_literals;
  EXPECT_TRUE(hasSignature("\x08\0\x05\0CS\x0a\0"sv));
  EXPECT_TRUE(hasSignature("\x08\0\0\0\x04\0\0\0"sv));
  EXPECT_TRUE(
      hasSignature("\0\x08\0\x08"
                   "CS\0\x0a"sv));
  // Raw integers, as in the data file of a detached header.
  EXPECT_FALSE(hasSignature("\x08\0\0\0\x08\0\0\0"sv));
  EXPECT_FALSE(hasSignature("\x02\0\x03\0\x04\0\x05\0"sv));
  EXPECT_FALSE(hasSignature("DICM"));
}

TEST(Widening, ExtractsABitFieldWithItsSign) {
  const std::array<uint16_t, 3> words{0xFFFC, 0x9FFF, 0x2000};
  std::array<int16_t, 3> values{};
  const auto extract = [&](SampleType type) {
    fromBitField(type, 2, 12, -10)
        .apply(std::as_bytes(std::span(words)), std::as_writable_bytes(std::span(values)));
    return values;
  };
  EXPECT_THAT(extract(SampleType::Short), ElementsAre(-11, 2037, -2058));
  EXPECT_THAT(extract(SampleType::UShort), ElementsAre(4085, 2037, 2038));
}

}  // namespace
}  // namespace gput::io::dicom
