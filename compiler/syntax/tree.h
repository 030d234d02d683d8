// The pieces that declarations are made of.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "compiler/grid/grid.h"

namespace muster::syntax {

using muster::Grid;
using muster::Name;

/// An expression or a statement, or with no form an optional part that was left out. Its form, from
/// forms.h, holds its parts by name. Those never change, and so copies share them.
template <class Forms>
class Node {
 public:
  Node() = default;
  template <class Form>
  Node(Form form, Span where, Name word = {})
      : span(where),
        name(std::move(word)),
        form_(std::make_shared<const Forms>(Forms{std::move(form)})) {}

  explicit operator bool() const { return form_ != nullptr; }
  /// Null if it has another form.
  template <class Form>
  const Form* as() const {
    return form_ == nullptr ? nullptr : std::get_if<Form>(&form_->held);
  }
  template <class... Form>
  bool is() const {
    return ((as<Form>() != nullptr) || ...);
  }
  /// For a node that is known to have this form.
  template <class Form>
  const Form& parts() const {
    return std::get<Form>(present().held);
  }
  /// Calls the case that takes its form. A form that has none does not compile.
  template <class... Cases>
  auto visit(Cases... cases) const {
    // NOLINTNEXTLINE(misc-multiple-inheritance): this is how lambdas are made into overloads.
    struct All : Cases... {
      using Cases::operator()...;
    };
    return std::visit(All{cases...}, present().held);
  }

  Span span;
  /// The word that it is about or is spelt by, if it has one. Each form says which that is.
  Name name;

 private:
  const Forms& present() const {
    if (form_ == nullptr) throw std::logic_error("a part of the syntax is missing");
    return *form_;
  }

  std::shared_ptr<const Forms> form_;
};

struct ExprForms;
struct StatementForms;
using Expr = Node<ExprForms>;
using Statement = Node<StatementForms>;
using Block = std::vector<Statement>;

/// The value that is given to a field, a card or a part of an event.
struct Binding {
  Name name;
  Expr value;
  Span span;

  auto tied() const { return std::tie(value); }
};

struct Type {
  enum class Kind : uint8_t { Absent, YesNo, OneOf, Numbers, Named, Cards };

  Kind kind = Kind::Absent;
  Span span;
  bool optional = false;
  /// The type's name, or the deck's.
  Name name;
  Expr low;
  Expr high;
  /// Those of `one of`, and those that follow `or`.
  std::vector<Name> words;

  explicit operator bool() const { return kind != Kind::Absent; }
};

}  // namespace muster::syntax
