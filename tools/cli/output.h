#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace muster {

/// Standard output, or a file whose earlier contents stay whole unless `finish` is reached. It
/// throws `std::system_error`.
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
  [[noreturn]] void fail() const;

  std::string path_;
  std::filesystem::path target_;
  /// Empty if the target is written in place.
  std::filesystem::path draft_;
  std::FILE* file_ = stdout;
};

inline void write_whole(const std::string& path, std::string_view text) {
  Output output(path);
  output.write(text);
  output.finish();
}

}  // namespace muster
