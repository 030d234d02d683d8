#include "native/platform.h"

#include <cstdlib>
#include <memory>
#include <sstream>

#include "native/accelerators.h"
#include "native/disk.h"
#include "native/installation.h"

namespace muster::native {

Platform platform(const std::vector<std::string>& folders, jit::Options jit_options) {
  Platform made{std::make_shared<Disk>(), folders, accelerators(jit_options)};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing in Muster changes the environment.
  const char* variable = std::getenv("MUSTER_PATH");
  std::istringstream listed(variable == nullptr ? "" : variable);
  for (std::string folder; std::getline(listed, folder, ':');) {
    if (!folder.empty()) made.search_path.push_back(folder);
  }
  made.search_path.push_back(made.files->identity_of(shipped_rulesets()));
  return made;
}

}  // namespace muster::native
