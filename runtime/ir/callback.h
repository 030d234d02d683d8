#pragma once

#include <concepts>
#include <utility>

namespace muster {

template <class Signature>
class Callback;

/// Refers to a lambda, and must not outlive it. Calling it takes one frame where a `std::function`
/// can take four, which matters on a browser's small stack.
template <class Result, class... Arguments>
class Callback<Result(Arguments...)> {
 public:
  template <std::invocable<Arguments...> Code>
  Callback(const Code& code)
      : code_(&code), call_([](const void* held, Arguments... arguments) -> Result {
          return (*static_cast<const Code*>(held))(std::forward<Arguments>(arguments)...);
        }) {}

  [[gnu::always_inline]] Result operator()(Arguments... arguments) const {
    return call_(code_, std::forward<Arguments>(arguments)...);
  }

 private:
  const void* code_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace muster
