#include "services/authoring/new_scenario.h"

#include <filesystem>
#include <memory>

#include "services/authoring/starter.h"

namespace muster {

std::string name_as_found_from(const Files& files, const std::string& name,
                               const std::string& path) {
  namespace fs = std::filesystem;
  const bool is_on_search_path = files.sort_of(name) == Files::Sort::Missing &&
                                 files.sort_of(name + ".rules") == Files::Sort::Missing;
  if (is_on_search_path) return name;
  return fs::path(files.identity_of(name))
      .lexically_proximate(files.identity_of(fs::path(path).parent_path()));
}

NewScenario new_scenario(const Platform& platform, const CompiledRules& system,
                         const std::string& path) {
  namespace fs = std::filesystem;
  const Files& files = *platform.files;
  const std::string name = name_as_found_from(files, system.request().ruleset, path);
  const auto compile_text = [&](const std::string& text, const Platform& own) {
    Library library = own.library();
    library.provide(path, text);
    return std::make_shared<const CompiledRules>(Request{.ruleset = path}, std::move(library));
  };
  // A system from outside the new file's folder still gets its starter, and then the advice.
  Platform trusting = platform;
  trusting.search_path.push_back(
      files.identity_of(fs::path(system.bundle().files.front().path).parent_path()));
  const std::string text = write_starter(
      system, name, [&](const std::string& draft) { return compile_text(draft, trusting); });
  return {text, compile_text(text, platform)};
}

}  // namespace muster
