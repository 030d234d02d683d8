#include "compiler/lower/outputs/warnings.h"

#include <algorithm>

#include "compiler/lower/statements/delays.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/syntax/walk.h"
#include "runtime/ir/describe.h"
#include "runtime/passes/copy.h"

namespace muster {
namespace {

using syntax::Expr;

/// Each row is tried against all of those above it, so a long table has only its first rows tried.
constexpr ptrdiff_t kMostConditions = 20;

class Inspector {
 public:
  Inspector(Model& model, Schedule& schedule) : model_(&model), schedule_(&schedule) {
    for (const ir::Function* function : model.program.all_functions()) {
      for (const ir::Instruction& instruction : function->code) {
        if (instruction.op != ir::Op::Store) continue;
        const ir::Range stored = (*function)[instruction.operands[1]].range;
        const auto [known, is_new] = stored_.try_emplace(instruction.subject, stored);
        known->second = known->second.joined(stored);
      }
    }
  }

  void inspect() {
    for (const auto& [declaration, setting] : model_->ruleset.all<syntax::Setting>()) {
      if (!model_->settings.used.contains(declaration)) {
        warn(Code::UnusedSetting, declaration->name.span,
             fmt::format("Nothing uses the setting {}, so changing it changes nothing.",
                         declaration->name.text));
      }
    }
    for (const Table& table : model_->tables) inspect_rows(table);
    // A system's length is a stand-in, and a scenario may add the rules that set its tracks.
    if (model_->ruleset.all<syntax::Play>().empty()) return;
    for (const PlacedRule& rule : schedule_->rules()) inspect_rule(rule);
    schedule_->triggers().each_term([&](const Triggers::Gate& gate, const Triggers::Term& term) {
      inspect_trigger(gate, term);
    });
  }

 private:
  void warn(Code code, Span span, std::string message) const {
    if (model_->ruleset.own_files.contains(span.file))
      model_->diagnostics.warn(code, span, std::move(message));
  }

  /// What a condition always is, if that follows from the turns and from what the rules can store,
  /// and from no setting or roster that someone may mean to change.
  std::optional<int32_t> verdict(Emitter& emitter, const Expr& condition) const {
    const int64_t setting_reads = model_->settings.reads;
    bool reads_roster = false;
    visit_expressions(condition, [&](const Expr& part) {
      const syntax::Declaration* named = part.is<form::Member, form::Word, form::Call>()
                                             ? model_->globals.find(part.name.text)
                                             : nullptr;
      reads_roster |= part.is<form::Member, form::Any, form::Choice>() ||
                      part.name.text == "Side" ||
                      (named != nullptr && named->as<syntax::Field>() == nullptr);
    });
    if (reads_roster) return std::nullopt;
    const ir::Function function = emitter.ir.finish(lower_condition(emitter, condition));
    if (model_->settings.reads != setting_reads) return std::nullopt;
    ir::Builder trial(model_->program, "trial");
    return trial.known(ir::copy_into(
        trial, function, {}, [&](const ir::Instruction& instruction) -> std::optional<ir::Value> {
          if (instruction.op != ir::Op::Load || is_fact(instruction.subject)) return std::nullopt;
          const std::vector<int32_t>& initial =
              model_->program.variables[instruction.subject].initial;
          const auto stored = stored_.find(instruction.subject);
          const ir::Range start = ir::Range::exactly(initial.front());
          if (initial.size() > 1) return std::nullopt;
          return trial.parameter(-1 - instruction.subject,
                                 stored == stored_.end() ? start : start.joined(stored->second));
        }));
  }

  bool is_fact(int32_t variable) const {
    return std::ranges::any_of(model_->ruleset.all<syntax::Field>(), [&](const auto& entry) {
      return entry.second->role == syntax::Field::Role::Fact &&
             model_->fields.of(*entry.first).variable == variable;
    });
  }

  void inspect_rows(const Table& table) const {
    for (const syntax::Name& heading : table.idle_headings) {
      warn(
          Code::DeadRow, heading.span,
          fmt::format("'{}' never applies, since its key's type has no such value.", heading.text));
    }
    for (const Table::Cell& cell : table.roll_cells) {
      const auto is_rolled = [&](ir::Range run) {
        return table.totals.lower_bound(run.low) != table.totals.upper_bound(run.high);
      };
      if (cell.is_rest || cell.values.empty() || table.totals.empty() ||
          model_->tables.modified.contains(table.declaration))
        continue;
      const std::string_view dice = model_->sources.text(table.syntax().dice.span);
      if (table.totals.begin()->first > 0 &&
          std::ranges::count(cell.values, 0, &ir::Range::low) > 0) {
        warn(Code::DeadRow, cell.written.span,
             fmt::format("{} cannot roll 0. If your dice are read from 0, declare one, as in 'dice "
                         "from_zero = 0 to {}', and roll that.",
                         dice, table.totals.rbegin()->first - 1));
      } else if (std::ranges::none_of(cell.values, is_rolled)) {
        warn(Code::DeadRow, cell.written.span,
             fmt::format("{} cannot roll {}, and no rule modifies this roll.", dice,
                         cell.written.text));
      }
    }
    if (model_->ruleset.own_files.contains(table.declaration->span.file)) inspect_conditions(table);
  }

  /// A row of a `first match` table is idle if those above it take all that it would.
  void inspect_conditions(const Table& table) const {
    Expr taken{form::Truth{}, {}, {"no", {}}};
    for (const Expr& condition : table.conditions) {
      if (!condition || &condition - table.conditions.data() > kMostConditions) return;
      const Expr reached{form::And{{form::Not{taken}, condition.span}, condition}, condition.span};
      const auto is_never = [&](std::optional<int32_t> value) {
        Emitter emitter = schedule_->steps().emitter_for(ir::kNoId, Purpose::Rule);
        emitter.is_query = true;
        emitter.scope.side = emitter.parameter(0, model_->vocabulary.entity_type(ir::kSideKind));
        for (const Table::Key& key : table.keys) {
          const auto number = static_cast<int32_t>(&key - table.keys.data()) + 1;
          emitter.scope =
              emitter.scope.with({.name = key.name,
                                  .typed = value ? emitter.literal({key.type, *value})
                                                 : emitter.parameter(number, key.type)});
        }
        return verdict(emitter, reached) == 0;
      };
      const std::vector<int32_t> samples = telling_values(table);
      if (samples.empty() ? is_never(std::nullopt) : std::ranges::all_of(samples, is_never)) {
        warn(
            Code::DeadRow, condition.span,
            "This row never applies: it cannot hold, or the rows above it take all that it would.");
      }
      taken = {form::Or{taken, condition}, condition.span};
    }
  }

  /// Every value of a lone key with few, or else those around each number that it is compared with.
  static std::vector<int32_t> telling_values(const Table& table) {
    constexpr int64_t kFew = 40;
    if (table.keys.size() != 1 || table.keys.front().type.range.optional) return {};
    const Type& type = table.keys.front().type;
    std::set<int32_t> values{type.range.low, type.range.high};
    for (int32_t word = ir::kFirstWord; word <= type.storage().high; ++word) values.insert(word);
    for (int32_t value = type.range.low; type.range.width() <= kFew && value < type.range.high;
         ++value)
      values.insert(value);
    bool only_compares = true;
    for (const Expr& condition : table.conditions) {
      visit_expressions(condition, [&](const Expr& part) {
        only_compares &= !part.is<form::Arithmetic, form::Negate, form::Call>();
        if (type.base != Type::Base::Number || !part.is<form::Number>()) return;
        const int64_t number = read_hundredths(part.name.text).value_or(0) / 100;
        for (const int64_t near : {number - 1, number, number + 1}) {
          values.insert(
              static_cast<int32_t>(std::clamp<int64_t>(near, type.range.low, type.range.high)));
        }
      });
    }
    const bool is_telling =
        type.range.width() <= kFew || (type.base == Type::Base::Number && only_compares);
    return is_telling && values.size() <= 2 * kFew ? std::vector(values.begin(), values.end())
                                                   : std::vector<int32_t>{};
  }

  void inspect_rule(const PlacedRule& rule) const {
    const Expr& condition = rule.rule().condition;
    const std::vector<int32_t> steps = schedule_->steps_of(rule);
    if (!condition || steps.empty() || !model_->ruleset.own_files.contains(condition.span.file))
      return;
    if (std::ranges::all_of(steps, [&](int32_t step) {
          Emitter emitter = schedule_->steps().emitter_for(step, Purpose::Rule);
          return verdict(emitter, condition) == 0;
        })) {
      warn(Code::DeadRule, condition.span,
           fmt::format("This is never so, and so the rule {} never runs.",
                       rule.declaration->name.text));
    }
  }

  void inspect_trigger(const Triggers::Gate& gate, const Triggers::Term& term) const {
    const Expr& written = *term.written;
    const ir::Program& program = model_->program;
    if (!model_->ruleset.own_files.contains(written.span.file)) return;
    const auto never = [&](const std::string& why) {
      warn(Code::DeadTrigger, written.span, "This trigger never fires: " + why);
    };
    const auto is_past = [&](const Expr& moment, const Type& type, int32_t last) {
      const int64_t setting_reads = model_->settings.reads;
      return model_->constant(moment, &type).value > last &&
             model_->settings.reads == setting_reads;
    };
    const auto& starts = program.calendar.turn_starts;
    if (written.is<form::OnTurn>() &&
        is_past(written.parts<form::OnTurn>().turn, Type::number(), program.turns)) {
      never(fmt::format("the last turn is {}.", program.turns));
    }
    if (written.is<form::AtTime>() && !starts.empty() &&
        is_past(written.parts<form::AtTime>().time, Type::time(), starts.back())) {
      never(fmt::format("the last turn starts at {}.",
                        ir::describe_time(program.calendar, starts.back())));
    }
    if (const auto* delayed = written.as<form::Delayed>();
        delayed != nullptr && is_in_turns(delayed->delay)) {
      const Expr& turns = delayed->delay.parts<form::Quantity>().amount;
      if (turns.is<form::Number>() && is_past(turns, Type::number(), program.turns))
        never(fmt::format("the game has only {} turns.", program.turns));
    }
    if (!written.is<form::When>()) return;
    Emitter emitter = schedule_->steps().emitter_for(ir::kNoId, Purpose::Observation);
    if (gate.side) {
      emitter.scope.side =
          emitter.literal({model_->vocabulary.entity_type(ir::kSideKind), *gate.side});
    }
    if (verdict(emitter, written.parts<form::When>().condition) == 0)
      never("no rule can make this so.");
  }

  Model* model_;
  Schedule* schedule_;
  /// For each variable that any rule sets, the values that it can be given.
  std::map<int32_t, ir::Range> stored_;
};

}  // namespace

void warn_of_idle_parts(Model& model, Schedule& schedule) { Inspector(model, schedule).inspect(); }

}  // namespace muster
