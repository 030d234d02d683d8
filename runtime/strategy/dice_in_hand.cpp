#include "runtime/strategy/dice_in_hand.h"

#include <algorithm>
#include <optional>

namespace muster::strategy {
namespace {

using ir::Op;
using ir::Value;

/// The dice of a larger throw are not looked at one by one.
constexpr int64_t kMostDiceInHand = 12;
/// It keeps a sum of so many within 32 bits.
constexpr ir::Range kAddableFaces{-1'000'000, 1'000'000, true};

class DiceLoop {
 public:
  DiceLoop(const ir::Function& function, int32_t loop, int32_t choice, ir::Builder& builder,
           std::span<const Value> copies)
      : code_(function.code),
        loop_(loop),
        choice_(choice),
        builder_(&builder),
        copies_(copies),
        is_face_(code_[loop].end) {
    std::vector<int32_t> lists_of_faces;
    for (int32_t at = 0; at < code_[loop].end; ++at) {
      const ir::Instruction& each = code_[at];
      const auto is_face = [&](size_t operand) -> bool {
        return is_face_[each.operands[operand].index];
      };
      if (each.op == Op::Store && is_face(1)) lists_of_faces.push_back(each.subject);
      is_face_[at] =
          kAddableFaces.contains(each.range) &&
          (each.op == Op::Face || each.op == Op::Total ||
           (each.op == Op::Select && (is_face(1) || is_face(2))) ||
           (each.op == Op::Maximum && is_face(0)) ||
           (each.op == Op::Load && std::ranges::count(lists_of_faces, each.subject) > 0));
    }
  }

  std::vector<DiceFigure> figures() {
    std::vector<DiceFigure> figures;
    const std::optional<DiceFigure> so_far = total_so_far();
    if (so_far) figures.push_back(*so_far);
    if (count() < 2 || count() > kMostDiceInHand || !(find_throw() || find_list())) return figures;

    Value number = builder_->constant(0);
    Value to_come = number;
    Value left = number;
    Value last = number;
    Value lowest = builder_->constant(kAddableFaces.high);
    for (int32_t place = 0; place < count(); ++place) {
      const Value is_there = builder_->negate(builder_->equals(faces_[place], ir::kNone));
      const Value face = builder_->apply(Op::Maximum, {faces_[place], builder_->constant(least_)});
      const auto is_after = [&](int32_t from) {
        const Value is_later =
            builder_->apply(Op::Less, {copies_[loop_], builder_->constant(from)});
        return builder_->apply(Op::And, {is_there, is_later});
      };
      const auto add_if = [&](Value& sum, Value counts, Value part) {
        sum =
            builder_->apply(Op::Add, {sum, builder_->select(counts, part, builder_->constant(0))});
      };
      last = builder_->select(is_there, face, last);
      add_if(number, is_after(place), builder_->constant(1));
      add_if(to_come, is_after(place), face);
      add_if(left, is_after(place + 1), face);
      lowest =
          builder_->select(is_after(place), builder_->apply(Op::Minimum, {lowest, face}), lowest);
    }
    lowest = builder_->select(builder_->equals(number, 0), builder_->constant(ir::kNone), lowest);
    figures.push_back({"the number of dice to come", number, sources_});
    figures.push_back({"the total of the dice to come", to_come, sources_});
    figures.push_back({"the lowest die to come", lowest, sources_});
    figures.push_back({"the last die", last, sources_});
    if (so_far) {
      sources_.push_back(so_far->sources.front());
      figures.push_back(
          {"the total as it stands", builder_->apply(Op::Add, {so_far->value, left}), sources_});
    } else {
      figures.push_back({"the total of this die and those to come", left, sources_});
    }
    return figures;
  }

 private:
  int64_t count() const { return code_[loop_].range.width(); }

  std::optional<DiceFigure> total_so_far() const {
    for (int32_t at = choice_; at < code_[loop_].end; ++at) {
      const ir::Instruction& fold = code_[at];
      if (fold.op != Op::Fold || static_cast<Op>(fold.detail) != Op::Add) continue;
      const Value sum = fold.operands[0];
      if (sum.index < loop_ && is_face_[fold.operands[1].index])
        return DiceFigure{"the total so far", builder_->get(copies_[sum.index]), {sum}};
    }
    return std::nullopt;
  }

  /// Whether the condition is that the loop has come to that place.
  bool tests_for(Value condition, int64_t place) const {
    const ir::Instruction& test = code_[condition.index];
    if (condition.index == loop_) return place == 1;
    return test.op == Op::Equal && test.operands[0].index == loop_ &&
           code_[test.operands[1].index].range == ir::Range::exactly(static_cast<int32_t>(place));
  }

  /// The die in hand of a plain throw is picked from its faces by a chain of `Select`.
  bool find_throw() {
    std::vector<Value> faces;
    for (int32_t at = loop_ + 1; at < choice_ && std::ssize(faces) < count(); ++at) {
      const std::vector<Value>& operands = code_[at].operands;
      if (code_[at].op != Op::Select ||
          !tests_for(operands[0], std::max<int64_t>(std::ssize(faces), 1)))
        continue;
      if (faces.empty()) faces.push_back(operands[2]);
      faces.push_back(operands[1]);
    }
    const auto is_thrown = [&](Value face) { return face.index < loop_ && is_face_[face.index]; };
    if (std::ssize(faces) != count() || !std::ranges::all_of(faces, is_thrown)) return false;
    for (const Value face : faces) add_face(copies_[face.index]);
    sources_ = std::move(faces);
    return true;
  }

  /// Any other throw is in a variable, with none after its last die.
  bool find_list() {
    for (int32_t at = loop_ + 1; at < choice_; ++at) {
      const ir::Instruction& load = code_[at];
      if (load.op != Op::Load || load.operands[0].index != loop_ || !is_face_[at]) continue;
      for (int32_t place = 0; place < count(); ++place)
        add_face(builder_->load(load.subject, builder_->constant(place)));
      sources_ = {Value{at}};
      return true;
    }
    return false;
  }

  void add_face(Value face) {
    faces_.push_back(face);
    least_ = std::min(least_, builder_->range(face).low);
  }

  std::span<const ir::Instruction> code_;
  int32_t loop_;
  int32_t choice_;
  ir::Builder* builder_;
  std::span<const Value> copies_;
  /// For each instruction, whether it yields what some die shows.
  std::vector<bool> is_face_;
  /// As copied, in the loop's order.
  std::vector<Value> faces_;
  int32_t least_ = 0;
  std::vector<Value> sources_;
};

}  // namespace

std::vector<DiceFigure> figures_of_dice(const ir::Function& function, int32_t loop, int32_t choice,
                                        ir::Builder& builder, std::span<const ir::Value> copies) {
  return DiceLoop(function, loop, choice, builder, copies).figures();
}

}  // namespace muster::strategy
