// The Language Server Protocol.
#pragma once

#include <functional>
#include <istream>
#include <string_view>

#include "compiler/compose/library.h"

namespace muster::lsp {

struct Connection {
  std::istream* input;
  /// Throws `std::system_error` if it cannot.
  std::function<void(std::string_view)> write;
  std::function<Library()> open_library;
};

/// Answers until the input ends or says to exit. Returns whether it was shut down in good order.
bool serve(const Connection& connection);

}  // namespace muster::lsp
