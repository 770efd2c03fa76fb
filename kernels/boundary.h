#pragma once

// Boundary conditions: what is read past the ends of an axis. See src/ops/boundary.h.
enum { BLEED, WRAP, MIRROR, PAD, WEIGHT };
