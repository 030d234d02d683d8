#include "runtime/ir/print.h"

#include <fmt/format.h>

#include <array>

namespace muster::ir {
namespace {

std::string print_number(int32_t number) {
  return number == kNone ? "none" : std::to_string(number);
}

std::string print_range(Range range) {
  if (range.is_single()) return print_number(range.low);
  return fmt::format("{}..{}{}", range.low, range.high, range.optional ? "?" : "");
}

std::string print_numbers(const std::vector<int32_t>& numbers) {
  std::string text;
  for (size_t at = 0; at < numbers.size();) {
    size_t run = 1;
    while (at + run < numbers.size() && numbers[at + run] == numbers[at]) ++run;
    text += (at == 0 ? "" : ", ") + print_number(numbers[at]);
    if (run > 1) text += fmt::format(" x{}", run);
    at += run;
  }
  return "[" + text + "]";
}

std::string print_message(const Message& message) {
  std::string text;
  for (const auto& part : message.parts) text += part.text + (part.format == kNoId ? "" : "{}");
  return '"' + text + '"';
}

std::string name_of_subject(const Program& program, const Instruction& instruction) {
  using Subject = Operation::Subject;
  const int32_t subject = instruction.subject;
  switch (operation(instruction.op).subject) {
    case Subject::None: break;
    case Subject::Number: return print_number(subject);
    case Subject::Column: return program.columns[subject].name;
    case Subject::Bands: return program.bands[subject].name;
    case Subject::Dice: return program.dice[subject].name();
    case Subject::Variable: return program.variables[subject].name;
    case Subject::Choice: return program.choices[subject].name;
    case Subject::Fault: return print_message(program.faults[subject]);
    case Subject::Message: return print_message(program.messages[subject]);
    case Subject::Kind: return program.kinds[subject].name;
  }
  return "";
}

/// With its detail and its stream, where it has them.
std::string print_subject(const Program& program, const Instruction& instruction) {
  static constexpr std::array kStreams{"", " from events", " from policies"};
  const Op op = instruction.op;
  if (op == Op::Fold) return std::string(name_of(static_cast<Op>(instruction.detail)));
  if (op == Op::Check && instruction.detail == kProven) return "proven";
  std::string text = name_of_subject(program, instruction);
  if (op == Op::Face || op == Op::Draw) text = fmt::format("{} of {}", instruction.detail, text);
  if (op == Op::Each && !instruction.operands.empty())
    text += " by " + program.columns[instruction.detail].name;
  if (is_chance(op)) text += kStreams.at(static_cast<size_t>(instruction.stream));
  return text;
}

std::string print_instruction(const Program& program, const Function& function, int32_t index) {
  const Instruction& instruction = function.code[index];
  if (instruction.op == Op::End) return "}";
  std::string text;
  if (yields_value(instruction.op)) {
    text = fmt::format("%{}: {} = ", index, print_range(instruction.range));
  }
  text += name_of(instruction.op);
  if (const auto subject = print_subject(program, instruction); !subject.empty()) {
    text += " " + subject;
  }
  const char* separator = " ";
  for (const Value operand : instruction.operands) {
    text += separator;
    text += function[operand].op == Op::Constant ? print_number(function[operand].subject)
                                                 : fmt::format("%{}", operand.index);
    separator = ", ";
  }
  return opens_block(instruction.op) ? text + " {" : text;
}

std::string print_data(const Program& program) {
  std::string text;
  for (const Kind& kind : program.kinds) {
    text += fmt::format("kind {}: {}\n", kind.name, kind.size());
  }
  for (const Variable& variable : program.variables) {
    static constexpr std::array kRoles{"state", "scratch", "measured"};
    text += fmt::format("{} {}: {} = {}{}\n", kRoles.at(static_cast<size_t>(variable.role)),
                        variable.name, print_range(variable.range), print_numbers(variable.initial),
                        variable.known_to == kNoId ? "" : ", secret");
  }
  for (const Column& column : program.columns) {
    text += fmt::format("column {} = {}\n", column.name, print_numbers(column.values));
  }
  for (const Bands& bands : program.bands) {
    text += fmt::format("bands {}\n", bands.name);
    for (const auto& row : bands.rows) {
      text += "  " + print_number(row.front().result);
      for (size_t at = 1; at < row.size(); ++at) {
        text += fmt::format(", from {}: {}", row[at].from, print_number(row[at].result));
      }
      text += "\n";
    }
  }
  return text;
}

}  // namespace

std::string print(const Program& program, const Function& function) {
  std::string text = function.name + " {\n";
  size_t depth = 1;
  for (int32_t index = 0; index < function.size(); ++index) {
    const Op op = function.code[index].op;
    if (op == Op::Constant || op == Op::Nothing) continue;
    if (op == Op::End) --depth;
    text += std::string(depth * 2, ' ') + print_instruction(program, function, index) + "\n";
    if (opens_block(op)) ++depth;
  }
  return text + "}\n";
}

std::string print(const Program& program) {
  std::string text = fmt::format("program \"{}\", {} turns\n\n", program.title, program.turns);
  text += print_data(program);
  for (const Function* function : program.sequence()) text += "\n" + print(program, *function);
  for (const Measure& measure : program.measures) {
    if (measure.variable == kNoId) text += "\n" + print(program, measure.function);
  }
  for (const Entry& entry : program.entries) text += "\n" + print(program, entry.function);
  return text;
}

}  // namespace muster::ir
