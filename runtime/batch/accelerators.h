#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>

#include "runtime/batch/machine_code.h"

namespace muster {

/// This build has no JIT, or it cannot be loaded or cannot run on this machine.
class NoJit : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a host can lend to make batches quicker. With none of it they are interpreted on the
/// caller's thread, and give the same results.
struct Accelerators {
  /// Waits for a thread, and throws whatever that threw. Being destroyed waits too.
  using Join = std::function<void()>;

  /// How many threads are worth having.
  int32_t cores = 1;
  std::function<Join(std::function<void()>)> start_thread;
  /// It may throw `NoJit`.
  std::function<const jit::Compilers&()> load_jit;
  jit::Options jit_options;

  /// Throws `NoJit`.
  const jit::Compilers& compilers() const {
    if (!load_jit) {
      throw NoJit(
          "This Muster was built without LLVM, and so has no JIT. The interpreter gives the same "
          "results.");
    }
    return load_jit();
  }
};

/// How often a batch reports its progress.
inline constexpr int32_t kProgressMilliseconds = 40;

/// Roughly what the JIT costs, with loading LLVM, for choosing between it and the interpreter.
constexpr double seconds_to_compile(int32_t instructions) { return 0.03 + (0.0004 * instructions); }

}  // namespace muster
