#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace muster::testing {

/// A number that the environment can change, to make a random test longer.
inline uint32_t from_environment(const char* name, uint32_t usual) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? usual : std::stoul(value);
}

}  // namespace muster::testing
