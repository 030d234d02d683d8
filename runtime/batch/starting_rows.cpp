#include "runtime/batch/starting_rows.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "runtime/passes/batch_functions.h"

namespace muster {
namespace {

std::vector<bool> find_stored(const ir::Program& program) {
  std::vector<bool> is_stored(program.variables.size());
  for (const ir::Function* function : ir::batch_functions(program)) {
    for (const ir::Instruction& instruction : function->code) {
      if (instruction.op == ir::Op::Store) is_stored[instruction.subject] = true;
    }
  }
  return is_stored;
}

int8_t* bytes_of(jit::Frame& frame) { return reinterpret_cast<int8_t*>(frame.data()); }

}  // namespace

StartingRows::StartingRows(const ir::Program& program, const jit::MachineCode& code,
                           std::span<const int32_t> slots, jit::Frame& frame) {
  const size_t lanes = code.lanes;
  const std::vector<bool> is_stored = find_stored(program);
  std::map<size_t, std::span<const int8_t>> changing;
  for (size_t id = 0; id < program.variables.size(); ++id) {
    const jit::Place& place = code.places[id];
    const std::vector<int32_t> rows = place.rows_for(slots.first(program.variables[id].size()));
    slots = slots.subspan(program.variables[id].size());
    for (size_t row = 0; row < rows.size(); ++row) {
      const size_t first = (place.first_row + row) * lanes;
      if (place.has_bytes()) {
        std::fill_n(bytes_of(frame) + first, lanes, static_cast<int8_t>(rows[row]));
      } else {
        std::fill_n(frame.data() + first, lanes, rows[row]);
      }
    }
    const size_t row_size = lanes * (place.has_bytes() ? 1 : sizeof(int32_t));
    const size_t offset = place.first_row * row_size;
    if (is_stored[id]) changing[offset] = {bytes_of(frame) + offset, rows.size() * row_size};
  }
  for (const auto& [offset, bytes] : changing) {
    if (runs_.empty() || runs_.back().offset + runs_.back().bytes.size() != offset)
      runs_.push_back({offset, {}});
    runs_.back().bytes.insert(runs_.back().bytes.end(), bytes.begin(), bytes.end());
  }
}

/// With g++ 12, `std::ranges::copy` would go byte by byte, and halve the rate of a short game.
void StartingRows::restore(jit::Frame& frame) const {
  for (const Run& run : runs_)
    std::memcpy(bytes_of(frame) + run.offset, run.bytes.data(), run.bytes.size());
}

}  // namespace muster
