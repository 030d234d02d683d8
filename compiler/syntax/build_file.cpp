// Headings, edits and tests.
#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {

using Edit = Declaration::Edit;

void TreeBuilder::add_to(File& file, P::WholeDeclarationContext* context) {
  if (has(context->heading())) {
    add_heading(file, context->heading());
  } else if (has(context->declaration())) {
    declare(file.declarations, context->declaration());
  } else {
    Test test{quoted(context->test()->STRING()), span(context->test())};
    for (auto* line : context->test()->testLine()) add_line(test, line);
    if (test.expectations.empty()) {
      throw Mistake(Code::Incomplete, test.title.span,
                    "This test expects nothing. Add a line with 'expect'.");
    }
    file.tests.push_back(std::move(test));
  }
}

void TreeBuilder::add_heading(File& file, P::HeadingContext* context) {
  const auto entitle = [&](Node* title, P::UseContext* base) {
    if (file.title) {
      throw Mistake(Code::Syntax, span(context), "This file already has a heading.")
          .with_note(file.title.span, "It is here.");
    }
    file.title = quoted(title);
    if (has(base)) file.uses.push_back(build(base));
  };
  if (auto* version = as<P::VersionContext>(context)) {
    const Name number = name(version->NUMBER());
    if (number.text != "1") {
      throw Mistake(Code::Version, number.span,
                    "This file is in version {} of the language, and this Muster reads version 1.",
                    number.text);
    }
  } else if (auto* ruleset = as<P::RulesetHeadingContext>(context)) {
    entitle(ruleset->STRING(), ruleset->use());
  } else if (auto* mod = as<P::ModHeadingContext>(context)) {
    entitle(mod->STRING(0), mod->use());
    file.is_mod = true;
    if (has(mod->use())) file.uses.back().is_target = true;
    for (size_t at = 1; at < mod->STRING().size(); ++at) {
      file.follows.push_back(quoted(mod->STRING(at)));
    }
  } else {
    file.uses.push_back(build(as<P::ImportHeadingContext>(context)->use()));
  }
}

Use TreeBuilder::build(P::UseContext* context) {
  Use use{quoted(context->STRING())};
  const auto label = [&](size_t at) {
    return name_or_quoted(context->label(at)->name(), context->label(at)->STRING());
  };
  for (size_t at = 0; at < context->label().size(); at += 2)
    use.aliases.push_back({label(at), label(at + 1)});
  return use;
}

void TreeBuilder::declare(Declarations& into, P::DeclarationContext* context) {
  if (has(context->edit())) {
    into.push_back(build(context->edit()));
    return;
  }
  const size_t first = into.size();
  define(into, context->definition());
  if (!has(context->CHANGE())) return;
  // `change kind` replaces the fields that it lists, and leaves the kind and its other fields.
  if (first < into.size() && has(into[first].as<Kind>())) {
    into.erase(into.begin() + static_cast<ptrdiff_t>(first));
  }
  for (size_t at = first; at < into.size(); ++at) into[at].edit = Edit::Replaces;
}

Name TreeBuilder::name_or_quoted(P::NameContext* plain, Node* string) const {
  return has(string) ? quoted(string) : name(plain);
}

Declaration TreeBuilder::build(P::EditContext* context) {
  const Span whole = span(context);
  if (auto* c = as<P::SetSettingContext>(context)) {
    return {name(c->name()), whole, SetSetting{build(c->expression())}};
  }
  if (auto* c = as<P::InsertPhaseContext>(context)) {
    return {name(c->name(0)), whole, InsertPhase{has(c->BEFORE()), name(c->name(1))}};
  }
  if (auto* c = as<P::EditTableContext>(context)) {
    return {name(c->name()), whole,
            EditTable{has(c->ADD()) ? EditTable::How::Add : EditTable::How::Change,
                      grid(c->TABLE_ROW()),
                      {}}};
  }
  if (auto* c = as<P::RemoveFromTableContext>(context)) {
    const Name removed = has(c->STRING()) ? quoted(c->STRING()) : name(c->children[2]);
    return {
        name(c->name().back()), whole,
        EditTable{
            has(c->ROW()) ? EditTable::How::RemoveRow : EditTable::How::RemoveColumn, {}, removed}};
  }
  if (auto* c = as<P::AmendContext>(context)) {
    const bool of_entity = has(c->STRING()) || has(c->name(1));
    Amend amend{of_entity ? name(c->name(0)) : Name{}, {}};
    for (auto* change : c->amendment()) {
      amend.changes.push_back(
          {name(change->children.front()), build(change->from), build(change->to)});
    }
    return {name_or_quoted(c->name().back(), c->STRING()), whole, amend};
  }
  if (auto* c = as<P::RemoveGateContext>(context)) {
    return {name(c->target), whole, Gate{has(c->START()), name(c->side), {}}, Edit::Removes};
  }
  return removal(as<P::RemoveNamedContext>(context));
}

Declaration TreeBuilder::removal(P::RemoveNamedContext* context) {
  const Name what = name(context->name(0));
  if (has(context->DOT())) {
    return {name(context->name(2)), span(context), Remove{what, name(context->name(1))}};
  }
  return {has(context->STRING()) ? quoted(context->STRING()) : phrase(context->phrase()),
          span(context), Remove{what, {}}};
}

void TreeBuilder::add_line(Test& test, P::TestLineContext* context) {
  const auto clear_roster = [&](const Name& kind) {
    test.givens.push_back({kind, span(context), Roster{}, Edit::Replaces});
  };
  if (auto* chance = as<P::GivenChanceContext>(context)) {
    Test::Supply& supply = has(chance->ROLLS()) ? test.rolls : test.draws;
    for (auto* supplied : chance->supplied()) {
      const Name result = has(supplied->STRING()) ? quoted(supplied->STRING()) : name(supplied);
      (supplied == chance->always ? supply.thereafter : supply.results.emplace_back()) = result;
    }
  } else if (auto* only = as<P::GivenOnlyContext>(context)) {
    clear_roster(name(only->entity()->name(0)));
    test.givens.push_back(build(only->entity()));
  } else if (auto* no = as<P::GivenNoContext>(context)) {
    clear_roster(name(no->name()));
  } else if (auto* declaration = as<P::GivenDeclarationContext>(context)) {
    declare(test.givens, declaration->declaration());
  } else if (auto* occurrence = as<P::GivenOccurrenceContext>(context)) {
    test.givens.push_back(build(occurrence->occurrence()));
  } else if (auto* refusal = as<P::ExpectRefusalContext>(context)) {
    test.expectations.push_back({.kind = Test::Expectation::Kind::Refusal,
                                 .span = span(context),
                                 .words = quoted(refusal->STRING())});
  } else {
    test.expectations.push_back(expectation(as<P::ExpectContext>(context)));
  }
}

Test::Expectation TreeBuilder::expectation(P::ExpectContext* context) {
  using Expected = Test::Expectation::Kind;
  auto* what = context->expectation();
  Test::Expectation expected{
      Expected::Holds,           span(what),         name(context->NUMBER()), name(context->name()),
      build(what->expression()), name(what->name()), quoted(what->STRING())};
  if (has(what->TOLD())) expected.kind = has(what->NOT()) ? Expected::NotTold : Expected::Told;
  if (has(what->EQUALS())) {
    expected.kind = has(what->CHANCE()) ? Expected::Chance : Expected::Mean;
    expected.figure = name(what->figure(0));
    expected.tolerance = name(what->figure(1));
  }
  return expected;
}

}  // namespace muster::syntax
