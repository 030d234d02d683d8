#include "compiler/check/partition.h"

#include <algorithm>

namespace muster {

Partition::Partition(Vocabulary& vocabulary, const std::vector<syntax::Name>& cells, Type type,
                     std::string noun)
    : vocabulary_(&vocabulary), type_(std::move(type)), noun_(std::move(noun)) {
  const auto clash = [&](int32_t a, int32_t b, const std::string& what) {
    const syntax::Name& earlier = cells[std::min(a, b)];
    const syntax::Name& later = cells[std::max(a, b)];
    if (a == b)
      return Mistake(Code::Duplicate, later.span, "'{}' covers {} twice.", later.text, what);
    return Mistake(Code::Overlap, later.span, "'{}' and '{}' overlap: both cover {}.", earlier.text,
                   later.text, what)
        .with_note(earlier.span, "The other is here.");
  };
  for (int32_t cell = 0; cell < std::ssize(cells); ++cell) {
    const Pattern pattern(cells[cell]);
    if (pattern.is_rest || pattern.is_automatic) {
      if (rest_) throw clash(*rest_, cell, "everything else");
      rest_ = cell;
    }
    if (pattern.is_automatic) automatic_ = cell;
    for (const ir::Range values : pattern.values(vocabulary, type_)) {
      runs_.push_back({values, cell});
    }
  }
  if (automatic_ && !runs_.empty()) {
    throw clash(*automatic_, runs_.front().cell, describe(runs_.front().values));
  }

  std::ranges::sort(runs_, {}, [](const Run& run) { return std::pair(run.values.low, run.cell); });
  for (size_t at = 1; at < runs_.size(); ++at) {
    const ir::Range shared{runs_[at].values.low,
                           std::min(runs_[at - 1].values.high, runs_[at].values.high)};
    if (shared.low <= shared.high) {
      throw clash(runs_[at - 1].cell, runs_[at].cell, describe(shared));
    }
  }
}

std::string Partition::describe(ir::Range values) const {
  const auto end = [&](int32_t value) { return vocabulary_->describe(Constant{type_, value}); };
  if (!type_.is_quantity() || values.low == values.high) return noun_ + end(values.low);
  if (values.high == ir::kNumberLimit) return fmt::format("{}{} or more", noun_, end(values.low));
  if (values.low == -ir::kNumberLimit) return fmt::format("{}{} or less", noun_, end(values.high));
  return fmt::format("{}{} to {}", noun_, end(values.low), end(values.high));
}

void Partition::demand_covers(const std::vector<ir::Range>& values, Span where,
                              std::string_view holder) const {
  if (rest_) return;
  const int32_t unit =
      type_.base == Type::Base::Distance ? vocabulary_->units[type_.subject].steps : 1;
  for (const ir::Range wanted : values) {
    int64_t next = wanted.low;
    const auto demand_none_before = [&](int64_t taken) {
      const int64_t first_whole = next + (((-next % unit) + unit) % unit);
      const int64_t last = std::min<int64_t>(taken - 1, wanted.high);
      if (first_whole > last) return;
      const int64_t last_whole =
          last == ir::kNumberLimit ? last : last - ((last - first_whole) % unit);
      throw Mistake(
          Code::Gap, where, "Nothing in {} covers {}.", holder,
          describe({static_cast<int32_t>(first_whole), static_cast<int32_t>(last_whole)}));
    };
    for (const Run& run : runs_) {
      demand_none_before(run.values.low);
      next = std::max(next, int64_t{run.values.high} + 1);
    }
    demand_none_before(int64_t{wanted.high} + 1);
  }
}

std::optional<ir::Range> Partition::extent() const {
  std::optional<ir::Range> extent;
  for (const Run& run : runs_) {
    if (run.values.low != ir::kNone && run.values.low < ir::kFirstWord) {
      extent = extent.value_or(run.values).joined(run.values);
    }
  }
  return extent;
}

std::vector<ir::Bands::Band> Partition::bands() const {
  const int32_t elsewhere = rest_.value_or(ir::kNone);
  std::vector<ir::Bands::Band> bands{{ir::kNone, elsewhere}};
  const auto start = [&](int32_t from, int32_t result) {
    if (bands.back().from == from) bands.pop_back();
    if (bands.empty() || bands.back().result != result) bands.push_back({from, result});
  };
  for (const Run& run : runs_) {
    start(run.values.low, run.cell);
    start(run.values.high + 1, elsewhere);
  }
  return bands;
}

std::vector<ir::Range> Partition::values_of(int32_t cell) const {
  std::vector<ir::Range> values;
  for (const Run& run : runs_) {
    if (run.cell == cell) values.push_back(run.values);
  }
  return values;
}

}  // namespace muster
