#include "services/tuning/target.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "compiler/check/moments.h"
#include "compiler/source/decimals.h"
#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/results/results.h"

namespace muster {
namespace {

using Style = ir::Format::Style;

void demand_one_figure(const CompiledRules& asked, Span question) {
  const ir::Program& program = asked.program();
  const ir::Measure& measure = program.measures.front();
  const ir::Format& format = program.formats[measure.format];
  if (program.subject_count(measure) != 1) {
    const ir::Kind& kind = program.kinds[measure.kind];
    std::string first = kind.entities.empty() ? "NAME" : asked.glossary().id_of(measure.kind, 0);
    if (first.empty()) first = '"' + kind.entities.front() + '"';
    throw Mistake(Code::BadOption, question,
                  "This has an answer for each {}, and only one figure can be tuned. Say whose "
                  "measure is meant, with 'of {}' after its name.",
                  kind.name, first);
  }
  if (measure.timing == ir::Measure::Timing::EachTurn) {
    throw Mistake(Code::BadOption, question,
                  "This has an answer for each turn, and only one figure can be tuned. Ask about "
                  "the end of the game, or for the 'first turn when' something holds.");
  }
  if (is_of_words(format)) {
    const std::vector<std::string>& words =
        format.style == Style::Entity ? program.kinds[format.subject].entities : format.labels;
    throw Mistake(
        Code::BadOption, question,
        "This gives a name, which has no mean. Ask for the chance of one, as in: {} is {}",
        measure.name, words.empty() ? "NAME" : words.back());
  }
}

class TargetReader {
 public:
  TargetReader(const CompiledRules& asked, std::string_view text, Span span)
      : rules_(&asked), typed_(plain_cell(text)), text_(lower_case(typed_)), span_(span) {}

  double chance() const {
    if (is_among(text_, {"even", "evens", "half", "50-50", "50:50"})) return 0.5;
    if (text_ == "50/50") {
      throw refusal("'50/50' is 1 as a fraction. For an even chance, write 50%.");
    }
    const std::optional<double> share = percentage();
    const std::optional<double> figure = share ? share : fraction();
    if (!figure &&
        (text_.find(':') != std::string::npos || text_.find(" to ") != std::string::npos)) {
      throw refusal(fmt::format(
          "Odds such as '{}' could be for or against. Write the chance, as in 25% or 1/4.",
          typed_));
    }
    if (!figure) {
      throw refusal(
          fmt::format("The question is answered yes or no, so the target is a chance, "
                      "such as 50%, 0.5 or 1/2. '{}' is not one.",
                      typed_));
    }
    if (*figure >= 0 && *figure <= 1) return *figure;
    const bool may_be_percent = decimal(text_) && *figure > 1 && *figure <= 100;
    throw refusal(fmt::format(
        "A chance is from 0 to 1, or from 0% to 100%.{}",
        may_be_percent ? fmt::format(" If this is a percentage, write {}%.", typed_) : ""));
  }

  double mean(const ir::Format& format, const Type& type) const {
    if (percentage()) {
      const std::string& question = rules_->program().measures.front().name;
      throw refusal(fmt::format(
          "The question gives a number, so the target is its mean and cannot be a percentage. For "
          "a chance, ask one that is answered yes or no, such as: {} is at most 3",
          question));
    }
    if (format.style == Style::Turn) return turn();
    if (format.style == Style::Time) return moment();
    const std::optional<double> figure = fraction();
    if (figure && format.style == Style::Duration) {
      throw refusal(
          fmt::format("'{0}' could be minutes or hours. Write {0} minutes or {0} hours.", typed_));
    }
    if (figure) return *figure;
    Type any = type.or_none(false);
    any.range = ir::Range::any_number();
    any.words.clear();
    try {
      return static_cast<double>(rules_->glossary().read(typed_, any, "The target")) / format.scale;
    } catch (const Mistake& mistake) {
      throw refusal(mistake.what());
    }
  }

 private:
  Mistake refusal(const std::string& why) const { return {Code::BadOption, span_, "{}", why}; }

  std::optional<double> decimal(std::string_view text) const {
    std::string digits(trimmed(text));
    if (digits.starts_with('+')) digits.erase(0, 1);
    if (digits.starts_with("\u2212")) digits.replace(0, 3, "-");
    if (digits.find_first_not_of("-0123456789.,e") != std::string::npos) return std::nullopt;
    if (const size_t comma = digits.find(','); comma != std::string::npos) {
      if (comma > 0 && digits.size() - comma == 4 && !digits.starts_with('0')) {
        throw refusal(
            fmt::format("The comma in '{}' could mark thousands or decimals. Leave it "
                        "out, or write a point.",
                        trimmed(text)));
      }
      digits[comma] = '.';
    }
    return read_decimal(digits);
  }

  std::optional<double> percentage() const {
    for (const std::string_view sign : {"%", "percent", "per cent"}) {
      if (!text_.ends_with(sign)) continue;
      const auto number = decimal(std::string_view(text_).substr(0, text_.size() - sign.size()));
      if (number) return *number / 100;
    }
    return std::nullopt;
  }

  /// A plain number too.
  std::optional<double> fraction() const {
    for (const std::string_view link : {"/", " in ", " out of "}) {
      const size_t at = text_.find(link);
      if (at == std::string::npos) continue;
      const auto above = decimal(text_.substr(0, at));
      const auto below = decimal(text_.substr(at + link.size()));
      return above && below && *below > 0 ? std::optional(*above / *below) : std::nullopt;
    }
    return decimal(text_);
  }

  /// A time with no date is on the first day, as it is in the rules, unless play starts later.
  int32_t moment() const {
    const ir::Calendar& calendar = rules_->program().calendar;
    const std::optional<Moment> read = Moment::read({typed_, span_});
    if (!read) {
      throw refusal(fmt::format(
          "'{}' is not {}a time such as 2 PM or '14:00, 2 July'.", typed_,
          rules_->program().formats[rules_->program().measures.front().format].style == Style::Turn
              ? "a turn such as 12, or "
              : ""));
    }
    const int32_t on_first_day = read->since_first_day(calendar);
    const std::vector<int32_t>& starts = calendar.turn_starts;
    if (read->date || read->day || starts.empty() || on_first_day >= starts.front())
      return on_first_day;
    const int32_t next_day = on_first_day + kMinutesPerDay;
    if (next_day + kMinutesPerDay <= starts.back()) {
      throw refusal(fmt::format(
          "Play starts after {}, and passes it on several days. Add the day, as in '{}'.", typed_,
          ir::describe_time(calendar, next_day)));
    }
    return next_day;
  }

  double turn() const {
    const ir::Program& program = rules_->program();
    const std::vector<int32_t>& starts = program.calendar.turn_starts;
    for (const std::string_view word : {"turn ", "round "}) {
      const auto number =
          text_.starts_with(word) ? decimal(text_.substr(word.size())) : std::nullopt;
      if (number) return *number;
    }
    if (const std::optional<double> number = fraction()) {
      const bool may_be_time = !starts.empty() && is_digits(text_) && text_.size() >= 3 &&
                               text_.size() <= 4 && (*number > program.turns || text_[0] == '0');
      if (!may_be_time) return *number;
      throw refusal(fmt::format("'{}' could be a turn or a time. Write 'turn {}' or {}:{}.", text_,
                                *number, text_.substr(0, text_.size() - 2),
                                text_.substr(text_.size() - 2)));
    }
    if (starts.empty()) {
      throw refusal(
          fmt::format("The target is a mean turn, such as 3 or 4.5, and '{}' is not one. "
                      "The turns of these rules have no clock times.",
                      typed_));
    }
    const int32_t time = moment();
    if (time < starts.front() || time > starts.back()) {
      throw refusal(fmt::format("The turns run from {} to {}, and this is not among them.",
                                ir::describe_time(program.calendar, starts.front()),
                                ir::describe_time(program.calendar, starts.back())));
    }
    const auto turn = static_cast<size_t>(std::ranges::upper_bound(starts, time) - starts.begin());
    if (time == starts[turn - 1]) return static_cast<double>(turn);
    return static_cast<double>(turn) +
           (static_cast<double>(time - starts[turn - 1]) / (starts[turn] - starts[turn - 1]));
  }

  const CompiledRules* rules_;
  std::string typed_;
  /// In lower case.
  std::string text_;
  Span span_;
};

}  // namespace

Target read_target(const CompiledRules& asked, const std::string& text) {
  const auto sources = std::make_shared<Sources>();
  try {
    const ir::Program& program = asked.program();
    demand_one_figure(asked, sources->add("--ask", asked.request().asks.front()));
    const Span span = sources->add("--target", text);
    if (find_bad_utf8(text)) throw Mistake(Code::Encoding, span, "This is not UTF-8 text.");
    const TargetReader reader(asked, text, span);
    const ir::Format& format = program.formats[program.measures.front().format];
    if (format.style == Style::YesNo) return {true, format, reader.chance()};
    return {false, format, reader.mean(format, asked.outline().measures.front())};
  } catch (const Mistake& mistake) {
    throw JobFailure(sources, {mistake.diagnostic});
  }
}

std::optional<int32_t> time_of_turn(const ir::Calendar& calendar, double turn) {
  const std::vector<int32_t>& starts = calendar.turn_starts;
  if (turn < 1 || turn > static_cast<double>(starts.size())) return std::nullopt;
  const auto whole = static_cast<size_t>(turn);
  const int32_t length = whole < starts.size() ? starts[whole] - starts[whole - 1] : 0;
  return starts[whole - 1] +
         static_cast<int32_t>(std::lround((turn - static_cast<double>(whole)) * length));
}

}  // namespace muster
