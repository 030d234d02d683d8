#pragma once

#include <string>

#include "runtime/ir/program.h"

namespace muster::ir {

/// The IR as text, for people and for tests. Nothing reads it back, and its form may change.
std::string print(const Program& program);
std::string print(const Program& program, const Function& function);

}  // namespace muster::ir
