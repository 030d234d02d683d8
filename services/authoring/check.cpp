#include "services/authoring/check.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "services/formats/json.h"
#include "services/results/write.h"

namespace muster {
namespace {

std::string summary_of(const Compilation& compilation, const ir::Program& program) {
  if (compilation.unplayable) return "a system, for scenarios to extend";
  std::string summary = fmt::format("{} turn{}", program.turns, program.turns == 1 ? "" : "s");
  for (size_t kind = ir::kSideKind + 1; kind < program.kinds.size(); ++kind) {
    summary += fmt::format(", {} of {}", program.kinds[kind].size(), program.kinds[kind].name);
  }
  return summary;
}

std::string file_as_text(bool lists_changes, const std::string& path,
                         const Compilation& compilation, const Sources& sources) {
  if (!compilation.program) return "";
  std::string text =
      printable(fmt::format("{}: \"{}\" is sound: {}.", path, compilation.program->title,
                            summary_of(compilation, *compilation.program))) +
      "\n";
  text += premises_as_text(compilation.premises, "It rests on:");
  if (!lists_changes) return text;
  if (compilation.changes.empty()) text += "No mod changes it.\n";
  std::string mod;
  for (const Change& change : compilation.changes) {
    if (std::exchange(mod, change.mod) != change.mod) {
      text += fmt::format("The mod \"{}\":\n", printable(mod));
    }
    text +=
        printable(fmt::format("  - {} ({})", change.description, sources.position(change.span))) +
        "\n";
  }
  return text;
}

Json file_as_json(const std::string& path, const Compilation& compilation, const Sources& sources) {
  Json file{{"file", path},
            {"sound", compilation.program.has_value()},
            {"diagnostics", Json::array()},
            {"rests_on", premises_as_json(compilation.premises)},
            {"changes", Json::array()}};
  for (const Diagnostic& diagnostic : compilation.diagnostics) {
    file["diagnostics"].push_back(diagnostic_as_json(sources, diagnostic));
  }
  for (const Change& change : compilation.changes) {
    file["changes"].push_back({{"mod", change.mod},
                               {"description", change.description},
                               {"position", position_as_json(sources, change.span)}});
  }
  return file;
}

}  // namespace

bool CheckedRules::are_sound() const {
  return std::ranges::all_of(files,
                             [](const File& file) { return file.compilation.program.has_value(); });
}

std::string CheckedRules::as_text(bool lists_changes) const {
  std::string text;
  for (const File& file : files)
    text += file_as_text(lists_changes, file.path, file.compilation, *sources);
  return text;
}

std::string CheckedRules::as_json() const {
  Json document{{"format", kJsonFormat}, {"files", Json::array()}};
  for (const File& file : files)
    document["files"].push_back(file_as_json(file.path, file.compilation, *sources));
  return json_text(document);
}

CheckedRules check_rules(const Platform& platform, const std::vector<std::string>& paths,
                         Request request) {
  Library library = platform.library();
  CheckedRules checked{.sources = library.shared_sources()};
  for (const std::string& path : paths) {
    request.ruleset = path;
    checked.files.push_back({path, compile(request, library)});
  }
  checked.bundle = library.bundle();
  return checked;
}

}  // namespace muster
