#include "runtime/jit/game_kernel.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "runtime/batch/machine_code.h"
#include "runtime/ir/work.h"
#include "runtime/jit/kernel.h"
#include "runtime/passes/split.h"

namespace muster::jit {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

/// The interpreter is some hundred times slower, and each such game takes three more with it. So
/// this share of games costs a tenth of the time.
constexpr double kMostSetAside = 2.5e-4;

/// LLVM's time grows faster than a function's length, so a long step is compiled in pieces.
constexpr int32_t kPieceLength = 400;

/// How many of the 2^32 words could be turned down by one roll or draw.
double doubtful_words(const ir::Program& program, const ir::Instruction& chance) {
  if (chance.op == ir::Op::Draw)
    return static_cast<double>(program.variables[chance.subject].range.high) * chance.detail;
  const ir::Dice& dice = program.dice[chance.subject];
  return static_cast<double>((uint64_t{1} << 32U) % dice.throws());
}

/// The games' streams are the vector form of `RandomStream`, and a fault leaves the kernel.
class Games final : public KernelHost {
 public:
  Games(LaneBuilder& builder, const ir::Function& function, const llvm::Function& kernel,
        Rejections rejections)
      : KernelHost(builder),
        frame_(kernel.getArg(0)),
        turn_(kernel.getArg(1)),
        rejections_(rejections) {
    for (const ir::Instruction& instruction : function.code) {
      if (!ir::is_chance(instruction.op) || streams_.contains(instruction.stream)) continue;
      State& state = streams_[instruction.stream];
      for (size_t word = 0; word < state.size(); ++word) {
        state.at(word) = builder.cell(builder.load_row(row_of(instruction.stream, word)));
      }
    }
    highest_word_ = builder.cell({builder.spread(builder.constant(0)).front()});
  }

  void finish() {
    LaneBuilder& l = lanes();
    for (const auto& [stream, state] : streams_) {
      for (size_t word = 0; word < state.size(); ++word)
        l.store_row(row_of(stream, word), l.read(state.at(word)));
    }
    if (!lowest_limit_) return;
    const Lanes highest(l.target().vectors, l.read(highest_word_).front());
    set_aside(
        l.compare(CmpInst::ICMP_UGE, highest, l.constant(static_cast<int32_t>(*lowest_limit_))));
  }

  Lanes input(const ir::Instruction& instruction) override {
    if (instruction.op != ir::Op::Turn) throw ir::InternalError("a step has no parameters");
    return {turn_};
  }

  bool fail(const Lanes& failed) override {
    LaneBuilder& l = lanes();
    l.branch(l.any(failed), [&] { l.ir().CreateRet(l.ir().getInt32(0)); }, true);
    return false;
  }

 private:
  using State = std::array<Lanes, 4>;

  Lanes row_of(ir::Stream stream, size_t word) {
    return lanes().constant(row::kStreams + (4 * static_cast<int32_t>(stream)) +
                            static_cast<int32_t>(word));
  }

  void set_aside(const Lanes& mask) {
    static_assert(row::kSetAside == 0);
    auto& ir = lanes().ir();
    ir.CreateStore(ir.CreateOr(ir.CreateLoad(ir.getInt64Ty(), frame_), lanes().bits_of(mask)),
                   frame_);
  }

  Lanes next_word(ir::Stream stream, const Lanes& mask) override {
    LaneBuilder& l = lanes();
    const State& state = streams_.at(stream);
    const State old{l.read(state[0]), l.read(state[1]), l.read(state[2]), l.read(state[3])};
    const auto mix = [&](const Lanes& a, const Lanes& b) {
      return l.binary(Instruction::Xor, a, b);
    };
    const Lanes word = l.binary(
        Instruction::Add, l.rotate_left(l.binary(Instruction::Add, old[0], old[3]), 7), old[0]);
    const Lanes s3 = mix(old[3], old[1]);
    const Lanes carried = l.binary(Instruction::Shl, old[1], l.constant(9));
    const auto change = [&](size_t at, const Lanes& a, const Lanes& b) {
      // Without mask registers, clearing the change costs less than a blend.
      l.write(state.at(at), l.target().has_mask_registers()
                                ? l.select(mask, l.mix(old.at(at), a, b), old.at(at))
                                : mix(old.at(at), l.only_where(mask, mix(a, b))));
    };
    change(0, old[3], old[1]);
    change(1, old[2], old[0]);
    change(2, old[0], carried);
    l.write(state[3], l.select(mask, l.rotate_left(s3, 11), old[3]));
    return word;
  }

  Lanes word_below(uint32_t limit, ir::Stream stream, const Lanes& mask) override {
    if (rejections_ == Rejections::DrawAgain) return Chance::word_below(limit, stream, mask);
    const Lanes word = next_word(stream, mask);
    note_word(word, limit);
    return word;
  }

  /// One running maximum stands for every test, and all the vectors share it to spare registers. It
  /// sets aside a few games that would have passed.
  void note_word(const Lanes& word, uint32_t limit) {
    LaneBuilder& l = lanes();
    lowest_limit_ = std::min(lowest_limit_.value_or(limit), limit);
    Lanes highest{word.front()};
    for (llvm::Value* part : llvm::drop_begin(word))
      highest = l.intrinsic(llvm::Intrinsic::umax, highest, {part});
    l.write(highest_word_, l.intrinsic(llvm::Intrinsic::umax, l.read(highest_word_), highest));
  }

  Lanes number_below(const Lanes& bound, uint32_t most, ir::Stream stream,
                     const Lanes& mask) override {
    if (rejections_ == Rejections::DrawAgain)
      return Chance::number_below(bound, most, stream, mask);
    LaneBuilder& l = lanes();
    const auto [low, high] = l.wide_product(next_word(stream, mask), bound);
    // Only a low half under the bound can be turned down. The complement makes that a high word.
    note_word(l.only_where(mask, l.binary(Instruction::Xor, low, l.constant(-1))), 0U - most);
    return high;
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

  llvm::Value* frame_;
  llvm::Value* turn_;
  Rejections rejections_;
  std::map<ir::Stream, State> streams_;
  Lanes highest_word_;
  std::optional<uint32_t> lowest_limit_;
};

}  // namespace

Rejections choose_rejections(const ir::Program& program) {
  double words = 0;
  double most_doubtful = 0;
  for (const ir::Function* function : program.sequence()) {
    const std::vector<double> runs = ir::most_runs(program, *function);
    for (int32_t at = 0; at < function->size(); ++at) {
      if (!ir::is_chance(function->code[at].op)) continue;
      words += runs[at] * program.turns;
      most_doubtful = std::max(most_doubtful, doubtful_words(program, function->code[at]));
    }
  }
  return words * most_doubtful < kMostSetAside * 0x1p32 ? Rejections::SetAside
                                                        : Rejections::DrawAgain;
}

void write_game_kernel(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                       const FrameLayout& layout, const ir::Function& function,
                       Rejections rejections) {
  auto& ir = lanes.ir();
  const auto begin_kernel = [&](const std::string& called) {
    return lanes.begin(called, ir.getInt32Ty(), {ir.getPtrTy(), ir.getInt32Ty(), ir.getInt64Ty()});
  };
  const std::vector<ir::Function> pieces = ir::split_step(function, kPieceLength);
  std::vector<llvm::Function*> kernels;
  for (const ir::Function& piece : pieces) {
    llvm::Function* kernel =
        begin_kernel(pieces.size() == 1 ? name : name + "_" + std::to_string(kernels.size()));
    kernels.push_back(kernel);
    Games games(lanes, piece, *kernel, rejections);
    write_function(lanes, games, program, layout, piece,
                   program.over == ir::kNoId ? lanes.spread({ir.getTrue()})
                                             : lanes.mask_of(kernel->getArg(2)));
    games.finish();
    ir.CreateRet(ir.getInt32(1));
  }
  if (pieces.size() == 1) return;

  const llvm::Function* whole = begin_kernel(name);
  for (llvm::Function* kernel : kernels) {
    llvm::Value* succeeded =
        ir.CreateCall(kernel, {whole->getArg(0), whole->getArg(1), whole->getArg(2)});
    lanes.branch(ir.CreateIsNull(succeeded), [&] { ir.CreateRet(succeeded); }, true);
  }
  ir.CreateRet(ir.getInt32(1));
}

}  // namespace muster::jit
