#pragma once

// Some planes of a bit mask, with `words` in each row. With labels, a run ends where its label
// does.
typedef struct {
  int width, words, rows, planes;
  int hasLabels, labelType;
} MaskShape;

// Which voxels count toward their component's size (its weight): all, or only those on the border.
typedef struct {
  int firstPlane;
  int onlyBorder;
  int bordersRows;            // nonzero if the first and last row of each plane are border
  int lowBorder, highBorder;  // the numbers of the planes that are border
} WeighArgs;

// Which rows and planes of a labelled block are written to a tile, from the offset `start`.
typedef struct {
  int firstRow, rows, firstPlane, planes;
  int start;
  int marksRest;  // nonzero to write a uchar mask instead: 1 where the component number is 0
} PaintArgs;

// Set in a run's entry once that holds its component and no longer its parent.
#define NUMBERED 0x80000000U

// The host adds up the marks in stretches of this many words.
enum { STRETCH = 64 };

// A work item weighs this many words, so that a large component takes few atomic additions.
enum { WEIGHED_TOGETHER = 16 };
