// `new`, `fmt` and `lsp`.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "compiler/source/text.h"
#include "tools/authoring/formatter.h"
#include "tools/authoring/starter.h"
#include "tools/cli/output.h"
#include "tools/cli/workspace.h"
#include "tools/lsp/server.h"

namespace muster {

namespace fs = std::filesystem;

Status new_command(const Options& options) {
  std::error_code error;
  if (!options.output.empty() && fs::exists(options.output, error)) {
    print_diagnostics(
        {}, {Mistake(Code::Unwritable, {}, "'{}' is there already, and has been left as it is.",
                     options.output)
                 .diagnostic});
    return kFailed;
  }
  const SharedRules system = compile_rules(options, {.ruleset = options.from});
  if (!system) return kFailed;
  // The new file finds a system of the author's own from its folder, and not from this one.
  const fs::path path = options.output.empty() ? "new scenario.rules" : options.output;
  fs::path name = options.from;
  if (fs::exists(name, error) || fs::exists(options.from + ".rules", error)) {
    name = fs::proximate(fs::absolute(name), fs::absolute(path).parent_path());
  }
  const auto compile_text = [&](const std::string& text, const Options& own) {
    Library library = open_library(own);
    library.provide(path, text);
    return std::make_shared<const CompiledRules>(Request{.ruleset = path.string()},
                                                 std::move(library));
  };
  // A system from outside the new file's folder still gets its starter, and then the advice.
  Options trusting = options;
  trusting.search_path.push_back(
      fs::absolute(system->bundle().files.front().path).parent_path().string());
  const std::string text = write_starter(*system, name.string(), [&](const std::string& draft) {
    return compile_text(draft, trusting);
  });
  write_output(options, text);
  const SharedRules made = compile_text(text, options);
  print_diagnostics(made->sources(), made->compilation().diagnostics);
  if (!made->is_sound() && !options.output.empty()) {
    fmt::print(stderr, "'{}' has been written, and needs this put right.\n",
               printable(options.output));
  }
  return made->is_sound() ? kDone : kFailed;
}

Status fmt_command(const Options& options) {
  Status status = kDone;
  for (const std::string& path : rulesets_under(options.paths)) {
    Library library = open_library(options);
    std::error_code error;
    if (!fs::is_regular_file(path, error)) {
      print_diagnostics(
          {}, {Mistake(Code::MissingFile, {}, "There is no file '{}'.", path).diagnostic});
      status = kFailed;
      continue;
    }
    const Compilation compilation = compile({.ruleset = path}, library);
    if (!compilation.program) {
      print_diagnostics(library.sources(), compilation.diagnostics);
      fmt::print(stderr, "{} has errors, and has been left as it is.\n", printable(path));
      status = kFailed;
      continue;
    }
    const Span text = library.opened(path)->text;
    const std::string tidy = formatted(library.sources(), text);
    if (tidy == library.sources().text(text)) continue;
    if (options.only_checks) status = kFailed;
    if (!options.only_checks) write_whole(library.sources().name(text), tidy);
    fmt::print("{} {}\n", options.only_checks ? "would format" : "formatted", printable(path));
  }
  return status;
}

Status lsp_command(const Options& options) {
  const auto write = [](std::string_view text) { write_whole("", text); };
  return lsp::serve({&std::cin, write, [&] { return open_library(options); }}) ? kDone : kFailed;
}

}  // namespace muster
