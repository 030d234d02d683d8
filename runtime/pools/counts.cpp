#include "runtime/pools/counts.h"

#include <algorithm>

#include "runtime/pools/distinctions.h"

namespace muster::solver {

using ir::Op;
using ir::Value;

namespace {

constexpr int32_t kUndecided = -1;

Partition alike_faces(const ir::Program& program, const Structure& code, const Pool& pool) {
  Partition alike(pool.faces.size());
  for (const Reading& reading : pool.readings) {
    if (reading.sort == Reading::Sort::Chain) alike.split_by(pool.faces);
    if (reading.sort == Reading::Sort::Tally) {
      std::vector<int32_t> slots;
      slots.reserve(pool.faces.size());
      for (const int32_t face : pool.faces) {
        slots.push_back(reading.slots.contains(face) ? reading.slots.at(face) : ir::kNoId);
      }
      alike.split_by(slots);
    }
    if (!reading.face || reading.sort == Reading::Sort::Tally) continue;
    Tables tables(program, *code.function);
    tables.start(reading.face.index, pool.faces);
    for (int32_t at = reading.from; at < reading.to; ++at) {
      if (tables.follow(at, alike)) continue;
      for (const Value operand : code[at].operands) alike.split_by(tables.of(operand));
    }
  }
  return alike;
}

/// A local or a slot that goes down, by no more than it holds.
Value less(ir::Builder& ir, Value from, Value taken) {
  return ir.apply(Op::Maximum, {ir.apply(Op::Subtract, {from, taken}), ir.constant(0)});
}

}  // namespace

PoolCounts::PoolCounts(ir::Program& program, const Structure& code, const Pool& pool,
                       int32_t most_dice)
    : pool_(&pool), most_dice_(most_dice) {
  const std::vector<int32_t> firsts = alike_faces(program, code, pool).firsts();
  std::vector<int32_t> classes(firsts.size());
  std::vector<int32_t> ways;
  for (size_t face = 0; face < firsts.size(); ++face) {
    const bool is_first = std::cmp_equal(firsts[face], face);
    classes[face] = is_first ? ir::append(faces_, pool.faces[face]) : classes[firsts[face]];
    ways.resize(faces_.size());
    if (!pool.ways.empty()) ways[classes[face]] += pool.ways[face];
  }
  const int32_t start = pool.ways.empty() ? 0 : kUndecided;
  counts_ = ir::append(program.variables, {.name = "counts",
                                           .role = ir::Variable::Role::Scratch,
                                           .range = {start, most_dice},
                                           .initial = std::vector<int32_t>(faces_.size(), start)});
  for (const Reading& reading : pool.readings) {
    if (reading.sort != Reading::Sort::Tally) continue;
    std::vector<int32_t>& columns = classes_of_slot_[reading.tally];
    std::vector<size_t> filled(program.variables[reading.tally].size());
    for (int32_t number = 0; number < this->classes(); ++number) {
      const auto slot = reading.slots.find(faces_[number]);
      if (slot == reading.slots.end()) continue;
      if (filled[slot->second] == columns.size()) {
        columns.push_back(
            ir::append(program.columns, {"class", std::vector<int32_t>(filled.size(), ir::kNoId)}));
      }
      program.columns[columns[filled[slot->second]++]].values[slot->second] = number;
    }
  }
  ways_ = ir::append(program.columns, {"ways", std::move(ways)});
  if (pool.ways.empty() || !pool.by_place.empty()) {
    std::vector<int32_t> by_face(pool.faces.back() - pool.faces.front() + 1);
    for (size_t face = 0; face < classes.size(); ++face) {
      by_face[pool.faces[face] - pool.faces.front()] = classes[face];
    }
    class_of_face_ = ir::append(program.columns, {"class", std::move(by_face)});
  }
}

Value PoolCounts::class_of(ir::Builder& ir, Value face) const {
  return ir.lookup(class_of_face_,
                   ir.apply(Op::Subtract, {face, ir.constant(pool_->faces.front())}));
}

void PoolCounts::begin(ir::Builder& ir, Value size, std::span<const Value> thrown) {
  thrown_.clear();
  for (const Value face : thrown) thrown_.push_back(class_of(ir, face));
  ir.repeat(ir.constant(classes()), [&](Value number) {
    ir.store(counts_, number, ir.constant(pool_->ways.empty() ? 0 : kUndecided));
  });
  if (pool_->ways.empty()) return;
  dice_left_ = ir.local(0, ir::Range{0, most_dice_});
  ir.set(dice_left_, less(ir, size, ir.constant(static_cast<int32_t>(thrown.size()))));
  ways_left_ = ir.local(pool_->all_ways, ir::Range{0, pool_->all_ways});
}

void PoolCounts::note(ir::Builder& ir, Value face) const {
  const Value number = class_of(ir, face);
  const Value more = ir.apply(Op::Add, {ir.load(counts_, number), ir.constant(1)});
  ir.store(counts_, number, ir.apply(Op::Minimum, {more, ir.constant(most_dice_)}));
}

Value PoolCounts::count_of(ir::Builder& ir, Value number, Value cap) const {
  if (pool_->ways.empty()) return ir.load(counts_, number);
  ir.when(ir.equals(ir.load(counts_, number), kUndecided), [&] {
    const Value dice = ir.get(dice_left_);
    const Value ways = ir.lookup(ways_, number);
    const Value all_ways = ir.get(ways_left_);
    std::vector operands{dice, ways, all_ways};
    if (cap) operands.push_back(cap);
    const Value hits =
        ir.emit({.op = Op::Hits, .operands = std::move(operands), .range = {0, most_dice_}});
    ir.store(counts_, number, hits);
    ir.set(dice_left_, less(ir, dice, hits));
    ir.set(ways_left_, less(ir, all_ways, ways));
  });
  Value count = ir.apply(Op::Maximum, {ir.load(counts_, number), ir.constant(0)});
  for (const Value own : thrown_)
    count = ir.apply(Op::Add, {count, ir.apply(Op::Equal, {own, number})});
  return count;
}

Value PoolCounts::tallied(ir::Builder& ir, const Reading& reading, Value slot, Value cap) const {
  const std::vector<int32_t>& columns = classes_of_slot_.at(reading.tally);
  if (columns.size() == 1) {
    const Value number = ir.lookup(columns.front(), slot);
    if (ir.range(number).low >= 0) return count_of(ir, number, cap);
  }
  const Value count = ir.local(0, ir::Range{0, most_dice_});
  for (const int32_t column : columns) {
    const Value number = ir.lookup(column, slot);
    ir.when(ir.at_least(number, ir.constant(0)), [&] {
      ir.fold(Op::Add, count, count_of(ir, ir.apply(Op::Maximum, {number, ir.constant(0)}), cap));
    });
  }
  return ir.get(count);
}

void PoolCounts::deal(ir::Builder& ir, const ir::Builder::LoopBody& visit) const {
  const ir::Range dice{0, most_dice_};
  const Value in_all = ir.local(0, dice);
  std::vector<Value> undealt;
  undealt.reserve(faces_.size());
  for (int32_t number = 0; number < classes(); ++number) {
    const Value count = count_of(ir, ir.constant(number));
    ir.set(undealt.emplace_back(ir.local(0, dice)), count);
    ir.fold(Op::Add, in_all, count);
  }
  const Value size = ir.get(in_all);
  ir.repeat(size, [&](Value dealt) {
    const Value face = ir.local(faces_.front(), ir::Range{faces_.front(), faces_.back()});
    // The dice among which the next is still to be found, or 0 once it has been.
    const Value among = ir.local(0, dice);
    ir.set(among, less(ir, size, dealt));
    for (int32_t number = 0; number < classes(); ++number) {
      const Value others = ir.get(among);
      ir.when(ir.negate(ir.equals(others, 0)), [&] {
        const Value own = ir.get(undealt[number]);
        const Value is_it = ir.emit({.op = Op::Hits,
                                     .operands = {ir.constant(1), own, others},
                                     .range = ir::Range::yes_or_no()});
        ir.set(undealt[number], less(ir, own, is_it));
        ir.set(face, ir.constant(faces_[number]));
        ir.set(among, ir.select(is_it, ir.constant(0), less(ir, others, own)));
      });
    }
    visit(ir.get(face));
  });
}

}  // namespace muster::solver
