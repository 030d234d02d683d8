// Running the built program, as a user would.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace muster::testing {

/// A folder that is removed afterwards.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  /// Gives the file's path.
  std::string write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

struct Finished {
  int status;
  std::string out;
  std::string err;
};

class Command {
 public:
  /// It runs in the project's root unless a folder is given. Standard error can be a terminal.
  explicit Command(std::vector<std::string> arguments, const std::filesystem::path& folder = {},
                   const std::string& terminal = "");

  void interrupt() const;
  Finished wait();

 private:
  Scratch outputs_;
  pid_t process_ = 0;
};

inline Finished run_muster(std::vector<std::string> arguments,
                           const std::filesystem::path& folder = {}) {
  return Command(std::move(arguments), folder).wait();
}

}  // namespace muster::testing
