#include "runtime/jit/loader.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "runtime/installation.h"

namespace muster::jit {
namespace {

const Compilers& load_module() {
  // It stays loaded, as LLVM cannot be unloaded. Its symbols stay local, since the host may have
  // another LLVM.
  const std::filesystem::path path = installation_folder() / "lib/muster" / MUSTER_JIT_MODULE;
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* symbol = module == nullptr ? nullptr : dlsym(module, kCompilersSymbol);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
  if (symbol == nullptr) throw Unavailable(fmt::format("the JIT cannot be loaded: {}", dlerror()));
  return *static_cast<const Compilers*>(symbol);
}

const Compilers& compilers() {
  static const Compilers& loaded = load_module();
  return loaded;
}

}  // namespace

std::unique_ptr<MachineCode> compile(const ir::Program& program, const Options& options) {
  return compilers().games(program, options);
}

std::unique_ptr<RowCode> compile(const ir::Program& program, const RowShape& shape,
                                 const Options& options) {
  return compilers().rows(program, shape, options);
}

std::chrono::duration<double> estimate_compiling(int32_t instructions) {
  using namespace std::chrono_literals;
  return 30ms + (400us * instructions);
}

}  // namespace muster::jit
