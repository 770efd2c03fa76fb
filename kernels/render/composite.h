#pragma once

enum { MOST_KNOTS = 32 };

// From one value to another, the opacity is base + slope * (value - anchor).
typedef struct {
  float from, to;
  float anchor, base, slope;
} OpacityPiece;

// From one value to another, red, green and blue rise at these rates.
typedef struct {
  float from, to;
  float slope[3];
} ColourPiece;

// What values look like.
typedef struct {
  OpacityPiece opacity[MOST_KNOTS + 1];  // only those that are not clear
  ColourPiece colour[MOST_KNOTS];
  int opacityPieces, colourPieces;
  float lowestColour[3];
  float clearUpTo;  // for a surface, its value
  float leastRise;  // a segment's values span at least this much
  int isSurface;
  int isTinted;  // colours come from the three channels before the volume's own, divided by it
} Appearance;

// Which rays a slab serves, by the way that they cross the planes.
enum { ALL_RAYS, RISING_RAYS, FALLING_RAYS };

// What one frame and one slab add to Rays.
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
} Backdrop;
