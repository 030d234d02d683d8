// The interpreter's inner loop.
#include "runtime/interpreter/game.h"
#include "runtime/ir/evaluate.h"

namespace muster {
namespace {

using Action = Bytecode::Action;

}  // namespace

void Game::say(const Bytecode::Code& code) {
  if (std::ssize(said_) < code.c) said_.resize(code.c);
  for (int32_t at = 0; at < code.c; ++at) said_[at] = registers_[bytecode_->data()[code.base + at]];
  host_->hear(*code.source, std::span(said_).first(code.c));
}

// One flat switch is both the quickest dispatch and the plainest statement of each operation.
// NOLINTNEXTLINE(readability-function-cognitive-complexity)
Game::Status Game::execute(Players players) {
  const ir::Program& program = bytecode_->program();
  const std::span<const Bytecode::Code> codes = bytecode_->code();
  const std::span<const int32_t> data = bytecode_->data();
  const std::span<int32_t> slots = slots_;
  const std::span<int32_t> r = registers_;
  const bool rolls_alone = host_ == nullptr && players != Players::Rolling;
  r[Bytecode::kTurnRegister] = turn_;
  for (auto next = codes.begin() + next_code_;;) {
    const Bytecode::Code& code = *next++;
    const int32_t a = r[code.a];
    const auto jump_if = [&](bool condition) {
      if (condition) next = codes.begin() + code.c;
    };
    const auto wait = [&] {
      next_code_ = static_cast<int32_t>(&code - codes.data());
      return Status::Waiting;
    };
    switch (code.action) {
      case Action::Copy: r[code.result] = a; break;
      case Action::Parameter: r[code.result] = arguments_[code.base]; break;
      case Action::Add: r[code.result] = a + r[code.b]; break;
      case Action::Subtract: r[code.result] = a - r[code.b]; break;
      case Action::Evaluate:
        r[code.result] = ir::evaluate(static_cast<ir::Op>(code.base), a, r[code.b]);
        break;
      case Action::Equal: r[code.result] = a == r[code.b] ? 1 : 0; break;
      case Action::Less: r[code.result] = a < r[code.b] ? 1 : 0; break;
      case Action::Not: r[code.result] = 1 - a; break;
      case Action::Select: r[code.result] = r[a == 1 ? code.b : code.c]; break;
      case Action::Lookup: r[code.result] = data[code.base + a]; break;
      case Action::LookupInRow:
        r[code.result] = data[int64_t{code.base} + (a * code.c) + r[code.b]];
        break;
      case Action::Band:
        r[code.result] = program.bands[code.source->subject].result(a, r[code.b]);
        break;
      case Action::Face:
        r[code.result] = program.dice[code.source->subject].face(a, code.source->detail);
        break;
      case Action::Load: r[code.result] = slots[code.base + a]; break;
      case Action::Store: slots[code.base + a] = r[code.b]; break;
      case Action::Roll:
        if (rolls_alone) {
          r[code.result] =
              next_throw(streams_.at(static_cast<size_t>(code.source->stream)), code.b, code.c);
          break;
        }
        [[fallthrough]];
      case Action::Draw:
        if (players == Players::Rolling && is_for_players(code)) return wait();
        r[code.result] = take_chance(code);
        break;
      case Action::Choose:
        if (players != Players::Absent) return wait();
        r[code.result] = r[code.b];
        break;
      case Action::Check:
        if (!code.source->range.contains(a)) {
          fault_ = Fault::of(program, *code.source, a, id_.number, turn_);
          return Status::Faulted;
        }
        r[code.result] = a;
        break;
      case Action::Say:
        if (host_ != nullptr) say(code);
        break;
      case Action::Return: return Status::Going;
      case Action::JumpIfEqual: jump_if(a == r[code.b]); break;
      case Action::JumpIfDifferent: jump_if(a != r[code.b]); break;
      case Action::JumpIfLess: jump_if(a < r[code.b]); break;
      case Action::JumpIfAtLeast: jump_if(a >= r[code.b]); break;
      case Action::JumpIfSlotEqual: jump_if(slots[code.base + a] == r[code.b]); break;
      case Action::JumpIfSlotDifferent: jump_if(slots[code.base + a] != r[code.b]); break;
      case Action::StartEach:
        r[code.b] = data[code.base + a];
        r[code.b + 1] = data[code.base + a + 1];
        jump_if(true);
        break;
      case Action::NextMember:
        if (r[code.b] == r[code.b + 1]) break;
        r[code.result] = data[r[code.b]++];
        jump_if(true);
        break;
      case Action::NextMatch: {
        const auto own = slots.subspan(code.base);
        const auto end = data.begin() + r[code.b + 1];
        const auto found = std::find_if(data.begin() + r[code.b], end,
                                        [&](int32_t member) { return own[member] == a; });
        if (found == end) break;
        r[code.b] = static_cast<int32_t>(found - data.begin()) + 1;
        r[code.result] = *found;
        jump_if(true);
        break;
      }
      case Action::StartRepeat:
        r[code.result] = -1;
        jump_if(true);
        break;
      case Action::NextTime: jump_if(++r[code.result] < a); break;
    }
  }
}

}  // namespace muster
