#pragma once

// Along the last axis, a mask is kept in layers of this many planes. Each (x, y) of a layer has
// three words, each in its own plane: its bits, and the nearest set planes before and after the
// layer.
enum { LAYER = 32, LAYER_WORDS = 3 };

// A box of those layers, and the box of the mask that it comes from.
typedef struct {
  int width, rows, volumes;
  int words, firstBit, planes;
} Columns;

// A box of an array whose squared distances along the last axis are wanted, and its layers.
typedef struct {
  double weight;    // the square of the spacing
  double farthest;  // greater squares become infinite
  int planeSamples, volumes;
  int firstPlane, planes, layers;
} Gaps;

enum { GIVES_SQUARES, GIVES_DISTANCES, GIVES_WITHIN, GIVES_BEYOND, GIVES_LABELS };

// One axis of the distance transform. Input samples lie `stride` apart; output lines are
// contiguous.
typedef struct {
  double weight, farthest;
  double shortening;  // subtracted from each distance
  int lines, length, stride;
  int gives, type;
} Envelope;

// A CPU's work item takes this many vectors of lines, and has room for one, with its positions.
enum { CPU_LINE_VECTORS = 4 };

// Lines through a label map, with `stride` of them side by side. The output has `outputSize`
// positions of each line, from `first`. The search goes at most `reach` samples each way.
typedef struct {
  int lines, length, stride;
  int first, outputSize;
  int reach;
  int type, skipsNegatives;
} LabelLines;
