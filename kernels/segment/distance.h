#pragma once

// Along the last axis, a mask is kept in layers of this many planes. Each column of a layer has
// three words, in a plane each: its bits, and the nearest set planes before and after the layer.
enum { LAYER = 32, LAYER_WORDS = 3 };

// A box of those layers, and the box of the mask that it comes from.
typedef struct {
  int width, rows, volumes;
  int words, firstBit, planes;
} Columns;

// A box of an array, and the layers that it lies in.
typedef struct {
  double weight;    // the square of the spacing
  double farthest;  // greater squares become infinite
  int planeSamples, volumes;
  int firstPlane, planes, layers;
} Gaps;

enum { GIVES_SQUARES, GIVES_DISTANCES, GIVES_WITHIN, GIVES_BEYOND, GIVES_LABELS };

// Lines whose samples lie `stride` apart. In the result, each line's samples lie together.
typedef struct {
  double weight, farthest;
  double shortening;  // of distances
  int lines, length, stride;
  int gives, type;
} Envelope;

// A CPU's work item takes this many vectors of lines, and has room for one, with its positions.
enum { CPU_LINE_VECTORS = 4 };

// Lines through a label map, with `stride` of them side by side. The result has `made` of each
// line's positions, from `first`.
typedef struct {
  int lines, length, stride;
  int first, outputSize;
  int reach;
  int type, skipsNegatives;
} LabelLines;
