#include "ops/programs.h"

#include <gtest/gtest.h>

namespace gput::ops {
namespace {

TEST(Programs, ThoseWithLongAtomicsAskForThemAndAreRefusedWithout) {
  const gpu::DeviceInfo without{.fp64 = true};
  const gpu::DeviceInfo with{.fp64 = true, .longAtomics = true};
  int refused = 0;
  for (const gpu::Program& program : programSet({.cpuTraversal = false})) {
    const std::string source = program.source(false);
    const bool usesThem = source.find("atom_") != std::string::npos;
    EXPECT_EQ(program.missingFeatureOn(without), usesThem ? "64-bit atomics" : "")
        << program.identity();
    EXPECT_EQ(source.find("cl_khr_int64_base_atomics : enable") != std::string::npos, usesThem);
    EXPECT_EQ(program.missingFeatureOn(with), "");
    refused += usesThem ? 1 : 0;
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace gput::ops
