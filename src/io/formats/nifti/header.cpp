#include "io/formats/nifti/header.h"

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/geometry/length.h"
#include "array/keys/keys.h"
#include "base/error.h"
#include "base/lazy_library.h"
#include "io/formats/nifti/components.h"

namespace gput::io {
namespace {

constexpr size_t kMostNiftiAxes = 7;

// In the order of SampleType.
constexpr std::array<int16_t, kSampleTypes.size()> kDatatypes{
    DT_INT8,   DT_UINT8, DT_INT16,  DT_UINT16,  DT_INT32,
    DT_UINT32, DT_INT64, DT_UINT64, DT_FLOAT32, DT_FLOAT64};

// By NIfTI's code, which counts in eights. The first three are times.
constexpr std::array<std::string_view, 7> kSeriesUnits{"", "s", "ms", "us", "Hz", "ppm", "rad/s"};
constexpr int kSeriesUnitStep = NIFTI_UNITS_SEC;

void checkIsVolume(const NiftiFields& fields) {
  constexpr int kCiftiIntents = 3000;
  if (fields.intent_code >= kCiftiIntents && fields.intent_code < kCiftiIntents + 100) {
    throw Error(
        "this is CIFTI, a matrix of brain locations and not a volume; `wb_command -cifti-separate` "
        "takes a volume out of it");
  }
  if (fields.dim[0] < 1 || fields.dim[0] > int64_t{kMostNiftiAxes}) {
    throw Error("dim[0] is {}, but NIfTI has 1 to {} axes", fields.dim[0], kMostNiftiAxes);
  }
  if (fields.dim[1] == -1) {
    throw Error("dim[1] is -1, which marks FreeSurfer's values on a surface and not a volume");
  }
  for (int64_t i = 1; i <= fields.dim[0]; ++i) {
    if (fields.dim[i] < 1) throw Error("dim[{}] is {}, which is not a size", i, fields.dim[i]);
  }
}

Widening wideningOf(const NiftiFields& fields) {
  if (fields.datatype == DT_RGB24 || fields.datatype == DT_RGBA32) {
    return storedAs(SampleType::UChar);
  }
  const auto* const found = std::ranges::find(kDatatypes, fields.datatype);
  if (found == kDatatypes.end()) {
    const std::string name = lowercase(nifti_datatype_string(fields.datatype));
    if (name.starts_with("complex")) {
      refuseComplexSamples();
    }
    throw Error("datatype {} ({}) is not supported", fields.datatype,
                name.starts_with('*') ? "unknown" : name);
  }
  const SampleType stored = kSampleTypes.at(found - kDatatypes.begin());
  const double slope = fields.scl_slope;
  const double intercept = std::isfinite(fields.scl_inter) ? fields.scl_inter : 0;
  const bool isScaled = std::isfinite(slope) && slope != 0 && (slope != 1 || intercept != 0);
  return isScaled ? fromScaled(stored, slope, intercept) : storedAs(stored);
}

// ITK refuses a NRRD with an axis of the kind time beside a space of three dimensions.
void describeSeries(const NiftiFields& fields, Axis& axis) {
  const size_t code = XYZT_TO_TIME(fields.xyzt_units) / kSeriesUnitStep;
  const double step = fields.pixdim[kSeriesPlace + 1];
  // Writers that know no step put 1 there.
  if (step > 0 && std::isfinite(step) && (step != 1 || code != 0)) axis.spacing = step;
  if (code < kSeriesUnits.size()) axis.unit = kSeriesUnits[code];
  if (code > 0 && code <= NIFTI_UNITS_USEC / kSeriesUnitStep) axis.label = kTimeLabel;
}

// A series with a unit and no step has 0 there, since 1 would pass for one.
void writeSeries(Axis series, NiftiFields& fields) {
  if (inSeconds(series.unit) > 0 && std::ranges::count(kSeriesUnits, series.unit) == 0) {
    series = {.spacing = series.worldStep() * inSeconds(series.unit), .unit = "s"};
  }
  const auto* const unit = std::ranges::find(kSeriesUnits, series.unit);
  if (unit != kSeriesUnits.end()) {
    fields.xyzt_units = static_cast<int32_t>(unit - kSeriesUnits.begin()) * kSeriesUnitStep;
  }
  if (series.worldStep() > 0) {
    fields.pixdim[kSeriesPlace + 1] = series.worldStep();
  } else if (fields.xyzt_units != 0) {
    fields.pixdim[kSeriesPlace + 1] = 0;
  }
}

// Assigns an array's axes to NIfTI's dimensions. A dimension with no axis has size 1.
struct NiftiPlaces {
  explicit NiftiPlaces(const Header& header)
      : parts(header, {.leastSpatialAxes = 3, .listsMayBeChannels = false}) {
    std::vector<size_t>& channels = parts.channels;
    if (header.type == SampleType::UChar && !channels.empty() &&
        parts.roles[channels[0]] == AxisRole::Colour) {
      colour = channels[0];
      channels.erase(channels.begin());
    }
    // ITK calls the volumes of a diffusion scan a vector.
    if (parts.series.empty() && valueOfKey(header, "modality") == "DWMRI")
      channels.swap(parts.series);
    axes.assign(parts.space.begin(), parts.space.end());
    if (!parts.series.empty() || !channels.empty()) axes.resize(kChannelPlace);
    if (!parts.series.empty()) axes[kSeriesPlace] = parts.series[0];
    axes.insert(axes.end(), channels.begin(), channels.end());
    if (!parts.series.empty())
      axes.insert(axes.end(), parts.series.begin() + 1, parts.series.end());
    if (axes.empty()) axes.resize(1);
  }

  Axes parts;
  std::optional<size_t> colour;
  std::vector<std::optional<size_t>> axes;
};

}  // namespace

SampleBlock blockOfNifti(const NiftiStart& start) {
  const NiftiFields& fields = start.fields;
  checkIsVolume(fields);
  SampleBlock block{
      .widening = wideningOf(fields), .byteOrder = start.byteOrder, .offset = fields.vox_offset};
  Header& header = block.header;
  header = makeHeader(block.widening.type, {fields.dim + 1, fields.dim + 1 + fields.dim[0]});
  std::vector<Axis>& axes = header.axes;
  for (size_t i = 0; i < axes.size(); ++i) axes[i].kind = i < kSeriesPlace ? "domain" : "list";
  if (axes.size() > kSeriesPlace) describeSeries(fields, axes[kSeriesPlace]);
  if (axes.size() > kChannelPlace) axes[kChannelPlace].kind = "vector";
  block.warnings =
      readNiftiGeometry(start, std::span(axes).first(std::min(axes.size(), kSeriesPlace)), header);
  // Vectors have the fifth place even where there is no series to fill the fourth.
  const bool hasFiller = axes.size() == kChannelPlace + 1 && axes[kSeriesPlace].size == 1;
  if (hasFiller) header.dropAxis(kSeriesPlace);
  readNiftiKeys(fields, !hasFiller && axes.size() > kSeriesPlace, header);
  if (fields.dim[0] > int64_t{kChannelPlace}) {
    readComponents(fields, hasFiller ? kSeriesPlace : kChannelPlace, block);
  }
  if (fields.datatype == DT_RGB24) axes.insert(axes.begin(), {.size = 3, .kind = "RGB-color"});
  if (fields.datatype == DT_RGBA32) axes.insert(axes.begin(), {.size = 4, .kind = "RGBA-color"});
  header.checkSampleCount();
  return block;
}

NiftiFields niftiFieldsOf(const Header& header) {
  lazy::nifti.load();
  const NiftiPlaces places(header);
  NiftiFields fields{};
  fields.datatype = kDatatypes.at(static_cast<size_t>(header.type));
  const int64_t colours = places.colour ? header.axes[*places.colour].size : 1;
  if (places.colour) fields.datatype = colours == 3 ? DT_RGB24 : DT_RGBA32;
  fields.bitpix = static_cast<int16_t>(8 * sizeOf(header.type) * colours);
  fields.scl_slope = 1;
  std::ranges::fill(fields.dim, 1);
  std::ranges::fill(fields.pixdim, 1);
  fields.dim[0] = std::ssize(places.axes);
  for (size_t i = 0; i < places.axes.size(); ++i) {
    if (const std::optional<size_t> axis = places.axes[i])
      fields.dim[i + 1] = header.axes[*axis].size;
  }
  const bool hasSeries = !places.parts.series.empty();
  if (hasSeries) writeSeries(header.axes[places.parts.series[0]], fields);
  writeNiftiGeometry(Geometry(header, places.parts.space), fields);
  writeNiftiKeys(header, hasSeries, fields);
  writeIntentOfComponents(header, fields);
  return fields;
}

Adaptation adaptToNifti(const Header& header, const Policies& /*policies*/) {
  const NiftiPlaces places(header);
  if (places.axes.size() > kMostNiftiAxes) {
    return {
        .refusal = fmt::format(
            "NIfTI holds three axes of space, a series and three more axes, not {}; write a .nrrd",
            header.shapeText())};
  }
  Adaptation needs{.components = niftiComponentMap(header)};
  if (places.colour) needs.axisOrder.push_back(*places.colour);
  for (const std::optional<size_t>& axis : places.axes) {
    if (axis) needs.axisOrder.push_back(*axis);
  }
  return needs;
}

}  // namespace gput::io
