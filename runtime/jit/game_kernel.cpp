#include "runtime/jit/game_kernel.h"

#include <array>
#include <map>

#include "runtime/jit/kernel.h"
#include "runtime/jit/module.h"

namespace muster::jit {
namespace {

using llvm::Instruction;

/// The games' streams are the vector form of `RandomStream`, and a fault leaves the kernel.
class Games final : public Surroundings {
 public:
  Games(LaneBuilder& builder, const ir::Function& function, llvm::Value* turn)
      : Surroundings(builder), turn_(turn) {
    for (const ir::Instruction& instruction : function.code) {
      if (!ir::is_chance(instruction.op) || streams_.contains(instruction.stream)) continue;
      State& state = streams_[instruction.stream];
      for (size_t word = 0; word < state.size(); ++word) {
        state.at(word) = builder.cell(builder.load_row(row_of(instruction.stream, word)));
      }
    }
  }

  void store_streams() {
    for (const auto& [stream, state] : streams_) {
      for (size_t word = 0; word < state.size(); ++word) {
        lanes().store_row(row_of(stream, word), lanes().read(state.at(word)));
      }
    }
  }

  Lanes input(const ir::Instruction& instruction) override {
    if (instruction.op != ir::Op::Turn) throw ir::InternalError("a step has no parameters");
    return {turn_};
  }

  bool fail(int32_t check, const Lanes& failed, const Lanes& value) override {
    LaneBuilder& l = lanes();
    l.branch(
        l.any(failed),
        [&] {
          l.store_row(l.constant(row::kFaulted), l.as_number(failed));
          l.store_row(l.constant(row::kFaultValue), value);
          l.ir().CreateRet(l.ir().getInt32(check));
        },
        true);
    return false;
  }

 private:
  using State = std::array<Lanes, 4>;

  Lanes row_of(ir::Stream stream, size_t word) {
    return lanes().constant(row::kStreams + (4 * static_cast<int32_t>(stream)) +
                            static_cast<int32_t>(word));
  }

  Lanes next_word(ir::Stream stream, const Lanes& mask) override {
    LaneBuilder& l = lanes();
    const State& state = streams_.at(stream);
    const State old{l.read(state[0]), l.read(state[1]), l.read(state[2]), l.read(state[3])};
    const auto mix = [&](const Lanes& a, const Lanes& b) {
      return l.binary(Instruction::Xor, a, b);
    };
    const Lanes s2 = mix(old[2], old[0]);
    const Lanes s3 = mix(old[3], old[1]);
    const State fresh{mix(old[0], s3), mix(old[1], s2),
                      mix(s2, l.binary(Instruction::Shl, old[1], l.constant(9))),
                      l.rotate_left(s3, 11)};
    for (size_t word = 0; word < state.size(); ++word) {
      l.write(state.at(word), l.select(mask, fresh.at(word), old.at(word)));
    }
    return l.binary(Instruction::Add, l.rotate_left(l.binary(Instruction::Add, old[0], old[3]), 7),
                    old[0]);
  }

  Lanes accepted_word(ir::Stream stream, const Lanes& mask, Attempt rejects) override {
    LaneBuilder& l = lanes();
    // The first attempt stands outside the loop, which keeps the loop's state out of the usual
    // path.
    const Lanes word = l.cell(next_word(stream, mask));
    const Lanes first_rejected = rejects(l.read(word), mask);
    l.branch(
        l.any(first_rejected),
        [&] {
          const Lanes pending = l.cell(first_rejected);
          l.loop(
              l.ir().getInt32(0), [&](llvm::Value*) { return l.any(l.read(pending)); },
              [&](llvm::Value*) {
                const Lanes drawing = l.read(pending);
                l.write(word, l.select(drawing, next_word(stream, drawing), l.read(word)));
                l.write(pending, rejects(l.read(word), drawing));
              });
        },
        true);
    return l.read(word);
  }

  llvm::Value* turn_;
  std::map<ir::Stream, State> streams_;
};

}  // namespace

void write_game_kernel(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                       const ir::SlotLayout& layout, const ir::Function& function) {
  auto& ir = lanes.ir();
  const llvm::Function* kernel =
      lanes.begin(name, ir.getInt32Ty(), {ir.getPtrTy(), ir.getInt32Ty()});
  Games games(lanes, function, kernel->getArg(1));
  write_function(lanes, games, program, layout, function,
                 program.over == ir::kNoId
                     ? lanes.spread({ir.getTrue()})
                     : lanes.as_mask(lanes.load_row(lanes.constant(row::kActive))));
  games.store_streams();
  ir.CreateRet(ir.getInt32(kNoFault));
}

}  // namespace muster::jit
