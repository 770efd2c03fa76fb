#pragma once

enum { MOST_CONTROL_POINTS = 32 };

// For values between `from` and `to`, the opacity is base + slope * (value - anchor).
typedef struct {
  float from, to;
  float anchor, base, slope;
} OpacityPiece;

// For values between `from` and `to`, red, green and blue change at these slopes.
typedef struct {
  float from, to;
  float slope[3];
} ColourPiece;

// A transfer function, as linear pieces.
typedef struct {
  OpacityPiece opacity[MOST_CONTROL_POINTS + 1];  // only those that are not clear
  ColourPiece colour[MOST_CONTROL_POINTS];
  int opacityPieces, colourPieces;
  float lowestColour[3];
  float clearUpTo;  // lower values are transparent; for a surface, the iso value
  float leastRise;  // a segment's values span at least this much
  int isSurface;
  int isTinted;  // nonzero if colours come from the three channels before the volume's own (its
                 // alpha)
} Appearance;

// Which rays a slab serves, by the way that they cross the planes.
enum { ALL_RAYS, RISING_RAYS, FALLING_RAYS };

// The constants for shading one frame in one slab, beyond those in Rays.
typedef struct {
  float toView[3][3];  // takes a gradient to the parts into the picture, to its right and down it
  float stepLength;    // of the middle ray, in the unit of opacity
  float slant[2];      // of a ray, for each u and each v
  float wholeLow, wholeHigh;  // z of the volume's box
  float ownedFrom, ownedTo;   // a slab takes the segments whose ends have such a z
  int way;
} Viewpoint;

typedef struct {
  float channels[3];
  int outChannels;  // 3, or 4 to add each pixel's alpha
} Backdrop;
