#include "services/editor/dice_notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <regex>

#include "compiler/compilation.h"
#include "runtime/ir/spread.h"
#include "runtime/solver/odds.h"
#include "services/results/write.h"

namespace muster::editor {
namespace {

constexpr size_t kMostRows = 40;
constexpr size_t kLongestPhrase = 200;
/// Few enough that the editor is not kept waiting.
constexpr uint64_t kMostHoverStates = 20'000;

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

std::optional<ir::Spread> solved_spread(const std::string& dice) {
  const std::string rules = fmt::format(
      "play 1 turn\ntrack total: number = 0\nrule throwing {{ total = {} }}\nmeasure total = total",
      dice);
  Library library(std::make_shared<MemoryFiles>(), {});
  library.provide("throw.rules", rules);
  const Compilation compilation = compile({.ruleset = "throw.rules"}, library);
  if (!compilation.program) return std::nullopt;
  const Odds odds = solve(*compilation.program, {.most_states = kMostHoverStates});
  if (odds.fault || odds.of(0, 0).empty()) return std::nullopt;
  ir::Spread spread;
  for (const auto& [value, chance] : odds.of(0, 0).front()) spread[value] = chance.value;
  return spread;
}

std::string note_on(const std::string& dice, const ir::Spread& total) {
  double mean = 0;
  for (const auto& [value, chance] : total) mean += value * chance;
  std::string note = fmt::format("`{}`: from {} to {}, with a mean of {:.4g}", dice,
                                 total.begin()->first, total.rbegin()->first, mean);
  if (total.size() > kMostRows) return note;
  note += "\n\n| total | exactly | or more | or less |\n|--:|--:|--:|--:|\n";
  double below = 0;
  for (const auto& [value, chance] : total) {
    const bool is_last = value == total.rbegin()->first;
    note += fmt::format("| {} | {} | {} | {} |\n", value, percent(chance), percent(1 - below),
                        percent(is_last ? 1 : below + chance));
    below += chance;
  }
  return note;
}

}  // namespace

std::optional<std::string> describe_dice(std::string_view text) {
  // A term that is multiplied, or that has a unit, is no part of a plain sum.
  const std::regex term(R"(( *[-+] *)?(?:(\d{0,2})[dD]([1-9]\d{0,3})|(\d{1,6}))\b(?! *[*/.]))");
  const std::string line(text.substr(0, std::min(text.find('\n'), kLongestPhrase)));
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
  return note_on(std::string(line.begin(), end), *total);
}

std::optional<std::string> describe_throw(std::string_view text, size_t offset) {
  const size_t line_start = text.substr(0, offset).find_last_of("\r\n") + 1;
  const size_t start = std::max(line_start, offset - std::min(offset, kLongestPhrase));
  const size_t end = std::min(text.find_first_of("\r\n", offset), offset + kLongestPhrase);
  const std::string line(text.substr(start, end - start));
  // A throw that names anything of the ruleset's does not compile alone, and so gets no note.
  const std::regex throws(
      R"(\b(((highest|lowest) +(\d+ +)?of +)*)\d*[dD]\d+(( +(rerolling|exploding)[^{}()]*? )"
      R"((once|times)( +as +(one +die|extra +dice))?)*))");
  for (std::sregex_iterator found(line.begin(), line.end(), throws);
       found != std::sregex_iterator(); ++found) {
    const size_t first = start + found->position();
    const bool is_plain = found->length(1) == 0 && found->length(5) == 0;
    if (is_plain || offset < first || offset > first + found->length()) continue;
    if (const auto total = solved_spread(found->str())) return note_on(found->str(), *total);
  }
  return std::nullopt;
}

}  // namespace muster::editor
