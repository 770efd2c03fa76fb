#pragma once

#include "io/formats/dicom/frame_reader.h"
#include "io/formats/dicom/positions.h"

namespace gput::io::dicom {

// A segmentation as a label map, in which each segment's number is its label. Segments that overlap
// go to separate layers, as in 3D Slicer. A fractional one has a channel for each segment instead.
class LabelVolume {
 public:
  // Reads the frames, unless they are a label map already, to find which segments overlap. Throws
  // Error if no regular grid fits them.
  explicit LabelVolume(const Frames& frames);

  [[nodiscard]] const Header& header() const { return header_; }

  // The number of axes that one slice spans.
  [[nodiscard]] size_t sliceAxes() const { return layers_ > 1 ? 3 : 2; }

  void readSlice(int64_t slice, FrameReader& reader, Bytes samples) const;

 private:
  void assignLayers();
  void describeSegments();
  [[nodiscard]] int64_t labelOfZero() const;

  template <class Label>
  void paint(const Frames& frames, FrameReader& reader, Bytes samples) const;

  const Segmentation& table_;
  std::map<int64_t, Frames> slices_;  // by index; the file leaves out those that are empty
  std::map<int64_t, int64_t> layerOfSegment_;
  int64_t layers_ = 1;
  bool hasFractions_ = false;
  Header header_;
};

}  // namespace gput::io::dicom
