#include "io/standard_output.h"

#include <unistd.h>

#include "core/error.h"
#include "io/descriptor.h"

namespace gput::io {

void printText(std::string_view text) {
  inContext(kStandardOutput, [&] {
    Descriptor output = Descriptor::duplicate(STDOUT_FILENO);
    output.write(bytesOf(text));
    output.close();
  });
}

}  // namespace gput::io
