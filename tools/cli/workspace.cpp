#include "tools/cli/workspace.h"

#include <fmt/format.h>

#include <system_error>

#include "compiler/compose/disk.h"
#include "compiler/source/limits.h"
#include "services/play/outlook.h"
#include "services/play/saved_game.h"
#include "tools/cli/output.h"

namespace muster {

namespace fs = std::filesystem;

namespace {

void demand_output_is_not(const Options& options, const std::string& input) {
  std::error_code error;
  if (!options.output.empty() && fs::equivalent(options.output, input, error)) {
    throw Mistake(Code::Unwritable, {},
                  "'{}' is one of the files that this reads, and has been left as it is. Give "
                  "--output another name.",
                  options.output);
  }
}

SharedRules compile_from_saved_game(const Options& options, const Request& request) {
  demand_output_is_not(options, options.from);
  const std::unique_ptr<Session> session = open_saved_game(options.from);
  const std::optional<Viewer> viewer =
      session ? viewer_of(options, *session->rules()) : std::nullopt;
  if (!viewer) return nullptr;
  try {
    const SharedRules rules =
        rules_from_here(*session, *viewer, request, options.game.seed, {options.widest_vector});
    if (!rules->is_sound()) print_diagnostics(rules->sources(), rules->compilation().diagnostics);
    return rules->is_sound() ? rules : nullptr;
  } catch (const Mistake& mistake) {
    print_mistake("--given", request.given, mistake);
    return nullptr;
  }
}

}  // namespace

Library open_library(const Options& options) {
  std::vector<fs::path> folders = search_path_with(options.search_path);
  // Messages then give the short path of a shipped ruleset that lies under the working folder.
  std::error_code error;
  const fs::path near = folders.back().lexically_relative(fs::current_path(error));
  if (!near.empty() && *near.begin() != "..") folders.back() = near;
  return Library(folders);
}

void print_diagnostics(const Sources& sources, const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    fmt::print(stderr, "{}", render(sources, diagnostic));
  }
}

void print_mistake(const std::string& option, const std::string& value, const Mistake& mistake) {
  Sources sources;
  const Span span = sources.add(option, value);
  print_diagnostics(
      sources, {{.code = Code::BadOption, .span = span, .message = mistake.diagnostic.message}});
}

void demand_output_apart(const Options& options, const Bundle& read) {
  for (const Bundle::File& file : read.files) demand_output_is_not(options, file.path);
}

SharedRules compile_rules(const Options& options, const Request& request) {
  const SharedRules rules = std::make_shared<CompiledRules>(
      request, open_library(options), jit::Options{options.widest_vector, options.assembly});
  print_diagnostics(rules->sources(), rules->compilation().diagnostics);
  demand_output_apart(options, rules->bundle());
  return rules->is_sound() ? rules : nullptr;
}

SharedRules compile_to_play(const Options& options, const Request& request) {
  if (!options.from.empty()) return compile_from_saved_game(options, request);
  SharedRules rules = compile_rules(options, request);
  if (!rules) return nullptr;
  const std::optional<Diagnostic>& unplayable = rules->compilation().unplayable;
  if (unplayable) print_diagnostics(rules->sources(), {*unplayable});
  return unplayable ? nullptr : rules;
}

std::vector<std::string> rulesets_under(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    const auto first = static_cast<ptrdiff_t>(files.size());
    for (const auto& entry : fs::recursive_directory_iterator(path, error)) {
      if (entry.path().extension() != ".rules") continue;
      if (is_under(entry.path(), path)) {
        files.push_back(entry.path().string());
      } else {
        print_diagnostics(
            {}, {{.severity = Diagnostic::Severity::Warning,
                  .code = Code::OutOfReach,
                  .message = fmt::format("'{}' leads outside the folder, and is left out.",
                                         entry.path().string())}});
      }
    }
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

Span read_whole(Sources& sources, const std::string& path) {
  return sources.add(path, read_from_disk(path, limits::kStoredBytes, {}));
}

std::unique_ptr<Session> open_saved_game(const std::string& path) {
  Sources sources;
  try {
    return load_game(sources, read_whole(sources, path));
  } catch (const Mistake& mistake) {
    print_diagnostics(sources, {mistake.diagnostic});
    return nullptr;
  }
}

std::optional<Viewer> viewer_of(const Options& options, const CompiledRules& rules) {
  try {
    return options.as_side.empty() ? Viewer() : rules.side_named(options.as_side);
  } catch (const Mistake& mistake) {
    print_mistake("--as", options.as_side, mistake);
    return std::nullopt;
  }
}

void write_output(const Options& options, const std::string& text) {
  write_whole(options.output, text);
}

}  // namespace muster
