// A verb that exists only here, with extra outputs, run through the real parser and batch code.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "app/batch/batch.h"
#include "app/cli/command_line.h"
#include "ops/rearrange/rearrange.h"

namespace gput::cmds {
namespace {

class Mirror : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.addFile(FileKind::ArrayOutput, "--save-flipped", "Also save the input, reversed.");
    usage.addFile(FileKind::TextOutput, "--save-shape", "Also save its shape.");
  }

  Array build(Graph& graph, JobIo& job) override {
    job.save("--save-flipped", ops::flip(graph, job.input, 0));
    job.saveText("--save-shape", job.input->header().shapeText());
    return job.input;
  }
};

const Verb kMirrorVerb("test-mirror", Group::Axes, create<Mirror>);

class SideOutputs : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "gput-side-XXXXXX";
    folder_ = mkdtemp(name.data());
    std::filesystem::current_path(folder_);
    saveBytes("a.nrrd", "abc");
    saveBytes("b.nrrd", "vwxyz");
  }

  void TearDown() override {
    std::filesystem::current_path(before_);
    std::filesystem::remove_all(folder_);
  }

  static void saveBytes(const std::string& path, const std::string& samples) {
    std::ofstream(path) << "NRRD0004\ntype: uchar\ndimension: 2\nsizes: " << samples.size()
                        << " 1\nencoding: raw\n\n"
                        << samples;
  }

  static std::string textIn(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
  }

  static bool runLine(const std::string& line) {
    return app::runBatch(app::parseCommandLine(split("test-mirror --device cpu " + line, ' ')));
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::filesystem::path folder_;
};

using testing::EndsWith;

TEST_F(SideOutputs, FollowPatternsInABatchAndAChain) {
  EXPECT_TRUE(
      runLine("-i a.nrrd b.nrrd --save-flipped f/{stem}.nii --save-shape s/{index}.tfm then crop "
              "-min 1 0 -max M 0 -o o/{stem}.nrrd"));
  EXPECT_THAT(textIn("f/a.nii"), EndsWith("cba"));
  EXPECT_THAT(textIn("f/b.nii"), EndsWith("zyxwv"));
  EXPECT_EQ(textIn("s/0.tfm"), "3x1");
  EXPECT_EQ(textIn("s/1.tfm"), "5x1");
  EXPECT_THAT(textIn("o/b.nrrd"), EndsWith("\nwxyz"));
}

TEST_F(SideOutputs, ExampleOfTheArchitecturePageWorks) {
  const std::string line = "normalize --to 198 -i a.nrrd --save-factor f.txt -e ascii -o o.nrrd";
  EXPECT_TRUE(app::runBatch(app::parseCommandLine(split(line, ' '))));
  EXPECT_EQ(textIn("f.txt"), "2\n");
  EXPECT_THAT(textIn("o.nrrd"), EndsWith("\n194 196 198\n"));
}

TEST_F(SideOutputs, MayNotReplaceAnInputOrEachOther) {
  EXPECT_THROW(runLine("-i a.nrrd b.nrrd --save-shape s.tfm -o o/{stem}.nrrd"), UsageError);
  EXPECT_THROW(runLine("-i a.nrrd --save-flipped o.nrrd -o o.nrrd"), UsageError);
  EXPECT_THROW(runLine("-i a.nrrd --save-shape b.nrrd then 2op + - b.nrrd -o o.nrrd"), UsageError);
  EXPECT_THAT(textIn("b.nrrd"), EndsWith("vwxyz"));
}

TEST_F(SideOutputs, DoNotAppearIfTheJobFails) {
  // 97 * 3 overflows a uchar, which is found only while the main output is being written.
  EXPECT_THROW(
      runLine("-i a.nrrd --save-flipped f.nrrd --save-shape s.tfm then 2op x - 3 -o o.nrrd"),
      Error);
  for (const char* const path : {"f.nrrd", "s.tfm", "o.nrrd"})
    EXPECT_FALSE(std::filesystem::exists(path)) << path;
}

TEST_F(SideOutputs, CountForSkipExisting) {
  const std::string line = "-i a.nrrd --save-shape s.tfm -o o.nrrd --skip-existing";
  EXPECT_TRUE(runLine(line));
  saveBytes("a.nrrd", "de");
  EXPECT_TRUE(runLine(line));
  EXPECT_EQ(textIn("s.tfm"), "3x1");
  std::filesystem::remove("s.tfm");
  EXPECT_TRUE(runLine(line));
  EXPECT_EQ(textIn("s.tfm"), "2x1");
}

}  // namespace
}  // namespace gput::cmds
