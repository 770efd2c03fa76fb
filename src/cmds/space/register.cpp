#include "cmds/parsing/spatial_options.h"
#include "ops/register/world_field.h"
#include "ops/reslice/reslice.h"
namespace gput::cmds {
namespace {
class Register : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "x";
    usage.addFile(FileKind::Array, "--to", "x");
    usage.addFile(FileKind::Array, "--mask", "x");
    usage.addFile(FileKind::TextOutput, "--save-transform", "x");
    usage.addFile(FileKind::ArrayOutput, "--field", "x");
    usage.addFile(FileKind::ArrayOutput, "--inv", "x");
    usage.add("--model", "M", "x", [this](const Words& w) {
      model_ = w[0] == "rigid"    ? ops::Model::Rigid
               : w[0] == "affine" ? ops::Model::Affine
                                  : ops::Model::Deformable;
    });
  }
  Array build(Graph& graph, JobIo& job) override {
    const Array to = job.array("--to");
    const Axes a(job.input->header()), b(to->header());
    const ops::Scan moving{job.input, a, ops::gridOf(job.input->header(), a.space)};
    const ops::Scan fixed{to, b, ops::gridOf(to->header(), b.space).seenFrom(moving.grid, false)};
    const auto found = ops::alignScans(graph, fixed, moving, {model_, job.array("--mask")})[0];
    std::string t =
        "#Insight Transform File V1.0\n#Transform 0\nTransform: "
        "AffineTransform_double_3_3\nParameters:";
    for (int i = 0; i < 9; ++i) t += fmt::format(" {}", found.linear.columns[i % 3][i / 3]);
    for (int i = 0; i < 3; ++i) t += fmt::format(" {}", found.linear.shift[i]);
    job.saveText("--save-transform", t + "\nFixedParameters: 0 0 0\n");
    for (int i = 0; i < 2 && found.field; ++i) {
      const Geometry& g = i ? moving.grid : fixed.grid;
      Header h = g.header;
      h.type = SampleType::Float;
      h.keyValues = {};
      h.axes.push_back({.size = 3, .kind = "vector"});
      job.save(i ? "--inv" : "--field", ops::worldField(graph, found, i, h, g.toLps, 1));
    }
    return ops::reslice(graph, job.input, {.grid = fixed.grid, .transform = found.linear});
  }
  ops::Model model_{};
};
const Verb kRegisterVerb("register", Group::Space, create<Register>, kEveryday);
}  // namespace
}  // namespace gput::cmds
