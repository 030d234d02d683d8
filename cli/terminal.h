#pragma once

#include <optional>
#include <string>

#include "services/umpire/screen.h"

namespace muster {

/// Shows an umpire's pages, and reads what the players type.
class Terminal {
 public:
  Terminal() = default;
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  /// A side's secrets are not left on a shared screen.
  ~Terminal();

  /// Gives nothing once the players have typed `quit`, or closed the input.
  std::optional<std::string> ask(const Page& page);

 private:
  bool shows_secrets_ = false;
};

}  // namespace muster
