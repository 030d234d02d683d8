#pragma once

#include <string>
#include <string_view>

namespace muster {

/// XXH3's 128 bits in hexadecimal. It catches accidents, and is no defence against forgery.
std::string digest_of(std::string_view text);

}  // namespace muster
