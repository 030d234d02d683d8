#include "runtime/solver/slice.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "runtime/passes/dead_code.h"

namespace muster::solver {

using ir::Op;

namespace {

/// Pairs of a store and a slot that it may write. They take up to 256 MB.
constexpr size_t kMostStoredSlots = size_t{1} << 24U;
constexpr uint64_t kStepsToTraceSite = 40;

}  // namespace

std::vector<int32_t> slots_touched(const ir::SlotLayout& layout, IndexValues& index_values,
                                   const ir::Instruction& instruction) {
  std::vector<int32_t> slots;
  if (instruction.op != Op::Load && instruction.op != Op::Store && instruction.op != Op::Draw) {
    return slots;
  }
  const std::vector<int32_t>& indices = index_values.of(instruction.operands[0]);
  if (indices.empty()) throw TooManyStates();
  for (const int32_t index : indices) {
    for (int32_t offset = 0; offset < (instruction.op == Op::Draw ? instruction.detail : 1);
         ++offset) {
      slots.push_back(layout.first_slot[instruction.subject] + index + offset);
    }
  }
  return slots;
}

int32_t variable_of(const ir::SlotLayout& layout, int32_t slot) {
  const auto next = std::ranges::upper_bound(layout.first_slot, slot);
  return static_cast<int32_t>(next - layout.first_slot.begin()) - 1;
}

Slicer::Slicer(const ir::Program& program, std::vector<ir::Function> grounded)
    : program_(&program),
      layout_(program),
      functions_(std::move(grounded)),
      stores_(layout_.initial.size()),
      slot_marks_(stores_.size()) {
  size_t stored_slots = 0;
  for (int32_t place = 0; place < std::ssize(functions_); ++place) {
    const ir::Function& function = functions_[place];
    index_values_.emplace_back(program, function);
    site_marks_.emplace_back(function.code.size());
    needs_.push_back(ir::hidden_needs(function));
    for (int32_t at = 0; at < function.size(); ++at) {
      if (function.code[at].op != Op::Store) continue;
      const std::vector<int32_t> slots = slots_of({place, at});
      stored_slots += slots.size();
      if (stored_slots > kMostStoredSlots) throw TooManyStates();
      for (const int32_t slot : slots) stores_[slot].push_back({place, at});
    }
  }
}

std::vector<int32_t> Slicer::slots_of(Site site) {
  const ir::Instruction& instruction = (*this)[site];
  if (instruction.op != Op::Choose)
    return slots_touched(layout_, index_values_[site.place], instruction);
  const int32_t options = program_->choices[instruction.subject].options;
  std::vector<int32_t> slots(program_->variables[options].size());
  std::iota(slots.begin(), slots.end(), layout_.first_slot[options]);
  return slots;
}

std::vector<int32_t> Slicer::slots_read_by(const ir::Function& function) const {
  IndexValues index_values(*program_, function);
  std::vector<int32_t> slots;
  for (const ir::Instruction& instruction : function.code) {
    std::ranges::copy(slots_touched(layout_, index_values, instruction), std::back_inserter(slots));
    if (slots.size() > kMostStoredSlots) throw TooManyStates();
  }
  return slots;
}

Slice Slicer::slice(Effort& effort, std::vector<int32_t> slots, std::vector<Site> sites,
                    const std::function<bool(int32_t)>& is_given) {
  ++slices_;
  if (program_->over != ir::kNoId) slots.push_back(layout_.first_slot[program_->over]);
  Slice found;
  while (!slots.empty() || !sites.empty()) {
    if (!slots.empty()) {
      const int32_t slot = slots.back();
      slots.pop_back();
      if (std::exchange(slot_marks_[slot], slices_) == slices_) continue;
      found.slots.push_back(slot);
      if (is_given && is_given(slot)) continue;
      effort.spend(stores_[slot].size());
      sites.insert(sites.end(), stores_[slot].begin(), stores_[slot].end());
      continue;
    }
    const Site site = sites.back();
    sites.pop_back();
    if (std::exchange(site_marks_[site.place][site.index], slices_) == slices_) continue;
    found.sites.push_back(site);
    effort.spend(kStepsToTraceSite + needs_[site.place][site.index].size());
    for (const int32_t index : needs_[site.place][site.index]) sites.push_back({site.place, index});
    for (const ir::Value operand : (*this)[site].operands) {
      sites.push_back({site.place, operand.index});
    }
    if ((*this)[site].op != Op::Store) slots = slots_of(site);
    effort.spend(slots.size());
  }
  std::ranges::sort(found.slots);
  std::ranges::sort(found.sites);
  return found;
}

std::vector<ir::Function> Slicer::extract(const Slice& slice) const {
  std::vector<ir::Function> parts(functions_.size());
  std::vector<std::unordered_map<int32_t, int32_t>> new_index(functions_.size());
  for (const Site site : slice.sites) {
    new_index[site.place][site.index] = ir::append(parts[site.place].code, (*this)[site]);
  }
  for (size_t place = 0; place < parts.size(); ++place) {
    for (ir::Instruction& instruction : parts[place].code) {
      for (ir::Value& operand : instruction.operands) {
        operand.index = new_index[place][operand.index];
      }
      if (ir::opens_block(instruction.op)) instruction.end = new_index[place][instruction.end];
    }
  }
  return parts;
}

const ir::Variable& Slicer::variable_at(int32_t slot) const {
  return program_->variables[variable_of(layout_, slot)];
}

bool Slicer::has_cards(const Slice& slice) const {
  return std::ranges::any_of(slice.slots,
                             [&](int32_t slot) { return variable_at(slot).deck != ir::kNoId; });
}

ir::Span Slicer::find_tie(const Slice& slice) const {
  // A pick or a deck is the likeliest tie, then a sum or a search over a roster.
  for (const Op op : {Op::Draw, Op::Fold, Op::Set, Op::Store}) {
    for (const Site site : slice.sites) {
      if ((*this)[site].op == op) return (*this)[site].span;
    }
  }
  return {};
}

std::vector<Site> Slicer::checks() const {
  std::vector<Site> sites;
  for (int32_t place = 0; place < std::ssize(functions_); ++place) {
    for (int32_t at = 0; at < functions_[place].size(); ++at) {
      if (functions_[place].code[at].op == Op::Check) sites.push_back({place, at});
    }
  }
  return sites;
}

}  // namespace muster::solver
