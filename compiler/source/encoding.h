#pragma once

#include <string>

namespace muster {

/// Turns UTF-16 and Windows-1252 into UTF-8. Anything else is left for the reader to refuse, at the
/// byte that is wrong.
std::string as_utf8(const std::string& bytes);

}  // namespace muster
