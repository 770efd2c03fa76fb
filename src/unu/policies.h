#pragma once

#include "cmds/policies.h"
#include "io/options.h"

namespace gput::unu {

// Together, the policies under which every verb gives the result of Teem's unu, surprises included.
cmds::Policies commandPolicies();
io::Policies filePolicies();

}  // namespace gput::unu
