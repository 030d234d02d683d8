// What native/ finds out about a real machine. WebAssembly has one thread, no JIT, and the shipped
// rulesets at the root of its files.
#include "native/accelerators.h"
#include "native/installation.h"

namespace muster::native {

Accelerators accelerators(jit::Options /*jit_options*/) { return {}; }

const std::filesystem::path& installation_folder() {
  static const std::filesystem::path root = "/";
  return root;
}

}  // namespace muster::native
