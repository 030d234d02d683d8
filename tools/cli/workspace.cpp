#include "tools/cli/workspace.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include "runtime/ir/describe.h"

namespace muster {

namespace fs = std::filesystem;

Library open_library(const Options& options) {
  std::vector<fs::path> folders(options.search_path.begin(), options.search_path.end());
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has started.
  const char* variable = std::getenv("MUSTER_PATH");
  std::istringstream listed(variable == nullptr ? "" : variable);
  for (std::string folder; std::getline(listed, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  const fs::path shipped = Library::identity(program.parent_path() / "../share/muster/rulesets");
  // Messages then give the short path of a ruleset that lies under the working folder.
  const fs::path near = shipped.lexically_relative(fs::current_path(error));
  folders.push_back(near.empty() || *near.begin() == ".." ? shipped : near);
  return Library(folders);
}

void print_diagnostics(Library& library, const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    fmt::print(stderr, "{}", render(library.sources(), diagnostic));
  }
}

Compilation compile_to_play(const Request& request, Library& library) {
  Compilation compilation = compile(request, library);
  print_diagnostics(library, compilation.diagnostics);
  if (compilation.program && compilation.unplayable) {
    print_diagnostics(library, {*compilation.unplayable});
    compilation.program.reset();
  }
  return compilation;
}

void print_fault(Library& library, const ir::Program& program, std::vector<Diagnostic> reasons,
                 const Fault& fault, uint64_t seed) {
  for (Diagnostic& reason : reasons) {
    reason.message = fmt::format("In game {} of seed {}, {} {}: {}", fault.game, seed,
                                 fault.turn == 0 ? "during" : "on",
                                 ir::describe_turn(program, fault.turn), reason.message);
  }
  print_diagnostics(library, reasons);
}

void write_output(const Options& options, const std::string& text) {
  const auto failure = [&](const std::string& name) {
    return std::system_error(errno, std::generic_category(), "cannot write " + name);
  };
  if (options.output.empty()) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
      throw failure("the results");
    }
    return;
  }
  // A device or a pipe cannot be replaced, and has no earlier contents to keep.
  std::error_code error;
  const bool in_place =
      fs::exists(options.output, error) && !fs::is_regular_file(options.output, error);
  const fs::path target = in_place ? fs::path(options.output) : Library::identity(options.output);
  const fs::path draft =
      in_place ? target : fs::path(fmt::format("{}.{}.part", target.string(), getpid()));
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (file && (in_place || std::rename(draft.c_str(), target.c_str()) == 0)) return;
  const int cause = errno;
  if (!in_place) fs::remove(draft, error);
  errno = cause;
  throw failure("'" + options.output + "'");
}

}  // namespace muster
