// A verb that exists only here, with extra outputs, run through the real parser and batch code.

#include <gmock/gmock.h>
#include <sys/resource.h>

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

// Saves each column of its input as an array, or its number as text.
class Columns : public ArrayCommand {
 public:
  static inline int runs = 0;

 private:
  void describe(Usage& usage) override {
    usage.addFile(FileKind::ArrayOutput, "--save", "Also save each column.");
  }

  void check() override {
    NamedFile& file = *files.output("--save");
    file.takesFrames = true;
    if (file.name.ends_with(".tfm")) file.kind = FileKind::TextOutput;
  }

  Array build(Graph& graph, JobIo& job) override {
    const int64_t count = job.input->header().axes[0].size;
    job.expectFrames("--save", count);
    graph.requireSamples();
    ++runs;
    std::vector<SideOutput> frames;
    for (int64_t i = 0; i < count; ++i) {
      const bool isText = files.outputs[0].kind == FileKind::TextOutput;
      frames.push_back({isText ? nullptr : ops::crop(graph, job.input, {{{i, i + 1}, {0, 1}}}),
                        std::to_string(i)});
    }
    job.saveFrames("--save", std::move(frames));
    return job.input;
  }
};

const Verb kColumnsVerb("test-columns", Group::Axes, create<Columns>);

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

  static bool runLine(const std::string& line, const std::string& verb = "test-mirror") {
    return app::runBatch(app::parseCommandLine(split(verb + " --device cpu " + line, ' ')));
  }

  // Returns the number of jobs that got as far as their samples.
  static int runColumns(const std::string& line) {
    Columns::runs = 0;
    EXPECT_TRUE(runLine(line, "test-columns"));
    return Columns::runs;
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

TEST_F(SideOutputs, TakeFramesAsTextOrArrays) {
  EXPECT_EQ(runColumns("-i a.nrrd b.nrrd --save {stem}/t{frame}.tfm -o o/{stem}.nrrd"), 2);
  EXPECT_EQ(textIn("a/t2.tfm"), "2");
  EXPECT_EQ(textIn("b/t4.tfm"), "4");
  runColumns("-i a.nrrd --save c{frame}.nii -o o.nrrd");
  EXPECT_THAT(textIn("c1.nii"), EndsWith("b"));
  EXPECT_THROW(runLine("-i a.nrrd --save-shape s{frame}.tfm -o o.nrrd"), UsageError);
}

TEST_F(SideOutputs, FramesAreCheckedBeforeAnyWork) {
  saveBytes("c1.nrrd", "abc");
  Columns::runs = 0;
  const auto refusal = [](const std::string& line) {
    return [line] { runLine(line, "test-columns"); };
  };
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  EXPECT_THAT(refusal("-i a.nrrd --save d/t.nii.gz -o o.nrrd"),
              ThrowsMessage<Error>(HasSubstr("--save 'd/t{frame}.nii.gz'")));
  EXPECT_THAT(refusal("-i c1.nrrd --save c{frame}.nrrd -o o.nrrd"),
              ThrowsMessage<UsageError>(HasSubstr("would replace c1.nrrd")));
  EXPECT_THAT(refusal("-i a.nrrd --save o{frame}.nrrd -o o2.nrrd"),
              ThrowsMessage<UsageError>(HasSubstr("two outputs")));
  EXPECT_THAT(refusal("-i a.nrrd b.nrrd --save t{frame}.tfm -o o/{stem}.nrrd"),
              ThrowsMessage<UsageError>(HasSubstr("both be written")));
  EXPECT_EQ(Columns::runs, 0);
}

TEST_F(SideOutputs, FramesCountForSkipExistingAndAppearOnlyOnSuccess) {
  const std::string line = "-i a.nrrd --save t{frame}.tfm -o o.nrrd --skip-existing";
  EXPECT_EQ(runColumns(line), 1);
  EXPECT_EQ(runColumns(line), 0);
  std::filesystem::remove("t1.tfm");
  EXPECT_EQ(runColumns(line), 1);
  EXPECT_THROW(runLine("-i a.nrrd --save f{frame}.nrrd then 2op x - 3 -o p.nrrd", "test-columns"),
               Error);
  EXPECT_FALSE(std::filesystem::exists("f0.nrrd"));
}

TEST_F(SideOutputs, ManyFramesNeedFewDescriptors) {
  saveBytes("long.nrrd", std::string(200, 'x'));
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &before), 0);
  // Fewer than the frames, and enough for a GPU's driver.
  const rlimit few{150, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
  EXPECT_NO_THROW(runColumns("-i long.nrrd --save t{frame}.tfm -o o.nrrd"));
  EXPECT_NO_THROW(runColumns("-i long.nrrd --save t{frame}.nii -o o.nrrd"));
  setrlimit(RLIMIT_NOFILE, &before);
  EXPECT_EQ(textIn("t007.tfm"), "7");
  EXPECT_THAT(textIn("t199.nii"), EndsWith("x"));
}

}  // namespace
}  // namespace gput::cmds
