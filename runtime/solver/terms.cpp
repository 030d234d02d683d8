// Making a machine of its own from the body of a loop.
#include <algorithm>

#include "runtime/solver/machine.h"
#include "runtime/solver/powers.h"

namespace muster::solver {

Machine::Code Machine::cut_term(int32_t from, const std::map<int32_t, ir::Op>& sums,
                                const std::set<int32_t>& constants, Effort& effort) {
  auto term = std::make_shared<Term>();
  Machine& body = term->machine;
  Code sum{.action = Action::Sum};
  Code stop{.action = Action::Stop};
  std::map<int32_t, int32_t> own{{kUnused, kUnused}, {kHistory, kHistory}};
  for (const auto& [cell, fold] : sums) {
    own[cell] = ir::append(body.initial, identity_of(fold));
    stop.table.push_back(own[cell]);
    sum.table.push_back(cell);
    term->folds.push_back(fold);
  }

  body.code.assign(code.begin() + from, code.end());
  code.resize(from);
  std::set<int32_t> written;
  for (const Code& each : body.code) written.insert(each.result);
  const auto renumber = [&](int32_t& cell) {
    const auto [entry, is_new] = own.try_emplace(cell);
    if (is_new) entry->second = ir::append(body.initial, initial[cell]);
    if (is_new && !written.contains(cell) && !constants.contains(cell)) {
      sum.table.push_back(cell);
      term->inputs.push_back(entry->second);
    }
    cell = entry->second;
  };
  for (Code& each : body.code) {
    for (int32_t* cell : {&each.result, &each.a, &each.b, &each.c}) renumber(*cell);
    std::ranges::for_each(each.table, renumber);
    if (each.can_jump()) each.target -= from;
  }
  body.code.push_back(std::move(stop));
  term->stations = body.stations(effort);
  sum.term = std::move(term);
  return sum;
}

}  // namespace muster::solver
