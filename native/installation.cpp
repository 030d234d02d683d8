#include "native/installation.h"

#include <dlfcn.h>
#include <link.h>

namespace muster::native {
namespace {

namespace fs = std::filesystem;

/// Enough for lib/x86_64-linux-gnu.
constexpr int kMostFoldersUp = 3;

fs::path own_file() {
  Dl_info info{};
  void* object = nullptr;
  dladdr1(reinterpret_cast<const void*>(&installation_folder), &info, &object, RTLD_DL_LINKMAP);
  // The loader has no name for the program itself.
  const char* name = object == nullptr ? "" : static_cast<const link_map*>(object)->l_name;
  std::error_code error;
  return fs::canonical(*name == '\0' ? "/proc/self/exe" : name, error);
}

fs::path find_installation() {
  const fs::path own_folder = own_file().parent_path();
  fs::path folder = own_folder;
  for (int up = 0; up < kMostFoldersUp; ++up, folder = folder.parent_path()) {
    std::error_code error;
    if (fs::is_directory(folder / "share/muster", error)) return folder;
  }
  return own_folder.parent_path();
}

// A library that was loaded by a relative path has to be found before its host changes folder.
[[gnu::constructor]] void find_on_loading() { installation_folder(); }

}  // namespace

const fs::path& installation_folder() {
  static const fs::path folder = find_installation();
  return folder;
}

}  // namespace muster::native
