#pragma once

#include <chrono>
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
/// The same for the program's one entry, over columns.
std::unique_ptr<RowCode> compile(const ir::Program& program, const RowShape& shape,
                                 const Options& options);

/// Roughly what the JIT costs, with loading LLVM, for choosing between it and the interpreter.
std::chrono::duration<double> estimate_compiling(int32_t instructions);

}  // namespace muster::jit
