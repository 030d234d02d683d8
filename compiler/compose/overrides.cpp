#include "compiler/compose/overrides.h"

#include <set>

#include "compiler/compose/part_names.h"
#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"
#include "compiler/syntax/parser.h"

namespace muster {
namespace {

using syntax::Declaration;
using syntax::Expr;
using syntax::Name;

struct Pair {
  Name name;
  Name value;

  Expr cell() const { return syntax::cell(value); }
};

class Option {
 public:
  Option(Sources& sources, const std::string& flag, const std::string& text,
         std::string_view example)
      : sources_(&sources), whole_(sources.add(flag, text)), example_(example) {
    if (find_bad_utf8(text)) throw Mistake(Code::Encoding, whole_, "This is not UTF-8 text.");
  }

  Span span() const { return whole_; }
  std::string_view text() const { return sources_->text(whole_); }
  Name part(std::string_view view) const {
    return {normalised(trimmed(view)), sources_->span_of(whole_, trimmed(view))};
  }

  Pair pair(std::string_view view) const {
    const size_t sign = find_equals_sign(view);
    if (sign == std::string_view::npos || !part(view.substr(0, sign))) {
      throw Mistake(Code::BadOption, part(view).span,
                    "This needs a name, '=' and a value, as in {}.", example_);
    }
    return {part(view.substr(0, sign)), part(view.substr(sign + 1))};
  }

  /// A comma starts another pair only if an '=' follows it, since a date has commas too.
  std::vector<Pair> pairs(std::string_view view) const {
    std::vector<Pair> found;
    std::set<std::string> names;
    while (!trimmed(view).empty()) {
      const size_t next_sign = view.find('=', view.find('=') + 1);
      const size_t comma =
          next_sign == std::string_view::npos ? view.size() : view.rfind(',', next_sign);
      if (comma == std::string_view::npos) {
        throw Mistake(Code::BadOption, part(view).span, "Put commas between these, as in {}.",
                      example_);
      }
      const Pair next = pair(view.substr(0, comma));
      if (!names.insert(next.name.text).second)
        throw Mistake(Code::Duplicate, next.name.span, "'{}' is given twice.", next.name.text);
      found.push_back(next);
      view.remove_prefix(std::min(comma + 1, view.size()));
    }
    return found;
  }

  /// Takes in a pair that says when something happens, and returns whether it was one.
  bool schedule(syntax::Assumption& assumption, const Pair& given) const {
    const std::string_view value = sources_->text(given.value.span);
    const auto cell = [&](std::string_view view) { return Pair{{}, part(view)}.cell(); };
    const auto number = [&](std::string_view view) {
      return Expr{form::Number{}, part(view).span, part(view)};
    };
    if ((given.name.text == "turn" && assumption.time) ||
        (given.name.text == "time" && assumption.first_turn)) {
      throw Mistake(Code::BadOption, given.name.span, "Give a turn or a time, but not both.");
    }
    if (given.name.text == "turn") {
      const size_t dots = value.find("..");
      assumption.first_turn = assumption.last_turn = cell(value.substr(0, dots));
      if (dots != std::string_view::npos) {
        assumption.last_turn = dots + 2 == value.size() ? Expr{} : cell(value.substr(dots + 2));
      }
    } else if (given.name.text == "chance") {
      const size_t sign = value.find_first_of("/%");
      if (sign == std::string_view::npos) {
        throw Mistake(Code::BadOption, given.value.span, "A chance is written like 1/6 or 25%.");
      }
      assumption.ways = number(value.substr(0, sign));
      assumption.out_of = value[sign] == '/' ? number(value.substr(sign + 1))
                                             : Expr{form::Number{}, whole_, {"100", whole_}};
    } else if (given.name.text == "time") {
      assumption.time = given.cell();
    } else if (given.name.text == "phase") {
      assumption.phase = given.value;
    } else {
      return false;
    }
    return true;
  }

 private:
  Sources* sources_;
  Span whole_;
  std::string_view example_;
};

Declaration read_event(const Option& option) {
  const std::string_view text = option.text();
  const size_t colon = std::min(text.find(':'), text.size());
  const Name event = option.part(text.substr(0, colon));
  form::Report report;
  syntax::Assumption assumption;
  for (const Pair& given : option.pairs(text.substr(std::min(colon + 1, text.size())))) {
    if (!option.schedule(assumption, given)) {
      report.bindings.push_back({given.name, given.cell(), given.name.span});
    }
  }
  if (!assumption.first_turn && !assumption.time && !assumption.ways && !assumption.phase) {
    throw Mistake(Code::BadOption, option.span(),
                  "Say when it happens, with turn=5, turn=5..9, time=9 AM or chance=1/6.");
  }
  assumption.body = {{report, option.span(), event}};
  return {event, option.span(), assumption};
}

Declaration read_fact(const Sources& sources, const Option& option) {
  std::vector<Pair> given = option.pairs(option.text());
  const Pair fact = given.empty() ? option.pair(option.text()) : given.front();
  syntax::Assumption assumption;
  for (size_t at = 1; at < given.size(); ++at) {
    if (!option.schedule(assumption, given[at])) {
      throw Mistake(Code::BadOption, given[at].name.span,
                    "After the fact can come only turn, time, phase and chance. Give another fact "
                    "its own --fact.");
    }
  }
  const Expr target = syntax::parse_expression(sources, fact.name.span);
  assumption.body = {{form::Assign{target, fact.cell()}, option.span(), {"=", option.span()}}};
  return {fact.name, option.span(), assumption};
}

}  // namespace

std::vector<Declaration> read_overrides(const Request& request, Sources& sources,
                                        Diagnostics& diagnostics) {
  std::vector<Declaration> declarations;
  const auto read_each = [&](const std::vector<std::string>& texts, const char* flag,
                             std::string_view example, const auto& read) {
    for (const std::string& text : texts) {
      diagnostics.attempt(
          [&] { declarations.push_back(read(Option(sources, flag, text, example))); });
    }
  };
  read_each(request.rosters, "--roster", "Unit=army.csv", [](const Option& option) {
    const Pair given = option.pair(option.text());
    if (!given.value)
      throw Mistake(Code::BadOption, given.value.span, "This needs the name of a CSV file.");
    return Declaration{given.name, option.span(), syntax::Roster{{}, given.value, {}},
                       Declaration::Edit::Replaces};
  });
  // These can name the lines of a roster that an option has brought in.
  read_each(request.settings, "--set", "hand_size=4", [](const Option& option) {
    const Pair given = option.pair(option.text());
    return Declaration{given.name, option.span(), syntax::SetSetting{given.cell()}};
  });
  read_each(request.events, "--event", "'NAME: turn=5, range=3'", read_event);
  read_each(request.facts, "--fact", "'bridge.held=yes, turn=8'",
            [&](const Option& option) { return read_fact(sources, option); });
  read_each(request.choices, "--choose", "next_unit=random", [&](const Option& option) {
    const Pair given = option.pair(option.text());
    return Declaration{given.name, option.span(),
                       syntax::Policy{syntax::parse_policy(sources, given.value.span)},
                       Declaration::Edit::Replaces};
  });
  return declarations;
}

}  // namespace muster
