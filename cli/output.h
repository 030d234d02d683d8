#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "cli/descriptor.h"

namespace muster {

class Unwritable : public std::system_error {
 public:
  /// Takes the reason from `errno`. An empty path is standard output.
  explicit Unwritable(const std::string& path);

  std::string message;
};

/// A stream, or a file whose earlier contents stay whole unless `finish` is reached. Links are
/// followed and kept. It throws `Unwritable`.
class Output {
 public:
  /// An empty path is standard output.
  explicit Output(std::string path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  /// The text has left the process when this returns, for whoever reads a pipe.
  void write(std::string_view text);
  /// A file then survives a power cut.
  void finish();
  /// Gives false, and changes nothing, if a file has the name already.
  bool finish_as_new();

  const Descriptor& descriptor() const { return file_; }

 private:
  void open_draft();
  void remove_draft();
  void close_file();
  void sync_folder() const;

  std::string path_;
  std::filesystem::path target_;
  /// Empty if the target is written in place.
  std::filesystem::path draft_;
  Descriptor file_;
};

/// Whether an `Output` would take the place of a file that is there.
bool would_replace_file(const std::string& path);
/// Throws `Unwritable` now, for a file that would be refused only after a long job.
void demand_writable(const std::string& path);
/// For what was printed without an `Output`.
void demand_standard_output_written();

inline void write_whole(const std::string& path, std::string_view text) {
  Output output(path);
  output.write(text);
  output.finish();
}

/// To standard error. It never throws, since results matter more than a message about them.
void print_message(std::string_view text);

}  // namespace muster
