// What each action does to the rows of a group.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "runtime/ir/evaluate.h"
#include "runtime/lockstep/group.h"

namespace muster::lockstep {

/// One code's work on rows of bytes or of words. Cheap work is done in every lane, selected or not,
/// and so has to bear any values. Whatever indexes, divides or draws keeps to the selected lanes.
template <class Entry>
class RowWork {
 public:
  RowWork(Group& group, const Code& code)
      : group_(group), code_(code), lanes_(group.lanes_), selected_(group.selections_[code.depth]) {
    count_passes(1);
  }

  /// Returns whether it has selected any games.
  template <class Compare>
  bool select(Compare compare) {
    Selection& inner = group_.selections_[code_.depth + 1];
    const auto select_by = [&](auto holds) __attribute__((always_inline)) {
      if (kIsWide && selected_.is_sparse(kWordWeight)) {
        inner.select_from_list(selected_, holds, row(code_.a), row(code_.b));
      } else {
        inner.select(selected_, holds, row(code_.a), row(code_.b));
      }
    };
    if (code_.base == 1) {
      select_by(std::not_fn(compare));
    } else {
      select_by(compare);
    }
    return inner.count() > 0;
  }

  /// Returns whether there is one.
  bool next_owner() {
    int32_t& owner = group_.registers_[code_.result];
    const Entry* const owners = row(code_.a);
    constexpr size_t kListedForAPass = 32;
    count_passes(selected_.count() / kListedForAPass);
    // One no greater than the last wraps round, and so is further on than any other.
    uint32_t gap = UINT32_MAX;
    for (const size_t lane : selected_.list())
      gap = std::min(gap, static_cast<uint32_t>(owners[lane] - owner - 1));
    if (gap > INT32_MAX) return false;
    owner += static_cast<int32_t>(gap) + 1;
    return true;
  }

  void spread() {
    set(row(code_.result), [entry = as_entry<Entry>(group_.registers_[code_.a])] { return entry; });
  }

  void copy() { set(row(code_.result), std::identity(), row(code_.a)); }

  void convert() {
    using Other = std::conditional_t<kIsWide, int8_t, int32_t>;
    set(
        row(code_.result), [](Other entry) { return as_entry<Entry>(as_value(entry)); },
        row<Other>(code_.a));
  }

  template <class Operation>
  void combine(Operation operation) {
    set(row(code_.result), operation, row(code_.a), row(code_.b));
  }

  template <class Compare>
  void compare(Compare holds) {
    set(row<int8_t>(code_.result), holds, row(code_.a), row(code_.b));
  }

  void multiply() {
    if constexpr (kIsWide) {
      evaluate<ir::Op::Multiply>();
    } else {
      combine(std::multiplies());
    }
  }

  template <ir::Op Operation>
  void evaluate() {
    set_listed(
        row(code_.result), [](Entry a, Entry b) { return ir::evaluate(Operation, a, b); },
        row(code_.a), row(code_.b));
  }

  void blend() {
    set(
        row(code_.result),
        [](int8_t condition, Entry if_so, Entry if_not) {
          return masked(static_cast<int8_t>(-condition), if_so, if_not);
        },
        row<int8_t>(code_.a), row(code_.b), row(code_.c));
  }

  /// `change` takes the old entry and that of `a`.
  template <class Change>
  void change(Change change) {
    Entry* const changed = row(code_.result);
    set(
        changed,
        [change](int8_t mask, Entry old, Entry given) {
          return masked(mask, static_cast<Entry>(change(old, given)), old);
        },
        selected_.mask(), changed, row(code_.a));
  }

  void look_up() {
    with_row_read(code_.a, [&](const auto* indices) {
      set_listed(
          row(code_.result), [table = tables() + code_.base](int32_t at) { return table[at]; },
          indices);
    });
  }

  void look_up_in_row() {
    with_row_read(code_.a, [&]<class Index>(const Index* rows) {
      set_listed(
          row(code_.result),
          [table = tables(), base = ptrdiff_t{code_.base}, length = code_.length](
              ptrdiff_t which, ptrdiff_t at) { return table[base + at + (which * length)]; },
          rows, row<Index>(code_.b));
    });
  }

  void band() {
    const ir::Bands& bands = group_.code_->program->bands[code_.source->subject];
    set_listed(
        row(code_.result), [&](int32_t which, int32_t value) { return bands.result(which, value); },
        row(code_.a), row(code_.b));
  }

  void gather() {
    with_row_read(code_.a, [&]<class Index>(const Index* indices) {
      Entry* const out = row(code_.result);
      const Entry* const slots = row(code_.b);
      const size_t lanes = lanes_;
      if (has_few_slots()) {
        for (int32_t slot = code_.base; slot < code_.base + code_.length; ++slot) {
          in_all_lanes(
              lanes, out,
              [wanted = static_cast<Index>(slot)](Index index, Entry entry, Entry so_far) {
                return masked(mask_of(index == wanted), entry, so_far);
              },
              indices, slots + (slot * lanes), out);
        }
      } else {
        for (const size_t lane : selected_.list())
          out[lane] = slots[(indices[lane] * lanes) + lane];
      }
    });
  }

  void scatter() {
    with_row_read(code_.a, [&]<class Index>(const Index* indices) {
      Entry* const slots = row(code_.b);
      const Entry* const values = row(code_.c);
      const size_t lanes = lanes_;
      if (!has_few_slots()) {
        for (const size_t lane : selected_.list())
          slots[(indices[lane] * lanes) + lane] = values[lane];
        return;
      }
      // The indices can be one of the slots, so they are put aside first.
      std::array<int8_t, kMostLanes> wanted;
      in_all_lanes(
          lanes, wanted.data(), [](int8_t mask, int8_t index) { return index | ~mask; },
          selected_.mask(), indices);
      for (int32_t slot = code_.base; slot < code_.base + code_.length; ++slot) {
        Entry* const changed = slots + (slot * lanes);
        in_all_lanes(
            lanes, changed,
            [own = static_cast<int8_t>(slot)](int8_t index, Entry given, Entry old) {
              return masked(mask_of(index == own), given, old);
            },
            wanted.data(), values, changed);
      }
    });
  }

  void roll() {
    streams().roll(selected_, group_.code_->program->dice[code_.source->subject],
                   row(code_.result));
  }

  /// The weights' sum fits an entry.
  void draw() {
    with_row_read(code_.b, [&](const auto* weights) {
      const size_t lanes = lanes_;
      const size_t count = code_.source->detail;
      Entry* const out = row(code_.result);
      count_passes(count);
      std::array<Entry, kMostLanes> left{};
      for (size_t at = 0; at < count; ++at)
        in_all_lanes(lanes, left.data(), std::plus(), left.data(), weights + (at * lanes));
      in_all_lanes(
          lanes, out,
          [](Entry total) {
            return masked(mask_of(total == 0), as_entry<Entry>(ir::kNone), Entry{0});
          },
          left.data());
      streams().draw_below(selected_, left.data());
      for (size_t at = 0; at + 1 < count; ++at) {
        in_all_lanes(lanes, left.data(), std::minus(), left.data(), weights + (at * lanes));
        in_all_lanes(
            lanes, out, [](Entry index, Entry rest) { return index - mask_of(rest >= 0); }, out,
            left.data());
      }
    });
  }

  /// The result is in words, and the weights are the entries.
  void draw_from_own() {
    with_row_read(code_.a, [&](const auto* firsts) {
      auto* const out = row<int32_t>(code_.result);
      const size_t lanes = lanes_;
      const size_t count = code_.source->detail;
      const auto weights_of = [first = row(code_.b), firsts, lanes](size_t lane) {
        return first + (firsts[lane] * lanes) + lane;
      };
      for (const size_t lane : selected_.list()) {
        int32_t total = 0;
        for (size_t at = 0; at < count; ++at) total += weights_of(lane)[at * lanes];
        out[lane] = total;
      }
      streams().draw_below(selected_, out);
      for (const size_t lane : selected_.list()) {
        int32_t index = -1;
        for (int32_t left = out[lane]; left >= 0;) left -= weights_of(lane)[++index * lanes];
        out[lane] = index < 0 ? ir::kNone : index;
      }
    });
  }

  /// Returns whether it holds in every selected game.
  bool check() {
    const ir::Range range = code_.source->range;
    const auto fails = [range](Entry entry) { return !range.contains(as_value(entry)); };
    const Entry* const values = row(code_.a);
    return std::ranges::none_of(selected_.list(), [&](size_t lane) { return fails(values[lane]); });
  }

 private:
  static constexpr bool kIsWide = sizeof(Entry) > 1;
  /// What a pass over words costs, against one over bytes.
  static constexpr size_t kWordWeight = 6;

  void count_passes(size_t passes) {
    group_.passes_ += passes;
    group_.games_served_ += code_.is_overhead ? 0 : passes * selected_.count();
  }

  template <class Kept = Entry>
  Kept* row(int32_t in_register) const {
    const size_t first = static_cast<size_t>(group_.registers_[in_register]) * lanes_;
    if constexpr (sizeof(Kept) > 1) {
      return group_.words_.data() + first;
    } else {
      return group_.bytes_.data() + first;
    }
  }

  template <class Use>
  void with_row_read(int32_t in_register, Use use) const {
    if (code_.reads_wide) {
      use(row<int32_t>(in_register));
    } else {
      use(row<int8_t>(in_register));
    }
  }

  const Entry* tables() const {
    if constexpr (kIsWide) {
      return group_.code_->word_tables.data();
    } else {
      return group_.code_->byte_tables.data();
    }
  }

  Streams& streams() const { return group_.streams_[static_cast<size_t>(code_.source->stream)]; }

  /// Whether a pass for each slot that an index can name is quicker than the list.
  bool has_few_slots() const {
    return !kIsWide && !code_.reads_wide && !selected_.is_sparse(code_.length);
  }

  template <class Out, class Operation, class... In>
  [[gnu::always_inline]] void set_listed(Out* out, Operation operation, const In*... in) {
    for (const size_t lane : selected_.list()) out[lane] = static_cast<Out>(operation(in[lane]...));
  }

  /// Sets the selected lanes, and the others too if that is quicker.
  template <class Out, class Operation, class... In>
  [[gnu::always_inline]] void set(Out* out, Operation operation, const In*... in) {
    constexpr bool kHasWords = std::max({sizeof(Out), sizeof(In)...}) > 1;
    if (kHasWords && selected_.is_sparse(kWordWeight)) {
      set_listed(out, operation, in...);
    } else {
      in_all_lanes(lanes_, out, operation, in...);
    }
  }

  Group& group_;
  const Code& code_;
  size_t lanes_;
  Selection& selected_;
};

}  // namespace muster::lockstep
