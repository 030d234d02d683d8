#include "runtime/jit/loader.h"

#include <dlfcn.h>
#include <fmt/format.h>

namespace muster::jit {
namespace {

Compiler load_module() {
  // The run path of the program finds the module. It stays loaded, as LLVM cannot be unloaded.
  void* module = dlopen(MUSTER_JIT_MODULE, RTLD_NOW | RTLD_LOCAL);
  const void* symbol = module == nullptr ? nullptr : dlsym(module, kCompilerSymbol);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
  if (symbol == nullptr) throw Unavailable(fmt::format("the JIT cannot be loaded: {}", dlerror()));
  return *static_cast<const Compiler*>(symbol);
}

}  // namespace

std::unique_ptr<MachineCode> compile(const ir::Program& program, const Options& options) {
  static const Compiler compiler = load_module();
  return compiler(program, options);
}

}  // namespace muster::jit
