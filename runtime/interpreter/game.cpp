#include "runtime/interpreter/game.h"

#include <algorithm>
#include <numeric>

#include "runtime/ir/evaluate.h"

namespace muster {

using ir::Op;

Game::Game(const Bytecode& bytecode, GameId id, Host* host, Players players)
    : bytecode_(&bytecode), host_(host), players_(players), registers_(bytecode.registers()) {
  restart(id);
}

void Game::restart(GameId id) {
  id_ = id;
  slots_ = bytecode_->layout().initial;
  for (size_t purpose = 0; purpose < streams_.size(); ++purpose) {
    streams_.at(purpose) = RandomStream::of(id, static_cast<ir::Stream>(purpose));
  }
  status_ = Status::BetweenSteps;
  turn_ = 0;
  place_ = -1;
  in_function_ = false;
}

const ir::Step* Game::step() const {
  const auto& steps = bytecode_->program().steps;
  return place_ >= 1 && place_ <= std::ssize(steps) ? &steps[place_ - 1] : nullptr;
}

std::span<const int32_t> Game::slots(int32_t variable) const {
  return std::span(slots_).subspan(bytecode_->layout().first_slot[variable],
                                   bytecode_->program().variables[variable].size());
}

void Game::move_to_next_function() {
  const ir::Program& program = bytecode_->program();
  const auto last_step = static_cast<int32_t>(program.steps.size());
  if (place_ >= 0 && program.over != ir::kNoId && slots(program.over)[0] == 1) {
    turn_ = std::max(turn_, 1);
    place_ = last_step + 1;
  } else if (place_ == 0 || (place_ == last_step && turn_ < program.turns)) {
    ++turn_;
    place_ = 1;
  } else {
    ++place_;
  }
  if (players_ == Players::Attending && step() != nullptr && step()->assumed) ++place_;
  next_code_ = bytecode_->sequence()[place_].start;
  in_function_ = true;
}

Game::Status Game::advance() {
  if (status_ != Status::BetweenSteps) return status_;
  if (!in_function_) move_to_next_function();
  status_ = execute(players_ == Players::Attending);
  if (status_ == Status::BetweenSteps) {
    in_function_ = false;
    if (place_ + 1 == std::ssize(bytecode_->sequence())) status_ = Status::Over;
  }
  return status_;
}

Game::Status Game::play() {
  while (advance() == Status::BetweenSteps) {
  }
  return status_;
}

Game::Question Game::question() const {
  const Bytecode::Code& code = bytecode_->code()[next_code_];
  const ir::Choice& choice = bytecode_->program().choices[code.source->subject];
  Question question{code.source->subject, registers_[code.a], {}, registers_[code.b]};
  const auto legal = slots(choice.options);
  for (int32_t option = 0; option < std::ssize(legal); ++option) {
    if (legal[option] == 1) question.options.push_back(option);
  }
  if (choice.may_decline) question.options.push_back(ir::kNone);
  return question;
}

bool Game::answer(int32_t option) {
  if (status_ != Status::Choosing || std::ranges::count(question().options, option) == 0) {
    return false;
  }
  registers_[bytecode_->code()[next_code_++].result] = option;
  status_ = Status::BetweenSteps;
  return true;
}

std::optional<int32_t> Game::call(const ir::Function& function,
                                  std::span<const int32_t> arguments) {
  arguments_.assign(arguments.begin(), arguments.end());
  next_code_ = bytecode_->entry(function).start;
  if (execute(false) == Status::Faulted) {
    status_ = Status::Faulted;
    return std::nullopt;
  }
  return registers_[bytecode_->code()[next_code_].a];
}

int32_t Game::roll(const ir::Instruction& instruction) {
  if (host_ != nullptr) {
    if (const auto supplied = host_->supply_throw(instruction)) return *supplied;
  }
  const ir::Dice& dice = bytecode_->program().dice[instruction.subject];
  return streams_.at(static_cast<size_t>(instruction.stream)).next_throw(dice);
}

int32_t Game::draw(const ir::Instruction& instruction, std::span<const int32_t> weights) {
  const int32_t total = std::reduce(weights.begin(), weights.end());
  if (total == 0) return ir::kNone;
  if (host_ != nullptr) {
    if (const auto supplied = host_->supply_draw(instruction, weights)) return *supplied;
  }
  RandomStream& stream = streams_.at(static_cast<size_t>(instruction.stream));
  int32_t left = total == 1 ? 0 : static_cast<int32_t>(stream.next_below(total));
  int32_t index = 0;
  while (left >= weights[index]) left -= weights[index++];
  return index;
}

void Game::say(const Bytecode::Code& code) {
  if (host_ == nullptr) return;
  std::vector<int32_t> values;
  values.reserve(code.source->operands.size());
  for (const ir::Value operand : code.source->operands) {
    values.push_back(registers_[code.base + operand.index]);
  }
  const ir::Program& program = bytecode_->program();
  const ir::Message& message = program.messages[code.source->subject];
  host_->hear({message.channel, values.front(), code.source->span,
               ir::describe(program, message, std::span(values).subspan(1))});
}

// One flat switch is both the quickest dispatch and the plainest statement of each operation.
// NOLINTNEXTLINE(readability-function-cognitive-complexity)
Game::Status Game::execute(bool waits_for_choices) {
  const ir::Program& program = bytecode_->program();
  const std::span<const Bytecode::Code> codes = bytecode_->code();
  const std::span<const int32_t> data = bytecode_->data();
  const std::span<int32_t> slots = slots_;
  const std::span<int32_t> r = registers_;
  for (int32_t at = next_code_;;) {
    const Bytecode::Code& code = codes[at++];
    const ir::Instruction* source = code.source;
    int32_t& result = r[code.result];
    const int32_t a = r[code.a];
    switch (code.op) {
      case Op::Nothing:
      case Op::Constant: break;
      case Op::Parameter: result = arguments_[source->subject]; break;
      case Op::Turn: result = turn_; break;
      case Op::Add: result = a + r[code.b]; break;
      case Op::Subtract: result = a - r[code.b]; break;
      case Op::Multiply:
      case Op::Divide:
      case Op::Minimum:
      case Op::Maximum: result = ir::evaluate(code.op, a, r[code.b]); break;
      case Op::Equal: result = ir::evaluate(Op::Equal, a, r[code.b]); break;
      case Op::Less: result = ir::evaluate(Op::Less, a, r[code.b]); break;
      case Op::And: result = ir::evaluate(Op::And, a, r[code.b]); break;
      case Op::Or: result = ir::evaluate(Op::Or, a, r[code.b]); break;
      case Op::Not: result = 1 - a; break;
      case Op::Select: result = r[a == 1 ? code.b : code.c]; break;
      case Op::Lookup: result = data[code.base + a]; break;
      case Op::Band: result = program.bands[source->subject].result(a, r[code.b]); break;
      case Op::Total: result = program.dice[source->subject].totals()[a]; break;
      case Op::Face: result = program.dice[source->subject].face(a, source->detail); break;
      case Op::Load: result = slots[code.base + a]; break;
      case Op::Store: slots[code.base + a] = r[code.b]; break;
      case Op::Local: result = source->subject; break;
      case Op::Get: result = a; break;
      case Op::Set: r[code.a] = r[code.b]; break;
      case Op::Fold: r[code.a] = ir::evaluate(static_cast<Op>(source->detail), a, r[code.b]); break;
      case Op::Roll: result = roll(*source); break;
      case Op::Draw: result = draw(*source, slots.subspan(code.base + a, source->detail)); break;
      case Op::Choose:
        if (waits_for_choices) {
          next_code_ = at - 1;
          return Status::Choosing;
        }
        result = r[code.b];
        break;
      case Op::Check:
        if (!source->range.contains(a)) {
          fault_ = Fault::of(program, *source, a, id_.number, turn_);
          return Status::Faulted;
        }
        result = a;
        break;
      case Op::Say: say(code); break;
      case Op::Result: next_code_ = at - 1; return Status::BetweenSteps;
      case Op::If:
        if (ir::evaluate(Op::Equal, a, r[code.b]) != code.base) at = code.c;
        break;
      case Op::Each:
        r[code.b] = data[code.base + a];
        r[code.b + 1] = data[code.base + a + 1];
        if (r[code.b] == r[code.b + 1]) {
          at = code.c;
        } else {
          result = data[r[code.b]];
        }
        break;
      case Op::Repeat:
        result = 0;
        if (a == 0) at = code.c;
        break;
      case Op::End:
        if (source->op == Op::Repeat) {
          if (++result < a) at = code.c;
        } else if (++r[code.b] < r[code.b + 1]) {
          result = data[r[code.b]];
          at = code.c;
        }
        break;
    }
  }
}

}  // namespace muster
