// FreeSurfer's MGH: a big-endian header of 284 bytes, the samples, and a footer. An .mgz is the
// same in gzip.

#include <map>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/values/value_kind.h"
#include "io/block_file.h"
#include "io/codec/decoders.h"
#include "io/formats/mgh/big_endian.h"
#include "io/formats/mgh/footer.h"
#include "io/formats/table.h"

namespace gput::io {
namespace {

constexpr size_t kMghHeaderBytes = 284;
constexpr size_t kMghUsedBytes = 90;

struct MghFields {
  explicit MghFields(ConstBytes bytes) {
    BigEndianFields fields(textOf(bytes));
    // Newer versions of FreeSurfer put an intent above the lowest byte of the version.
    const auto word = fields.take<uint32_t>();
    version = word & 0xff0000ffU;
    isLabelMap = word >> 8U == 1;
    for (int64_t& size : sizes) size = fields.take<int32_t>();
    type = fields.take<int32_t>();
    fields.take<int32_t>();  // the degrees of freedom
    geometryFlag = fields.take<int16_t>();
    for (Vector3* const vector : {&spacing, &cosines[0], &cosines[1], &cosines[2], &centre}) {
      for (double& number : *vector) number = fields.take<float>();
    }
  }

  uint32_t version = 0;
  bool isLabelMap = false;
  std::vector<int64_t> sizes{0, 0, 0, 0};  // of x, y, z and the frames
  int32_t type = 0;
  int16_t geometryFlag = 0;
  Vector3 spacing{};
  std::array<Vector3, 3> cosines{};  // of each axis, in RAS
  Vector3 centre{};                  // the place of the voxel at half of each size
};

std::optional<SampleType> typeOfMghCode(int32_t code) {
  static const std::map<int32_t, SampleType> types{{0, SampleType::UChar},
                                                   {1, SampleType::Int},
                                                   {3, SampleType::Float},
                                                   {4, SampleType::Short},
                                                   {10, SampleType::UShort}};
  return types.contains(code) ? std::optional(types.at(code)) : std::nullopt;
}

// The format has no magic, so every field must be plausible. Small big-endian integers would pass
// for a header with no geometry, but for the zeros that fill a real one.
bool startsLikeMgh(BufferedSource& input) {
  constexpr int32_t kTypeCodes = 16;
  const std::vector<std::byte> version = peekDecoded(input, sizeof(uint32_t));
  if (!textOf(version).starts_with('\0') || !textOf(version).ends_with('\1')) return false;
  const std::vector<std::byte> bytes = peekDecoded(input, kMghHeaderBytes);
  if (bytes.size() < kMghUsedBytes) return false;
  const MghFields fields(bytes);
  const bool isPadded = textOf(bytes).find_first_not_of('\0', kMghUsedBytes) == std::string::npos;
  return fields.version == 1 && std::ranges::min(fields.sizes) > 0 && fields.type >= 0 &&
         fields.type < kTypeCodes &&
         (fields.geometryFlag == 1 || (std::abs(fields.geometryFlag) <= 1 && isPadded));
}

// As in nibabel, only a flag of 0 means that the fields are not set.
void readMghGeometry(MghFields fields, SampleBlock& block) {
  Header& header = block.header;
  if (fields.geometryFlag == 0) {
    // FreeSurfer's own default differs from this one of nibabel's, so it is marked as a guess.
    fields.spacing = {1, 1, 1};
    fields.cosines = {{{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}}};
    fields.centre = {};
    header.keyValues.emplace_back(kFormCodeKey, "0");
  }
  AffineMap toRas{.shift = fields.centre};
  for (size_t i = 0; i < 3; ++i) {
    toRas.columns[i] = fields.spacing[i] * fields.cosines[i];
    toRas.shift = toRas.shift - 0.5 * static_cast<double>(fields.sizes[i]) * toRas.columns[i];
  }
  if (!toRas.isInvertible()) {
    // Values on a surface are one row, with a sample for each vertex, and have no grid.
    if (fields.sizes[1] == 1 && fields.sizes[2] == 1) return;
    block.warnings.emplace_back("the orientation spans no volume, so it is ignored");
    return;
  }
  header.space = "right-anterior-superior";
  header.spaceDimension = 3;
  header.spaceUnits.assign(3, "mm");
  header.origin.resize(3);
  setFirstThree(header.origin, toRas.shift);
  for (size_t i = 0; i < 3; ++i) {
    header.axes[i].direction.resize(3);
    setFirstThree(header.axes[i].direction, toRas.columns[i]);
  }
}

// The footer is needed before the samples, so the file is read twice. A pipe is first copied, and
// the location then has the copy.
MghFooter footerOf(Location& location, const SampleBlock& block) {
  std::string path = location.path;
  if (path == "-" || !location.file->remaining()) {
    Descriptor copy = Descriptor::temporary();
    location.file->drainInto([&](ConstBytes piece) {
      inContext("temporary file under TMPDIR", [&] { copy.write(piece); });
    });
    copy.seek(0);
    path = pathOfDescriptor(copy.number());
    location.file = std::make_shared<InputFile>(std::move(copy));
  }
  InputFile again(path);
  const auto decoder = block.encoding == Encoding::Gzip ? decodeGzip(again) : nullptr;
  ByteSource& bytes = decoder ? *decoder : again;
  bytes.skip(block.offset + block.header.byteCount());
  return readMghFooter(bytes);
}

void applyFooter(const MghFooter& footer, SampleBlock& block) {
  Header& header = block.header;
  if (header.axes.size() == 3) {
    if (!footer.labels.empty()) setSegments(header, footer.labels);
    if (footer.fault.empty()) return;
    block.warnings.push_back("the colour table is ignored, since " + footer.fault);
  } else if (footer.repetitionTime > 0 && std::isfinite(footer.repetitionTime)) {
    Axis& frames = header.axes.back();
    frames.spacing = footer.repetitionTime;
    frames.label = kTimeLabel;
    frames.unit = "ms";
  }
}

ParsedFile parseMgh(const Location& named) {
  Location location = named;
  const MghFields fields(peekDecoded(*location.file, kMghUsedBytes));
  const std::optional<SampleType> type = typeOfMghCode(fields.type);
  if (!type) {
    throw Error("the MGH type {} is not one of uchar, short, ushort, int and float", fields.type);
  }
  SampleBlock block{.header = makeHeader(*type, fields.sizes),
                    .widening = storedAs(*type),
                    .byteOrder = std::endian::big,
                    .encoding = startsLikeGzip(*location.file) ? Encoding::Gzip : Encoding::Raw,
                    .offset = kMghHeaderBytes,
                    .hasFooter = true};
  Header& header = block.header;
  header.checkSampleCount();
  for (size_t i = 0; i < header.axes.size(); ++i) header.axes[i].kind = i < 3 ? "domain" : "list";
  const bool isSeries = fields.sizes[3] > 1;
  if (!isSeries) header.dropAxis(3);
  readMghGeometry(fields, block);
  if (isSeries || !isFloating(*type)) applyFooter(footerOf(location, block), block);
  if (fields.isLabelMap) markValues(header, ValueKind::Labels);
  return parsedBlockFile(location, block);
}

}  // namespace

Format mghFormat() {
  return {
      .name = "mgh", .suffixes = {".mgh", ".mgz"}, .recognizes = startsLikeMgh, .parse = parseMgh};
}

}  // namespace gput::io
