#include "runtime/jit/group_kernels.h"

#include <set>

#include "runtime/batch/machine_code.h"
#include "runtime/jit/packed_slots.h"
#include "runtime/jit/philox.h"
#include "runtime/passes/batch_functions.h"

namespace muster::jit {
namespace {

using llvm::CmpInst;
using llvm::Value;

}  // namespace

void write_seeder(LaneBuilder& lanes, const std::string& name) {
  auto& ir = lanes.ir();
  const llvm::Function* function = lanes.begin(
      name, ir.getVoidTy(), {ir.getPtrTy(), ir.getInt64Ty(), ir.getInt64Ty(), ir.getInt32Ty()});
  Value* stream = function->getArg(3);
  const int32_t width = lanes.target().width;
  llvm::Type* words_type = llvm::FixedVectorType::get(ir.getInt32Ty(), width);
  // A loop keeps the code short. The processor overlaps its turns, which do not depend on each
  // other.
  lanes.count_up(ir.getInt32(0), ir.getInt32(lanes.target().vectors), [&](Value* vector) {
    Value* offset = ir.CreateZExt(ir.CreateMul(vector, ir.getInt32(width)), ir.getInt64Ty());
    auto words = write_philox(ir, width, function->getArg(1),
                              ir.CreateAdd(function->getArg(2), offset), stream, ir.getInt32(0));
    for (Value*& word : words) word = ir.CreateTrunc(word, words_type);
    Value* is_zero = ir.CreateIsNull(ir.CreateOr(words));
    words[0] = ir.CreateOr(words[0], ir.CreateZExt(is_zero, words_type));
    for (uint32_t word = 0; word < words.size(); ++word) {
      Value* row = ir.CreateAdd(ir.CreateShl(stream, 2), ir.getInt32(row::kStreams + word));
      Value* index = ir.CreateAdd(ir.CreateMul(row, ir.getInt32(lanes.target().vectors)), vector);
      ir.CreateStore(words.at(word), ir.CreateGEP(words_type, function->getArg(0), index));
    }
  });
  ir.CreateRetVoid();
}

void write_starter(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                   const FrameLayout* layout, Seeder seeder) {
  auto& ir = lanes.ir();
  const llvm::Function* function =
      lanes.begin(name, ir.getVoidTy(), {ir.getPtrTy(), ir.getInt64Ty(), ir.getInt64Ty()});
  const auto fill = [&](const std::vector<int32_t>& initial, int32_t first_row, unsigned bits) {
    if (initial.empty()) return;
    lanes.count_up(ir.getInt32(0), ir.getInt32(initial.size()), [&](Value* slot) {
      lanes.store_row(
          {ir.CreateAdd(slot, ir.getInt32(first_row))},
          {ir.CreateTrunc(lanes.lookup(initial, {slot}, {}).front(), ir.getIntNTy(bits))});
    });
  };
  if (layout != nullptr) {
    fill(layout->initial_words, row::kSlots, 32);
    fill(layout->initial_bytes, layout->first_byte_row(), 8);
  }
  lanes.store_row(lanes.constant(row::kSetAside), lanes.constant(0));

  std::set<int32_t> used;
  for (const ir::Function* step : ir::batch_functions(program)) {
    for (const ir::Instruction& instruction : step->code) {
      if (ir::is_chance(instruction.op)) used.insert(static_cast<int32_t>(instruction.stream));
    }
  }
  auto* type = llvm::FunctionType::get(
      ir.getVoidTy(), {ir.getPtrTy(), ir.getInt64Ty(), ir.getInt64Ty(), ir.getInt32Ty()}, false);
  Value* address =
      ir.CreateIntToPtr(ir.getInt64(reinterpret_cast<uintptr_t>(seeder)), ir.getPtrTy());
  for (const int32_t stream : used) {
    ir.CreateCall(
        type, address,
        {function->getArg(0), function->getArg(1), function->getArg(2), ir.getInt32(stream)});
  }
  ir.CreateRetVoid();
}

void write_end_reader(LaneBuilder& lanes, const std::string& name, const Place& over) {
  lanes.begin(name, lanes.ir().getInt64Ty(), {lanes.ir().getPtrTy()});
  const Lanes flags = lanes.load_row(lanes.constant(over.first_row), over.bias ? 8 : 32);
  lanes.ir().CreateRet(lanes.bits_of(lanes.as_mask(flags)));
}

void write_unpacker(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                    const FrameLayout& layout) {
  lanes.begin(name, lanes.ir().getVoidTy(), {lanes.ir().getPtrTy()});
  for (size_t measure = 0; measure < program.measures.size(); ++measure) {
    const Place& place = layout.places[program.measures[measure].variable];
    if (place.packing) PackedSlots(lanes, place).unpack(layout.results[measure]);
  }
  lanes.ir().CreateRetVoid();
}

void write_counter(LaneBuilder& lanes, const std::string& name, unsigned bits) {
  auto& ir = lanes.ir();
  llvm::Type* number = ir.getInt32Ty();
  llvm::Type* wide = ir.getInt64Ty();
  const llvm::Function* function = lanes.begin(
      name, ir.getVoidTy(), {ir.getPtrTy(), number, ir.getPtrTy(), number, number, wide});
  Value* counters = function->getArg(3);
  lanes.count_up(ir.getInt32(0), function->getArg(1), [&](Value* slot) {
    const Lanes below_lowest{ir.CreateTrunc(function->getArg(4), ir.getIntNTy(bits))};
    const Lanes places =
        lanes.binary(llvm::Instruction::Sub,
                     lanes.maximum(lanes.load_row({slot}, bits), below_lowest), below_lowest);
    lanes.count_up(ir.getInt32(0), counters, [&](Value* place) {
      Value* hits = lanes.bits_of(
          lanes.compare(CmpInst::ICMP_EQ, places, {ir.CreateTrunc(place, ir.getIntNTy(bits))}));
      Value* games =
          ir.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, ir.CreateAnd(hits, function->getArg(5)));
      Value* counter = ir.CreateGEP(wide, function->getArg(2),
                                    ir.CreateNSWAdd(ir.CreateNSWMul(slot, counters), place));
      ir.CreateStore(ir.CreateAdd(ir.CreateLoad(wide, counter), games), counter);
    });
  });
  ir.CreateRetVoid();
}

}  // namespace muster::jit
