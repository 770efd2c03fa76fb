#pragma once

#include <atomic>

namespace gput {

// A shared library that few jobs need, and that would slow the start of all. The build gives each
// function that gput calls a stub, which jumps through a slot; see cmake/LazyLibraries.cmake.
struct LazyLibrary {
  // Fills the slots. Call it before any function of the library; from then on it costs nothing.
  // Throws Error, with the library's name, if it is missing.
  void load();

  const char* soname;
  const char* purpose;
  const char* functionNames;  // each ends in a zero byte, and an empty one ends the list
  void** slots;
  std::atomic<bool> isLoaded = false;
};

namespace lazy {

extern LazyLibrary deflate, freetype, gif, harfbuzz, isal, nifti, opencl, raqm, sleef, tiff, zstd;

}  // namespace lazy
}  // namespace gput
