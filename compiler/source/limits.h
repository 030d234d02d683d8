// What keeps a hostile or mistaken ruleset from exhausting the stack, memory or patience.
// docs/language.md lists these for authors.
#pragma once

#include <cstddef>
#include <cstdint>

namespace muster::limits {

inline constexpr size_t kFileBytes = size_t{16} << 20U;
/// A saved game or a shard's result.
inline constexpr size_t kStoredBytes = size_t{512} << 20U;
/// One row of the input of `muster eval`.
inline constexpr size_t kRowBytes = size_t{1} << 20U;
/// The parser recurses into brackets, and along a chain of operators.
inline constexpr size_t kBracketDepth = 40;
inline constexpr size_t kWordsInStatement = 500;
/// Files that build on files.
inline constexpr size_t kImportDepth = 50;
/// Definitions that use definitions, with the expressions nested inside them.
inline constexpr int32_t kNesting = 400;

inline constexpr int32_t kTurns = 100'000;
inline constexpr int32_t kSides = 32;
inline constexpr int32_t kEntities = 100'000;
/// Each slot takes 256 bytes on each of the JIT's threads.
inline constexpr int64_t kSlots = 2'000'000;
inline constexpr int32_t kRepeats = 10'000;
inline constexpr int32_t kDiceInPool = 100;
inline constexpr int32_t kCardsInDeck = 1'000'000;
/// Definitions are written out wherever they are used, so nested uses multiply.
inline constexpr int64_t kExpressionsLowered = 500'000;

/// Explaining one takes many runs of the parser, and a file that is not a ruleset has thousands.
inline constexpr size_t kSyntaxErrors = 20;
inline constexpr size_t kDiagnostics = 100;

}  // namespace muster::limits
