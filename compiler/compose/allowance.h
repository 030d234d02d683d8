#pragma once

#include <string_view>

#include "compiler/source/sources.h"

namespace muster {

/// Counts the text that one compilation takes in, before anything has parsed it. Past a limit,
/// these throw `Abandoned`.
class Allowance {
 public:
  void admit_file(std::string_view name, std::string_view text, Span asked_at);
  void admit_text(std::string_view name, std::string_view text, Span asked_at);

 private:
  size_t files_ = 0;
  size_t bytes_ = 0;
  size_t words_ = 0;
};

}  // namespace muster
