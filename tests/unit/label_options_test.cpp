#include "cmds/parsing/label_options.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "array/values/value_kind.h"

namespace gput::cmds {
namespace {

TEST(LabelOptions, PutsTheTableIntoTheHeader) {
  Header header = makeHeader(SampleType::Short, {5, 1, 1});
  setSegments(header, {{{0, 1}, {"old", Vector3{1, 0, 0}}}, {{0, 2}, {"own", Vector3{0, 1, 0}}}});
  Graph graph;
  const Array labels = graph.addSamples(header, std::vector<std::byte>(10), "labels");
  const std::string path = testing::TempDir() + "gput-names-" + std::to_string(getpid());
  std::ofstream(path) << "id,name,color\n0,background,\n1,a:=b\\n,\n14175,far,#0000ff\n";
  const CommandFiles files{.rawInputs = {"{stem}.csv"}};
  const JobIo job{.files = files, .rawPaths = {path}};

  LabelOptions options;
  EXPECT_EQ(options.apply(graph, job, labels), labels);
  options.options()[0].set({"{stem}.csv"});
  const Array named = options.apply(graph, job, labels);
  std::filesystem::remove(path);

  EXPECT_TRUE(isLabelMap(named->header()));
  using testing::FieldsAre;
  using testing::Pair;
  EXPECT_THAT(segmentStyles(named->header()),
              testing::ElementsAre(Pair(Pair(0, 1), FieldsAre("a:=b\\n", Vector3{1, 0, 0})),
                                   Pair(Pair(0, 2), FieldsAre("own", Vector3{0, 1, 0})),
                                   Pair(Pair(0, 14175), FieldsAre("far", Vector3{0, 0, 1}))));
}

}  // namespace
}  // namespace gput::cmds
