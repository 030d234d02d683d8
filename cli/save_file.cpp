#include "cli/save_file.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>

#include "cli/output.h"
#include "cli/terminal.h"
#include "compiler/source/diagnostics.h"

namespace muster {
namespace {

/// Where the file system has no locks, a second umpire is still noticed at the next save.
bool take_lock(const Descriptor& file) {
  return flock(file.number(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool is_file_at(const Descriptor& file, const std::string& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(file.number(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

std::tuple<int64_t, int64_t, int64_t> stamp_of(const Descriptor& file) {
  struct stat status{};
  fstat(file.number(), &status);
  return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

/// Gives the name that it found free.
std::string write_beside(const std::filesystem::path& path, std::string_view text) {
  for (int number = 2;; ++number) {
    std::string name = std::filesystem::path(path).replace_extension(
        fmt::format("{}{}", number, path.extension().string()));
    if (access(name.c_str(), F_OK) == 0) continue;
    Output output(name);
    output.write(text);
    if (output.finish_as_new()) return name;
  }
}

}  // namespace

SaveFile::SaveFile(std::string path) : path_(std::move(path)) {
  // The other umpire may replace the file, and so unlock it, between the opening and the locking.
  while (would_replace_file(path_) && !is_file_at(locked_, path_)) {
    // NFS gives this lock only to a writer.
    locked_ = Descriptor(open(path_.c_str(), O_RDWR | O_CLOEXEC));
    if (!locked_) locked_ = Descriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    if (!locked_) return;
    if (!take_lock(locked_)) {
      throw Mistake(Code::Unwritable, {},
                    "'{}' is open in another 'muster play'. Quit that one, or play a copy by "
                    "naming another file with --save.",
                    path_);
    }
    stamp_ = stamp_of(locked_);
  }
}

bool SaveFile::has_been_changed() const {
  return would_replace_file(path_) && (!is_file_at(locked_, path_) || stamp_of(locked_) != stamp_);
}

void SaveFile::replace(std::string_view text) {
  Output output(path_);
  output.write(text);
  Descriptor next = Descriptor::copy_of(output.descriptor().number());
  if (!next) throw Unwritable(path_);
  take_lock(next);
  bool is_saved = false;
  if (!locked_) {
    is_saved = output.finish_as_new();
  } else if (!has_been_changed()) {
    output.finish();
    is_saved = true;
  }
  if (!is_saved) {
    throw Mistake(Code::Unwritable, {},
                  "Another program has written '{0}', which has been left as it is. This game is "
                  "now in '{1}'. Go on with 'muster play {1}'.",
                  path_, write_beside(path_, text));
  }
  locked_ = std::move(next);
  stamp_ = stamp_of(locked_);
}

void SaveFile::write(std::string_view text) {
  for (;;) {
    try {
      replace(text);
      return;
    } catch (const Unwritable& unwritable) {
      if (!locked_ || !players_would_retry(unwritable.message)) throw;
    }
  }
}

}  // namespace muster
