// What keeps a hostile or mistaken ruleset from exhausting the stack, memory or patience.
// docs/limits.md lists these for authors. A limit can be raised in a later release, never lowered.
#pragma once

#include <cstddef>
#include <cstdint>

namespace muster::limits {

// These three are for all the files and options of one compilation together.
inline constexpr size_t kFiles = 500;
inline constexpr size_t kTextBytes = size_t{8} << 20U;
/// A sign or a line's end counts as a word.
inline constexpr size_t kWords = 300'000;
/// Files that build on files.
inline constexpr size_t kImportDepth = 50;

/// A name, a cell, or a text without its quotation marks.
inline constexpr size_t kTokenBytes = 10'000;
/// The parser recurses into brackets, and along a chain of operators.
inline constexpr size_t kBracketDepth = 40;
/// A sign counts as a word.
inline constexpr size_t kWordsInStatement = 500;
/// The parser's work on one compilation. A plain word takes a few hundred.
inline constexpr int64_t kParsingSteps = 40'000'000;
/// Definitions that use definitions, with the expressions nested inside them.
inline constexpr int32_t kNesting = 400;
/// Those from `let` and `for`, at one point in the rules.
inline constexpr int32_t kNamesInForce = 200;

/// Apart from the lines of rosters.
inline constexpr size_t kDeclarations = 2'000;
/// Of all kinds together.
inline constexpr int32_t kEntities = 50'000;
inline constexpr size_t kCellsInTable = 20'000;
/// Changes, times the lines or cells that each has to search.
inline constexpr size_t kEditingSteps = 5'000'000;
inline constexpr size_t kPhases = 100;
inline constexpr int32_t kTurns = 100'000;
inline constexpr int32_t kSides = 32;
/// Whatever is done a number of times: a `repeat`, a run of numbers, cards drawn, delays pending.
inline constexpr int32_t kRepeats = 10'000;
inline constexpr int32_t kDiceInPool = 100;
/// How often one die can explode, and the dice that a throw can come to by that.
inline constexpr int32_t kExplosions = 100;
inline constexpr int32_t kDiceAfterExplosions = 20'000;
inline constexpr int32_t kCardsInDeck = 1'000'000;
/// A slot takes up to 64 bytes on each of the JIT's threads.
inline constexpr int64_t kSlots = 2'000'000;

/// The compiler's own work, in units of about one instruction written. Definitions are written out
/// wherever they are used, so nested uses multiply.
inline constexpr int64_t kParts = 1'000'000;
/// Instructions that one game or one row of a query would run if every condition held.
inline constexpr int64_t kWork = 10'000'000'000;
/// The same for the requirements that are tested while compiling.
inline constexpr int64_t kWorkBeforePlay = 1'000'000'000;

/// The account of one game: the values that its lines hold, and its text.
inline constexpr size_t kJournalValues = 5'000'000;
inline constexpr size_t kJournalBytes = size_t{128} << 20U;

/// A saved game or a shard's result. Copying and comparing JSON recurse, and finding a key takes
/// time in proportion to their number.
inline constexpr size_t kStoredBytes = size_t{256} << 20U;
inline constexpr size_t kJsonDepth = 40;
inline constexpr size_t kJsonKeys = 2 * kDeclarations;
/// One row of the input of `muster eval`, without the end of its line.
inline constexpr size_t kRowBytes = size_t{2} << 20U;

/// Explaining one takes many runs of the parser, and a file that is not a ruleset has thousands.
inline constexpr size_t kSyntaxErrors = 20;
inline constexpr size_t kDiagnostics = 100;
/// A mistake counts again wherever the code that has it is used.
inline constexpr size_t kFailedAttempts = 200;

}  // namespace muster::limits
