#pragma once

#include <memory>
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
  /// A side's secrets are not left on a shared screen, by this or by a signal.
  ~Terminal();

  /// Gives nothing once the players have typed `quit`, or closed the input.
  std::optional<std::string> ask(const Page& page);

 private:
  /// The last page, if secrets have been shown since the screen was cleared.
  std::unique_ptr<const std::string> secret_page_;
};

/// Tells players at a terminal that a step is not saved, and waits for them to mend the cause.
bool players_would_retry(const std::string& failure);

/// Whether the input is a file or a pipe, and the next line is there already.
bool script_has_more();

}  // namespace muster
