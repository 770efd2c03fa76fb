#include "io/nrrd/teem.h"

#include <teem/nrrd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <mutex>

#include "core/error.h"
#include "core/words.h"

namespace gput::io::teem {
namespace {

static_assert(kMaxAxes == NRRD_DIM_MAX && kMaxSpaceDimension == NRRD_SPACE_DIM_MAX);

// 0 is "unknown" in each of Teem's enumerations.
int valueOf(const airEnum* names, std::string_view name) {
  if (name.size() >= AIR_STRLEN_SMALL || name.find('\0') != std::string_view::npos) return 0;
  std::string singleSpaced(takeWord(name));
  while (!name.empty()) singleSpaced.append(" ").append(takeWord(name));
  return airEnumVal(names, singleSpaced.c_str());
}

std::optional<std::string> spellingOf(const airEnum* names, std::string_view name) {
  const int value = valueOf(names, name);
  if (value == 0) return std::nullopt;
  return airEnumStr(names, value);
}

void describeAxis(const Axis& axis, NrrdAxisInfo& info) {
  info.size = static_cast<size_t>(axis.size);
  info.spacing = axis.spacing;
  info.thickness = axis.thickness;
  info.min = axis.min;
  info.max = axis.max;
  info.kind = valueOf(nrrdKind, axis.kind);
  // Teem knows the name, but panics when asked for its size.
  if (info.kind == nrrdKind3Gradient) info.kind = nrrdKind3Vector;
  info.units = axis.unit.empty() ? nullptr : airStrdup("unit");
  std::ranges::copy(axis.direction, info.spaceDirection);
}

// The last line of a report is its root cause: "[nrrd] function: cause".
std::string takeRootCause() {
  const std::unique_ptr<char, decltype(&std::free)> report(biffGetDone(NRRD), &std::free);
  std::string_view cause = trimmed(report.get());
  cause.remove_prefix(cause.rfind('\n') + 1);
  return std::string(trimmed(cause.substr(cause.find(':') + 1)));
}

}  // namespace

std::optional<std::string> findField(std::string_view name) {
  const int field = valueOf(nrrdField, name);
  if (field == nrrdField_comment || field == nrrdField_keyvalue) return std::nullopt;
  return spellingOf(nrrdField, name);
}

std::optional<std::string> findKind(std::string_view name) { return spellingOf(nrrdKind, name); }

std::optional<std::string> findSpace(std::string_view name) { return spellingOf(nrrdSpace, name); }

std::optional<SampleType> findType(std::string_view name) {
  const int type = valueOf(nrrdType, name);
  if (type < nrrdTypeChar || type > nrrdTypeDouble) return std::nullopt;
  return kSampleTypes.at(static_cast<size_t>(type - nrrdTypeChar));
}

std::optional<Encoding> findEncoding(std::string_view name) {
  switch (valueOf(nrrdEncodingType, name)) {
    case nrrdEncodingTypeRaw: return Encoding::Raw;
    case nrrdEncodingTypeGzip: return Encoding::Gzip;
    case nrrdEncodingTypeBzip2: return Encoding::Bzip2;
    case nrrdEncodingTypeAscii: return Encoding::Ascii;
    case nrrdEncodingTypeHex: return Encoding::Hex;
    default: return std::nullopt;
  }
}

std::optional<Centering> findCentering(std::string_view name) {
  switch (valueOf(nrrdCenter, name)) {
    case nrrdCenterNode: return Centering::Node;
    case nrrdCenterCell: return Centering::Cell;
    default: return std::nullopt;
  }
}

size_t dimensionOfSpace(std::string_view space) {
  return nrrdSpaceDimension(valueOf(nrrdSpace, space));
}

void checkConsistency(const Header& header) {
  const std::unique_ptr<Nrrd, decltype(&nrrdNix)> nrrd(nrrdNew(), &nrrdNix);
  nrrd->type = nrrdTypeChar + static_cast<int>(header.type);
  nrrd->dim = static_cast<unsigned>(header.axes.size());
  for (size_t i = 0; i < header.axes.size(); ++i) describeAxis(header.axes[i], nrrd->axis[i]);
  nrrd->space = valueOf(nrrdSpace, header.space);
  nrrd->spaceDim = static_cast<unsigned>(header.spaceDimension);
  std::ranges::copy(header.origin, nrrd->spaceOrigin);
  for (size_t i = 0; i < header.measurementFrame.size(); ++i) {
    std::ranges::copy(header.measurementFrame[i], nrrd->measurementFrame[i]);
  }
  nrrd->oldMin = header.oldMin;
  nrrd->oldMax = header.oldMax;

  // Teem collects its error reports in unguarded global lists.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (_nrrdCheck(nrrd.get(), AIR_FALSE, AIR_TRUE) != 0) {
    throw Error("invalid header: {}", takeRootCause());
  }
}

}  // namespace gput::io::teem
