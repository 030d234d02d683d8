// Pools whose dice are thrown one at a time, and noted down or counted.
#include <algorithm>
#include <numeric>

#include "runtime/pools/pool.h"

namespace muster::solver {

using ir::Op;

namespace {

/// For `notes[min(size, last)] = ...; size = that place + 1`: the `Set`.
std::optional<int32_t> counting_of_note(const Structure& code, int32_t store) {
  const ir::Value place = code[store].operands[0];
  if (code[place.index].op != Op::Minimum || code.operand(place.index, 0).op != Op::Get) {
    return std::nullopt;
  }
  const ir::Value size = code.operand(place.index, 0).operands[0];
  std::optional<int32_t> counting;
  for (const int32_t use : code.uses[size.index]) {
    if (code[use].op == Op::Get) continue;
    const ir::Instruction& next = code.operand(use, 1);
    const bool counts = code[use].op == Op::Set && code.parents[use] == code.parents[store] &&
                        next.op == Op::Add && next.operands[0] == place &&
                        code.constant(next.operands[1]) == 1;
    if (!counts || counting) return std::nullopt;
    counting = use;
  }
  return code[size.index].subject == 0 ? counting : std::nullopt;
}

/// For `repeat places { if place < size { ... } }`, which may begin by loading that place's note.
std::optional<Reading> reading_of_notes(const Structure& code, int32_t is_filled, int32_t notes,
                                        int32_t places) {
  const int32_t loop = code.parents[is_filled];
  if (code[is_filled].op != Op::Less || code[is_filled].operands[0].index != loop ||
      code[loop].op != Op::Repeat || code.constant(code[loop].operands[0]) != places ||
      code.uses[is_filled].size() != 1) {
    return std::nullopt;
  }
  const int32_t test = code.uses[is_filled].front();
  if (code[test].op != Op::If || code[test].end + 1 != code[loop].end) return std::nullopt;
  Reading reading{.at = loop, .from = test + 1, .to = code[test].end};
  if (code.uses[loop].size() > 1) {
    const int32_t load = code.uses[loop].back();
    if (code.uses[loop].size() > 2 || code[load].op != Op::Load || code[load].subject != notes ||
        code.parents[load] != test) {
      return std::nullopt;
    }
    reading.from = load + 1;
    reading.face = {load};
  }
  for (int32_t at = loop + 1; at < reading.from - 1; ++at) {
    if (at != is_filled && at != test && code[at].op != Op::Constant) return std::nullopt;
  }
  return reading;
}

/// Gives nothing if the number of notes serves for more than to fill them and to go through them.
std::optional<std::vector<Reading>> readings_of_notes(const Structure& code, ir::Value size,
                                                      int32_t filling, int32_t notes,
                                                      int32_t places) {
  std::vector<Reading> readings;
  for (const int32_t get : code.uses[size.index]) {
    if (code.is_inside(get, filling)) continue;
    if (get < filling) return std::nullopt;
    for (const int32_t use : code.uses[get]) {
      const std::optional<Reading> reading = reading_of_notes(code, use, notes, places);
      if (!reading) return std::nullopt;
      readings.push_back(*reading);
    }
  }
  return readings;
}

std::optional<Pool> noted_pool(const ir::Program& program, const Structure& code,
                               const std::vector<int32_t>& accesses) {
  const auto clearing = loop_that_clears(program, code, accesses.front(), ir::kNone);
  if (!clearing || accesses.size() < 3 || code[accesses[1]].op != Op::Store) return std::nullopt;
  const int32_t store = accesses[1];
  const int32_t block = code.parents[*clearing];
  const ir::Range faces = code.operand(store, 1).range;
  const std::optional<int32_t> counting = counting_of_note(code, store);
  if (!counting || faces.may_be_none() || faces.width() > kMostCountedFaces ||
      !code.is_inside(accesses.back(), block)) {
    return std::nullopt;
  }
  const ir::Value size = code[*counting].operands[0];
  const int32_t filling = code.part_of(block, store);
  if (code[filling].op != Op::Repeat || code.parents[size.index] != block) return std::nullopt;

  const int32_t notes = code[store].subject;
  const auto readings =
      readings_of_notes(code, size, filling, notes, program.variables[notes].size());
  const auto loads = [](const Reading& reading) { return static_cast<bool>(reading.face); };
  if (!readings || std::ranges::count_if(*readings, loads) + 2 != std::ssize(accesses)) {
    return std::nullopt;
  }
  Pool pool{
      .start = *clearing, .faces = std::vector<int32_t>(faces.width()), .readings = *readings};
  std::iota(pool.faces.begin(), pool.faces.end(), faces.low);

  if (weigh_faces(program, code, filling,
                  {.store = store, .noted = code[store].operands[1], .counter = size}, pool)) {
    pool.replaced = {std::exchange(pool.start, filling)};
  } else {
    pool.note = store;
    pool.replaced = {*counting};
  }
  for (Reading& reading : pool.readings) {
    reading = reading_by_loop(program, code, reading, pool.faces);
  }
  return pool;
}

}  // namespace

std::vector<Pool> find_noted_pools(const ir::Program& program, const Structure& code) {
  std::vector<Pool> pools;
  for (const auto& [variable, accesses] : scratch_accesses(program, *code.function)) {
    if (auto pool = noted_pool(program, code, accesses)) pools.push_back(std::move(*pool));
  }
  return pools;
}

std::vector<Pool> find_tallied_pools(const ir::Program& program, const Structure& code) {
  std::vector<Pool> pools;
  for (const auto& [variable, accesses] : scratch_accesses(program, *code.function)) {
    if (accesses.size() < 3 || code[accesses[2]].op != Op::Store) continue;
    const int32_t store = accesses[2];
    const std::optional<int32_t> clearing = clearing_of_tally(program, code, store);
    if (!clearing) continue;
    Pool pool{.start = code.part_of(code.parents[*clearing], store), .replaced = {*clearing}};
    if (!weigh_faces(program, code, pool.start, {.store = store, .noted = code[store].operands[0]},
                     pool)) {
      continue;
    }
    Reading tally{.sort = Reading::Sort::Tally, .at = pool.start, .tally = variable};
    for (const int32_t slot : pool.faces) tally.slots[slot] = slot;
    pool.readings.push_back(std::move(tally));
    pools.push_back(std::move(pool));
  }
  return pools;
}

}  // namespace muster::solver
