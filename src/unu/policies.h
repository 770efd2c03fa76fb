#pragma once

#include "cmds/policies.h"

namespace gput::unu {

// Returns the policies under which every verb gives the result of Teem's unu, surprises included.
cmds::Policies commandPolicies();

}  // namespace gput::unu
