#include "services/editor/dice_notes.h"

#include <fmt/format.h>

#include <regex>

#include "runtime/ir/spread.h"
#include "services/results/write.h"

namespace muster::editor {
namespace {

constexpr size_t kMostRows = 40;

ir::Spread die(int32_t faces, int32_t step = 1) {
  ir::Spread spread;
  for (int32_t face = 1; face <= faces; ++face) spread[face * step] = 1.0 / faces;
  return spread;
}

std::optional<ir::Spread> spread_of(const std::string& count, const std::string& faces) {
  if (faces.empty()) return ir::Spread{{std::stoi(count), 1}};
  if (faces == "66") return ir::combined(die(6, 10), ir::Op::Add, die(6));
  std::optional<ir::Spread> total = ir::Spread{{0, 1}};
  for (int left = count.empty() ? 1 : std::stoi(count); left > 0 && total; --left)
    total = ir::combined(*total, ir::Op::Add, die(std::stoi(faces)));
  return total;
}

}  // namespace

std::optional<std::string> describe_dice(std::string_view text) {
  // A term that is multiplied, or that has a unit, is no part of a plain sum.
  const std::regex term(R"(( *[-+] *)?(?:(\d{0,2})[dD]([1-9]\d{0,3})|(\d{1,6}))\b(?! *[*/.]))");
  const std::string line(text.substr(0, std::min(text.find('\n'), size_t{200})));
  std::optional<ir::Spread> total = ir::Spread{{0, 1}};
  auto end = line.begin();
  for (std::smatch found; total && std::regex_search(end, line.end(), found, term,
                                                     std::regex_constants::match_continuous);) {
    if (found[1].matched == (end == line.begin()) || (end == line.begin() && found[4].matched))
      break;
    const auto part = spread_of(found[found[4].matched ? 4 : 2], found[3]);
    const bool subtracts = found[1].str().find('-') != std::string::npos;
    total = part ? ir::combined(*total, subtracts ? ir::Op::Subtract : ir::Op::Add, *part)
                 : std::nullopt;
    end = found[0].second;
  }
  if (!total || end == line.begin()) return std::nullopt;

  double mean = 0;
  for (const auto& [value, chance] : *total) mean += value * chance;
  std::string note =
      fmt::format("`{}`: from {} to {}, with a mean of {:.4g}", std::string(line.begin(), end),
                  total->begin()->first, total->rbegin()->first, mean);
  if (total->size() > kMostRows) return note;
  note += "\n\n| total | exactly | or more | or less |\n|--:|--:|--:|--:|\n";
  double below = 0;
  for (const auto& [value, chance] : *total) {
    const bool is_last = value == total->rbegin()->first;
    note += fmt::format("| {} | {} | {} | {} |\n", value, percent(chance), percent(1 - below),
                        percent(is_last ? 1 : below + chance));
    below += chance;
  }
  return note;
}

}  // namespace muster::editor
