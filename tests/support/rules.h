// Compiling and playing rules from a test.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compiler/compilation.h"
#include "runtime/batch/simulator.h"

namespace muster::testing {

using FileTexts = std::map<std::string, std::string>;

std::filesystem::path project_root();
std::string read_file(const std::filesystem::path& path);
/// The files under a folder of the project that have the extension, relative to its root.
std::vector<std::string> files_under(const std::string& folder, const std::string& extension);
/// A name for a test that is about a file.
std::string test_name(const std::string& path);

/// A compilation, with the sources that it points into.
class Rules {
 public:
  /// The files exist only in memory. Paths are taken from the project's root.
  explicit Rules(const Request& request, const FileTexts& files = {});
  static Rules from_text(const std::string& text, Request request = {});

  const Compilation& compilation() const { return compilation_; }
  /// Throws the messages if there is none.
  const ir::Program& program() const;
  /// The diagnostics as a user sees them.
  const std::string& messages() const { return messages_; }
  Sources& sources() { return library_.sources(); }

 private:
  Library library_;
  Compilation compilation_;
  std::string messages_;
};

/// The numbers of a measure and of its subject, which is named by its start.
std::pair<int32_t, int32_t> find_result(const ir::Program& program, const std::string& measure,
                                        const std::string& subject = "");

const Counts& counts_of(const ir::Program& program, const Simulation& simulation,
                        const std::string& measure, const std::string& subject = "");

}  // namespace muster::testing
