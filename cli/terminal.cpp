#include "cli/terminal.h"

#include <unistd.h>

#include <iostream>

#include "cli/signals.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

void clear_screen() {
  std::cout << (isatty(STDOUT_FILENO) == 1 ? kClearScreen : "\n") << std::flush;
  clear_screen_on_signal(nullptr);
}

std::optional<std::string> read_typed_line() {
  std::string line;
  if (!std::getline(std::cin, line) || trimmed(line) == "quit") return std::nullopt;
  return line;
}

}  // namespace

Terminal::~Terminal() {
  if (secret_page_) clear_screen();
}

std::optional<std::string> Terminal::ask(const Page& page) {
  if (page.starts_afresh) {
    clear_screen();
    secret_page_.reset();
  }
  if (page.is_secret || secret_page_) {
    auto shown = std::make_unique<const std::string>(page.text + page.prompt);
    if (isatty(STDOUT_FILENO) == 1) clear_screen_on_signal(shown.get());
    secret_page_ = std::move(shown);
  }
  if (!(std::cout << page.text << page.prompt << std::flush)) return std::nullopt;
  std::optional<std::string> line = read_typed_line();
  if (line && isatty(STDIN_FILENO) == 0) std::cout << printable(*line) << "\n";
  return line;
}

bool script_has_more() { return isatty(STDIN_FILENO) == 0 && std::cin.rdbuf()->in_avail() > 0; }

bool players_would_retry(const std::string& failure) {
  if (isatty(STDIN_FILENO) == 0) return false;
  std::cout
      << printable(failure)
      << "\nPut that right and press Enter to try again, or type 'quit' to give up this step. "
      << std::flush;
  return read_typed_line().has_value();
}

}  // namespace muster
