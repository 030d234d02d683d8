#include "runtime/passes/listed_values.h"

#include <map>
#include <vector>

#include "runtime/passes/copier.h"
#include "runtime/passes/dead_code.h"

namespace muster::ir {
namespace {

/// A loop over a shorter list is written out, which folds the tests away.
constexpr int32_t kShortestStoredList = 8;

struct ListedValues {
  int32_t loop;
  std::vector<Value> values;
  int32_t variable = kNoId;
};

/// The list that a chain of selections ends at this one, from its first place to the loop's last.
std::vector<Value> list_ending_at(const Function& function, int32_t loop, Value last) {
  std::vector<Value> values(function.code[loop].range.width());
  const auto is_fixed = [&](Value value) {
    return value.index < loop || function[value].op == Op::Constant;
  };
  for (auto place = static_cast<int32_t>(values.size()) - 1; place > 0; --place) {
    const Instruction& select = function[last];
    if (select.op != Op::Select || !is_fixed(select.operands[1])) return {};
    const Instruction& test = function[select.operands[0]];
    if (test.op != Op::Equal || test.operands[0].index != loop ||
        function[test.operands[1]].range != Range::exactly(place))
      return {};
    values[place] = select.operands[1];
    last = select.operands[2];
  }
  values.front() = last;
  return is_fixed(last) ? values : std::vector<Value>();
}

/// By the last selection of each.
std::map<int32_t, ListedValues> find_lists(const Function& function) {
  std::map<int32_t, ListedValues> lists;
  for (int32_t at = 0; at < function.size(); ++at) {
    if (function.code[at].op != Op::Select) continue;
    const Instruction& test = function[function.code[at].operands[0]];
    if (test.op != Op::Equal) continue;
    const Instruction& loop = function[test.operands[0]];
    if (loop.op != Op::Repeat || loop.range.width() < kShortestStoredList ||
        function[test.operands[1]].range != Range::exactly(loop.range.high))
      continue;
    std::vector<Value> values = list_ending_at(function, test.operands[0].index, {at});
    if (!values.empty()) lists[at] = {test.operands[0].index, std::move(values)};
  }
  return lists;
}

class ListStorer final : public Copier {
 public:
  ListStorer(Builder& into, const Function& from, const std::map<int32_t, ListedValues>& lists)
      : Copier(into, from), lists_(&lists) {}

 private:
  void write(int32_t at) override {
    if (const auto found = lists_->find(at); found != lists_->end()) {
      copies[at] = builder->load(found->second.variable, copies[found->second.loop]);
      return;
    }
    if (function->code[at].op == Op::Repeat) store_lists_of(at);
    Copier::write(at);
  }

  void store_lists_of(int32_t loop) {
    for (auto next = lists_->lower_bound(loop);
         next != lists_->end() && next->first < function->code[loop].end; ++next) {
      const ListedValues& list = next->second;
      for (int32_t place = 0; list.loop == loop && place < std::ssize(list.values); ++place)
        builder->store(list.variable, builder->constant(place), copy_of(list.values[place]));
    }
  }

  const std::map<int32_t, ListedValues>* lists_;
};

}  // namespace

void store_listed_values(Program& program) {
  for (Function* function : program.all_functions()) {
    std::map<int32_t, ListedValues> lists = find_lists(*function);
    if (lists.empty()) continue;
    for (auto& [last, list] : lists) {
      const Range range = function->code[last].range;
      list.variable = append(program.variables,
                             {.name = "listed values",
                              .role = Variable::Role::Scratch,
                              .range = range,
                              .initial = std::vector<int32_t>(list.values.size(), range.low)});
    }
    Builder builder(program, function->name);
    *function = ListStorer(builder, *function, lists).copy_all();
    remove_dead_code(*function);
  }
}

}  // namespace muster::ir
