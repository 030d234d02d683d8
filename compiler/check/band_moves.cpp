#include "compiler/check/band_moves.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "compiler/check/moments.h"
#include "compiler/check/table_layout.h"
#include "compiler/grid/headings.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using Runs = std::vector<ir::Range>;

/// Cells that share out the values of a key, or the rolls, between them.
struct BandSet {
  std::vector<Name> cells;
  /// It is null for rolls.
  const syntax::Parameter* key = nullptr;
  bool are_headings = true;
};

std::vector<BandSet> band_sets(const syntax::Table& table, const TableContext& context) {
  using Use = syntax::Table::Use;
  if (table.use == Use::FirstMatch || (table.keys.empty() && table.use != Use::Rolling)) return {};
  const auto [grid, rolls_come_first] = find_layout(table, context);
  const auto after_corner = [](const std::vector<Name>& cells) {
    return std::vector(cells.begin() + 1, cells.end());
  };
  const std::vector<Name> side = after_corner(transposed(grid).front());
  const std::vector<Name> top = after_corner(grid.front());
  const bool has_key = !table.keys.empty();
  std::vector<BandSet> sets;
  if (rolls_come_first) sets.push_back({side});
  if (has_key) sets.push_back({rolls_come_first ? top : side, &table.keys.front()});
  if (table.keys.size() == 2) sets.push_back({top, &table.keys.back()});
  for (size_t row = 1; row < grid.size() && table.use == Use::Rolling && !rolls_come_first; ++row)
    sets.push_back({has_key ? after_corner(grid[row]) : grid[row], nullptr, false});
  return sets;
}

Runs runs_without(const Runs& runs, const Runs& taken) {
  Runs left = runs;
  for (const ir::Range gone : taken) {
    Runs rest;
    for (const ir::Range run : left) {
      if (run.low < gone.low) rest.push_back({run.low, std::min(run.high, gone.low - 1)});
      if (run.high > gone.high) rest.push_back({std::max(run.low, gone.high + 1), run.high});
    }
    left = std::move(rest);
  }
  return left;
}

bool is_of_numbers(ir::Range run) { return run.low != ir::kNone && run.low < ir::kFirstWord; }

class BandMover {
 public:
  /// Throws `Mistake` if the cells are not sound as they stand.
  BandMover(const BandSet& set, const TableContext& context) : set_(&set), context_(&context) {
    std::vector<Name> cells(set.cells.size());
    std::ranges::transform(set.cells, cells.begin(), [&](const Name& cell) { return bare(cell); });
    if (set.key != nullptr) {
      if (!set.key->type && are_odds(cells)) return;
      type_ = set.key->type ? context.resolve(set.key->type) : infer_key_type(cells, context);
    }
    if (!type_.is_quantity()) return;
    const Partition partition(*context.vocabulary, cells, type_, "");
    has_rest_ = partition.rest().has_value();
    for (int32_t at = 0; at < std::ssize(cells); ++at)
      bands_.push_back({set.cells[at], partition.values_of(at), partition.values_of(at)});
    find_grain();
  }

  void move(const NewCells& given, NewCells& moved) {
    Runs taken;
    const Name* culprit = nullptr;
    for (Band& band : bands_) {
      const auto found = given.find(band.cell.span);
      if (found == given.end()) continue;
      const Pattern pattern(bare(found->second));
      // `otherwise` takes whatever is left, and so moves nothing.
      if (pattern.is_rest) return;
      band.given = culprit = &found->second;
      band.runs = pattern.is_automatic ? Runs{ir::Range::any_number()}
                                       : pattern.values(*context_->vocabulary, type_);
      std::ranges::copy(band.runs, std::back_inserter(taken));
    }
    if (culprit == nullptr) return;

    for (const Band& band : bands_) {
      if (band.given != nullptr) hand_on(band, taken);
    }
    for (Band& band : bands_) {
      if (band.given != nullptr) continue;
      band.runs = tidied(runs_without(band.runs, taken), band.printed);
      if (band.runs == band.printed) continue;
      if (band.runs.empty() && set_->are_headings) {
        throw Mistake(Code::Overlap, culprit->span,
                      "'{}' takes all of the band '{}', and leaves it nothing.", culprit->text,
                      band.cell.text)
            .with_note(band.cell.span, "That band is here.");
      }
      moved[band.cell.span] = {respelt(band), band.cell.span};
    }
  }

 private:
  struct Band {
    Name cell;
    Runs printed;
    Runs runs;
    const Name* given = nullptr;
  };

  Name bare(const Name& cell) const {
    return set_->key == nullptr ? with_top_roll_in_full(cell, context_->totals.back().high)
                                : without_key(cell, set_->key->name.text);
  }

  /// Distances that are printed 0-15cm and 16-30cm go in whole units, and others in hundredths.
  void find_grain() {
    if (type_.base != Type::Base::Distance) return;
    const int32_t unit = context_->vocabulary->units[type_.subject].steps;
    Runs all;
    for (const Band& band : bands_)
      std::ranges::copy_if(band.printed, back_inserter(all), is_of_numbers);
    std::ranges::stable_sort(all, {}, &ir::Range::low);
    grain_ = std::max(unit / 100, 1);
    const auto leave_a_gap = [&](ir::Range a, ir::Range b) { return b.low - a.high > grain_; };
    if (std::ranges::adjacent_find(all, leave_a_gap) != all.end()) grain_ = unit;
  }

  /// The nearest value on from this one that a band could start or end at.
  int32_t rounded(int32_t value, bool upwards) const {
    if (set_->key == nullptr) {
      const Runs& totals = context_->totals;
      for (size_t at = 1; at < totals.size(); ++at) {
        if (totals[at - 1].high < value && value < totals[at].low)
          return upwards ? totals[at].low : totals[at - 1].high;
      }
    }
    const int32_t over = ((value % grain_) + grain_) % grain_;
    return over == 0 ? value : value - over + (upwards ? grain_ : 0);
  }

  /// Gives the band that is next to the values on that side the values too, if there is one.
  bool extend_neighbour(ir::Range values, bool below) {
    for (Band& band : bands_) {
      for (ir::Range& run : band.runs) {
        if (band.given != nullptr || !is_of_numbers(run)) continue;
        const auto [lower, upper] = below ? std::pair(run, values) : std::pair(values, run);
        if (lower.high >= upper.low || rounded(lower.high + 1, true) < upper.low) continue;
        run = run.joined(values);
        return true;
      }
    }
    return false;
  }

  void hand_on(const Band& band, const Runs& taken) {
    for (const ir::Range freed : runs_without(band.printed, taken)) {
      if (!is_of_numbers(freed)) continue;
      const bool lies_above = std::ranges::any_of(
          band.runs, [&](ir::Range run) { return is_of_numbers(run) && run.high < freed.low; });
      if (extend_neighbour(freed, !lies_above)) continue;
      if (band.runs.empty() && extend_neighbour(freed, false)) continue;
      if (const auto gap = has_rest_ ? std::nullopt : needed_part(freed)) throw gap_at(band, *gap);
    }
  }

  Mistake gap_at(const Band& band, ir::Range gap) const {
    const ir::Range whole =
        band.runs.size() == 1 ? band.runs.front().joined(gap) : ir::Range::any_number();
    const bool is_closed = whole.low > -ir::kNumberLimit && whole.high < ir::kNumberLimit;
    return {Code::Gap,
            band.given->span,
            "With '{}' in place of '{}', nothing covers {} {}.{}",
            band.given->text,
            band.cell.text,
            set_->key == nullptr ? "a roll of" : set_->key->name.text,
            closed(gap, " to ", 0),
            is_closed ? fmt::format(" For the whole band, write {}.", closed(whole, "-", 0)) : ""};
  }

  /// An open end can be given up for all that the table is known to be asked about.
  std::optional<ir::Range> needed_part(ir::Range values) const {
    const ir::Range wanted =
        set_->key == nullptr ? ir::Range{context_->totals.front().low, context_->totals.back().high}
                             : type_.range;
    const ir::Range part{std::max(values.low, wanted.low), std::min(values.high, wanted.high)};
    if (part.low == -ir::kNumberLimit || part.high == ir::kNumberLimit) return std::nullopt;
    const ir::Range whole{rounded(part.low, true), rounded(part.high, false)};
    return whole.low <= whole.high ? std::optional(whole) : std::nullopt;
  }

  /// Without the runs that hold nothing that could be asked about.
  Runs tidied(Runs runs, const Runs& printed) const {
    std::erase_if(runs, [&](ir::Range run) {
      return std::ranges::count(printed, run) == 0 && run.low != -ir::kNumberLimit &&
             run.high != ir::kNumberLimit && rounded(run.low, true) > run.high;
    });
    return runs;
  }

  std::string spelt(int32_t value, int32_t width = 0) const {
    Type plain = type_;
    plain.digits = width;
    std::string text = context_->vocabulary->describe(Constant{plain, value});
    // The comma before a date would make a list of it, and the first day needs no date.
    if (const size_t comma = text.find(','); type_.base == Type::Base::Time && comma < text.size())
      text.erase(comma, value >= 0 && value < kMinutesPerDay ? text.size() : 1);
    return text;
  }

  std::string closed(ir::Range run, std::string_view link, int32_t width) const {
    const int32_t low = rounded(run.low, true);
    const int32_t high = rounded(run.high, false);
    if (low == high) return spelt(low, width);
    const bool has_dash = low >= 0 && type_.base <= Type::Base::Distance;
    const std::string from = spelt(low, width);
    // A distance has its unit once, as in 16-30cm.
    const size_t end =
        type_.base == Type::Base::Distance ? from.find_first_not_of("-0123456789.") : from.size();
    return fmt::format("{}{}{}", from.substr(0, end), has_dash ? link : " to ", spelt(high, width));
  }

  std::string spelt_run(ir::Range run, int32_t width) const {
    if (!is_of_numbers(run)) return spelt(run.low);
    const bool is_distance = type_.base == Type::Base::Distance;
    const bool is_open_below = run.low == -ir::kNumberLimit;
    if (is_open_below && run.high == ir::kNumberLimit) return "any";
    if (is_open_below && is_distance) {
      return rounded(run.high + 1, true) == run.high + 1 && !is_whole(run.high)
                 ? "under " + spelt(run.high + 1)
                 : "up to " + spelt(rounded(run.high, false));
    }
    if (is_open_below) return spelt(rounded(run.high, false), width) + " or less";
    if (run.high != ir::kNumberLimit) return closed(run, "-", width);
    if (is_distance && !is_whole(run.low)) return "over " + spelt(run.low - 1);
    return spelt(rounded(run.low, true), width) +
           (type_.base == Type::Base::Number ? "+" : " or more");
  }

  bool is_whole(int32_t distance) const {
    return distance % context_->vocabulary->units[type_.subject].steps == 0;
  }

  std::string respelt(const Band& band) const {
    if (band.runs.empty()) return "-";
    const std::string& printed = band.cell.text;
    const std::string values = set_->key == nullptr ? printed : bare(band.cell).text;
    const int32_t width =
        type_.base == Type::Base::Number
            ? padded_width(values.substr(0, values.find_first_not_of("0123456789")))
            : 0;
    std::vector<std::string> terms;
    terms.reserve(band.runs.size());
    for (const ir::Range run : band.runs) terms.push_back(spelt_run(run, width));
    return fmt::format("{}{}", printed.substr(0, printed.size() - values.size()),
                       fmt::join(terms, ", "));
  }

  const BandSet* set_;
  const TableContext* context_;
  Type type_ = Type::number();
  int32_t grain_ = 1;
  bool has_rest_ = false;
  /// There are none if the cells are words or odds, which have no edges to move.
  std::vector<Band> bands_;
};

/// `weather[2-4]=2-5` names the result beside the band, where the band itself was surely meant.
void refuse_band_for_result(const syntax::Declaration& table, const NewCells& given) {
  const Grid& printed = table.as<syntax::Table>()->grid;
  const bool lies_on_side = printed.size() == 2;
  const Grid grid = lies_on_side ? transposed(printed) : printed;
  const auto holds_rolls = [](const std::vector<Name>& row) {
    return looks_like_rolls(row[1].text);
  };
  if (grid.front().size() != 2 || std::any_of(grid.begin() + 1, grid.end(), holds_rolls)) return;
  for (const std::vector<Name>& row : grid) {
    const auto found = given.find(row[1].span);
    if (found == given.end() || !looks_like_rolls(found->second.text) ||
        !looks_like_rolls(row[0].text) || !is_word(heading_key(row[1].text)))
      continue;
    throw Mistake(Code::Ambiguous, found->second.span,
                  "This would take the place of the result '{}'. To move its band, name {}[{} {}].",
                  row[1].text, table.name.text, lies_on_side ? "column" : "row", row[0].text);
  }
}

}  // namespace

NewCells move_bands(const syntax::Declaration& table, const NewCells& given,
                    const TableContext& context) {
  const auto& written = *table.as<syntax::Table>();
  if (written.use != syntax::Table::Use::Needing) refuse_band_for_result(table, given);
  std::vector<BandSet> sets;
  std::vector<BandMover> movers;
  try {
    sets = band_sets(written, context);
    movers.reserve(sets.size());
    for (const BandSet& set : sets) movers.emplace_back(set, context);
  } catch (const Mistake&) {
    // A table that is not sound as it stands may be once the cells are in.
    return {};
  }
  NewCells moved;
  for (BandMover& mover : movers) mover.move(given, moved);
  return moved;
}

}  // namespace muster
