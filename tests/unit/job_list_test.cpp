#include "app/batch/job_list.h"

#include <gtest/gtest.h>

#include <map>

namespace gput::app {
namespace {

TEST(FileName, FillsInEachField) {
  const FileName name("{dir}/{index}-{stem}-{frame}.png", "scans/a.b.nrrd", 7);
  EXPECT_EQ(name.path(9, 360), "scans/7-a.b-009.png");
  EXPECT_EQ(name.path(9, 10), "scans/7-a.b-9.png");
}

TEST(FileName, BracesInAnInputsNameStayText) {
  const FileName name("out/{stem}.nrrd", "{frame}{index}%d.nrrd", 0);
  EXPECT_FALSE(name.hasFrames());
  EXPECT_EQ(name.path(), "out/{frame}{index}%d.nrrd");
}

TEST(FileName, PadsTheIndex) {
  EXPECT_EQ(FileName("{index:04}-{index:4}-{index:0x}", "a", 12).path(),
            "0012-{index:4}-{index:0x}");
}

TEST(JobList, ShardsTakeEachInputOnce) {
  Request request{.steps = {{cmds::findVerb("copy").makeCommand(), {"-"}}}};
  request.inputs = {"a", "b", "c", "d", "e", "f", "g"};
  request.output = "{index}.nrrd";
  request.shardCount = 3;
  std::map<int64_t, std::string> taken;
  for (request.shard = 0; request.shard < request.shardCount; ++request.shard) {
    for (const Job& job : jobsOfShard(listJobs(request), request))
      taken[request.shard] += job.input;
  }
  EXPECT_EQ(taken, (std::map<int64_t, std::string>{{0, "adg"}, {1, "be"}, {2, "cf"}}));
}

}  // namespace
}  // namespace gput::app
