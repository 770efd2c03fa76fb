#include "io/as_unu.h"

namespace gput::io {
namespace {

bool followsUnu = false;

}  // namespace

void setAsUnu(bool asUnu) { followsUnu = asUnu; }

bool isAsUnu() { return followsUnu; }

}  // namespace gput::io
