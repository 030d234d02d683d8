#pragma once

namespace muster::syntax {

/// ANTLR's runtime shares unguarded caches between parsers, so the process has one lock for them.
/// A thread can take it again, as it does for the values inside a text. Unlike a recursive mutex,
/// it can be taken before a fork and given up in the child.
struct ParserLock {
  static void lock();
  static void unlock();
};

}  // namespace muster::syntax
