#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace muster {

/// Owns a file descriptor, or none if it is negative.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  /// It shares the other's position and locks.
  static Descriptor copy_of(int number) { return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, 0)); }

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }
  /// Some file systems report a failed write only now.
  bool close() { return ::close(std::exchange(number_, -1)) == 0; }

  /// After a read or a write has failed, says whether to repeat it. It waits for a pipe that
  /// another program has made non-blocking.
  bool may_retry(decltype(pollfd::events) ready) const {
    if (errno != EAGAIN) return errno == EINTR;
    pollfd wanted{number_, ready, 0};
    return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
  }

 private:
  int number_;
};

}  // namespace muster
