#include "native/accelerators.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <future>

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
#endif

}  // namespace

Accelerators accelerators(jit::Options jit_options) {
  Accelerators lent{usable_cores(), start_thread, {}, jit_options};
#ifdef MUSTER_JIT_MODULE
  lent.load_jit = []() -> const jit::Compilers& {
    static const jit::Compilers& loaded = load_module();
    return loaded;
  };
#endif
  return lent;
}

}  // namespace muster::native
