#include "io/formats/metaimage/extra_fields.h"
#include "support.h"

namespace gput::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MetaImage : public InEmptyFolder {
 protected:
  static std::string fileWith(const std::string& lines, const std::string& data = "LOCAL\nabcd") {
    return "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\n" + lines +
           "\nElementDataFile = " + data;
  }
};

TEST_F(MetaImage, ReadsHeadersAsPeopleTypeThem) {
  save("b c.raw", "abcd");
  for (const char* const text : {
           "\xef\xbb\xbfNDims = 2\r\nDimSize = 2 2\r\nElementSpacing = 3 4\r\n"
           "ElementType = MET_UCHAR\r\nElementDataFile = LOCAL\r\nabcd",
           "NDims = 2\rDimSize = 2 2\rElementSpacing = 3 4\rElementType = MET_UCHAR\r"
           "ElementDataFile = Local\rabcd",
           "# A scan\n\n DimSize=2.0\t2\nElementSpacing : 3 4 5 // mm\nElementType = MET_UCHAR \n"
           "NDims = 2\nNDims = 2\nElementDataFile = b c.raw",
           "ElementDataFile = b c.raw\nNDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\n"
           "ElementSpacing = 3 4\n\x1a",
       }) {
    save("a", text);
    EXPECT_EQ(readSamples("a"), "abcd") << text;
    EXPECT_EQ(describeFile("a").header.axes[1].spacing, 4) << text;
  }
}

TEST_F(MetaImage, RefusesWhatIsInDoubt) {
  for (const auto& [lines, cause] : std::vector<Field>{
           {"ObjectType = Tube", "not an Image"},
           {"ElementSpacing = 1,5 1,5", "decimal comma"},
           {"ElementSpacing = 1", "expected 2 numbers"},
           {"ElementSpacing = 1 0", "step of 0"},
           {"ElementSpacing 1 2", "line 4"},
           {"elementspacing = 1 2", "spelled ElementSpacing"},
           {"Offset = 0 nan", "Offset"},
           {"TransformMatrix = 1 0 0 0 1 0 0 0 1", "expected 4 numbers"},
           {"DimSize = 4 1", "twice"},
           {"ElementNumberOfChannels = 0", "whole number"},
           {"ElementNumberOfChannels = 2", "too short"},
           {"CompressedData = yes", "neither True nor False"},
           {"CompressedData = True", "compressed data"},
           {"HeaderSize = 5", "header itself"},
           {"HeaderSize = -1\nBinaryData = False", "text data"},
       }) {
    EXPECT_THAT(refusalOf(fileWith(lines)), HasSubstr(cause)) << lines;
  }
  save("s1", "ab");
  for (const auto& [data, cause] : std::vector<Field>{{"", "no ElementDataFile"},
                                                      {"LIST\ns1", "needs 2"},
                                                      {"s%d", "\"s2\""},
                                                      {"s%d 1 9 1", "needs 2"},
                                                      {"s%d 1 2 0", "steps of 0"},
                                                      {"s%n 1 2 1", "cannot open"},
                                                      {"-", "cannot open"}}) {
    EXPECT_THAT(refusalOf(fileWith("", data)), HasSubstr(cause)) << data;
  }
  EXPECT_THAT(refusalOf("NDims = 11\n"), HasSubstr("from 1 to 10"));
  EXPECT_THAT(refusalOf("NDims = 4\nDimSize = 1 1 1 1\nElementType = MET_CHAR\n"
                        "TransformMatrix = 0 0 0 1 0 1 0 0 0 0 1 0 1 0 0 0\n"),
              HasSubstr("mixes axis 3"));
}

TEST_F(MetaImage, MapsRawSamplesAndListsItsDataFiles) {
  save("a", fileWith(""));
  EXPECT_NE(openReader("a")->mappable(), nullptr);
  save("a", fileWith("", "LIST\nx\ny"));
  EXPECT_THAT(dataFilesOf("a"), ElementsAre("x", "y"));
}

TEST_F(MetaImage, IgnoresAxisKeysThatDoNotFit) {
  save("a", fileWith("ElementNumberOfChannels = 2\ngput_axis0_kind = RGB-color"));
  const Header header = describeFile("a").header;
  EXPECT_EQ(header.axes[0].kind, "vector");
  EXPECT_TRUE(header.keyValues.empty());
}

TEST_F(MetaImage, KeepsAnyKeyValue) {
  const Words parts{"Offset",
                    "ndims",
                    "Modality",
                    "gput_escaped_00000",
                    "=",
                    ":",
                    " ",
                    "\n",
                    "\r",
                    "#",
                    "%41",
                    "&",
                    "+",
                    std::string(300, 'x'),
                    std::string(1, '\0')};
  Random random(1);
  const auto text = [&] {
    std::string joined;
    for (int64_t left = random.between(0, 3); left > 0; --left) joined += random.pick(parts);
    return joined;
  };
  std::map<std::string, std::string> keys;
  while (keys.size() < 200) keys[text()] = text();
  Header header = makeHeader(SampleType::UChar, {2, 2});
  header.keyValues.assign(keys.begin(), keys.end());
  writeArray("a.mha", header, "abcd", {.format = parseFormat("metaimage")});
  EXPECT_EQ(readSamples("a.mha"), "abcd");
  EXPECT_THAT(describeFile("a.mha").header.keyValues,
              testing::UnorderedElementsAreArray(header.keyValues));
  for (const Field& field : escapeMetaFields(header.keyValues))
    EXPECT_LT(field.second.size(), 500U);
}

}  // namespace
}  // namespace gput::io
