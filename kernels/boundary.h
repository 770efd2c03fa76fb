#pragma once

// What lies past the ends of an axis.
enum { BLEED, WRAP, MIRROR, PAD, WEIGHT };
