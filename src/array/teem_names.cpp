#include "array/teem_names.h"

#include <teem/nrrd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace gput::teem {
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

std::optional<std::string> find(Names among, std::string_view name) {
  const std::array names{nrrdEncodingType, nrrdFormatType, nrrdMeasure,  nrrdResampleNonExistent,
                         nrrdUnaryOp,      nrrdBinaryOp,   nrrdTernaryOp};
  return spellingOf(names.at(static_cast<size_t>(among)), name);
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

  if (const auto cause = failureOf([&] { return _nrrdCheck(nrrd.get(), AIR_FALSE, AIR_TRUE); })) {
    throw Error("invalid header: {}", *cause);
  }
}

std::optional<std::string> failureOf(const std::function<int()>& call) {
  // Teem collects its error reports in unguarded global lists.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (call() == 0) return std::nullopt;
  const std::unique_ptr<char, decltype(&std::free)> report(biffGetDone(NRRD), &std::free);
  return rootCause(report.get());
}

std::string rootCause(std::string_view report) {
  std::string cause;
  for (const std::string& line : split(report, '\n')) {
    // As in "[nrrd] function: cause" and "unu verb: cause".
    const bool namesSource = line.starts_with('[') || line.starts_with("unu ");
    const std::string_view text =
        trimmed(std::string_view(line).substr(namesSource ? line.find(':') + 1 : 0));
    if (!text.empty()) cause = text;
  }
  return cause;
}

}  // namespace gput::teem
