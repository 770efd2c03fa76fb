#include "io/formats/mgh/footer.h"

#include "io/formats/mgh/big_endian.h"
#include "io/limits.h"

namespace gput::io {
namespace {

// FreeSurfer's numbers for the two tags that do not state their length in 64 bits.
constexpr int32_t kColourTableTag = 1;
constexpr int32_t kOldTransformTag = 30;

std::string_view takeCountedText(BigEndianFields& fields) {
  const std::string_view text = fields.takeBytes(fields.take<int32_t>());
  return text.substr(0, text.find('\0'));
}

// A table of version 1 begins with its length, and has every label from 0. One of version 2 begins
// with -2, and numbers each entry.
BySegment<SegmentStyle> takeColourTable(BigEndianFields& fields) {
  int64_t count = fields.take<int32_t>();
  const bool isNumbered = count < 0;
  if (count < 0 && count != -2) throw Error("its version, {}, is unknown", -count);
  if (isNumbered) fields.take<int32_t>();  // the highest label, plus 1
  takeCountedText(fields);                 // the path of the table's own file
  if (isNumbered) count = fields.take<int32_t>();
  if (count > int64_t{kMaxNamedLabels}) {
    throw Error("it is over the limit of {} labels", kMaxNamedLabels);
  }
  BySegment<SegmentStyle> labels;
  for (int64_t entry = 0; entry < count; ++entry) {
    const int64_t label = isNumbered ? fields.take<int32_t>() : entry;
    SegmentStyle style;
    if (const std::string_view name = takeCountedText(fields); !name.empty()) style.name = name;
    for (double& share : style.colour.emplace()) {
      share = std::clamp(fields.take<int32_t>(), 0, 255) / 255.0;
    }
    fields.take<int32_t>();  // the transparency
    if (label != 0) labels[{0, label}] = style;
  }
  return labels;
}

// Returns false if the tags end first. FreeSurfer too stops quietly at one that it cannot follow.
bool skipToColourTable(BigEndianFields& fields) {
  while (fields.remaining() >= sizeof(int32_t) + sizeof(int64_t)) {
    const auto tag = fields.take<int32_t>();
    if (tag == kColourTableTag) return true;
    const int64_t length =
        tag == kOldTransformTag ? fields.take<int32_t>() : fields.take<int64_t>();
    if (tag == 0 || length < 0 || length > static_cast<int64_t>(fields.remaining())) break;
    fields.takeBytes(length);
  }
  return false;
}

}  // namespace

MghFooter readMghFooter(ByteSource& input) {
  Scratch buffer;
  const Bytes room = buffer.reserve(kMaxMghFooterBytes);
  BigEndianFields fields(textOf(room.first(input.read(room))));
  MghFooter footer;
  if (fields.remaining() >= sizeof(float)) footer.repetitionTime = fields.take<float>();
  // The flip angle, the echo and inversion times, and the field of view.
  fields.takeBytes(static_cast<int64_t>(std::min(fields.remaining(), 4 * sizeof(float))));
  try {
    if (skipToColourTable(fields)) footer.labels = takeColourTable(fields);
  } catch (const Error& error) {
    footer.fault = error.what();
  }
  return footer;
}

}  // namespace gput::io
