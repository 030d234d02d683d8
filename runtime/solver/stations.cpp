// What a machine's waiting games have to remember, and what makes two machines the same.
#include <algorithm>
#include <bit>

#include "runtime/solver/machine.h"

namespace muster::solver {
namespace {

using Action = Machine::Action;
using Bits = std::vector<uint64_t>;

/// 256 MB of liveness.
constexpr size_t kMostLivenessWords = size_t{1} << 25U;
/// 128 MB, for the lists of all stations together.
constexpr size_t kMostKeptCells = size_t{1} << 25U;
constexpr uint64_t kStepsToGroupEntity = 20;

bool has(const Bits& bits, int32_t cell) { return ((bits[cell / 64] >> (cell % 64U)) & 1U) != 0; }
void add(Bits& bits, int32_t cell) { bits[cell / 64] |= uint64_t{1} << (cell % 64U); }
void drop(Bits& bits, int32_t cell) { bits[cell / 64] &= ~(uint64_t{1} << (cell % 64U)); }

std::vector<int32_t> members_of(const Bits& bits) {
  std::vector<int32_t> cells;
  for (int32_t word = 0; word < std::ssize(bits); ++word) {
    for (uint64_t left = bits[word]; left != 0; left &= left - 1) {
      cells.push_back((word * 64) + std::countr_zero(left));
    }
  }
  return cells;
}

/// For each station, the cells that may no longer have their first values.
std::map<int32_t, Bits> find_changed(const Machine& machine, const std::vector<bool>& is_written,
                                     Effort& effort) {
  const Bits none((machine.initial.size() + 63) / 64);
  std::map<int32_t, Bits> arriving;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    effort.spend((uint64_t{none.size()} + 10) * machine.code.size());
    Bits now = none;
    const auto reach = [&](int32_t at) {
      Bits& known = arriving.try_emplace(at, none).first->second;
      const Bits before = known;
      std::ranges::transform(known, now, known.begin(), std::bit_or{});
      return known != before;
    };
    for (int32_t at = 0; at < std::ssize(machine.code); ++at) {
      const Machine::Code& code = machine.code[at];
      if (code.is_station() || arriving.contains(at)) {
        reach(at);
        now = arriving[at];
      }
      add(now, code.result);
      for (const int32_t cell : code.written_in_table()) add(now, cell);
      if (code.action == Action::Copy && !is_written[code.a] &&
          machine.initial[code.a] == machine.initial[code.result]) {
        drop(now, code.result);
      }
      if (code.can_jump()) has_grown |= reach(code.target) && code.target <= at;
    }
  }
  return arriving;
}

/// For each instruction, the cells whose values can still matter when it is reached.
std::vector<Bits> find_live(const Machine& machine, const std::vector<bool>& is_written,
                            Effort& effort) {
  const size_t words = (machine.initial.size() + 63) / 64;
  if (uint64_t{words} * machine.code.size() > kMostLivenessWords) throw TooManyStates();
  const uint64_t steps_in_round = (uint64_t{words} + 10) * machine.code.size();
  effort.spend(steps_in_round);
  std::vector<Bits> live(machine.code.size(), Bits(words));
  Bits now(words);
  for (bool changed = true; changed;) {
    changed = false;
    effort.spend(steps_in_round);
    for (auto at = static_cast<int32_t>(machine.code.size()) - 1; at >= 0; --at) {
      const Machine::Code& code = machine.code[at];
      const bool always_jumps =
          code.action == Action::NextTurn || (code.action == Action::JumpUnless &&
                                              !is_written[code.a] && machine.initial[code.a] == 0);
      std::ranges::fill(now, 0);
      if (code.action != Action::Stop && !always_jumps) now = live[at + 1];
      if (code.can_jump())
        std::ranges::transform(now, live[code.target], now.begin(), std::bit_or{});

      const bool is_plain = code.action == Action::Copy || code.action == Action::Load ||
                            (code.action == Action::Compute && code.op != ir::Op::Check);
      if (!is_plain || has(now, code.result)) {
        drop(now, code.result);
        for (const int32_t cell :
             {code.a, code.b, code.c,
              code.action == Action::Observe ? Machine::kHistory : Machine::kUnused}) {
          add(now, cell);
        }
        for (const int32_t cell :
             code.action == Action::Store ? std::vector<int32_t>{} : code.table) {
          add(now, cell);
        }
      }
      changed |= now != live[at];
      live[at] = now;
    }
  }
  return live;
}

std::vector<Machine::Station::Follower> followers_at(const Machine::Code& draw,
                                                     const Machine::Station& station) {
  std::map<int32_t, int32_t> entities;
  for (int32_t entity = 0; entity < std::ssize(draw.table); ++entity) {
    entities[draw.table[entity]] = entity;
  }
  std::vector<Machine::Station::Follower> followers;
  int32_t start = 0;
  for (const auto& [size, each] : station.groups) {
    int32_t last = ir::kNoId;
    for (int32_t member = 0; member < size; ++member, start += each) {
      for (const int32_t cell : std::span(station.cells).subspan(start, each)) {
        const auto weighed = entities.find(cell);
        if (weighed == entities.end()) continue;
        if (last != ir::kNoId) followers.push_back({weighed->second, last, start, each});
        last = weighed->second;
      }
    }
  }
  return followers;
}

}  // namespace

std::span<const int32_t> Machine::Code::written_in_table() const {
  if (term) return std::span(table).first(term->folds.size());
  return std::span(table).first(action == Action::Store ? table.size() : 0);
}

std::vector<int32_t> Machine::key() const {
  std::vector<int32_t> key = initial;
  for (const Code& each : for_each_turn) {
    key.insert(key.end(), {static_cast<int32_t>(each.op), each.result, each.a, each.b, each.c,
                           each.source->subject, each.source->detail});
  }
  for (const Code& each : code) {
    key.insert(key.end(),
               {static_cast<int32_t>(each.action), static_cast<int32_t>(each.op), each.result,
                each.a, each.b, each.c, each.target, static_cast<int32_t>(each.table.size())});
    key.insert(key.end(), each.table.begin(), each.table.end());
    if (each.term) {
      const std::vector<int32_t> inner = each.term->machine.key();
      key.push_back(static_cast<int32_t>(inner.size()));
      key.insert(key.end(), inner.begin(), inner.end());
    }
    if (each.source == nullptr) continue;
    const bool is_check = each.op == ir::Op::Check;
    const ir::Range range = each.source->range;
    if (is_check) key.insert(key.end(), {range.low, range.high, range.optional ? 1 : 0});
    if (!is_check) key.insert(key.end(), {each.source->subject, each.source->detail});
  }
  return key;
}

Machine::Stations Machine::stations(Effort& effort) const {
  std::vector<bool> is_written(initial.size());
  for (const Code& each : code) {
    is_written[each.result] = true;
    for (const int32_t cell : each.written_in_table()) is_written[cell] = true;
  }
  is_written[kTurn] = true;
  for (const Code& each : for_each_turn) is_written[each.result] = true;
  const std::vector<Bits> live = find_live(*this, is_written, effort);
  std::map<int32_t, Bits> changed;
  if (settles_cells_) changed = find_changed(*this, is_written, effort);
  is_written[kUnused] = is_written[kTurn] = false;
  for (const Code& each : for_each_turn) is_written[each.result] = false;

  Stations stations;
  std::vector<bool> is_ungrouped(initial.size());
  size_t kept_in_all = 0;
  for (int32_t at = 0; at < std::ssize(code); ++at) {
    const Code& waiting = code[at];
    if (!waiting.is_station()) continue;
    std::vector<int32_t> kept = members_of(live[at]);
    std::erase_if(kept, [&](int32_t cell) { return !is_written[cell]; });
    effort.spend(live[at].size() + (kept.size() * 2) +
                 (entity_cells_.size() * kStepsToGroupEntity));
    kept_in_all += kept.size();
    if (kept_in_all > kMostKeptCells) throw TooManyStates();
    std::vector<int32_t> settled;
    if (settles_cells_) {
      const auto is_settled = [&bits = changed.at(at)](int32_t cell) { return !has(bits, cell); };
      std::ranges::copy_if(kept, std::back_inserter(settled), is_settled);
      std::erase_if(kept, is_settled);
    }
    stations[at] = station_at(at, kept, is_ungrouped);
    stations[at].settled = std::move(settled);
    if (waiting.action == Action::Draw && !stations[at].groups.empty())
      stations[at].followers = followers_at(waiting, stations[at]);
  }
  return stations;
}

/// They are nearly in order already.
void Machine::Station::sort(std::span<int32_t> row) const {
  for (const auto& [entities, each] : groups) {
    const auto singles = row.first(entities);
    if (each == 1 && !std::ranges::is_sorted(singles)) std::ranges::sort(singles);
    for (int32_t next = 1; next < entities && each > 1; ++next) {
      for (int32_t at = next; at > 0; --at) {
        const auto earlier = row.subspan((at - 1) * each, each);
        const auto later = row.subspan(at * each, each);
        if (!std::ranges::lexicographical_compare(later, earlier)) break;
        std::ranges::swap_ranges(earlier, later);
      }
    }
    row = row.subspan(entities * each);
  }
}

Machine::Station Machine::station_at(int32_t at, const std::vector<int32_t>& kept,
                                     std::vector<bool>& is_ungrouped) const {
  const Code& waiting = code[at];
  const auto is_pinning = [&](int32_t cell) { return pinning_cells_.contains(cell); };
  if (entity_cells_.empty() || std::ranges::any_of(kept, is_pinning)) return {kept, {}};
  for (const int32_t cell : kept) is_ungrouped[cell] = true;

  const std::map<int32_t, int32_t> no_loop;
  const auto& order = waiting.loop == ir::kNoId ? no_loop : loop_orders_[waiting.loop];
  const int32_t place = order.empty() ? 0 : order.at(waiting.in_turn_of);
  auto ordered = order.begin();
  // Entities can swap if they are of one class, on one side of the loop's place, and keep the
  // same fields.
  std::map<std::vector<int32_t>, std::vector<int32_t>> groups;
  std::vector<int32_t> likeness;
  std::vector<int32_t> own;
  for (const auto& [entity, held] : entity_cells_) {
    if (entity == waiting.in_turn_of) continue;
    while (ordered != order.end() && ordered->first < entity) ++ordered;
    const bool is_done =
        ordered != order.end() && ordered->first == entity && ordered->second < place;
    likeness.assign({held.first, is_done ? 1 : 0});
    own.clear();
    for (const auto& [variable, cell] : held.second) {
      if (!is_ungrouped[cell]) continue;
      likeness.push_back(variable);
      own.push_back(cell);
    }
    if (!own.empty()) std::ranges::copy(own, std::back_inserter(groups[likeness]));
  }

  Station station;
  station.cells.reserve(kept.size());
  for (const auto& [shared, cells] : groups) {
    const auto each = static_cast<int32_t>(shared.size()) - 2;
    if (std::ssize(cells) <= each) continue;
    station.groups.push_back({static_cast<int32_t>(cells.size()) / each, each});
    if (const auto crowd = crowds_.find(at);
        crowd != crowds_.end() &&
        crowd->second == std::pair(shared.front(), station.groups.back().entities)) {
      station.crowd = station.groups.back();
      station.crowd_start = static_cast<int32_t>(station.cells.size());
    }
    station.cells.insert(station.cells.end(), cells.begin(), cells.end());
  }
  for (const int32_t cell : station.cells) is_ungrouped[cell] = false;
  for (const int32_t cell : kept) {
    if (is_ungrouped[cell]) station.cells.push_back(cell);
    is_ungrouped[cell] = false;
  }
  return station;
}

}  // namespace muster::solver
