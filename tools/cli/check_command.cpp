// `check` and `describe`.
#include <fmt/format.h>

#include "compiler/source/text.h"
#include "services/results/description.h"
#include "services/results/json.h"
#include "services/results/write.h"
#include "tools/cli/workspace.h"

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

std::string as_text(const Options& options, const std::string& path, const Compilation& compilation,
                    const Sources& sources) {
  if (!compilation.program) return "";
  std::string text =
      printable(fmt::format("{}: \"{}\" is sound: {}.", path, compilation.program->title,
                            summary_of(compilation, *compilation.program))) +
      "\n";
  text += premises_as_text(compilation.premises, "It rests on:");
  if (!options.lists_changes) return text;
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

Json as_json(const std::string& path, const Compilation& compilation, const Sources& sources) {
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

Status check_command(const Options& options) {
  Library library = open_library(options);
  Request request = options.request;
  bool all_sound = true;
  std::string text;
  Json document{{"format", kJsonFormat}, {"files", Json::array()}};
  for (const std::string& path : options.paths) {
    request.ruleset = path;
    const Compilation compilation = compile(request, library);
    print_diagnostics(library.sources(), compilation.diagnostics);
    demand_output_apart(options, library.bundle());
    all_sound &= compilation.program.has_value();
    text += as_text(options, path, compilation, library.sources());
    document["files"].push_back(as_json(path, compilation, library.sources()));
  }
  write_output(options, options.format == OutputFormat::AsJson ? json_text(document) : text);
  return all_sound ? kDone : kFailed;
}

Status describe_command(const Options& options) {
  const SharedRules rules = compile_rules(options, options.request);
  if (!rules) return kFailed;
  write_output(options, options.format == OutputFormat::AsJson ? description_as_json(*rules)
                                                               : description_as_text(*rules));
  return kDone;
}

}  // namespace muster
