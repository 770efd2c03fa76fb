#include "io/file/standard_output.h"

#include <unistd.h>

#include "base/error.h"
#include "io/file/descriptor.h"

namespace gput::io {

void printText(std::string_view text) {
  if (text.empty()) return;
  inContext(kStandardOutput, [&] {
    Descriptor output = Descriptor::duplicate(STDOUT_FILENO);
    output.write(bytesOf(text));
    output.close();
  });
}

}  // namespace gput::io
