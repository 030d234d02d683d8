#include "native/accelerators.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <future>

#include "native/forks.h"
#include "native/installation.h"

namespace muster::native {
namespace {

/// In a container, these can be fewer than the machine has.
int32_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::max(CPU_COUNT(&cores), 1) : 1;
}

Accelerators::Join start_thread(std::function<void()> work) {
  return [running = std::async(std::launch::async, std::move(work)).share()] { running.get(); };
}

#ifdef MUSTER_JIT_MODULE
const jit::Compilers& load_module() {
  // It stays loaded, as LLVM cannot be unloaded. Its symbols stay local, since the host may have
  // another LLVM.
  const std::filesystem::path path = installation_folder() / "lib/muster" / MUSTER_JIT_MODULE;
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* symbol = module == nullptr ? nullptr : dlsym(module, jit::kCompilersSymbol);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
  if (symbol == nullptr) throw NoJit(fmt::format("the JIT cannot be loaded: {}", dlerror()));
  return *static_cast<const jit::Compilers*>(symbol);
}

const jit::Compilers& loaded_module() {
  static const jit::Compilers& loaded = load_module();
  return loaded;
}

/// LLVM has locks of the whole process.
template <auto Compile, class... Arguments>
auto compile_between_forks(const Arguments&... arguments) {
  const auto no_fork = put_off_forks();
  return (loaded_module().*Compile)(arguments...);
}
#endif

}  // namespace

Accelerators accelerators(jit::Options jit_options) {
  prepare_for_forks();
  Accelerators lent{usable_cores(), start_thread, {}, jit_options};
#ifdef MUSTER_JIT_MODULE
  lent.load_jit = []() -> const jit::Compilers& {
    static constexpr jit::Compilers kGuarded{
        compile_between_forks<&jit::Compilers::games, ir::Program, jit::Options>,
        compile_between_forks<&jit::Compilers::rows, ir::Program, RowShape, jit::Options>};
    const auto no_fork = put_off_forks();
    loaded_module();
    return kGuarded;
  };
#endif
  return lent;
}

}  // namespace muster::native
