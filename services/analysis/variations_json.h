#pragma once

#include "services/analysis/variations.h"
#include "services/formats/json.h"

namespace muster {

Json left_out_as_json(const std::vector<LeftOut>& left_out);

}  // namespace muster
