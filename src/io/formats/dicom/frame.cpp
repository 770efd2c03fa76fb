#include "io/formats/dicom/frame.h"

#include <algorithm>
#include <cmath>

#include "array/header.h"
#include "io/formats/dicom/instance.h"
#include "io/formats/dicom/properties.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

using Spacing = std::optional<std::array<double, 2>>;

// The distance between rows comes first in these attributes.
Spacing spacingOf(const Dataset& attributes) {
  for (const Tag tag : {Tag::PixelSpacing, Tag::ImagerPixelSpacing, Tag::ImagePlanePixelSpacing,
                        Tag::NominalScannedPixelSpacing}) {
    std::vector<double> steps = attributes.numbers(tag);
    if (steps.size() != 1) steps = attributes.numbers(tag, 2);
    if (steps.empty() || std::ranges::min(steps) == 0) continue;
    if (std::ranges::min(steps) < 1e-12) throw Error("its {} is not positive", keywordOf(tag));
    return {{steps.back(), steps.front()}};
  }
  return std::nullopt;
}

// An ultrasound picture has a spacing if all its regions that show space share one.
Spacing spacingOfRegions(std::span<const Dataset> regions) {
  constexpr double kCentimetres = 3;
  Spacing shared;
  for (const Dataset& region : regions) {
    if (region.hint({Tag::PhysicalUnitsXDirection}) != kCentimetres ||
        region.hint({Tag::PhysicalUnitsYDirection}) != kCentimetres) {
      continue;
    }
    const std::array own{10 * region.hint({Tag::PhysicalDeltaX}).value_or(0),
                         10 * region.hint({Tag::PhysicalDeltaY}).value_or(0)};
    if (std::ranges::min(own) <= 0 || shared.value_or(own) != own) return std::nullopt;
    shared = own;
  }
  return shared;
}

std::optional<Plane> planeOf(const Dataset& attributes) {
  const std::vector<double> position = attributes.numbers(Tag::ImagePositionPatient, 3);
  const std::vector<double> cosines = attributes.numbers(Tag::ImageOrientationPatient, 6);
  if (position.empty() || std::ranges::count(cosines, 0) == std::ssize(cosines))
    return std::nullopt;
  const Vector3 row = firstThree(cosines);
  const Vector3 column{cosines[3], cosines[4], cosines[5]};
  constexpr double kRounding = 0.02;
  if (std::max({std::abs(length(row) - 1), std::abs(length(column) - 1),
                std::abs(dot(row, column))}) > kRounding) {
    throw Error("its ImageOrientationPatient is not two unit vectors at right angles");
  }
  return Plane{firstThree(position), unit(row), unit(column)};
}

void readRescale(const Dataset& attributes, Frame& frame) {
  if (attributes.has(Tag::LUTDescriptor) && !attributes.has(Tag::RescaleSlope)) {
    throw Error("its values go through a modality lookup table, which gput does not apply");
  }
  frame.slope =
      attributes.number(Tag::RescaleSlope, 1) * attributes.number(Tag::DoseGridScaling, 1);
  frame.intercept = attributes.number(Tag::RescaleIntercept, 0);
  frame.statesRescale = attributes.has(Tag::RescaleIntercept);
  // The standard gives a parametric map no rescale, but a mapping to real-world values.
  if (frame.file->sopClass == "1.2.840.10008.5.1.4.1.1.30" && frame.slope == 1 &&
      frame.intercept == 0) {
    if (attributes.has(Tag::RealWorldValueLUTData))
      throw Error("its values go through a real-world lookup table, which gput does not apply");
    frame.slope = attributes.number(Tag::RealWorldValueSlope, 1);
    frame.intercept = attributes.number(Tag::RealWorldValueIntercept, 0);
  }
}

std::string typeOf(const Dataset& attributes) {
  std::string type = "\\";
  const Tag own = attributes.has(Tag::FrameType) ? Tag::FrameType : Tag::ImageType;
  for (const Tag tag : {own, Tag::ComplexImageComponent}) {
    for (const std::string_view value : attributes.values(tag)) (type += value) += '\\';
  }
  // GE tells magnitude from phase only here. Without its VR the number comes as hexadecimal bytes.
  if (attributes.text(Tag::GeParameterCreator) == "GEMS_PARM_01") {
    const std::array kComponents{"", "PHASE\\", "REAL\\", "IMAGINARY\\"};
    const double code = attributes.hint({Tag::GeComplexComponent}).value_or(0);
    if (code >= 1 && code <= 3) type += kComponents[static_cast<size_t>(code)];
  }
  return type;
}

void readTiming(const Dataset& attributes, Frame& frame) {
  const auto first = [&](std::initializer_list<Tag> tags) {
    return attributes.hint(tags).value_or(0);
  };
  frame.contrast = {.echoNumber = first({Tag::EchoNumbers}),
                    .echoTime = first({Tag::EffectiveEchoTime, Tag::EchoTime}),
                    .bValue = first({Tag::DiffusionBValue}),
                    .gradient = firstThree(attributes.hints(Tag::DiffusionGradientOrientation))};
  std::optional<double> time = secondsOf(attributes.text(Tag::FrameAcquisitionDateTime), "");
  if (!time && attributes.has(Tag::AcquisitionTime))
    time = secondsOf(attributes.text(Tag::AcquisitionDate), attributes.text(Tag::AcquisitionTime));
  if (!time) time = secondsOf(attributes.text(Tag::AcquisitionDateTime), "");
  frame.moment = {
      .phase =
          first({Tag::TemporalPositionIndex, Tag::TemporalPositionIdentifier,
                 Tag::NominalPercentageOfCardiacPhase, Tag::NominalPercentageOfRespiratoryPhase}),
      .referenceTime = first({Tag::FrameReferenceTime}) / 1000,
      .acquisitionNumber = first({Tag::AcquisitionNumber}),
      .acquisitionTime = time.value_or(0),
      .triggerTime = first({Tag::NominalCardiacTriggerDelayTime, Tag::TriggerTime}) / 1000,
      .dimensionIndices = attributes.hints(Tag::DimensionIndexValues),
      .imageIndex = first({Tag::ImageIndex}),
      .instanceNumber = first({Tag::InstanceNumber}),
      .frameNumber =
          first({Tag::ConcatenationFrameOffsetNumber}) + static_cast<double>(frame.index)};
}

Frame describeFrame(const Instance& file, const Dataset& attributes, int64_t index) {
  Frame frame{.file = &file,
              .index = index,
              .plane = planeOf(attributes),
              .pixelSpacing = spacingOf(attributes),
              .thickness = std::abs(attributes.hint({Tag::SliceThickness}).value_or(0)),
              .sliceSpacing = std::abs(attributes.hint({Tag::SpacingBetweenSlices}).value_or(0)),
              .type = typeOf(attributes),
              .stackId = std::string(attributes.text(Tag::StackID)),
              .segment = attributes.integer(Tag::ReferencedSegmentNumber, 0, 65535, 0)};
  if (!frame.pixelSpacing) frame.plane.reset();
  if (const auto sides = attributes.hints(Tag::PixelAspectRatio);
      sides.size() == 2 && std::ranges::min(sides) >= 1)
    frame.aspect = sides[0] / sides[1];
  if (file.format.isGrey()) readRescale(attributes, frame);
  readTiming(attributes, frame);
  frame.technique = techniqueOf(attributes, frame);
  return frame;
}

// For a file that states one position for all its frames: returns each frame's distance from there
// along the normal, or nothing if they are not slices.
std::vector<double> offsetsOfFrames(const Dataset& attributes, const Frame& first, size_t count) {
  std::vector<double> offsets = attributes.numbers(Tag::GridFrameOffsetVector, count);
  if (!offsets.empty()) {
    // Those of a dose are either relative, from 0, or are z itself.
    const double start = offsets[0];
    for (double& offset : offsets) offset -= start;
    return offsets;
  }
  const double step = attributes.hint({Tag::SpacingBetweenSlices}).value_or(0);
  const std::vector<double> slices = attributes.numbers(Tag::SliceVector, count);
  const bool isFilm = attributes.has(Tag::FrameTime) || attributes.has(Tag::FrameTimeVector);
  if (step == 0 || (slices.empty() && (isFilm || first.file->modality == "NM"))) return {};
  for (size_t i = 0; i < count; ++i)
    offsets.push_back(step * (slices.empty() ? static_cast<double>(i) : slices[i] - 1));
  return offsets;
}

// Spreads out in space or in time the frames of a file that has no position for each.
void spreadFrames(const Dataset& attributes, std::vector<Frame>& frames) {
  const std::vector<double> offsets = offsetsOfFrames(attributes, frames[0], frames.size());
  const std::vector<double> intervals = attributes.hints(Tag::FrameTimeVector);
  const double interval = attributes.hint({Tag::FrameTime}).value_or(0);
  double milliseconds = 0;
  for (size_t i = 0; Frame & frame : frames) {
    if (frame.plane && !offsets.empty())
      frame.plane->position = frame.plane->position + offsets[i] * frame.plane->normal();
    // The detectors of a gamma camera move, and only a reconstruction has one orientation.
    if (offsets.empty() && frame.file->modality == "NM") {
      frame.plane.reset();
      frame.sliceSpacing = 0;
    }
    if (i > 0) milliseconds += i < intervals.size() ? intervals[i] : interval;
    frame.moment.triggerTime += milliseconds / 1000;
    ++i;
  }
}

}  // namespace

std::string Frame::name() const {
  if (file->frames.size() == 1) return file->name;
  return fmt::format("frame {}{}{}", index + 1, file->name.empty() ? "" : " of ", file->name);
}

std::string Frame::context() const { return name().empty() ? "" : name() + ": "; }

std::vector<Frame> describeFrames(const Instance& file, Dataset& attributes, int64_t count) {
  const std::span<Dataset> shared = attributes.items(Tag::SharedFunctionalGroupsSequence);
  const std::span<Dataset> groups = attributes.items(Tag::PerFrameFunctionalGroupsSequence);
  if (!groups.empty() && std::ssize(groups) != count) {
    throw Error("it has {}, but functional groups for {}", counted(count, "frame"), groups.size());
  }
  const bool placesEach = !groups.empty() && groups[0].has(Tag::ImagePositionPatient);
  if (!shared.empty()) shared[0].inherit(attributes);
  const Dataset& common = shared.empty() ? attributes : shared[0];
  const Spacing ofRegions = spacingOfRegions(attributes.items(Tag::SequenceOfUltrasoundRegions));
  std::vector<Frame> frames;
  frames.reserve(count);
  for (int64_t index = 0; index < count; ++index) {
    if (!groups.empty()) groups[index].inherit(common);
    Frame& frame =
        frames.emplace_back(describeFrame(file, groups.empty() ? common : groups[index], index));
    if (!frame.pixelSpacing) frame.pixelSpacing = ofRegions;
  }
  if (count > 1 && !placesEach && !file.segmentation) spreadFrames(common, frames);
  return frames;
}

bool hasType(const Frame& frame, std::string_view value) {
  return frame.type.find(fmt::format("\\{}\\", value)) != std::string::npos;
}

}  // namespace gput::io::dicom
