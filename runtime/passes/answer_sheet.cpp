#include "runtime/passes/answer_sheet.h"

#include <algorithm>
#include <utility>

#include "runtime/passes/copy.h"

namespace muster::ir {
namespace {

/// A slot is blank, or a choice that was declined, or an answer counted from `kFirstMark`.
constexpr int32_t kBlankMark = 0;
constexpr int32_t kDeclinedMark = 1;
constexpr int32_t kFirstMark = 2;

/// A count's range is often far wider than any game makes it, so a `Repeat` gets only these runs.
constexpr int64_t kRunsOnSheet = 128;
constexpr int64_t kInnerRunsOnSheet = 24;

Value take_answer(Builder& builder, const Program& program, const Instruction& question,
                  Value mark) {
  Value is_given = builder.negate(builder.equals(mark, kBlankMark));
  const Value number = builder.apply(Op::Subtract, {mark, builder.constant(kFirstMark)});
  Value given = builder.apply(Op::Maximum, {number, builder.constant(0)});
  if (question.op == Op::Choose) {
    if (question.range.optional)
      given = builder.select(builder.equals(mark, kDeclinedMark), builder.constant(kNone), given);
    return builder.select(is_given, given, builder.emit(question));
  }
  // A side that cannot see a pile looks ahead without its cards, so the one drawn may not be there.
  if (question.op == Op::Draw &&
      program.variables[question.subject].role == Variable::Role::State) {
    const Value copies =
        builder.load(question.subject, builder.apply(Op::Add, {question.operands[0], given}));
    is_given = builder.apply(Op::And, {is_given, builder.negate(builder.equals(copies, 0))});
  }
  const Value result = builder.local(0, question.range);
  builder.when(is_given, [&] { builder.set(result, given); });
  builder.when(builder.negate(is_given), [&] { builder.set(result, builder.emit(question)); });
  return builder.get(result);
}

}  // namespace

bool is_question(const Instruction& instruction) {
  return !instruction.range.is_single() &&
         (instruction.op == Op::Choose ||
          (is_chance(instruction.op) && instruction.stream == Stream::Rules));
}

void AnswerSheet::Loop::cut_to(int64_t most) {
  is_cut = most < runs;
  if (is_cut) runs = static_cast<int32_t>(most);
}

int64_t AnswerSheet::Table::slots() const {
  int64_t product = 1;
  for (const Loop& loop : loops) product = std::min<int64_t>(product * loop.slots(), kNumberLimit);
  return product;
}

Value AnswerSheet::Table::slot(Builder& builder, std::span<const Value> copies) const {
  Value index = builder.constant(0);
  for (const Loop& loop : loops) {
    Value run = copies[loop.opener];
    if (loop.is_cut) run = builder.apply(Op::Minimum, {run, builder.constant(loop.runs)});
    index = builder.apply(
        Op::Add, {builder.apply(Op::Multiply, {index, builder.constant(loop.slots())}), run});
  }
  return index;
}

std::map<int32_t, AnswerSheet::Table> AnswerSheet::whole_tables(const Function& function) {
  std::map<int32_t, Table> tables;
  std::vector<Loop> open;
  for (int32_t at = 0; at < function.size(); ++at) {
    const Instruction& instruction = function.code[at];
    if (!open.empty() && function.code[open.back().opener].end == at) open.pop_back();
    if (instruction.op == Op::Each || instruction.op == Op::Repeat)
      open.push_back({at, instruction.range.high + 1});
    if (is_question(instruction)) tables[at] = {open};
  }
  return tables;
}

void AnswerSheet::add(Program& program, const Function& function, int32_t question, Table table) {
  table.variable =
      append(program.variables, {.name = "answers in " + function.name,
                                 .range = {0, function.code[question].range.high + kFirstMark},
                                 .initial = std::vector<int32_t>(table.slots(), kBlankMark)});
  tables_[question] = std::move(table);
}

AnswerSheet AnswerSheet::for_any(Program& program, const Function& function, int64_t& room) {
  AnswerSheet sheet;
  for (auto& [question, table] : whole_tables(function)) {
    for (Loop& loop : table.loops) {
      if (function.code[loop.opener].op == Op::Repeat)
        loop.cut_to(table.loops.size() == 1 ? kRunsOnSheet : kInnerRunsOnSheet);
    }
    if (table.slots() > room) continue;
    room -= table.slots();
    sheet.add(program, function, question, std::move(table));
  }
  return sheet;
}

AnswerSheet AnswerSheet::for_only(Program& program, const Function& function,
                                  const std::vector<Answer>& answers) {
  std::map<int32_t, std::vector<int32_t>> highest;
  for (const Answer& answer : answers) {
    std::vector<int32_t>& counters = highest[answer.instruction];
    counters.resize(answer.counters.size());
    std::ranges::transform(counters, answer.counters, counters.begin(), std::ranges::max);
  }
  AnswerSheet sheet;
  std::map<int32_t, Table> tables = whole_tables(function);
  for (const auto& [question, counters] : highest) {
    Table& table = tables.at(question);
    for (size_t at = 0; at < counters.size(); ++at) {
      // Only a table that an entity indexes by itself lets the solver find which are alike.
      if (counters.size() > 1 || function.code[table.loops[at].opener].op == Op::Repeat)
        table.loops[at].cut_to(counters[at] + 1);
    }
    sheet.add(program, function, question, std::move(table));
  }
  return sheet;
}

Function AnswerSheet::answered(const Program& program, const Function& function) const {
  Builder builder(program, function.name);
  copy_with_places(builder, function,
                   [&](const Instruction& instruction, int32_t at,
                       std::span<const Value> copies) -> std::optional<Value> {
                     const auto found = tables_.find(at);
                     if (found == tables_.end()) return std::nullopt;
                     const Table& table = found->second;
                     return take_answer(builder, program, instruction,
                                        builder.load(table.variable, table.slot(builder, copies)));
                   });
  return builder.finish();
}

std::optional<AnswerSheet::Mark> AnswerSheet::mark_for(const Answer& answer) const {
  const auto found = tables_.find(answer.instruction);
  if (found == tables_.end()) return std::nullopt;
  Mark mark{found->second.variable, 0,
            answer.value == kNone ? kDeclinedMark : answer.value + kFirstMark};
  for (size_t at = 0; at < answer.counters.size(); ++at) {
    const Loop& loop = found->second.loops.at(at);
    if (answer.counters[at] >= loop.runs) return std::nullopt;
    mark.slot = (mark.slot * loop.slots()) + answer.counters[at];
  }
  return mark;
}

}  // namespace muster::ir
