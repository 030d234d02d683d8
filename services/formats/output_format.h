#pragma once

#include <cstdint>

namespace muster {

enum class OutputFormat : uint8_t { AsText, AsJson, AsCsv, AsHtml };

}  // namespace muster
