#pragma once

#include <atomic>

namespace gput {

// A shared library that is loaded on first use, because linking it would slow every start. The
// build generates a stub for each function that gput calls; see cmake/LazyLibraries.cmake.
struct LazyLibrary {
  // Loads the library, once. Call it before any of the library's functions. Throws Error, naming
  // the library, if it is not installed.
  void load();

  const char* soname;
  const char* purpose;        // what gput needs it for, as the error says it
  const char* functionNames;  // each ends in a zero byte, and an empty one ends the list
  void** slots;               // the address that each function's stub jumps to
  std::atomic<bool> isLoaded = false;
};

namespace lazy {

extern LazyLibrary blosc, charls, deflate, freetype, gif, harfbuzz, isal, lz4, nifti, opencl,
    openjpeg, raqm, sleef, tiff, zstd;

}  // namespace lazy
}  // namespace gput
