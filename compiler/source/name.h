#pragma once

#include <string>

#include "compiler/source/sources.h"

namespace muster {

/// A word or a cell, with its place.
struct Name {
  std::string text;
  Span span;

  explicit operator bool() const { return !text.empty(); }
};

}  // namespace muster
