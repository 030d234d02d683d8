#include "runtime/jit/uniformity.h"

namespace muster::jit {

using ir::Op;

IndexParts split_index(const ir::Function& function, const std::vector<bool>& varying,
                       ir::Value index) {
  if (!varying[index.index]) return {.shared = index};
  const std::vector<ir::Value>& terms = function[index].operands;
  if (function[index].op == Op::Add && !varying[terms[0].index]) return {terms[0], terms[1]};
  if (function[index].op == Op::Add && !varying[terms[1].index]) return {terms[1], terms[0]};
  return {.own = index};
}

}  // namespace muster::jit
