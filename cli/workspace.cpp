#include "cli/workspace.h"

#include <fmt/format.h>

#include <filesystem>
#include <random>
#include <system_error>

#include "cli/output.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "native/accelerators.h"
#include "native/disk.h"
#include "native/platform.h"
#include "services/play/from_here.h"
#include "services/play/saved_game.h"

namespace muster {

namespace fs = std::filesystem;

namespace {

SharedRules compile_from_saved_game(const Options& options, const Request& request) {
  demand_output_is_not(options, options.from);
  const std::unique_ptr<Session> session = open_saved_game(options, options.from);
  try {
    SharedRules rules = rules_from_here(*session, viewer_of(options, *session->rules()), request,
                                        options.game.seed);
    rules->demand_sound();
    // The rules' own warnings were given when the game began.
    for (const Diagnostic& warning : rules->compilation().diagnostics) {
      if (warning.span.file >= 0 &&
          is_among(rules->sources().name(warning.span), {"--ask", "--given"}))
        print_diagnostics(rules->sources(), {warning});
    }
    return rules;
  } catch (const Mistake& mistake) {
    if (!request.asks.empty()) throw;
    throw in_option("--given", request.given, mistake);
  }
}

}  // namespace

Platform platform_for(const Options& options) {
  Platform platform = native::platform(options.search_path, {options.widest_vector});
  std::string& shipped = platform.search_path.back();
  // Messages then give the short path of a shipped ruleset that lies under the working folder.
  std::error_code error;
  const fs::path near = fs::path(shipped).lexically_relative(fs::current_path(error));
  if (!near.empty() && *near.begin() != "..") shipped = near;
  return platform;
}

void print_diagnostics(const Sources& sources, const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    print_message(render(sources, diagnostic));
  }
}

JobFailure in_option(const std::string& option, const std::string& value, const Mistake& mistake) {
  const auto sources = std::make_shared<Sources>();
  const Span span = sources->add(option, value);
  return {sources,
          {{.code = Code::BadOption, .span = span, .message = mistake.diagnostic.message}}};
}

void demand_output_is_not(const Options& options, const std::string& input) {
  std::error_code error;
  if (!options.output.empty() && fs::equivalent(options.output, input, error)) {
    throw Mistake(Code::Unwritable, {},
                  "'{}' is one of the files that this reads, and has been left as it is. Give "
                  "--output another name.",
                  options.output);
  }
}

void demand_output_apart(const Options& options, const Bundle& read) {
  for (const Bundle::File& file : read.files) demand_output_is_not(options, file.path);
}

SharedRules sound_rules(const Options& options, const Request& request) {
  SharedRules rules = compile_rules(platform_for(options), request);
  rules->demand_sound();
  print_diagnostics(rules->sources(), rules->compilation().diagnostics);
  demand_output_apart(options, rules->bundle());
  return rules;
}

SharedRules rules_to_play(const Options& options, const Request& request) {
  if (!options.from.empty()) return compile_from_saved_game(options, request);
  SharedRules rules = sound_rules(options, request);
  rules->demand_playable();
  return rules;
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
      if (native::Disk().is_under(entry.path(), path)) {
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
  return sources.add(path, native::read_from_disk(path, limits::kStoredBytes, {}));
}

GameId game_for_players(const Options& options) {
  return {options.has_seed ? options.game.seed : std::random_device()(), options.game.number};
}

std::unique_ptr<Session> open_saved_game(const Options& options, const std::string& path) {
  const auto sources = std::make_shared<Sources>();
  try {
    return load_game(*sources, read_whole(*sources, path),
                     native::accelerators({options.widest_vector}));
  } catch (const Mistake& mistake) {
    throw JobFailure(sources, {mistake.diagnostic});
  }
}

Viewer viewer_of(const Options& options, const CompiledRules& rules) {
  try {
    return options.as_side.empty() ? Viewer() : rules.side_named(options.as_side);
  } catch (const Mistake& mistake) {
    throw in_option("--as", options.as_side, mistake);
  }
}

void write_output(const Options& options, const std::string& text) {
  write_whole(options.output, text);
}

}  // namespace muster
