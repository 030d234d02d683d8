#pragma once

#include <filesystem>

namespace muster::native {

/// The folder that holds `lib/muster` and `share/muster`, found from the place of the program or
/// the library that this code is in. So a build, a package and a wheel can each be moved whole.
const std::filesystem::path& installation_folder();

inline std::filesystem::path shipped_rulesets() {
  return installation_folder() / "share/muster/rulesets";
}

}  // namespace muster::native
