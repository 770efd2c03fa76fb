#pragma once

#include <optional>
#include <string>
#include <vector>

#include "array/geometry/vector3.h"
#include "io/formats/dicom/dataset.h"

namespace gput::io::dicom {

struct Instance;

// Where a frame lies in the patient, in LPS and millimetres.
struct Plane {
  [[nodiscard]] Vector3 normal() const { return unit(cross(alongRow, downColumn)); }

  Vector3 position;  // of the first pixel's centre
  Vector3 alongRow, downColumn;
};

// What a frame shows, apart from its place. The slices of one volume agree in all of it. An
// attribute that is not stated is 0.
struct Contrast {
  double echoNumber = 0;
  double echoTime = 0;
  double bValue = 0;
  Vector3 gradient{};
};

// The order of the frames at one position, from the surest evidence to the weakest.
struct Moment {
  auto operator<=>(const Moment&) const = default;  // NOLINT(modernize-use-nullptr)

  double phase = 0;          // its temporal position, or its percentage of a heartbeat or a breath
  double referenceTime = 0;  // this and the other times are in seconds
  double acquisitionNumber = 0;
  double acquisitionTime = 0;
  double triggerTime = 0;
  std::vector<double> dimensionIndices;
  double imageIndex = 0;
  double instanceNumber = 0;
  double frameNumber = 0;
};

// The technical attributes that an array's header may keep. NaN if one is not stated.
struct Technique {
  double kvp, repetitionTime, echoTime, inversionTime, flipAngle, fieldStrength;
  double windowCenter, windowWidth, paddingValue;
  std::string_view units;  // one of the standard's terms, or empty
};

// One 2-D picture of a file.
struct Frame {
  // Returns the file's name, with the frame's number if the file has several.
  [[nodiscard]] std::string name() const;

  // Returns that name and a colon, to begin a message. Empty if the input is only this frame.
  [[nodiscard]] std::string context() const;

  const Instance* file = nullptr;
  int64_t index = 0;  // in its file
  std::optional<Plane> plane;
  std::optional<std::array<double, 2>> pixelSpacing;  // along a row, and down a column
  double thickness = 0;                               // this and the next are 0 if not stated
  double sliceSpacing = 0;
  double aspect = 1;  // the height of a pixel over its width, if it has no spacing
  bool statesRescale = false;
  double slope = 1;
  double intercept = 0;
  std::string type;  // the values of ImageType or FrameType, each between backslashes
  std::string stackId;
  int64_t segment = 0;  // the number of the segment that it shows, in a segmentation
  Contrast contrast;
  Moment moment;
  Technique technique;
};

// Describes each of the `count` frames of a file, from its classic attributes or its functional
// groups. Throws Error if an attribute on which samples or their places depend is faulty.
std::vector<Frame> describeFrames(const Instance& file, Dataset& attributes, int64_t count);

// True if ImageType or FrameType has this value.
bool hasType(const Frame& frame, std::string_view value);

}  // namespace gput::io::dicom
