#include "cli/terminal.h"

#include <unistd.h>

#include <iostream>

#include "compiler/source/text.h"

namespace muster {
namespace {

void clear_screen() {
  // The third sequence empties the terminal's scrollback too.
  std::cout << (isatty(STDOUT_FILENO) == 1 ? "\033[H\033[2J\033[3J" : "\n");
}

}  // namespace

Terminal::~Terminal() {
  if (shows_secrets_) clear_screen();
}

std::optional<std::string> Terminal::ask(const Page& page) {
  if (page.starts_afresh) clear_screen();
  shows_secrets_ = page.is_secret;
  std::cout << page.text << page.prompt << std::flush;
  std::string line;
  if (!std::cout || !std::getline(std::cin, line) || trimmed(line) == "quit") return std::nullopt;
  if (isatty(STDIN_FILENO) == 0) std::cout << printable(line) << "\n";
  return line;
}

}  // namespace muster
