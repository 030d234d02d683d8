#include "compiler/lower/model/storage.h"

#include <algorithm>

#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {

void Storage::reserve_slots(int64_t count, Span span) {
  if (slots_ + count > limits::kSlots) {
    throw Mistake(Code::Limit, span, "With this, a game has more than {} values to keep track of.",
                  with_commas(limits::kSlots));
  }
  slots_ += count;
}

int32_t Storage::add_variable(ir::Variable variable, Span span) {
  reserve_slots(variable.size(), span);
  return ir::append(program_.variables, std::move(variable));
}

int32_t Storage::add_flag(std::string name, Span span) {
  return add_variable({.name = std::move(name), .range = ir::Range::yes_or_no(), .initial = {0}},
                      span);
}

int32_t Storage::column(const std::string& name, std::vector<int32_t> values) {
  const auto [entry, is_new] = columns_.try_emplace({name, values}, program_.columns.size());
  if (is_new) program_.columns.push_back({name, std::move(values)});
  return entry->second;
}

int32_t Storage::dice(const std::string& name, const std::vector<std::vector<int32_t>>& faces,
                      const std::vector<std::string>& words) {
  const auto known = std::ranges::find(program_.dice, name, &ir::Dice::name);
  return known == program_.dice.end() ? ir::append(program_.dice, {name, faces, words})
                                      : static_cast<int32_t>(known - program_.dice.begin());
}

int32_t Storage::fault(std::string before, int32_t format, std::string after) {
  return ir::append(program_.faults, {.parts = {{std::move(before), format}, {std::move(after)}}});
}

}  // namespace muster
