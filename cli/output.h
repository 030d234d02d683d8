#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace muster {

class Unwritable : public std::system_error {
 public:
  /// Takes the reason from `errno`. An empty path is standard output.
  explicit Unwritable(const std::string& path);

  std::string message;
};

/// Standard output, or a file whose earlier contents stay whole unless `finish` is reached. It
/// throws `Unwritable`.
class Output {
 public:
  /// An empty path is standard output.
  explicit Output(std::string path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  /// The text has left the process when this returns, for whoever reads a pipe.
  void write(std::string_view text);
  void finish();

 private:
  std::string path_;
  std::filesystem::path target_;
  /// Empty if the target is written in place.
  std::filesystem::path draft_;
  std::FILE* file_ = stdout;
};

/// For what was printed without an `Output`.
void demand_standard_output_written();

inline void write_whole(const std::string& path, std::string_view text) {
  Output output(path);
  output.write(text);
  output.finish();
}

}  // namespace muster
