#pragma once

#include <initializer_list>
#include <map>

#include "array/description.h"
#include "base/text.h"
#include "io/file/byte_source.h"

// The text of a MetaImage header: lines of "Name = value", which end with ElementDataFile.
namespace gput::io {

// The ElementType of each SampleType, in that order.
inline constexpr std::array<std::string_view, kSampleTypes.size()> kElementTypes{
    "MET_CHAR", "MET_UCHAR",     "MET_SHORT",      "MET_USHORT", "MET_INT",
    "MET_UINT", "MET_LONG_LONG", "MET_ULONG_LONG", "MET_FLOAT",  "MET_DOUBLE"};

// A header's lines, sorted into the format's own fields and others, but not yet interpreted.
struct MetaFields {
  // The names of one field. Where a header has several of them, the first counts, as in ITK.
  using Synonyms = std::initializer_list<const char*>;

  // Reads a header, and leaves `input` at the first byte of any attached data.
  explicit MetaFields(BufferedSource& input);

  [[nodiscard]] std::optional<std::string_view> text(const std::string& name) const;

  // The rest throw Error for a value that is not of their kind. This one does if it is absent.
  [[nodiscard]] std::string_view requiredText(const std::string& name) const;
  [[nodiscard]] std::optional<bool> flag(Synonyms names) const;

  // These return the first `count` numbers, or none if the field is absent.
  [[nodiscard]] std::vector<double> numbers(Synonyms names, size_t count) const;
  [[nodiscard]] std::vector<int64_t> integers(const char* name, size_t count, int64_t least,
                                              int64_t most) const;

  [[nodiscard]] bool hasLocalData() const;
  [[nodiscard]] bool listsDataFiles() const;

  std::map<std::string, std::string> standard;
  std::vector<Field> others;
  Words listedFiles;
  Words warnings;
  int64_t byteCount = 0;
};

// True for a name that ITK or gput takes for one of the format's own fields.
bool isReservedMetaName(std::string_view name);

bool startsLikeMetaImage(BufferedSource& input);

}  // namespace gput::io
