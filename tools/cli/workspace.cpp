#include "tools/cli/workspace.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "compiler/source/limits.h"
#include "tools/cli/output.h"

namespace muster {

namespace fs = std::filesystem;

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
  print_diagnostics(sources, {{.span = span, .message = mistake.diagnostic.message}});
}

SharedRules compile_rules(const Options& options, const Request& request) {
  const SharedRules rules = std::make_shared<CompiledRules>(
      request, open_library(options), jit::Options{options.widest_vector, options.assembly});
  print_diagnostics(rules->sources(), rules->compilation().diagnostics);
  return rules->is_sound() ? rules : nullptr;
}

SharedRules compile_to_play(const Options& options, const Request& request) {
  SharedRules rules = compile_rules(options, request);
  if (!rules) return nullptr;
  const std::optional<Diagnostic>& unplayable = rules->compilation().unplayable;
  if (unplayable) print_diagnostics(rules->sources(), {*unplayable});
  return unplayable ? nullptr : rules;
}

Span read_whole(Sources& sources, const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::string block(size_t{1} << 16U, '\0'); file && text.size() <= limits::kStoredBytes;) {
    file.read(block.data(), std::ssize(block));
    text.append(block, 0, file.gcount());
  }
  if (text.size() > limits::kStoredBytes) {
    throw Mistake({}, "'{}' is larger than {} MB.", path, limits::kStoredBytes >> 20U);
  }
  if (!file.eof()) {
    throw Mistake({}, "'{}' cannot be read: {}.", path, std::generic_category().message(errno));
  }
  return sources.add(path, std::move(text));
}

void write_output(const Options& options, const std::string& text) {
  write_whole(options.output, text);
}

}  // namespace muster
