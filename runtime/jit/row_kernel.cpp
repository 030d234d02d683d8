#include "runtime/jit/row_kernel.h"

#include <llvm/Analysis/VectorUtils.h>

#include <numeric>
#include <span>

#include "runtime/batch/machine_code.h"
#include "runtime/game/stream.h"
#include "runtime/jit/kernel.h"
#include "runtime/jit/philox.h"

namespace muster::jit {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
using llvm::Value;

constexpr llvm::Align kUnaligned = llvm::Align::Constant<1>();

/// One vector of rows. Whatever is out of the ordinary marks its lane, which then runs on with
/// harmless values.
class Rows final : public KernelHost {
 public:
  Rows(LaneBuilder& builder, const RowShape& shape, Value* words, Value* first_row)
      : KernelHost(builder),
        ir_(builder.ir()),
        shape_(shape),
        words_(words),
        first_row_(first_row),
        set_aside_(builder.cell(builder.spread({ir_.getFalse()}))),
        words_used_(builder.cell(builder.spread(builder.constant(0)))) {}

  void read(std::span<Value* const> columns) {
    std::vector<Input> inputs;
    std::vector<Lanes> cells;
    Value* all_valid = ir_.CreateNot(never());
    for (const ColumnShape& column : shape_.inputs) {
      Value* given = ir_.CreateAlignedLoad(
          vector_of(column.type), address(column.type, columns[inputs.size()]), kUnaligned);
      inputs.push_back(column.type == CellType::Float64 ? from_real(column, given)
                                                        : from_integer(column, given));
      cells.push_back(lanes().cell({inputs.back().value}));
      all_valid = ir_.CreateAnd(all_valid, inputs.back().is_valid);
    }
    const Lanes invalid{ir_.CreateNot(all_valid)};
    lanes().branch(
        lanes().any(invalid),
        [&] {
          mark(invalid);
          for (size_t at = 0; at < cells.size(); ++at) {
            lanes().write(cells[at],
                          lanes().select(invalid, lanes().constant(shape_.inputs[at].numbers.low),
                                         {inputs[at].value}));
          }
        },
        true);
    for (const Lanes& cell : cells) inputs_.push_back(lanes().read(cell));
  }

  void write(const ColumnShape& column, Value* cells, const Lanes& result) {
    Value* value = lanes().spread(result).front();
    llvm::Type* type = vector_of(column.type);
    Value* is_none =
        column.numbers.optional ? ir_.CreateICmpEQ(value, like(value, ir::kNone)) : never();
    Value* cell = nullptr;
    if (column.type == CellType::Float64) {
      cell = ir_.CreateSIToFP(value, type);
      Value* in_units = ir_.CreateFDiv(cell, llvm::ConstantFP::get(type, column.scale));
      cell =
          ir_.CreateSelect(ir_.CreateICmpSLT(value, like(value, ir::kFirstWord)), in_units, cell);
      cell = ir_.CreateSelect(is_none, llvm::ConstantFP::getNaN(type), cell);
    } else {
      cell = ir_.CreateSExtOrTrunc(value, type);
      if (column.type == CellType::Int64)
        cell = ir_.CreateSelect(is_none, like(cell, INT64_MIN), cell);
    }
    ir_.CreateAlignedStore(cell, address(column.type, cells), kUnaligned);
  }

  /// Notes the marked lanes in the host's bytes, and in the cell.
  void report(Value* bytes, const Lanes& has_any) {
    const Lanes marked = lanes().read(set_aside_);
    lanes().branch(
        lanes().any(marked),
        [&] {
          ir_.CreateAlignedStore(ir_.CreateZExt(marked.front(), vector_of(CellType::Byte)),
                                 address(CellType::Byte, bytes), kUnaligned);
          lanes().write(has_any, lanes().constant(1));
        },
        true);
  }

  Lanes input(const ir::Instruction& instruction) override {
    if (instruction.op != ir::Op::Parameter) throw ir::InternalError("a row has no turn");
    return inputs_[instruction.subject];
  }

  bool fail(const Lanes& failed) override {
    mark(failed);
    return true;
  }

 private:
  struct Input {
    Value* value;
    Value* is_valid;
  };

  static Value* like(const Value* vector, int64_t number) {
    return llvm::ConstantInt::getSigned(vector->getType(), number);
  }
  Value* never() { return lanes().spread({ir_.getFalse()}).front(); }

  llvm::Type* element_of(CellType type) {
    return type == CellType::Float64 ? ir_.getDoubleTy() : ir_.getIntNTy(size_of(type) * 8);
  }
  llvm::Type* vector_of(CellType type) {
    return llvm::FixedVectorType::get(element_of(type), lanes().target().width);
  }
  Value* address(CellType type, Value* cells) {
    return ir_.CreateGEP(element_of(type), cells, first_row_);
  }

  void mark(const Lanes& lanes_to_mark) {
    lanes().write(set_aside_,
                  lanes().binary(Instruction::Or, lanes().read(set_aside_), lanes_to_mark));
  }

  Value* is_between(Value* value, int64_t low, int64_t high) {
    if (low > high) return never();
    return ir_.CreateICmpULE(ir_.CreateSub(value, like(value, low)), like(value, high - low));
  }

  Value* is_word(const ColumnShape& column, Value* value) {
    return is_between(value, ir::kFirstWord, int64_t{ir::kFirstWord} + column.words - 1);
  }

  /// Takes a number in steps, or else a word or none as it is stored.
  Input validated(const ColumnShape& column, Value* is_number, Value* number, Value* other) {
    Value* is_other = is_word(column, other);
    if (column.numbers.optional) {
      is_other = ir_.CreateOr(is_other, ir_.CreateICmpEQ(other, like(other, ir::kNone)));
    }
    return {ir_.CreateSelect(is_other, other, number), ir_.CreateOr(is_number, is_other)};
  }

  /// The low halves, which are valid if they are the whole numbers.
  Input narrowed(const ColumnShape& column, Value* given) {
    const int32_t width = lanes().target().width;
    Value* halves =
        ir_.CreateBitCast(given, llvm::FixedVectorType::get(ir_.getInt32Ty(), 2 * width));
    Value* low = ir_.CreateShuffleVector(halves, llvm::createStrideMask(0, 2, width));
    Value* high = ir_.CreateShuffleVector(halves, llvm::createStrideMask(1, 2, width));
    Value* fits = ir_.CreateICmpEQ(high, ir_.CreateAShr(low, 31));
    if (!column.numbers.optional) return {low, fits};
    Value* none = like(low, ir::kNone);
    Value* is_none = ir_.CreateAnd(ir_.CreateICmpEQ(high, none), ir_.CreateIsNull(low));
    return {ir_.CreateSelect(is_none, none, low),
            ir_.CreateOr(is_none, ir_.CreateAnd(fits, ir_.CreateICmpNE(low, none)))};
  }

  Input from_integer(const ColumnShape& column, Value* given) {
    const auto [value, fits] =
        column.type == CellType::Int64
            ? narrowed(column, given)
            : Input{ir_.CreateZExt(given, vector_of(CellType::Int32)), ir_.CreateNot(never())};
    const ir::Range steps = column.numbers;
    const int32_t lowest = (steps.low / column.scale) + (steps.low % column.scale > 0 ? 1 : 0);
    const int32_t highest = (steps.high / column.scale) - (steps.high % column.scale < 0 ? 1 : 0);
    const Input input = validated(column, is_between(value, lowest, highest),
                                  ir_.CreateMul(value, like(value, column.scale)), value);
    return {input.value, ir_.CreateAnd(fits, input.is_valid)};
  }

  Input from_real(const ColumnShape& column, Value* given) {
    const auto real = [&](double number) {
      return llvm::ConstantFP::get(given->getType(), number);
    };
    Value* may_be_word = ir_.CreateFCmpOGE(given, real(ir::kFirstWord));
    Value* steps = ir_.CreateSelect(may_be_word, given, ir_.CreateFMul(given, real(column.scale)));
    Value* is_small = ir_.CreateFCmpOLT(ir_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, steps),
                                        real(INT32_MAX - 1));
    steps = ir_.CreateSelect(is_small, steps, real(0));
    // Truncating needs no rounding instruction, which the narrowest processors lack.
    Value* half = ir_.CreateBinaryIntrinsic(llvm::Intrinsic::copysign, real(0.5), steps);
    Value* value = ir_.CreateFPToSI(ir_.CreateFAdd(steps, half), vector_of(CellType::Int32));
    Value* error = ir_.CreateFSub(steps, ir_.CreateSIToFP(value, given->getType()));
    Value* is_whole = ir_.CreateAnd(
        is_small, ir_.CreateFCmpOLE(ir_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, error),
                                    real(ColumnShape::kRounding)));
    Value* unusable = ir_.CreateSelect(ir_.CreateFCmpUNO(given, given), like(value, ir::kNone),
                                       like(value, INT32_MAX));
    return validated(
        column, ir_.CreateAnd(is_whole, is_between(value, column.numbers.low, column.numbers.high)),
        value, ir_.CreateSelect(ir_.CreateAnd(is_whole, may_be_word), value, unusable));
  }

  Lanes next_word(ir::Stream /*stream*/, const Lanes& mask) override {
    LaneBuilder& l = lanes();
    llvm::Type* type = vector_of(CellType::Int32);
    Value* first_words = address(CellType::Int32, words_);
    if (shape_.words == 1) return {ir_.CreateAlignedLoad(type, first_words, kUnaligned)};

    const Lanes used = l.read(words_used_);
    l.write(words_used_, l.binary(Instruction::Add, used, l.as_number(mask)));
    mark(l.both(mask, l.compare(CmpInst::ICMP_SGE, used, l.constant(shape_.words))));
    std::vector<uint32_t> offsets(l.target().width);
    std::iota(offsets.begin(), offsets.end(), 0);
    const Lanes starts = l.binary(Instruction::Mul, l.minimum(used, l.constant(shape_.words - 1)),
                                  l.constant(kWordStride));
    Value* places =
        ir_.CreateAdd(starts.front(), llvm::ConstantDataVector::get(ir_.getContext(), offsets));
    return {ir_.CreateMaskedGather(type, ir_.CreateGEP(ir_.getInt32Ty(), first_words, places),
                                   llvm::Align::Constant<4>())};
  }

  Lanes accepted_word(ir::Stream stream, const Lanes& mask, Attempt rejects) override {
    const Lanes word = next_word(stream, mask);
    mark(rejects(word, mask));
    return word;
  }

  llvm::IRBuilder<>& ir_;
  const RowShape& shape_;
  Value* words_;
  Value* first_row_;
  Lanes set_aside_;
  Lanes words_used_;
  std::vector<Lanes> inputs_;
};

/// Runs the body for 0, `step`, and so on while that is below `count`.
void in_steps(LaneBuilder& lanes, Value* count, int32_t step,
              llvm::function_ref<void(Value*)> body) {
  auto& ir = lanes.ir();
  Value* steps = ir.CreateUDiv(ir.CreateAdd(count, ir.getInt32(step - 1)), ir.getInt32(step));
  lanes.count_up(ir.getInt32(0), steps, [&](Value* done) {
    body(ir.CreateNUWMul(ir.CreateZExt(done, ir.getInt64Ty()), ir.getInt64(step)));
  });
}

}  // namespace

void write_word_filler(LaneBuilder& lanes, const std::string& name) {
  auto& ir = lanes.ir();
  const llvm::Function* function = lanes.begin(
      name, ir.getVoidTy(),
      {ir.getPtrTy(), ir.getInt32Ty(), ir.getInt64Ty(), ir.getInt64Ty(), ir.getInt32Ty()});
  // Each round waits for the last, so it takes several vectors to keep the multipliers busy.
  const int32_t counters = lanes.target().width * (lanes.target().permutes_two ? 2 : 1);
  in_steps(lanes, function->getArg(1), 4 * counters, [&](Value* row) {
    const auto words = write_philox(ir, counters, function->getArg(2),
                                    ir.CreateAdd(function->getArg(3), ir.CreateLShr(row, 2)),
                                    ir.getInt32(RowStream::kPurpose), function->getArg(4));
    const auto pair = [&](size_t first) {
      return ir.CreateOr(ir.CreateAnd(words.at(first), UINT32_MAX),
                         ir.CreateShl(words.at(first + 1), 32));
    };
    std::vector<int> by_turns(2 * counters);
    for (int at = 0; at < 2 * counters; ++at) by_turns[at] = (at / 2) + ((at % 2) * counters);
    ir.CreateAlignedStore(ir.CreateShuffleVector(pair(0), pair(2), by_turns),
                          ir.CreateGEP(ir.getInt32Ty(), function->getArg(0), row), kUnaligned);
  });
  ir.CreateRetVoid();
}

void write_row_kernel(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                      const RowShape& shape) {
  auto& ir = lanes.ir();
  llvm::Type* pointer = ir.getPtrTy();
  const llvm::Function* kernel =
      lanes.begin(name, ir.getInt32Ty(), {pointer, pointer, pointer, pointer, ir.getInt32Ty()});
  std::vector<Value*> columns(shape.inputs.size() + shape.outputs.size());
  for (size_t at = 0; at < columns.size(); ++at) {
    columns[at] = ir.CreateLoad(pointer, ir.CreateConstGEP1_64(pointer, kernel->getArg(1), at));
  }
  const Lanes has_any = lanes.cell(lanes.constant(0));
  in_steps(lanes, kernel->getArg(4), lanes.target().width, [&](Value* first_row) {
    Rows rows(lanes, shape, kernel->getArg(2), first_row);
    rows.read(columns);
    const std::vector<Lanes> results =
        write_function(lanes, rows, program, FrameLayout(program, false),
                       program.entries.front().function, lanes.spread({ir.getTrue()}));
    for (size_t at = 0; at < results.size(); ++at) {
      rows.write(shape.outputs[at], columns[shape.inputs.size() + at], results[at]);
    }
    rows.report(kernel->getArg(3), has_any);
  });
  ir.CreateRet(lanes.read(has_any).front());
}

}  // namespace muster::jit
