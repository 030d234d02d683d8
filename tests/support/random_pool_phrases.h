// What `random_pools` writes its rulesets from.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace muster::testing {

/// In its text, <sort> is a phrase of that sort and <1-3> a digit. <+pool> makes a name that the
/// lines below can use, and <=pool> is one that has been made.
struct PoolPhrase {
  std::string_view text;
  /// How many ways its own dice and cards can fall, and how often it can run its parts.
  double outcomes = 1;
  double runs = 1;
};

/// By sort. Those of "dice do" and "cards do" can stand for <do> in a ruleset of that theme, and
/// those of "risky do" in one that may fault.
using PoolPhrases = std::map<std::string, std::vector<PoolPhrase>>;

const PoolPhrases& pool_phrases();

}  // namespace muster::testing
