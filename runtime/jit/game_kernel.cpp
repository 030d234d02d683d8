#include "runtime/jit/game_kernel.h"

#include <algorithm>
#include <iterator>
#include <optional>

#include "runtime/batch/machine_code.h"
#include "runtime/ir/work.h"

#include "runtime/jit/game_streams.h"
#include "runtime/jit/kernel.h"
#include "runtime/jit/sliced_loops.h"
#include "runtime/passes/split.h"
#include "runtime/planes/shapes.h"

namespace muster::jit {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

/// A game alone in the interpreter is some hundred times slower, so this share of games costs a
/// tenth of the time.
constexpr double kMostSetAside = 1e-3;

/// With fewer rolls than this, each loop is worth code of its own.
constexpr int64_t kFewestRollsToShare = 12;

/// LLVM's time grows faster than a function's length, so a long step is compiled in pieces.
constexpr int32_t kPieceLength = 400;

/// How many of the 2^32 words could be turned down by one roll or draw.
double doubtful_words(const ir::Program& program, const ir::Instruction& chance) {
  if (chance.op == ir::Op::Draw)
    return static_cast<double>(program.variables[chance.subject].range.high) * chance.detail;
  const ir::Dice& dice = program.dice[chance.subject];
  return static_cast<double>((uint64_t{1} << 32U) % dice.throws());
}

/// A fault leaves the kernel.
class Games final : public KernelHost {
 public:
  Games(LaneBuilder& builder, GameKernels& kernels, const llvm::Function& kernel,
        Rejections rejections)
      : KernelHost(builder),
        kernels_(&kernels),
        streams_(builder),
        frame_(kernel.getArg(0)),
        turn_(kernel.getArg(1)),
        rejections_(rejections) {
    highest_word_ = builder.cell({builder.spread(builder.constant(0)).front()});
  }

  void finish() {
    LaneBuilder& l = lanes();
    if (lowest_limit_) {
      const Lanes highest(l.target().vectors, l.read(highest_word_).front());
      set_aside(
          l.compare(CmpInst::ICMP_UGE, highest, l.constant(static_cast<int32_t>(*lowest_limit_))));
    }
    l.ir().CreateRet(l.ir().getInt32(1));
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

  bool call_shared(const ir::Function& function, const planes::SlicedLoop& loop,
                   const Lanes& mask) override {
    llvm::Value* succeeded =
        streams_.are_in_frame() ? kernels_->call_shared(function, loop, frame_, mask) : nullptr;
    if (succeeded != nullptr) fail({lanes().ir().CreateIsNull(succeeded)});
    return succeeded != nullptr;
  }

  void hold(const std::set<ir::Stream>& streams, llvm::function_ref<void()> loop) override {
    streams_.hold(streams, loop);
  }

  void roll_often(const std::set<ir::Stream>& streams, const Lanes& mask,
                  llvm::function_ref<void()> loop) override {
    streams_.roll_often(streams, mask, loop);
  }

 private:
  Lanes next_word(ir::Stream stream, const Lanes& mask) override {
    return streams_.next_word(stream, mask);
  }

  void set_aside(const Lanes& mask) {
    static_assert(row::kSetAside == 0);
    auto& ir = lanes().ir();
    ir.CreateStore(ir.CreateOr(ir.CreateLoad(ir.getInt64Ty(), frame_), lanes().bits_of(mask)),
                   frame_);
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

  Lanes accepted_below(const Number& limit, ir::Stream stream, const Lanes& mask) override {
    if (rejections_ == Rejections::DrawAgain) return Chance::accepted_below(limit, stream, mask);
    LaneBuilder& l = lanes();
    const auto [low, high] = l.wide_product(next_word(stream, mask), Numbers(l).words(limit));
    // Only a low half under the bound can be turned down. The complement makes that a high word.
    note_word(l.only_where(mask, l.binary(Instruction::Xor, low, l.constant(-1))),
              0U - static_cast<uint32_t>(limit.range.high));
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

  GameKernels* kernels_;
  GameStreams streams_;
  llvm::Value* frame_;
  llvm::Value* turn_;
  Rejections rejections_;
  Lanes highest_word_;
  std::optional<uint32_t> lowest_limit_;
};

Rejections choose_rejections(const ir::Program& program, int32_t vectors) {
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
  // Each game that is set aside takes one from every other vector with it.
  return words * most_doubtful * vectors < kMostSetAside * 0x1p32 ? Rejections::SetAside
                                                                  : Rejections::DrawAgain;
}

int64_t rolls_in(const ir::Program& program) {
  int64_t rolls = 0;
  for (const ir::Function* function : program.sequence())
    rolls += std::ranges::count(function->code, ir::Op::Roll, &ir::Instruction::op);
  return rolls;
}

}  // namespace

GameKernels::GameKernels(LaneBuilder& lanes, const ir::Program& program, const FrameLayout& layout)
    : l_(lanes),
      program_(program),
      layout_(layout),
      rejections_(choose_rejections(program, lanes.target().vectors)),
      shares_loops_(rolls_in(program) >= kFewestRollsToShare) {}

void GameKernels::write(const std::string& name, const ir::Function& function) {
  auto& ir = l_.ir();
  const auto begin_kernel = [&](const std::string& called) {
    return l_.begin(called, ir.getInt32Ty(), {ir.getPtrTy(), ir.getInt32Ty(), ir.getInt64Ty()});
  };
  const std::vector<ir::Function> pieces = ir::split_step(function, kPieceLength);
  std::vector<llvm::Function*> kernels;
  for (const ir::Function& piece : pieces) {
    llvm::Function* kernel =
        begin_kernel(pieces.size() == 1 ? name : name + "_" + std::to_string(kernels.size()));
    kernels.push_back(kernel);
    Games games(l_, *this, *kernel, rejections_);
    write_function(l_, games, program_, layout_, piece,
                   program_.over == ir::kNoId ? l_.all() : l_.mask_of(kernel->getArg(2)));
    games.finish();
  }
  if (pieces.size() == 1) return;

  const llvm::Function* whole = begin_kernel(name);
  for (llvm::Function* kernel : kernels) {
    llvm::Value* succeeded =
        ir.CreateCall(kernel, {whole->getArg(0), whole->getArg(1), whole->getArg(2)});
    l_.branch(ir.CreateIsNull(succeeded), [&] { ir.CreateRet(succeeded); }, true);
  }
  ir.CreateRet(ir.getInt32(1));
}

llvm::Value* GameKernels::call_shared(const ir::Function& function, const planes::SlicedLoop& loop,
                                      llvm::Value* frame, const Lanes& mask) {
  const planes::Words& words = layout_.plan.words(loop.block.kind);
  const auto shape =
      shares_loops_ && loop.rolls() ? planes::shape_of(function, loop, words) : std::nullopt;
  if (!shape) return nullptr;
  llvm::Function*& shared = shared_[*shape];
  if (shared == nullptr) l_.aside([&] { shared = write_shared(function, loop); });
  std::vector<int32_t> figures;
  for (planes::Gate::Id gate = 0; gate < std::ssize(loop.gates); ++gate) {
    std::ranges::copy(planes::figures_of(program_, function, loop, words, gate),
                      std::back_inserter(figures));
  }
  return l_.ir().CreateCall(shared, {frame, l_.global_table(figures), l_.bits_of(mask)});
}

llvm::Function* GameKernels::write_shared(const ir::Function& function,
                                          const planes::SlicedLoop& loop) {
  auto& ir = l_.ir();
  llvm::Function* shared = l_.begin("loop" + std::to_string(shared_.size()), ir.getInt32Ty(),
                                    {ir.getPtrTy(), ir.getPtrTy(), ir.getInt64Ty()});
  Games games(l_, *this, *shared, rejections_);
  const Lanes mask = l_.mask_of(shared->getArg(2));
  const auto fail = [&](const Lanes& failed) { games.fail(failed); };
  write_sliced_loop(l_, games,
                    {.program = program_,
                     .layout = layout_,
                     .function = function,
                     .mask = mask,
                     .fail = fail,
                     .figures = shared->getArg(1)},
                    layout_.plan.words(loop.block.kind), loop);
  games.finish();
  return shared;
}

}  // namespace muster::jit
