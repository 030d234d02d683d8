#include "cli/signals.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace muster {
namespace {

/// `timeout` signals a command and then its group, and a wrapper can pass on a Ctrl-C that the
/// command has had already. So signals as close as this are one request.
constexpr int64_t kEchoMilliseconds = 500;
constexpr int64_t kNotInterrupted = -1;

struct Arrangements {
  std::atomic<bool> defers_interrupt = false;
  std::atomic<int64_t> interrupted_at = kNotInterrupted;
  std::atomic<bool> has_draft = false;
  std::array<char, PATH_MAX> draft{};
  std::atomic<const std::string*> secret_page = nullptr;
};

// A signal handler can reach nothing but a global.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
constinit Arrangements arranged;

int64_t milliseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t{now.tv_sec} * 1000) + (now.tv_nsec / 1'000'000);
}

void show_from_handler(std::string_view text) {
  for (ssize_t size = 0; !text.empty(); text.remove_prefix(size)) {
    size = write(STDOUT_FILENO, text.data(), text.size());
    if (size <= 0) return;
  }
}

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  // A handler that raises its own signal has it delivered at once.
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(signal, &action, nullptr);
}

void raise_uncaught(int signal) {
  set_handler(signal, SIG_DFL);
  std::raise(signal);
}

void on_fatal_signal(int signal) {
  if (signal == SIGINT && arranged.defers_interrupt) {
    const int64_t now = milliseconds_now();
    int64_t first = kNotInterrupted;
    if (arranged.interrupted_at.compare_exchange_strong(first, now)) return;
    if (now - first < kEchoMilliseconds) return;
  }
  if (arranged.has_draft) unlink(arranged.draft.data());
  if (arranged.secret_page != nullptr) show_from_handler(kClearScreen);
  raise_uncaught(signal);
  // The first process of a container is spared signals that it does not catch.
  _exit(128 + signal);
}

void on_suspension(int signal) {
  const int earlier_error = errno;
  const std::string* page = arranged.secret_page;
  if (page != nullptr) show_from_handler(kClearScreen);
  raise_uncaught(signal);
  set_handler(signal, on_suspension);
  if (page != nullptr && tcgetpgrp(STDOUT_FILENO) == getpgrp()) show_from_handler(*page);
  errno = earlier_error;
}

void catch_unless_ignored(int signal, void (*handler)(int)) {
  struct sigaction inherited{};
  sigaction(signal, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN) set_handler(signal, handler);
}

}  // namespace

void catch_signals() {
  // The write then fails instead, and there is a message that says why.
  set_handler(SIGPIPE, SIG_IGN);
  set_handler(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU})
    catch_unless_ignored(signal, on_fatal_signal);
  catch_unless_ignored(SIGTSTP, on_suspension);
}

void defer_interrupt() { arranged.defers_interrupt = true; }

bool was_interrupted() { return arranged.interrupted_at != kNotInterrupted; }

void die_if_interrupted() {
  if (was_interrupted()) raise_uncaught(SIGINT);
}

void remove_on_signal(const std::string& path) {
  arranged.has_draft = false;
  if (path.empty() || path.size() >= arranged.draft.size()) return;
  arranged.draft.at(path.copy(arranged.draft.data(), path.size())) = '\0';
  arranged.has_draft = true;
}

void clear_screen_on_signal(const std::string* page) { arranged.secret_page = page; }

}  // namespace muster
