#pragma once

#include "array/axes/axes.h"
#include "io/formats/tiff/stack.h"

namespace gput::io {

// ImageJ has channels, slices and frames in that order. OME has them in any, and a Modulo axis
// within each.
enum class TiffOrder { ImageJ, Ome };

// Assigns an array's axes to a TIFF's dimensions (X, Y, Z, C, T, S and Modulo axes), for writing.
struct TiffPlaces {
  TiffPlaces(const Header& header, TiffOrder order);

  Axes parts;                   // the role of each of the array's axes
  std::map<char, size_t> axes;  // the array's axis for each letter

  // Fastest first. C, Z or T is among them if it holds a Modulo axis, even with no axis of its own.
  std::vector<Dimension> dimensions;

  // All the array's axes, in file order.
  std::vector<size_t> axisOrder;

  // Why a TIFF cannot hold the array, and what to do. Empty when it can.
  std::string refusal;

 private:
  void place(size_t axis, std::string_view letters);
  void placeUsualAxes(const Header& header);
  [[nodiscard]] std::string lettersInOrder(const Header& header, TiffOrder order);
  void checkLimits(const Header& header);

  std::vector<size_t> modulos_;
  bool isCrowded_ = false;
};

}  // namespace gput::io
