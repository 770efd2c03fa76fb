#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "array/keys/keys.h"
#include "io/formats/dicom/frame.h"
#include "io/formats/dicom/pixel_format.h"

namespace gput::io::dicom {

// The attributes of a segmentation (SEG).
struct Segmentation {
  enum class Kind { Binary, Fractional, LabelMap };

  Kind kind = Kind::Binary;
  std::map<int64_t, SegmentStyle> segments;  // by number
  int64_t fullValue = 1;                     // the sample for a pixel that is wholly inside
  int64_t background = 0;                    // the sample for no segment, in a label map
};

// What the header of one DICOM file says. Frames point to it, so it is not copied or moved.
struct Instance {
  // Opens the file for its pixels. If they are deflated and have several frames, the result is a
  // temporary file of the inflated data set.
  [[nodiscard]] FileBytes open() const;

  // Returns the start of a message about the file.
  [[nodiscard]] std::string context() const { return name.empty() ? "" : name + ": "; }

  // These are empty if the file is the whole input.
  std::string path;
  std::string name;    // for messages: its path within the folder
  std::string folder;  // the part of `name` before the file's own name

  // These tell one series from another, and are never written.
  std::string sopClass, studyUid, seriesUid, concatenationUid, description, patientId,
      frameOfReference;
  double studyTime = 0;
  std::optional<double> seriesNumber;

  std::string_view modality;  // one of the standard's terms, or empty
  bool isEchoPlanar = false;
  bool isLossy = false;
  double concatenationSize = 0;  // this and the next are 0 if they are not stated
  double statedSlices = 0;

  // If `frames` is empty, this says why.
  std::string trouble;
  bool isImage = false;  // it has pixels, or attributes that describe them

  PixelData pixelData;
  PixelFormat format;
  std::vector<Range> fragments;  // for each frame, if they are compressed
  std::vector<Frame> frames;
  std::optional<Segmentation> segmentation;

  // Set if the file stays open, as a pipe must.
  mutable std::optional<FileBytes> held;
  mutable std::once_flag inflation;
};

// Reads a file's header. Returns null if it is not DICOM, and reports any other fault in `trouble`.
std::unique_ptr<Instance> readInstance(const FileBytes& file);

}  // namespace gput::io::dicom
