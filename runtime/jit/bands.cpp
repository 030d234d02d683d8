#include "runtime/jit/bands.h"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

namespace muster::jit {
namespace {

using Row = std::vector<ir::Bands::Band>;

/// Beyond this many bands in a row, the chain is a loop and no longer written out.
constexpr int32_t kMostUnrolledBands = 8;

/// Brings the rows to one length. Where a short row's results appear in order in the longest row,
/// it takes that row's results with empty bands for those it lacks, so that results need no
/// look-up. `beyond` starts a band that no value reaches.
std::vector<Row> aligned(std::vector<Row> rows, std::optional<int32_t> beyond = std::nullopt) {
  const Row longest = *std::ranges::max_element(rows, {}, &Row::size);
  for (Row& row : rows) {
    Row like_longest;
    size_t used = 0;
    for (const auto& band : longest) {
      if (used == row.size() && !beyond) break;
      like_longest.push_back(
          {used < row.size() ? row[used].from : beyond.value_or(0), band.result});
      if (used < row.size() && row[used].result == band.result) ++used;
    }
    if (used == row.size() && like_longest.size() == longest.size()) {
      row = like_longest;
    } else {
      row.resize(longest.size(), row.back());
    }
  }
  return rows;
}

/// Leaves out the bands that no value reaches.
std::vector<Row> within(const ir::Bands& bands, ir::Range values) {
  std::vector<Row> rows;
  for (int32_t at = 0; at < std::ssize(bands.rows); ++at) {
    Row& row = rows.emplace_back(Row{{ir::kNone, bands.result(at, values.lowest())}});
    std::ranges::copy_if(bands.rows[at], std::back_inserter(row), [&](const auto& band) {
      return values.lowest() < band.from && band.from <= values.high;
    });
  }
  return rows;
}

Lanes choose_band(LaneBuilder& lanes, const std::vector<Row>& rows, const Lanes& row,
                  const Lanes& value, llvm::CmpInst::Predicate reaches, const Lanes& mask) {
  const auto count = static_cast<int32_t>(rows.front().size());
  const auto gather = [&](int32_t ir::Bands::Band::* part, int32_t from, int32_t to,
                          const Lanes& index) {
    std::vector<int32_t> table;
    for (int32_t band = from; band < to; ++band) {
      for (const Row& bands : rows) table.push_back(bands[band].*part);
    }
    return lanes.lookup(table, index, mask);
  };
  const auto apply = [&](int32_t from, int32_t to, const Lanes& index, const Lanes& so_far) {
    const Lanes reached =
        lanes.compare(reaches, value, gather(&ir::Bands::Band::from, from, to, index));
    return lanes.select(reached, gather(&ir::Bands::Band::result, from, to, index), so_far);
  };

  Lanes result = gather(&ir::Bands::Band::result, 0, 1, row);
  if (count <= kMostUnrolledBands) {
    for (int32_t band = 1; band < count; ++band) result = apply(band, band + 1, row, result);
    return result;
  }
  auto& ir = lanes.ir();
  const Lanes cell =
      lanes.cell(is_uniform(row) && is_uniform(value) ? result : lanes.spread(result));
  lanes.count_up(ir.getInt32(1), ir.getInt32(count), [&](llvm::Value* band) {
    const Lanes index =
        lanes.binary(llvm::Instruction::Add, row, {ir.CreateMul(band, ir.getInt32(rows.size()))});
    lanes.write(cell, apply(0, count, index, lanes.read(cell)));
  });
  return lanes.read(cell);
}

/// Only processors with mask registers compare without a sign. For the others, flipping the top bit
/// of the word once, and of the thresholds while compiling, spares an instruction for each band.
Lanes choose_unsigned_band(LaneBuilder& lanes, std::vector<Row> rows, const Lanes& row,
                           const Lanes& word, llvm::CmpInst::Predicate reaches, const Lanes& mask) {
  if (lanes.target().has_mask_registers())
    return choose_band(lanes, rows, row, word, reaches, mask);
  for (Row& bands : rows) {
    for (auto& band : bands) band.from ^= INT32_MIN;
  }
  return choose_band(lanes, rows, row,
                     lanes.binary(llvm::Instruction::Xor, word, lanes.constant(INT32_MIN)),
                     llvm::CmpInst::getSignedPredicate(reaches), mask);
}

}  // namespace

ir::Bands bands_giving(const ir::Bands& bands, int32_t result) {
  ir::Bands giving;
  for (const Row& row : bands.rows) {
    Row& runs = giving.rows.emplace_back();
    for (const auto& band : row) {
      const int32_t gives = band.result == result ? 1 : 0;
      if (runs.empty() || runs.back().result != gives) runs.push_back({band.from, gives});
    }
  }
  return giving;
}

Lanes band_of_value(LaneBuilder& lanes, const ir::Bands& bands, const Lanes& row,
                    const Lanes& value, ir::Range values, const Lanes& mask) {
  const std::vector<Row> rows = within(bands, values);
  // Where the steps lie close together, one look-up in a register does for the whole chain.
  std::optional<ir::Range> steps;
  size_t longest = 0;
  for (const Row& each : rows) {
    longest = std::max(longest, each.size());
    if (each.size() == 1) continue;
    const ir::Range own{std::max(each[1].from - 1, ir::kNone + 1), each.back().from};
    steps = steps ? steps->joined(own) : own;
  }
  if (!steps || steps->low == ir::kNone + 1 || longest <= 2 ||
      steps->width() * std::ssize(rows) > lanes.target().longest_permuted_table()) {
    return choose_band(lanes, aligned(rows), row, value, llvm::CmpInst::ICMP_SGE, mask);
  }
  std::vector<int32_t> table;
  const ir::Bands reachable{"", rows};
  for (int32_t at = 0; at < std::ssize(rows); ++at) {
    for (int64_t x = steps->low; x <= steps->high; ++x) table.push_back(reachable.result(at, x));
  }
  const Lanes low = lanes.constant(steps->low);
  Lanes place = value;
  if (values.lowest() < steps->low) place = lanes.maximum(place, low);
  if (values.high > steps->high) place = lanes.minimum(place, lanes.constant(steps->high));
  const Lanes start = lanes.binary(llvm::Instruction::Mul, row, lanes.constant(steps->width()));
  return lanes.lookup(
      table,
      lanes.binary(llvm::Instruction::Add, start, lanes.binary(llvm::Instruction::Sub, place, low)),
      mask);
}

Lanes band_of_word(LaneBuilder& lanes, const ir::Bands& bands, const Lanes& row,
                   const ir::Dice& dice, const Lanes& word, const Lanes& mask) {
  // A word that is to be turned down counts as the highest throw, so its result is a possible one.
  const auto first_word = [&](int32_t throws) {
    return static_cast<int32_t>(dice.words_per_throw() * throws);
  };

  std::vector<Row> rows;
  for (const Row& totals : bands.rows) {
    Row& words = rows.emplace_back();
    for (const auto& band : totals) {
      const int32_t below = dice.throws_below(band.from);
      if (below == dice.throws()) break;
      if (!words.empty() && words.back().from == first_word(below)) words.pop_back();
      words.push_back({first_word(below), band.result});
    }
  }
  // Testing for "above" can say that no word reaches a band, and "at least" that every word does.
  constexpr int32_t kNoWord = 1;
  std::vector<Row> above = aligned(rows, kNoWord);
  for (Row& bands_of_row : above) {
    for (auto& band : std::span(bands_of_row).subspan(1)) {
      if (band.from == 0)
        return choose_unsigned_band(lanes, aligned(rows), row, word, llvm::CmpInst::ICMP_UGE, mask);
      band.from = static_cast<int32_t>(band.from == kNoWord ? UINT32_MAX
                                                            : static_cast<uint32_t>(band.from) - 1);
    }
  }
  return choose_unsigned_band(lanes, above, row, word, llvm::CmpInst::ICMP_UGT, mask);
}

}  // namespace muster::jit
