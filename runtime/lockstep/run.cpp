// The inner loop of a group.
#include "runtime/ir/compute.h"
#include "runtime/ir/evaluate.h"
#include "runtime/lockstep/group.h"
#include "runtime/lockstep/row_work.h"

namespace muster::lockstep {
namespace {

// These wrap round, since a lane that is not selected can hold anything.
constexpr auto kSum = [](uint32_t a, uint32_t b) { return a + b; };
constexpr auto kDifference = [](uint32_t a, uint32_t b) { return a - b; };
constexpr auto kLesser = [](auto a, auto b) { return std::min(a, b); };
constexpr auto kGreater = [](auto a, auto b) { return std::max(a, b); };

/// Out of line, so that the inner loop stays small.
[[gnu::noinline]] int32_t shared_result(const ir::Program& program, const ir::Instruction& pure,
                                        int32_t a, int32_t b, int32_t c) {
  return ir::compute(program, pure, {a, b, c});
}

/// Each action is compiled as a whole and apart from the others, which keeps its loop in registers.
template <class Entry, class Work>
[[gnu::noinline, gnu::flatten]] auto perform(Group& group, const Code& code, Work work) {
  return work(RowWork<Entry>(group, code));
}

}  // namespace

// One flat switch is both the quickest dispatch and the plainest statement of each action.
// NOLINTNEXTLINE(readability-function-cognitive-complexity)
[[gnu::flatten]] bool Group::run(int32_t function, int32_t turn) {
  const ir::Program& program = *code_->program;
  const Code* const codes = code_->codes.data();
  const int32_t* const tables = code_->word_tables.data();
  int32_t* const r = registers_.data();
  r[GroupCode::kTurnRegister] = turn;
  for (const Code* next = codes + code_->starts[function];;) {
    const Code& code = *next++;
    const auto jump_if = [&](bool condition) {
      if (condition) next = codes + code.target;
    };
    const auto on_rows = [&](auto work) {
      return code.is_wide ? perform<int32_t>(*this, code, work)
                          : perform<int8_t>(*this, code, work);
    };
    switch (code.action) {
      case Action::Return: return true;
      case Action::Assign: r[code.result] = r[code.a]; break;
      case Action::Evaluate:
        r[code.result] = shared_result(program, *code.source, r[code.a], r[code.b], r[code.c]);
        break;
      case Action::Combine:
        r[code.result] = ir::evaluate(static_cast<ir::Op>(code.base), r[code.a], r[code.b]);
        break;
      case Action::Offset: r[code.result] = r[code.a] + code.base; break;
      case Action::CheckShared:
        if (!code.source->range.contains(r[code.a])) return false;
        break;
      case Action::StartEach:
        r[code.result] = tables[code.base + r[code.a]];
        r[code.b] = tables[code.base + r[code.a] + 1];
        break;
      case Action::Jump: jump_if(true); break;
      case Action::JumpIfZero: jump_if(r[code.a] == 0); break;
      case Action::NextTime: jump_if(++r[code.result] < r[code.a]); break;
      case Action::NextMember:
        if (r[code.a] == r[code.b]) break;
        r[code.result] = tables[r[code.a]++];
        jump_if(true);
        break;

      case Action::SelectEqual:
        jump_if(!on_rows([](auto rows) { return rows.select(std::equal_to()); }));
        break;
      case Action::SelectLess:
        jump_if(!on_rows([](auto rows) { return rows.select(std::less()); }));
        break;
      case Action::NextOwner: jump_if(on_rows([](auto rows) { return rows.next_owner(); })); break;
      case Action::Spread: on_rows([](auto rows) { rows.spread(); }); break;
      case Action::Copy: on_rows([](auto rows) { rows.copy(); }); break;
      case Action::Convert: on_rows([](auto rows) { rows.convert(); }); break;
      case Action::Add: on_rows([](auto rows) { rows.combine(kSum); }); break;
      case Action::Subtract: on_rows([](auto rows) { rows.combine(kDifference); }); break;
      case Action::Multiply: on_rows([](auto rows) { rows.multiply(); }); break;
      case Action::Divide:
        on_rows([](auto rows) { rows.template evaluate<ir::Op::Divide>(); });
        break;
      case Action::Minimum: on_rows([](auto rows) { rows.combine(kLesser); }); break;
      case Action::Maximum: on_rows([](auto rows) { rows.combine(kGreater); }); break;
      case Action::Equal: on_rows([](auto rows) { rows.compare(std::equal_to()); }); break;
      case Action::Less: on_rows([](auto rows) { rows.compare(std::less()); }); break;
      case Action::Blend: on_rows([](auto rows) { rows.blend(); }); break;
      case Action::Lookup: on_rows([](auto rows) { rows.look_up(); }); break;
      case Action::LookupInRow: on_rows([](auto rows) { rows.look_up_in_row(); }); break;
      case Action::Band: perform<int32_t>(*this, code, [](auto rows) { rows.band(); }); break;
      case Action::Gather: on_rows([](auto rows) { rows.gather(); }); break;
      case Action::Roll: on_rows([](auto rows) { rows.roll(); }); break;
      case Action::Draw: on_rows([](auto rows) { rows.draw(); }); break;
      case Action::DrawFromOwn: on_rows([](auto rows) { rows.draw_from_own(); }); break;
      case Action::Check:
        if (!on_rows([](auto rows) { return rows.check(); })) return false;
        break;

      case Action::Put:
        on_rows([](auto rows) { rows.change([](auto /*old*/, auto given) { return given; }); });
        break;
      case Action::FoldSum: on_rows([](auto rows) { rows.change(kSum); }); break;
      case Action::FoldMinimum: on_rows([](auto rows) { rows.change(kLesser); }); break;
      case Action::FoldMaximum: on_rows([](auto rows) { rows.change(kGreater); }); break;
      case Action::Scatter: on_rows([](auto rows) { rows.scatter(); }); break;
    }
  }
}

}  // namespace muster::lockstep
