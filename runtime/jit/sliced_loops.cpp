#include "runtime/jit/sliced_loops.h"

#include "runtime/jit/gates.h"
#include "runtime/jit/packed_slots.h"
#include "runtime/planes/shapes.h"

namespace muster::jit {
namespace {

class SlicedLoopWriter {
 public:
  SlicedLoopWriter(LaneBuilder& lanes, const Surroundings& around, const planes::Words& words,
                   const planes::SlicedLoop& loop)
      : l_(lanes), n_(lanes), sets_(lanes, words), around_(around), words_(words), loop_(loop) {}

  void write(Chance& chance) {
    if (loop_.outputs.empty()) return;
    sets_.for_each_word(loop_.reach, [&](llvm::Value* word) {
      if (!loop_.block.is_for_one()) {
        write_word(chance, word, sets_.everybody_where(around_.mask));
        return;
      }
      const Lanes picked =
          l_.select(around_.mask, sets_.only(around_.values[loop_.block.entity.index], word),
                    sets_.constant(0));
      // A pick is often from one side, and so never in the other's word.
      const bool may_be_elsewhere = words_.bits > 8 && words_.words_of(loop_.reach).width() > 1;
      l_.branch(may_be_elsewhere ? l_.any_bit(picked) : l_.ir().getTrue(),
                [&] { write_word(chance, word, picked); });
    });
  }

 private:
  void write_word(Chance& chance, llvm::Value* word, const Lanes& offered) {
    // Every gate reads the planes as they were, so none is changed until all have.
    const std::vector<Lanes> gates =
        write_gates(l_, chance, around_.program, around_.function, loop_, sets_,
                    [&](planes::Gate::Id id) { return input(id, word, offered); });
    for (const auto [effect, entities] : loop_.outputs) apply(effect, gates[entities], word);
  }

  PackedSlots field(int32_t variable) { return {l_, around_.layout.places[variable]}; }

  Lanes figure(planes::Gate::Id id, llvm::Value* word) {
    if (around_.figures == nullptr) {
      return sets_.constant(
          planes::figures_of(around_.program, around_.function, loop_, words_, id), word);
    }
    auto& ir = l_.ir();
    llvm::Value* place = ir.CreateAdd(word, ir.getInt32(id * words_.count()));
    return {ir.CreateLoad(ir.getInt32Ty(), ir.CreateGEP(ir.getInt32Ty(), around_.figures, place))};
  }

  Lanes input(planes::Gate::Id id, llvm::Value* word, const Lanes& offered) {
    using Sort = planes::Gate::Sort;
    const planes::Gate& gate = loop_.gates[id];
    if (gate.tests_throw()) return figure(id, word);
    const planes::Source& source = gate.source;
    if (gate.sort == Sort::Constant) return sets_.constant(gate.number);
    if (gate.sort == Sort::Plane) return field(source.subject).plane(word, gate.number);
    if (gate.sort == Sort::Group) return l_.both(offered, figure(id, word));
    const Number value = source.sort == planes::Source::Sort::Shared
                             ? around_.values[source.subject]
                             : around_.load(source.subject, source.slot);
    return sets_.everybody_where(
        n_.compare(gate.sort == Sort::Exactly ? llvm::CmpInst::ICMP_EQ : llvm::CmpInst::ICMP_SGE,
                   value, n_.constant(gate.number)));
  }

  void apply(planes::Effect effect, const Lanes& entities, llvm::Value* word) {
    using Sort = planes::Effect::Sort;
    switch (effect.sort) {
      case Sort::Walk:
      case Sort::Roll: break;
      case Sort::Fail: around_.fail(l_.as_mask(entities)); break;
      case Sort::Flip: field(effect.subject).flip(word, effect.detail, entities); break;
      case Sort::Fill:
        field(effect.subject).fill(word, entities, around_.values[effect.detail]);
        break;
      case Sort::FillBlank:
        field(effect.subject).fill_blank(word, entities, around_.values[effect.detail]);
        break;
      case Sort::Once: around_.run(effect.subject, l_.as_mask(entities)); break;
      case Sort::First: keep_first(around_.values[effect.subject], entities, word); break;
      case Sort::Fold: fold(around_.function.code[effect.subject], effect.detail, entities); break;
    }
  }

  void keep_first(const Number& local, const Lanes& entities, llvm::Value* word) {
    const Number old = n_.read(local);
    Number first = sets_.first(entities, word);
    first.range = loop_.reach;
    n_.write(local, n_.select(l_.both(n_.equals(old, n_.constant(ir::kNone)), l_.as_mask(entities)),
                              first, old));
  }

  void fold(const ir::Instruction& instruction, int32_t number, const Lanes& entities) {
    const Number& local = around_.values[instruction.operands[0].index];
    const Number old = n_.read(local);
    const auto op = static_cast<ir::Op>(instruction.detail);
    if (op != ir::Op::Add) {
      n_.write(local, n_.select(l_.as_mask(entities),
                                n_.combine(op, old, n_.constant(number), local.range), old));
      return;
    }
    const ir::Range amounts = ir::Range::exactly(0).joined(
        ir::Range::exactly(ir::saturate(int64_t{number} * words_.bits)));
    const Number amount =
        n_.combine(ir::Op::Multiply, sets_.count(entities), n_.constant(number), amounts);
    n_.write(local, n_.combine(op, old, amount, local.range));
  }

  LaneBuilder& l_;
  Numbers n_;
  EntitySets sets_;
  const Surroundings& around_;
  const planes::Words& words_;
  const planes::SlicedLoop& loop_;
};

}  // namespace

void write_sliced_loop(LaneBuilder& lanes, Chance& chance, const Surroundings& around,
                       const planes::Words& words, const planes::SlicedLoop& loop) {
  SlicedLoopWriter(lanes, around, words, loop).write(chance);
}

}  // namespace muster::jit
