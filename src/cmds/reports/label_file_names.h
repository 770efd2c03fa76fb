#pragma once

#include <set>
#include <string>

namespace gput::cmds {

// Makes the texts for {label} and {name}. No two labels get the same, even where letter case is
// ignored, and each is one part of a path that a shell or another program takes for a plain name.
class LabelFileNames {
 public:
  struct Texts {
    std::string label, name;
  };

  // `name` may be empty.
  Texts next(int64_t layer, long double label, std::string_view name);

 private:
  std::set<std::string> labels_, names_;
};

}  // namespace gput::cmds
