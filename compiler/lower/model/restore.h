#pragma once

#include <utility>

namespace muster {

/// Restores a variable when it goes out of scope.
template <class Held>
class Restore {
 public:
  Restore(Held& variable, Held value)
      : variable_(&variable), saved_(std::exchange(variable, std::move(value))) {}
  explicit Restore(Held& variable) : variable_(&variable), saved_(variable) {}
  Restore(const Restore&) = delete;
  Restore& operator=(const Restore&) = delete;
  ~Restore() { *variable_ = std::move(saved_); }

 private:
  Held* variable_;
  Held saved_;
};

}  // namespace muster
