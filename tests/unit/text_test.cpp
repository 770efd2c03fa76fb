#include "base/text.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace gput {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Text, NumbersAreDecimalAndWhole) {
  EXPECT_EQ(toInteger("010"), 10);
  EXPECT_EQ(toNumber("-.5"), -0.5);
  EXPECT_EQ(toNumber("+2e3"), 2000);
  for (const char* const text : {"", "8x", "1,5", "0x10", "+-1"}) {
    EXPECT_EQ(toNumber(text), std::nullopt) << text;
    EXPECT_EQ(toInteger(text), std::nullopt) << text;
  }
}

TEST(Text, ByteSizesArePowersOf1024) {
  EXPECT_EQ(parseByteSize("64M"), 64 << 20);
  EXPECT_EQ(parseByteSize("512KiB"), 512 << 10);
  EXPECT_EQ(parseByteSize("1.5G"), int64_t{3} << 29);
  for (const char* const text : {"", "M", "-1G", "1e30G", "nan", "4X"}) {
    EXPECT_THROW(parseByteSize(text), UsageError) << text;
  }
}

// Errors advise a --memory in this form, and the advice must be enough.
TEST(Text, FormattedByteSizeIsNeverTooSmall) {
  for (int64_t bytes = 1; bytes < int64_t{1} << 45; bytes += bytes / 3 + 1) {
    const int64_t advised = parseByteSize(formatByteSize(bytes));
    EXPECT_GE(advised, bytes);
    EXPECT_LE(advised, 2 * bytes);
  }
}

TEST(Text, MistypedChoiceSuggestsTheNearest) {
  const std::vector<std::string> views{"anterior", "posterior", "left"};
  EXPECT_EQ(parseChoice("view", "LEFT", views), 2U);
  EXPECT_THAT([&] { parseChoice("view", "anterier", views); },
              ThrowsMessage<UsageError>(AllOf(HasSubstr("anterior"), Not(HasSubstr("left")))));
}

}  // namespace
}  // namespace gput
