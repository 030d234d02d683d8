#pragma once

#include <memory>
#include <stdexcept>

#include "runtime/jit/module.h"

namespace muster::jit {

/// The module, or the LLVM that it needs, cannot be loaded or cannot run on this machine.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Compiles a verified program for this processor, or throws `Unavailable`.
std::unique_ptr<MachineCode> compile(const ir::Program& program, const Options& options);

}  // namespace muster::jit
