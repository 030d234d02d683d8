#include "cli/output.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdio>
#include <iostream>
#include <optional>
#include <tuple>
#include <utility>

#include "cli/signals.h"

namespace muster {

namespace fs = std::filesystem;

namespace {

/// As many as Linux follows.
constexpr int kMostLinks = 40;
/// It leaves room in a file's name for the draft's ending.
constexpr size_t kLongestDraftStem = 200;

/// Where a path leads.
struct Destination {
  fs::path path;
  /// A device, a pipe or an open descriptor cannot be replaced, and is written in place.
  bool is_stream = false;
  /// Opening one of the program's own descriptors again would lose its place in the file.
  std::optional<int> descriptor;
};

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

Destination destination_of(const std::string& path) {
  if (path.empty()) return {{}, true, STDOUT_FILENO};
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) throw Unwritable(path);
  std::error_code error;
  fs::path target = path;
  for (int links = 0; links < kMostLinks && fs::is_symlink(target, error); ++links) {
    const fs::path folder = fs::canonical(folder_of(target), error);
    if (folder.string().starts_with("/proc/") && folder.filename() == "fd") {
      if (folder != fs::canonical("/proc/self/fd", error)) return {target, true, {}};
      return {target, true, std::stoi(target.filename())};
    }
    target = folder / fs::read_symlink(target, error);
  }
  return {target, exists && !S_ISREG(status.st_mode), {}};
}

}  // namespace

Unwritable::Unwritable(const std::string& path)
    : std::system_error(errno, std::generic_category()),
      message(fmt::format("{} cannot be written: {}.",
                          path.empty() ? "The output" : "'" + path + "'", code().message())) {}

bool would_replace_file(const std::string& path) {
  std::error_code error;
  return !destination_of(path).is_stream && fs::exists(path, error);
}

void demand_writable(const std::string& path) {
  // Opening and closing a pipe would tell its reader that there is no more.
  std::error_code error;
  if (!destination_of(path).is_stream || fs::is_directory(path, error)) const Output trial(path);
}

void demand_standard_output_written() {
  if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw Unwritable("");
}

void print_message(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

Output::Output(std::string path) : path_(std::move(path)) {
  const Destination destination = destination_of(path_);
  target_ = destination.path;
  if (destination.descriptor) {
    demand_standard_output_written();
    file_ = Descriptor::copy_of(*destination.descriptor);
  } else if (destination.is_stream) {
    file_ = Descriptor(open(target_.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC));
  } else {
    open_draft();
  }
  if (!file_) throw Unwritable(path_);
}

void Output::open_draft() {
  struct stat earlier{};
  const bool replaces = stat(target_.c_str(), &earlier) == 0;
  // Renaming would get round a file's protection.
  if (replaces && access(target_.c_str(), W_OK) != 0) return;
  const std::string name = target_.filename();
  const std::string stem = name.size() > kLongestDraftStem ? "muster" : name;
  // Processes of two containers can have one number, so a draft that is there may be in use.
  for (int number = getpid(); !file_; ++number) {
    draft_ = folder_of(target_) / fmt::format("{}.{}.part", stem, number);
    remove_on_signal(draft_);
    file_ = Descriptor(
        open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666));
    if (!file_) remove_on_signal("");
    if (!file_ && errno != EEXIST) return;
  }
  if (!replaces) return;
  // Only root can give a file away, but a member can give it to the group.
  if (fchown(file_.number(), earlier.st_uid, earlier.st_gid) != 0)
    std::ignore = fchown(file_.number(), static_cast<uid_t>(-1), earlier.st_gid);
  fchmod(file_.number(), earlier.st_mode & 0777U);
}

Output::~Output() { remove_draft(); }

void Output::remove_draft() {
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  remove_on_signal("");
  draft_.clear();
}

void Output::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t size = ::write(file_.number(), text.data(), text.size());
    if (size < 0 && !file_.may_retry(POLLOUT)) throw Unwritable(path_);
    if (size > 0) text.remove_prefix(size);
  }
}

void Output::close_file() {
  if ((!draft_.empty() && fsync(file_.number()) != 0) || !file_.close()) throw Unwritable(path_);
}

void Output::sync_folder() const {
  // Not every folder can be opened, and not every file system can sync one.
  const Descriptor folder(open(folder_of(target_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder && fsync(folder.number()) != 0 && errno != EINVAL) throw Unwritable(path_);
}

void Output::finish() {
  if (file_) close_file();
  if (draft_.empty()) return;
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) throw Unwritable(path_);
  remove_on_signal("");
  draft_.clear();
  sync_folder();
}

bool Output::finish_as_new() {
  close_file();
  if (draft_.empty()) return true;
  // Unlike renaming, linking never replaces a file. A memory stick may have no links, though.
  if (link(draft_.c_str(), target_.c_str()) == 0) {
    remove_draft();
    sync_folder();
    return true;
  }
  if (access(target_.c_str(), F_OK) == 0) return false;
  finish();
  return true;
}

}  // namespace muster
