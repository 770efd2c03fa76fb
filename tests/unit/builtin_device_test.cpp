#include "gpu/builtin/builtin_device.h"

#include <gtest/gtest.h>

#include <numeric>

#include "ops/programs.h"

namespace gput::gpu {
namespace {

class BuiltIn : public testing::Test {
 protected:
  void SetUp() override {
    const std::optional<DeviceInfo> info = describeBuiltIn();
    if (!info) GTEST_SKIP() << "the built-in kernels need " << kBuiltInNeeds;
    device = openBuiltIn(*info, false);
  }

  // Why a launch of makeRoots(global uint*, int) is refused. Empty if it runs.
  std::string refusal(const std::vector<Argument>& arguments, const LaunchGrid& grid = {},
                      const Program& program = ops::componentsProgram()) {
    try {
      device->launch(program, "makeRoots", grid, arguments);
      return "";
    } catch (const std::logic_error& error) {
      return error.what();
    }
  }

  std::unique_ptr<Device> device;
};

TEST_F(BuiltIn, LaunchChecksItsArguments) {
  const Buffer roots = device->filled(16, 9);
  EXPECT_EQ(refusal({roots}), "kernel makeRoots: the number of arguments is wrong");
  EXPECT_EQ(refusal({roots, 3, 3}), "kernel makeRoots: the number of arguments is wrong");
  EXPECT_EQ(refusal({roots, int64_t{3}}), "kernel makeRoots: argument 2 does not fit");
  EXPECT_EQ(refusal({int64_t{3}, 3}), "kernel makeRoots: argument 1 does not fit");
  EXPECT_EQ(refusal({LocalMemory{16}, 3}), "kernel makeRoots: argument 1 does not fit");
  EXPECT_EQ(refusal({roots, 3}, {{2, 1, 1}, {2, 1, 1}}),
            "kernel makeRoots: a group must be one work item");
  EXPECT_EQ(refusal({roots, 3}, {}, ops::componentsProgram().define("UNKNOWN", 1)),
            "kernel makeRoots is not in the program set");
  EXPECT_EQ(refusal({roots, 3}), "");
  EXPECT_EQ(receive<uint32_t>(device->download(roots, 16)), (std::vector<uint32_t>{0, 1, 2, 9}));
}

TEST_F(BuiltIn, DownloadKeepsItsBufferFromThePool) {
  const Download first = device->download(device->filled(8, 1), 8);
  device->filled(8, 2);
  EXPECT_EQ(receive<uint32_t>(first), (std::vector<uint32_t>{1, 1}));
}

TEST_F(BuiltIn, CopyTakesRowsOfPlanesAcrossItsPieces) {
  constexpr int64_t kSide = 90;
  std::vector<int32_t> cube(kSide * kSide * kSide), expected;
  std::iota(cube.begin(), cube.end(), 0);
  std::ranges::copy_if(cube, std::back_inserter(expected),
                       [](int32_t at) { return at % kSide >= 3 && at / kSide % kSide < 80; });
  const int64_t width = (kSide - 3) * 4, bytes = width * 80 * kSide;
  const Buffer part = device->allocate(bytes);
  device->copy(device->table(cube), part,
               {width, 80, kSide, {3 * 4, kSide * 4, kSide * kSide * 4}, {0, width, width * 80}});
  EXPECT_TRUE(receive<int32_t>(device->download(part, bytes)) == expected);
}

}  // namespace
}  // namespace gput::gpu
