#pragma once

// Some planes of a mask. Where it has labels, a run ends with its label.
typedef struct {
  int width, words, rows, planes;
  int hasLabels, labelType;
} MaskShape;

// Which samples add to the weight of their component.
typedef struct {
  int firstPlane;
  int onlyBorder;
  int bordersRows;            // whether the first and last row of each plane are border
  int lowBorder, highBorder;  // planes that are
} WeighArgs;

// Which samples a tile takes from a block, and where they go.
typedef struct {
  int firstRow, rows, firstPlane, planes;
  int start;
  int marksRest;  // gives a uchar: 1 where the number is 0
} PaintArgs;

// Set in a run's entry once that holds its component and no longer its parent.
#define NUMBERED 0x80000000U

// The host adds up the marks in stretches of this many words.
enum { STRETCH = 64 };

// A work item weighs this many words, so that a large component takes few atomic additions.
enum { WEIGHED_TOGETHER = 16 };
