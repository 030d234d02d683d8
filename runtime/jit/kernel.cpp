#include "runtime/jit/kernel.h"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <map>

#include "runtime/ir/evaluate.h"
#include "runtime/ir/layout.h"
#include "runtime/jit/bands.h"
#include "runtime/jit/faces.h"
#include "runtime/jit/packed_slots.h"
#include "runtime/jit/skipping.h"
#include "runtime/jit/sliced_loops.h"
#include "runtime/jit/slots.h"
#include "runtime/jit/uniformity.h"
#include "runtime/passes/varying.h"

namespace muster::jit {
namespace {

using ir::Op;
using llvm::CmpInst;
using llvm::Instruction;

class KernelWriter {
 public:
  KernelWriter(LaneBuilder& lanes, KernelHost& host, const ir::Program& program,
               const FrameLayout& layout, const ir::Function& function, Lanes mask)
      : l_(lanes),
        n_(lanes),
        host_(host),
        program_(program),
        layout_(layout),
        function_(function),
        values_(function.code.size()),
        first_mask_(std::move(mask)),
        mask_(first_mask_) {
    std::set<int32_t> openers;
    for (int32_t at = 0; at < function.size(); ++at) {
      const ir::Instruction& instruction = function.code[at];
      if (instruction.op == Op::Face) has_faces_read_.insert(instruction.operands[0]);
      if (auto loop = layout.plan.slice(function, at)) {
        sliced_costs_[at] = static_cast<int64_t>(layout.plan.cost_of(*loop));
        sliced_.emplace(at, std::move(*loop));
        openers.insert(at);
        at = instruction.end;
      }
    }
    varying_ = ir::find_varying(function, openers);
  }

  std::vector<Lanes> write() {
    write_range(0, function_.size());
    std::vector<Lanes> results;
    const ir::Instruction& last = function_.code.back();
    for (size_t at = 0; at < last.operands.size() && last.op == Op::Result; ++at) {
      results.push_back(words(last, at));
    }
    return results;
  }

 private:
  const Number& number(const ir::Instruction& instruction, size_t operand) const {
    return values_[instruction.operands[operand].index];
  }
  Lanes words(const ir::Instruction& instruction, size_t operand) {
    return n_.words(number(instruction, operand));
  }
  Lanes truth(const ir::Instruction& instruction, size_t operand) {
    return n_.truth(number(instruction, operand));
  }
  ir::Range range(const ir::Instruction& instruction, size_t operand) const {
    return function_[instruction.operands[operand]].range;
  }

  void write_range(int32_t from, int32_t to) {
    for (int32_t at = from; at < to; ++at) {
      const ir::Instruction& instruction = function_.code[at];
      const Number value = write_instruction(at);
      if (ir::opens_block(instruction.op)) {
        at = instruction.end;
      } else {
        values_[at] = value;
        values_[at].range = instruction.range;
      }
    }
  }

  void write_block(int32_t opener, const Lanes& mask) {
    if (sliced_.contains(opener)) {
      write_sliced(opener, mask);
      return;
    }
    const llvm::SaveAndRestore outer(mask_, mask);
    write_range(opener + 1, function_.code[opener].end);
  }

  bool worth_skipping(int32_t opener) const {
    return is_worth_skipping(function_, varying_, opener,
                             layout_.bytes_for_each_lane() * l_.target().lanes(), sliced_costs_);
  }

  void write_if(int32_t opener, const Lanes& condition) {
    if (is_uniform(condition)) {
      l_.branch(condition.front(), [&] { write_block(opener, mask_); });
      return;
    }
    const Lanes mask = l_.both(mask_, condition);
    if (worth_skipping(opener)) {
      l_.branch(l_.any(mask), [&] { write_block(opener, mask); });
    } else {
      write_block(opener, mask);
    }
  }

  void write_sliced(int32_t opener, const Lanes& lanes) {
    const llvm::SaveAndRestore around(mask_, lanes);
    const planes::SlicedLoop& loop = sliced_.at(opener);
    if (host_.call_shared(function_, loop, mask_)) return;
    for (const int32_t at : loop.shared) write_range(at, at + 1);
    const auto load = [&](int32_t variable, int32_t slot) {
      if (!is_packed(variable)) return slots_of(variable).load({l_.constant(slot)}, mask_);
      return planes_of(variable).value_of(planes_of(variable).load(n_.constant(slot)));
    };
    const auto run = [&](int32_t at, const Lanes& mask) {
      const llvm::SaveAndRestore outer(mask_, mask);
      write_instruction(at);
    };
    const auto fail = [&](const Lanes& failed) { host_.fail(failed); };
    write_sliced_loop(l_, host_, {program_, layout_, function_, values_, mask_, load, run, fail},
                      layout_.plan.words(loop.block.kind), loop);
  }

  void write_loop(int32_t opener) {
    if (sliced_.contains(opener)) {
      write_sliced(opener, mask_);
      return;
    }
    host_.hold(streams_in(function_, opener), [&] {
      function_.code[opener].op == Op::Each ? write_each(opener) : write_repeat(opener);
    });
  }

  void write_each(int32_t opener) {
    const ir::Instruction& each = function_.code[opener];
    if (!each.operands.empty() && !is_uniform(number(each, 0).lanes)) {
      // Where lanes have different owners, each entity is offered to all and the mask decides.
      const std::vector<int32_t>& owners = program_.columns[each.detail].values;
      l_.count_up(l_.ir().getInt32(each.range.low), l_.ir().getInt32(each.range.high + 1),
                  [&](llvm::Value* entity) {
                    values_[opener] = {{entity}, each.range};
                    const Number owner{l_.lookup(owners, {entity}, mask_), ir::range_of(owners)};
                    write_if(opener, n_.equals(owner, number(each, 0)));
                  });
      return;
    }
    const ir::Membership membership(program_, function_, each);
    if (membership.members.empty()) return;
    const Lanes owner = each.operands.empty() ? l_.constant(0) : words(each, 0);
    const ir::Range owners = each.operands.empty() ? ir::Range{} : range(each, 0);
    const auto start_of = [&](int32_t later) {
      if (owners.is_single()) return l_.constant(membership.starts[owners.low + later]).front();
      const Lanes next = l_.binary(Instruction::Add, owner, l_.constant(later));
      return l_.lookup(membership.starts, next, mask_).front();
    };
    l_.count_up(start_of(0), start_of(1), [&](llvm::Value* at) {
      values_[opener] = {l_.lookup(membership.members, {at}, mask_), each.range};
      write_block(opener, mask_);
    });
  }

  void write_repeat(int32_t opener) {
    const ir::Instruction& repeat = function_.code[opener];
    std::set<ir::Stream> streams;
    for (int32_t at = opener + 1; at < repeat.end && is_uniform(number(repeat, 0).lanes); ++at) {
      const ir::Instruction& inner = function_.code[at];
      if (inner.op == Op::Roll) streams.insert(inner.stream);
      if (ir::opens_block(inner.op)) at = inner.end;
    }
    host_.roll_often(streams, mask_, [&] { write_turns(opener); });
  }

  void write_turns(int32_t opener) {
    const ir::Instruction& repeat = function_.code[opener];
    const Number& count = number(repeat, 0);
    const std::optional<int32_t> guard = guard_of_loop(function_, opener);
    Lanes mask = mask_;
    l_.loop(
        l_.ir().getInt32(0),
        [&](llvm::Value* done) {
          Lanes more = n_.compare(CmpInst::ICMP_SLT, {{done}, {0, count.range.high}}, count);
          if (guard) {
            write_range(opener + 1, *guard);
            more = l_.both(more, truth(function_.code[*guard], 0));
          }
          if (is_uniform(more)) return more.front();
          mask = l_.both(mask_, more);
          return l_.any(mask);
        },
        [&](llvm::Value* done) {
          values_[opener] = {{done}, repeat.range};
          write_block(guard.value_or(opener), mask);
        });
  }

  /// A loop gives its value to its own block, and so none here.
  Number write_instruction(int32_t at) {
    const ir::Instruction& instruction = function_.code[at];
    switch (instruction.op) {
      case Op::Constant: return n_.constant(instruction.subject);
      case Op::Parameter:
      case Op::Turn: return {host_.input(instruction)};
      case Op::Equal: return {write_equal(instruction)};
      case Op::Less: return {write_less(instruction)};
      case Op::And: return {l_.both(truth(instruction, 0), truth(instruction, 1))};
      case Op::Or:
        return {l_.binary(Instruction::Or, truth(instruction, 0), truth(instruction, 1))};
      case Op::Not: return {l_.negate(truth(instruction, 0))};
      case Op::Select:
        return n_.select(truth(instruction, 0), number(instruction, 1), number(instruction, 2));
      case Op::Lookup:
        return {write_lookup(program_.columns[instruction.subject].values, instruction)};
      case Op::Band: return {write_band(instruction, program_.bands[instruction.subject])};
      case Op::Total:
      case Op::Face: return {write_dice_reading(instruction)};
      case Op::Add:
      case Op::Subtract:
      case Op::Multiply:
      case Op::Divide:
      case Op::Minimum:
      case Op::Maximum:
        return n_.combine(instruction.op, number(instruction, 0), number(instruction, 1),
                          instruction.range);
      case Op::Load: return write_load(at);
      case Op::Store: write_store(at); break;
      case Op::Local: return n_.cell(instruction.subject, instruction.range, varying_[at]);
      case Op::Get: return n_.read(number(instruction, 0));
      case Op::Set:
      case Op::Fold: write_set(instruction); break;
      case Op::Roll: return write_roll(at);
      case Op::Draw: return write_draw(instruction);
      case Op::Hits: throw ir::InternalError("only the solver counts hits");
      case Op::Choose: return number(instruction, 1);
      case Op::Check: return write_check(instruction);
      case Op::If: write_if(at, truth(instruction, 0)); break;
      case Op::Each:
      case Op::Repeat: write_loop(at); break;
      // Nobody hears a batch, and `write` collects the results.
      case Op::Say:
      case Op::Result:
      case Op::Nothing:
      case Op::End: break;
    }
    return {};
  }

  /// Keeps only the entries that the index can reach, which often lets them fit in a register.
  Lanes write_lookup(const std::vector<int32_t>& column, const ir::Instruction& instruction) {
    const ir::Range reach = range(instruction, 0);
    const int32_t first = reach.high < l_.target().width ? 0 : reach.low;
    const std::vector<int32_t> table(column.begin() + first, column.begin() + reach.high + 1);
    return l_.lookup(table, l_.binary(Instruction::Sub, words(instruction, 0), l_.constant(first)),
                     mask_);
  }

  Lanes write_dice_reading(const ir::Instruction& instruction) {
    const ir::Dice& dice = program_.dice[instruction.subject];
    const auto packed = packed_faces_.find(instruction.operands[0]);
    if (instruction.op == Op::Face && packed != packed_faces_.end())
      return face_in(l_, dice, packed->second, instruction.detail);
    std::vector<int32_t> readings = dice.totals();
    for (int32_t at = 0; at < dice.throws() && instruction.op == Op::Face; ++at)
      readings[at] = dice.face(at, instruction.detail);
    return write_lookup(readings, instruction);
  }

  /// A roll against a fixed number is a test of its word, with no division.
  Lanes write_less(const ir::Instruction& less) {
    const ir::Instruction& value = function_[less.operands[0]];
    const ir::Value roll = value.op == Op::Total ? value.operands[0] : less.operands[0];
    if (words_.contains(roll) && range(less, 1).is_single()) {
      const ir::Dice& dice = program_.dice[value.subject];
      const int32_t throws =
          value.op == Op::Total ? dice.throws_below(range(less, 1).low) : range(less, 1).low;
      if (throws > 0 && throws < dice.throws()) {
        return l_.negate(host_.reaches(
            words_[roll], l_.constant(static_cast<int32_t>(dice.words_per_throw() * throws))));
      }
    }
    return n_.compare(CmpInst::ICMP_SLT, number(less, 0), number(less, 1));
  }

  /// Asking for one result of a table needs only that result's own thresholds.
  Lanes write_equal(const ir::Instruction& equal) {
    const auto bits = loaded_bits_.find(equal.operands[0]);
    if (bits != loaded_bits_.end() && range(equal, 1).is_single())
      return planes_of(function_[bits->first].subject).equals(bits->second, range(equal, 1).low);
    const ir::Instruction& band = function_[equal.operands[0]];
    if (band.op != Op::Band || !range(equal, 1).is_single() || !varying_[equal.operands[0].index])
      return n_.equals(number(equal, 0), number(equal, 1));
    return l_.as_mask(
        write_band(band, bands_giving(program_.bands[band.subject], range(equal, 1).low)));
  }

  Lanes write_band(const ir::Instruction& instruction, ir::Bands bands) {
    Lanes row = words(instruction, 0);
    // Rows that are numbered from 1 take a spare row, in place of a subtraction. It copies the
    // last, so that four rows still need only the low two bits of their number.
    const ir::Instruction& index = function_[instruction.operands[0]];
    if (index.op == Op::Subtract && range(index, 1) == ir::Range::exactly(1) && !is_uniform(row)) {
      bands.rows.insert(bands.rows.begin(), bands.rows.back());
      row = words(index, 0);
    }
    const ir::Instruction& value = function_[instruction.operands[1]];
    if (value.op == Op::Total && words_.contains(value.operands[0])) {
      return band_of_word(l_, bands, row, program_.dice[value.subject], words_[value.operands[0]],
                          mask_);
    }
    return band_of_value(l_, bands, row, words(instruction, 1), range(instruction, 1), mask_);
  }

  Number write_roll(int32_t at) {
    const ir::Instruction& roll = function_.code[at];
    const ir::Dice& dice = program_.dice[roll.subject];
    words_[{at}] = host_.roll(dice, roll.stream, mask_);
    const Lanes thrown = host_.throw_of(dice, words_[{at}]);
    if (has_faces_read_.contains({at}) && is_worth_packing(dice, l_.target()))
      packed_faces_[{at}] = l_.lookup(pack_faces(dice), thrown, mask_);
    return {thrown};
  }

  bool is_packed(int32_t variable) const { return layout_.places[variable].packing.has_value(); }
  PackedSlots planes_of(int32_t variable) { return {l_, layout_.places[variable]}; }
  Slots slots_of(int32_t variable) {
    return {l_, program_.variables[variable], layout_.places[variable]};
  }

  Number write_load(int32_t at) {
    const ir::Instruction& load = function_.code[at];
    if (!is_packed(load.subject)) return slots_of(load.subject).load(index_of(load), mask_);
    PackedSlots planes = planes_of(load.subject);
    return planes.value_of(loaded_bits_[{at}] = planes.load(number(load, 0)));
  }

  void write_store(int32_t at) {
    const ir::Instruction& store = function_.code[at];
    if (is_packed(store.subject)) {
      planes_of(store.subject).store(number(store, 0), number(store, 1), mask_);
      return;
    }
    Slots slots = slots_of(store.subject);
    const Slots::Index index = index_of(store);
    const std::optional<int32_t> amount = amount_added(program_, function_, at);
    if (!amount || !slots.add_in_place(index, *amount, mask_))
      slots.store(index, number(store, 1), mask_);
  }

  Slots::Index index_of(const ir::Instruction& access) {
    const auto [shared, own] = split_index(function_, varying_, access.operands[0]);
    return {shared ? n_.words(values_[shared.index]) : l_.constant(0),
            own ? std::optional(values_[own.index]) : std::nullopt};
  }

  Number write_draw(const ir::Instruction& draw) {
    const int32_t weights = draw.subject;
    const auto& packing = layout_.places[weights].packing;
    if (packing && planes::picks_from_plane(function_, draw, *packing))
      return planes_of(weights).pick(layout_.plan.used(weights), host_, draw.stream, mask_);
    const Slots::Index first = index_of(draw);
    const auto weight_at = [&](llvm::Value* at) {
      if (!packing) {
        return slots_of(weights).load({l_.binary(Instruction::Add, first.shared, {at}), first.own},
                                      mask_);
      }
      const Number slot{l_.binary(Instruction::Add, words(draw, 0), {at}),
                        ir::Range::indices(program_.variables[weights].size())};
      return planes_of(weights).value_of(planes_of(weights).load(slot));
    };
    const ir::Variable& variable = program_.variables[weights];
    const bool deals_to_all = variable.deck != ir::kNoId && mask_ == first_mask_;
    return host_.draw(weight_at, draw.detail, variable.range.high, draw.stream, mask_,
                      deals_to_all ? Chance::Drawers::UsuallyAll : Chance::Drawers::Some);
  }

  void write_set(const ir::Instruction& instruction) {
    const Number& local = number(instruction, 0);
    const Number old = n_.read(local);
    Number value = number(instruction, 1);
    if (instruction.op == Op::Fold)
      value = n_.combine(static_cast<Op>(instruction.detail), old, value, local.range);
    n_.write(local, varying_[instruction.operands[0].index] ? n_.select(mask_, value, old) : value);
  }

  Number write_check(const ir::Instruction& check) {
    const ir::Range allowed = check.range;
    const Number& value = number(check, 0);
    const ir::Range given = value.range;
    Lanes outside{l_.ir().getFalse()};
    if (given.lowest() < allowed.low)
      outside = n_.compare(CmpInst::ICMP_SLT, value, n_.constant(allowed.low));
    if (given.high > allowed.high) {
      outside = l_.binary(Instruction::Or, outside,
                          n_.compare(CmpInst::ICMP_SGT, value, n_.constant(allowed.high)));
    }
    if (!given.overlaps(allowed)) {
      outside = {l_.ir().getTrue()};
    } else if (allowed.optional) {
      outside = l_.both(outside, l_.negate(n_.equals(value, n_.constant(ir::kNone))));
    }

    const bool runs_on = check.detail != ir::kProven && host_.fail(l_.both(mask_, outside));
    // A shared value can fail with every lane switched off, and then go on to be an index too.
    return runs_on || is_uniform(value.lanes) ? n_.select(outside, n_.constant(allowed.low), value)
                                              : value;
  }

  LaneBuilder& l_;
  Numbers n_;
  KernelHost& host_;
  const ir::Program& program_;
  const FrameLayout& layout_;
  const ir::Function& function_;
  std::map<int32_t, planes::SlicedLoop> sliced_;
  std::map<int32_t, int64_t> sliced_costs_;
  std::vector<bool> varying_;
  std::vector<Number> values_;
  /// The random word behind each `Roll`.
  std::map<ir::Value, Lanes> words_;
  std::set<ir::Value> has_faces_read_;
  std::map<ir::Value, Lanes> packed_faces_;
  /// The bits behind each `Load` from planes.
  std::map<ir::Value, PackedSlots::Bits> loaded_bits_;
  Lanes first_mask_;
  Lanes mask_;
};

}  // namespace

std::vector<Lanes> write_function(LaneBuilder& lanes, KernelHost& host, const ir::Program& program,
                                  const FrameLayout& layout, const ir::Function& function,
                                  const Lanes& mask) {
  return KernelWriter(lanes, host, program, layout, function, mask).write();
}

}  // namespace muster::jit
