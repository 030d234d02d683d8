// The catalogue of diagnostics. A code's name is fixed for good, since tools match on it, and
// docs/diagnostics.md has an example of each.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace muster {

enum class Code : uint8_t {
  Syntax,
  Unclosed,
  AndWithOr,
  Encoding,
  Version,
  MissingFile,
  OutOfReach,
  Circular,
  WrongMod,
  Conflict,
  StaleChange,
  Duplicate,
  UnknownName,
  Ambiguous,
  OutOfPlace,
  Incomplete,
  Unplayable,
  WrongType,
  Arguments,
  Rounding,
  NotSettable,
  BadValue,
  BadTime,
  TableShape,
  Gap,
  Overlap,
  SecretLeak,
  Limit,
  BadOption,
  BeforePlay,
  UnusedPolicy,
  MistypedCell,
  Requirement,
  LeavesTable,
  DeadRow,
  DeadRule,
  DeadTrigger,
  UnusedSetting,
  PassedOver,
  PlaysOn,
  Fault,
  Unsolved,
  FailedTest,
  BadInput,
  BadShard,
  MissingGames,
  BadSavedGame,
  Unwritable,
};

inline constexpr auto kCodes = std::to_array<std::pair<Code, std::string_view>>({
    {Code::Syntax, "syntax"},
    {Code::Unclosed, "unclosed"},
    {Code::AndWithOr, "and-with-or"},
    {Code::Encoding, "encoding"},
    {Code::Version, "version"},
    {Code::MissingFile, "missing-file"},
    {Code::OutOfReach, "out-of-reach"},
    {Code::Circular, "circular"},
    {Code::WrongMod, "wrong-mod"},
    {Code::Conflict, "conflict"},
    {Code::StaleChange, "stale-change"},
    {Code::Duplicate, "duplicate"},
    {Code::UnknownName, "unknown-name"},
    {Code::Ambiguous, "ambiguous"},
    {Code::OutOfPlace, "out-of-place"},
    {Code::Incomplete, "incomplete"},
    {Code::Unplayable, "unplayable"},
    {Code::WrongType, "wrong-type"},
    {Code::Arguments, "arguments"},
    {Code::Rounding, "rounding"},
    {Code::NotSettable, "not-settable"},
    {Code::BadValue, "bad-value"},
    {Code::BadTime, "bad-time"},
    {Code::TableShape, "table-shape"},
    {Code::Gap, "gap"},
    {Code::Overlap, "overlap"},
    {Code::SecretLeak, "secret-leak"},
    {Code::Limit, "limit"},
    {Code::BadOption, "bad-option"},
    {Code::BeforePlay, "before-play"},
    {Code::UnusedPolicy, "unused-policy"},
    {Code::MistypedCell, "mistyped-cell"},
    {Code::Requirement, "requirement"},
    {Code::LeavesTable, "leaves-table"},
    {Code::DeadRow, "dead-row"},
    {Code::DeadRule, "dead-rule"},
    {Code::DeadTrigger, "dead-trigger"},
    {Code::UnusedSetting, "unused-setting"},
    {Code::PassedOver, "passed-over"},
    {Code::PlaysOn, "plays-on"},
    {Code::Fault, "fault"},
    {Code::Unsolved, "unsolved"},
    {Code::FailedTest, "failed-test"},
    {Code::BadInput, "bad-input"},
    {Code::BadShard, "bad-shard"},
    {Code::MissingGames, "missing-games"},
    {Code::BadSavedGame, "bad-saved-game"},
    {Code::Unwritable, "unwritable"},
});

constexpr std::string_view name_of(Code code) {
  for (const auto& [each, name] : kCodes) {
    if (each == code) return name;
  }
  return "";
}

}  // namespace muster
