// What a sweep or a tuning varies, and the runs that come of it.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "services/results/results.h"

namespace muster {

struct Variation {
  /// As it was typed.
  std::string name;
  Part part;
  /// A cell and a policy have none.
  std::optional<Type> type;
  /// Its value in the rules as they are.
  std::string present;
  std::vector<std::string> values;
  /// The option that it came from, and all of that option's text.
  std::string flag;
  std::string typed;
};

/// Each range is NAME=VALUES, and the flag is what messages call it. Throws `JobFailure`.
std::vector<Variation> read_variations(const CompiledRules& rules,
                                       const std::vector<std::string>& ranges,
                                       const std::string& flag);

/// Every combination of the values, with those of the last variation changing fastest.
std::vector<SweptValues> combinations_of(const std::vector<Variation>& variations);

Request request_with(Request request, const std::vector<Variation>& variations,
                     const SweptValues& swept);

/// The type of a field, a setting, a quantity or a count of cards.
std::optional<Type> type_of_part(const CompiledRules& rules, const Part& part);

/// A run that has no results.
struct LeftOut {
  /// `NoFigure` is for one that can be played, but gives nothing to rank it by.
  enum class Cause : uint8_t { UnsoundTable, UnsoundRules, Stopped, NoFigure };

  SweptValues swept;
  Cause cause = Cause::UnsoundRules;
  std::string reason;
};

/// What has gone wrong, or been warned of, in the runs of one job.
class RunTroubles {
 public:
  /// The warnings of the rules as they are have been seen already.
  RunTroubles(const CompiledRules& rules, std::vector<Variation> variations);
  RunTroubles() = default;

  /// Does one run's work, and notes a `JobFailure` that it throws. Returns whether there was none.
  bool attempt(const SweptValues& swept, const std::function<void()>& work);
  void note_warnings(const CompiledRules& varied);
  /// Throws what the first run to fail did, if any did. With a cause, it is the first for that.
  void rethrow_first(std::optional<LeftOut::Cause> cause = {}) const;

  /// Lines that name the runs left out and say why, or nothing.
  std::string as_text() const;

  std::vector<LeftOut> left_out;
  /// Those that the rules do not have with their own values.
  std::vector<Remarks> warnings;
  /// The errors of the first few runs left out for anything but an unsound table.
  std::vector<Remarks> errors;

 private:
  bool is_news(const Sources& sources, const Diagnostic& diagnostic);
  /// A run's values are given to the compiler as `--set` and `--choose`. This moves what is said of
  /// one to the option that was typed, or gives nothing if it is about something else.
  std::optional<Remarks> as_typed(const Sources& sources, const Diagnostic& diagnostic) const;
  /// Whether it is the first of its sort about that option.
  bool is_news(const Remarks& typed);

  std::vector<Variation> variations_;
  std::set<std::string> seen_;
  /// The first failure for each cause, in order.
  std::vector<std::pair<LeftOut::Cause, std::exception_ptr>> firsts_;
};

}  // namespace muster
