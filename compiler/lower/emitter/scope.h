#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/lower/model/model.h"

namespace muster {

/// A value of the language, as IR.
struct Typed {
  struct Throw {
    int32_t dice;
    ir::Value number;
  };

  Type type;
  /// For a pile, its first slot.
  ir::Value value;
  /// The throws that it is the plain total of, if it is.
  std::vector<Throw> throws;
  /// For a pile: its variable, and the field and entity that it belongs to unless it is a deck's
  /// own.
  int32_t variable = ir::kNoId;
  const Field* field = nullptr;
  ir::Value entity;
};

/// What a secret can be kept in: a field of some entities, or a name.
struct Holder {
  int32_t variable = ir::kNoId;
  ir::Range entities;
  /// The side that knows it, if that is fixed.
  std::optional<int32_t> side;
  /// Where the name was declared.
  Span name;
};

/// One reason why a value is not public.
struct Secret {
  enum class Sort : uint8_t {
    Real,
    /// It is kept from view, but anyone could work it out, as they could the size of a hand.
    Nominal,
    /// The statement is about to set a secret, which hides its dice and forbids nothing.
    OnlyItsDice,
  };
  enum class Use : uint8_t {
    Value,
    Argument,
    /// It only decided that the block in hand runs, which a `reveal` there is meant to show.
    Condition,
  };
  /// The times are those of `Reveals`.
  struct Read {
    Holder holder;
    size_t given_at = 0;
    size_t at = 0;
  };
  /// What a message calls it.
  std::string name;
  /// The field and entity that were read. Values are dropped when they go out of scope.
  const Field* field = nullptr;
  ir::Value entity;
  /// The side that knows it, as a number if that is fixed. With neither, no one side does.
  std::optional<int32_t> side;
  ir::Value knower;
  /// The field that it came from, and each name that it has come through since.
  std::vector<Read> reads;
  Sort sort = Sort::Real;
  Use use = Use::Value;
};

/// A list whose members were noted down at one moment.
struct KeptList {
  Type member;
  int64_t most = 0;
  int32_t domain = 0;
  int32_t variable = ir::kNoId;
  /// If this is set, the variable has that many members in order. If not, it has the copies of each
  /// value of the domain.
  ir::Value size;
  /// These are as in `List`.
  int64_t fewest = 0;
  std::string die;
};

/// The odds of an attack, which mean nothing until a table puts them in one of its columns.
struct AttackOdds {
  ir::Value attack;
  ir::Value defence;
  ir::Value shift;
};

struct Binding {
  std::shared_ptr<const Binding> outer;
  /// Empty for a subject that has no name.
  std::string name;
  /// If it failed to lower, uses of it are not reported again.
  std::optional<Typed> typed;
  /// Whether its fields can be named on their own, and whether `this Kind` means it.
  bool lends_fields = false;
  bool is_this = false;
  /// Whether its value is a `Local`.
  bool is_mutable = false;
  std::vector<Secret> secrets;
  /// Where the author named it.
  Span declared;
  /// What it stands for in place of a value. A throw is a list as well as a total.
  std::optional<KeptList> list;
  std::optional<AttackOdds> odds;
  /// When its secrets were read, by `Reveals::now`.
  size_t given_at = 0;
};

/// What names mean at one point in the rules. Extending a scope leaves the original as it was.
struct Scope {
  std::shared_ptr<const Binding> innermost;
  /// What `this side` means.
  std::optional<Typed> side;
  /// Whom the account of a roll is about.
  std::optional<Typed> actor;
  int32_t size = 0;

  /// A loop that can be left early.
  struct Loop {
    /// A local, which is 1 until it is left.
    ir::Value going;
    /// Who knew that it had begun.
    ir::Value knower;
  };
  std::optional<Loop> loop;

  Scope with(Binding binding) const {
    Scope longer = *this;
    ++longer.size;
    binding.outer = innermost;
    longer.innermost = std::make_shared<const Binding>(std::move(binding));
    return longer;
  }

  /// The scope of a measure, a requirement or a derived field of `subject`.
  Scope about(const Typed& subject) const {
    Scope longer = with({.typed = subject, .lends_fields = true, .is_this = true});
    if (subject.type.is_entity(ir::kSideKind)) longer.side = subject;
    return longer;
  }

  /// The scope that the body of a definition starts from.
  Scope without_names() const { return {nullptr, side, actor}; }

  const Binding* find(const std::string& name) const {
    const Binding* binding = innermost.get();
    while (binding != nullptr && binding->name != name) binding = binding->outer.get();
    return binding;
  }
};

}  // namespace muster
