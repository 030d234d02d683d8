#include "runtime/solver/sink_deals.h"

#include <algorithm>
#include <list>
#include <set>
#include <utility>

namespace muster::solver {
namespace {

/// Code whose jumps all stay inside it, or go to its end.
struct Stretch {
  int32_t from;
  int32_t to;
  std::set<int32_t> read;
  std::set<int32_t> written;
  bool can_fault = false;
  /// Whether a game can end in it, or go on to another turn.
  bool can_leave = false;

  Stretch(const std::vector<Machine::Code>& code, int32_t first, int32_t end)
      : from(first), to(end) {
    for (const Machine::Code& each : std::span(code).first(to).subspan(from)) {
      read.insert({each.a, each.b, each.c});
      read.insert(each.table.begin(), each.table.end());
      written.insert(each.result);
      can_fault |= each.op == ir::Op::Check;
      can_leave |= each.action == Machine::Action::Stop || each.action == Machine::Action::NextTurn;
      for (const int32_t cell : each.written_in_table()) written.insert(cell);
    }
    written.erase(Machine::kUnused);
  }

  bool writes_what_is_used_by(const Stretch& other) const {
    return std::ranges::any_of(written, [&](int32_t cell) {
      return other.read.contains(cell) || other.written.contains(cell);
    });
  }
};

/// The shortest stretches that follow one another after a deal, for as long as no game can join or
/// leave them.
std::vector<int32_t> ends_of_stretches(const std::vector<Machine::Code>& code, int32_t deal,
                                       int32_t from) {
  auto limit = static_cast<int32_t>(code.size()) - 1;
  // For each place, how many more jumps cross it than the one before.
  std::vector<int32_t> more_crossing(code.size() + 2);
  for (int32_t at = 0; at < std::ssize(code); ++at) {
    if (!code[at].can_jump()) continue;
    const int32_t target = code[at].target;
    if (at < deal && target >= from) limit = std::min(limit, target);
    if (at >= from && target < from) limit = std::min(limit, at);
    if (at >= from && target >= from) {
      ++more_crossing[std::min(at, target) + 1];
      --more_crossing[target > at ? target : at + 1];
    }
  }

  std::vector<int32_t> ends;
  for (int32_t end = from + 1, crossing = 0; end <= limit; ++end) {
    crossing += more_crossing[end];
    if (crossing == 0) ends.push_back(end);
  }
  return ends;
}

}  // namespace

void sink_deal(std::vector<Machine::Code>& code, const std::vector<int32_t>& bounds) {
  std::list<Stretch> put_off;
  for (size_t part = 0; part + 1 < bounds.size(); ++part) {
    put_off.emplace_back(code, bounds[part], bounds[part + 1]);
  }
  std::vector<Machine::Code> moved;
  const auto place = [&](const Stretch& stretch) {
    const int32_t shift = bounds.front() + static_cast<int32_t>(moved.size()) - stretch.from;
    for (int32_t at = stretch.from; at < stretch.to; ++at) {
      Machine::Code& each = moved.emplace_back(code[at]);
      if (each.can_jump()) each.target += shift;
    }
    return true;
  };
  int32_t from = bounds.back();
  for (const int32_t end : ends_of_stretches(code, bounds.front(), from)) {
    if (put_off.empty()) break;
    const Stretch next(code, std::exchange(from, end), end);
    put_off.remove_if([&](const Stretch& part) {
      const bool is_due = part.writes_what_is_used_by(next) || next.writes_what_is_used_by(part) ||
                          (part.can_fault && next.can_leave);
      return is_due && place(part);
    });
    place(next);
  }
  std::ranges::for_each(put_off, place);
  std::ranges::move(moved, code.begin() + bounds.front());
}

}  // namespace muster::solver
