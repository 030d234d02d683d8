#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "compiler/source/sources.h"

namespace muster {

/// What the compiler found each name in one file to mean. Only an editor needs this, so nothing is
/// kept until a file is followed.
class References {
 public:
  void follow(int32_t file) { file_ = file; }
  bool follows(Span use) const { return file_ >= 0 && use.file == file_; }
  void note(Span use, Span declaration) {
    if (follows(use) && declaration.file >= 0) found_[use].insert(declaration);
  }

  /// For the name at an offset. It has several meanings if its code is used in several settings.
  std::vector<Span> declarations_at(size_t offset) const;

 private:
  int32_t file_ = -1;
  std::map<Span, std::set<Span>> found_;
};

}  // namespace muster
