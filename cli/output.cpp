#include "cli/output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <iostream>
#include <utility>

#include "compiler/source/diagnostics.h"
#include "native/disk.h"

namespace muster {

namespace fs = std::filesystem;

Unwritable::Unwritable(const std::string& path)
    : std::system_error(errno, std::generic_category()),
      message(fmt::format("{} cannot be written: {}.",
                          path.empty() ? "The output" : "'" + path + "'", code().message())) {}

void demand_standard_output_written() {
  if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw Unwritable("");
}

Output::Output(std::string path) : path_(std::move(path)) {
  if (path_.empty()) return;
  // A device or a pipe cannot be replaced, and has no earlier contents to keep.
  std::error_code error;
  const bool in_place = fs::exists(path_, error) && !fs::is_regular_file(path_, error);
  target_ = in_place ? fs::path(path_) : fs::path(native::Disk().identity_of(path_));
  if (!in_place) draft_ = fmt::format("{}.{}.part", target_.string(), getpid());
  // Renaming would get round a file's protection.
  if (fs::exists(target_, error) && access(target_.c_str(), W_OK) != 0) throw Unwritable(path_);
  // A link that was left in the draft's place would send the text elsewhere.
  if (!in_place) fs::remove(draft_, error);
  file_ = std::fopen((in_place ? target_ : draft_).c_str(), in_place ? "wb" : "wbx");
  if (file_ == nullptr) throw Unwritable(path_);
  if (!in_place && fs::exists(target_, error))
    fs::permissions(draft_, fs::status(target_, error).permissions(), error);
}

Output::~Output() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  std::error_code error;
  if (!draft_.empty()) fs::remove(draft_, error);
}

void Output::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_) != text.size() || std::fflush(file_) != 0)
    throw Unwritable(path_);
}

void Output::finish() {
  if (path_.empty()) return;
  if (!draft_.empty() && fsync(fileno(file_)) != 0) throw Unwritable(path_);
  if (std::fclose(std::exchange(file_, nullptr)) != 0) throw Unwritable(path_);
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) throw Unwritable(path_);
  draft_.clear();
}

}  // namespace muster
