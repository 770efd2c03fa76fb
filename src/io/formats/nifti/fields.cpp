#include "io/formats/nifti/fields.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "io/codec/byte_order.h"

namespace gput::io {
namespace {

using namespace std::string_view_literals;

constexpr uint32_t kVersion1Size = sizeof(nifti_1_header);
constexpr uint32_t kVersion2Size = sizeof(nifti_2_header);
constexpr std::string_view kVersion2Magic = "n+2\0\r\n\x1a\n"sv;

// They say whether extensions follow.
constexpr uint32_t kBytesAfterHeader = 4;

bool isHeaderSize(uint32_t size) { return size == kVersion1Size || size == kVersion2Size; }

// The versions name their fields alike, and differ in their types. These are those that gput uses.
template <class From, class To>
void copyFields(const From& from, To& to) {
  const auto copy = []<class Target>(auto source, Target& target) {
    target = static_cast<Target>(source);
  };
  const auto copyAll = [&](const auto& source, auto& target) {
    for (size_t i = 0; i < std::size(source); ++i) copy(source[i], target[i]);
  };
  copy(from.datatype, to.datatype);
  copy(from.bitpix, to.bitpix);
  copyAll(from.dim, to.dim);
  copyAll(from.pixdim, to.pixdim);
  copy(from.scl_slope, to.scl_slope);
  copy(from.scl_inter, to.scl_inter);
  copy(static_cast<uint8_t>(from.xyzt_units), to.xyzt_units);
  copy(from.intent_code, to.intent_code);
  copy(from.intent_p1, to.intent_p1);
  copy(from.intent_p2, to.intent_p2);
  copy(from.intent_p3, to.intent_p3);
  copyAll(from.intent_name, to.intent_name);
  copyAll(from.descrip, to.descrip);
  copyAll(from.aux_file, to.aux_file);
  copy(from.cal_min, to.cal_min);
  copy(from.cal_max, to.cal_max);
  copy(from.dim_info, to.dim_info);
  copy(static_cast<uint8_t>(from.slice_code), to.slice_code);
  copy(from.slice_start, to.slice_start);
  copy(from.slice_end, to.slice_end);
  copy(from.slice_duration, to.slice_duration);
  copy(from.toffset, to.toffset);
  copy(from.qform_code, to.qform_code);
  copy(from.quatern_b, to.quatern_b);
  copy(from.quatern_c, to.quatern_c);
  copy(from.quatern_d, to.quatern_d);
  copy(from.qoffset_x, to.qoffset_x);
  copy(from.qoffset_y, to.qoffset_y);
  copy(from.qoffset_z, to.qoffset_z);
  copy(from.sform_code, to.sform_code);
  copyAll(from.srow_x, to.srow_x);
  copyAll(from.srow_y, to.srow_y);
  copyAll(from.srow_z, to.srow_z);
}

int64_t checkedOffset(double offset) {
  if (!(std::abs(offset) < 0x1p53)) throw Error("vox_offset is {}, which is no place", offset);
  return static_cast<int64_t>(offset);
}

// Analyze has other things where NIfTI has its orientation, units, intent and timing.
void keepOnlyAnalyze(ConstBytes bytes, NiftiStart& start) {
  NiftiFields& fields = start.fields;
  fields.qform_code = fields.sform_code = fields.xyzt_units = fields.intent_code = 0;
  fields.intent_name[0] = fields.dim_info = 0;
  fields.slice_start = fields.slice_end = fields.slice_code = 0;
  fields.slice_duration = fields.toffset = 0;
  constexpr size_t kOriginatorAt = 253;
  start.spmOrigin = loadAs<decltype(start.spmOrigin)>(bytes.subspan(kOriginatorAt));
  if (start.byteOrder != std::endian::native) {
    swapByteOrder(std::as_writable_bytes(std::span(start.spmOrigin)), sizeof(int16_t));
  }
}

void decodeVersion1(ConstBytes bytes, NiftiStart& start) {
  auto stored = loadAs<nifti_1_header>(bytes);
  if (start.byteOrder != std::endian::native) nifti_swap_as_nifti1(&stored);
  copyFields(stored, start.fields);
  start.fields.sizeof_hdr = stored.sizeof_hdr;
  start.fields.vox_offset = checkedOffset(stored.vox_offset);
  const std::string_view magic(stored.magic, sizeof stored.magic);
  start.isPair = magic != "n+1\0"sv;
  if (start.isPair && magic != "ni1\0"sv) keepOnlyAnalyze(bytes, start);
}

void decodeVersion2(ConstBytes bytes, NiftiStart& start) {
  start.fields = {loadAs<nifti_2_header>(bytes)};
  if (start.byteOrder != std::endian::native) nifti_swap_as_nifti2(&start.fields);
  checkedOffset(static_cast<double>(start.fields.vox_offset));
  const std::string_view magic(start.fields.magic, sizeof start.fields.magic);
  start.isPair = magic.starts_with("ni2");
  if (!start.isPair && !magic.starts_with("n+2")) throw Error("the NIfTI-2 magic is missing");
  if (magic[4] != 0 && magic.substr(3) != kVersion2Magic.substr(3)) {
    throw Error("the file was damaged by a transfer that changed its line ends");
  }
}

// An extension begins with its size and its code.
using ExtensionStart = std::array<int32_t, 2>;

template <class Value>
std::string storedText(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

ExtensionStart inOrder(ExtensionStart start, std::endian byteOrder) {
  if (byteOrder != std::endian::native) {
    swapByteOrder(std::as_writable_bytes(std::span(start)), sizeof(int32_t));
  }
  return start;
}

// All that lies between the header and the samples.
std::string encodeExtensions(const std::vector<NiftiExtension>& extensions, std::endian byteOrder) {
  std::string stored(kBytesAfterHeader, '\0');
  stored[0] = extensions.empty() ? 0 : 1;
  for (const auto& [code, content] : extensions) {
    const size_t unpadded = sizeof(ExtensionStart) + content.size();
    const size_t padding = (kExtensionBlock - unpadded % kExtensionBlock) % kExtensionBlock;
    stored += storedText(inOrder({static_cast<int32_t>(unpadded + padding), code}, byteOrder));
    stored.append(content).append(padding, '\0');
  }
  return stored;
}

}  // namespace

bool statesNiftiSize(ConstBytes bytes) {
  if (bytes.size() < sizeof(uint32_t)) return false;
  const auto size = loadAs<uint32_t>(bytes);
  return isHeaderSize(size) || isHeaderSize(__builtin_bswap32(size));
}

NiftiStart decodeNiftiStart(ConstBytes bytes) {
  NiftiStart start;
  auto size = loadAs<uint32_t>(bytes);
  if (!isHeaderSize(size)) {
    start.byteOrder = kOtherByteOrder;
    size = __builtin_bswap32(size);
  }
  if (bytes.size() < size) throw Error("the file ends within its NIfTI header; it is truncated");
  (size == kVersion1Size ? decodeVersion1 : decodeVersion2)(bytes, start);
  start.hasExtensions = bytes.size() > size && bytes[size] != std::byte{};
  start.fields.vox_offset =
      std::max<int64_t>(start.fields.vox_offset, start.isPair ? 0 : size + kBytesAfterHeader);
  return start;
}

std::vector<NiftiExtension> niftiExtensions(const NiftiStart& start, ConstBytes bytes) {
  std::vector<NiftiExtension> extensions;
  size_t at = start.fields.sizeof_hdr + kBytesAfterHeader;
  while (at + sizeof(ExtensionStart) <= bytes.size()) {
    const auto [size, code] = inOrder(loadAs<ExtensionStart>(bytes.subspan(at)), start.byteOrder);
    if (size < int32_t{sizeof(ExtensionStart)} || at + size > bytes.size()) break;
    const ConstBytes content = bytes.subspan(at, size).subspan(sizeof(ExtensionStart));
    extensions.push_back({code, std::string(textOf(content))});
    at += size;
  }
  return extensions;
}

std::string encodeNiftiStart(NiftiFields fields, const std::vector<NiftiExtension>& extensions,
                             std::endian byteOrder) {
  const std::string extension = encodeExtensions(extensions, byteOrder);
  if (std::ranges::max(fields.dim) > std::numeric_limits<int16_t>::max()) {
    fields.sizeof_hdr = kVersion2Size;
    fields.vox_offset = kVersion2Size + std::ssize(extension);
    std::ranges::copy(kVersion2Magic, fields.magic);
    if (byteOrder != std::endian::native) nifti_swap_as_nifti2(&fields);
    return storedText<nifti_2_header>(fields) + extension;
  }
  nifti_1_header stored{.sizeof_hdr = kVersion1Size,
                        .regular = 'r',
                        .vox_offset = static_cast<float>(kVersion1Size + extension.size()),
                        .magic = "n+1"};
  copyFields(fields, stored);
  if (byteOrder != std::endian::native) nifti_swap_as_nifti1(&stored);
  return storedText(stored) + extension;
}

}  // namespace gput::io
