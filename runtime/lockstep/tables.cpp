#include "runtime/lockstep/tables.h"

#include <algorithm>
#include <iterator>

#include "runtime/ir/evaluate.h"

namespace muster::lockstep {

bool can_tabulate(const ir::Bands& bands, ir::Range values) {
  constexpr int64_t kMostEntries = 4096;
  return !values.may_be_none() && values.width() * std::ssize(bands.rows) <= kMostEntries;
}

int32_t Tables::add_words(const std::vector<int32_t>& values) {
  const auto start = static_cast<int32_t>(code_->word_tables.size());
  code_->word_tables.insert(code_->word_tables.end(), values.begin(), values.end());
  return start;
}

Tables::Table Tables::add(const Key& key, const std::vector<int32_t>& values) {
  if (!fits_a_byte(ir::range_of(values))) return known_[key] = {true, add_words(values)};
  const auto start = static_cast<int32_t>(code_->byte_tables.size());
  std::ranges::transform(values, std::back_inserter(code_->byte_tables), as_entry<int8_t>);
  return known_[key] = {false, start};
}

Tables::Table Tables::of(const ir::Instruction& instruction) {
  const ir::Program& program = *code_->program;
  const Key key{instruction.op, instruction.subject, instruction.detail, 0, 0};
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  if (instruction.op == ir::Op::Lookup)
    return add(key, program.columns[instruction.subject].values);
  const ir::Dice& dice = program.dice[instruction.subject];
  if (instruction.op == ir::Op::Total) return add(key, dice.totals());
  std::vector<int32_t> faces(dice.throws());
  for (int32_t number = 0; number < dice.throws(); ++number)
    faces[number] = dice.face(number, instruction.detail);
  return add(key, faces);
}

Tables::Table Tables::of_bands(int32_t bands, ir::Range values, int32_t dice) {
  const ir::Program& program = *code_->program;
  const Key key{ir::Op::Band, bands, values.low, values.high, dice};
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  std::vector<int32_t> results;
  for (int32_t row = 0; row < std::ssize(program.bands[bands].rows); ++row) {
    for (int64_t value = values.low; value <= values.high; ++value) {
      results.push_back(program.bands[bands].result(
          row, dice == ir::kNoId ? value : program.dice[dice].totals()[value]));
    }
  }
  return add(key, results);
}

}  // namespace muster::lockstep
