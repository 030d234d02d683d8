// Reads what a host says to a session, and spells what the session asks of it.
#include <algorithm>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/play/session.h"
#include "services/play/throws.h"

namespace muster {
namespace {

using ir::Op;
using Sort = Move::Sort;
using Role = Outline::Field::Role;

bool reads_faces(const ir::Program& program, int32_t dice) {
  std::vector<const ir::Function*> functions = program.sequence();
  for (const ir::Entry& entry : program.entries) {
    if (entry.role != ir::Entry::Role::Query) functions.push_back(&entry.function);
  }
  return program.dice[dice].count() > 1 &&
         std::ranges::any_of(functions, [&](const ir::Function* each) {
           return std::ranges::any_of(each->code, [&](const ir::Instruction& instruction) {
             return instruction.op == Op::Face && instruction.subject == dice;
           });
         });
}

const ir::Format& format_of_answers(const ir::Program& program, const ir::Instruction& question) {
  return program
      .formats[question.op == Op::Choose ? program.choices[question.subject].format
                                         : program.variables[question.subject].index_format];
}

}  // namespace

void demand_for_players(const Outline::Event& event) {
  if (event.is_for_rules)
    throw Mistake(Code::BadInput, {}, "Only the rules can raise the event '{}'.", event.name);
}

void Session::demand_between_steps() const {
  if (is_over()) throw Mistake(Code::BadInput, {}, "The game is over.");
  if (game_.status() == Game::Status::Waiting) {
    throw Mistake(Code::BadInput, {}, "The game is waiting for the answer to a question.");
  }
}

Game::Question Session::demand_question() const {
  if (game_.status() != Game::Status::Waiting)
    throw Mistake(Code::BadInput, {}, "The game has not asked anything.");
  return game_.question();
}

bool Session::exists(int32_t kind, int32_t entity) const {
  const auto& all = rules_->outline().spares;
  const auto spares = std::ranges::find(all, kind, &Outline::Spares::kind);
  if (spares == all.end() || entity < spares->first) return true;
  const int32_t spare = entity - spares->first;
  return spare % spares->group_size < game_.slots(spares->variable)[spare / spares->group_size];
}

int32_t Session::knower_of(FieldOf place) const {
  if (place.field->role == Role::Fixed) return ir::kEveryone;
  if (place.field->role == Role::Deck) return ir::kUmpireOnly;
  const int32_t column = program().variables[place.field->variable].known_to;
  return column == ir::kNoId ? ir::kEveryone : program().columns[column].values[place.entity];
}

int32_t Session::read(std::string_view text, const Outline::Named& wanted) const {
  const int32_t value = rules_->glossary().read(text, wanted.type, "'" + wanted.name + "'");
  if (wanted.type.base == Type::Base::Entity && !exists(wanted.type.subject, value)) {
    throw Mistake(Code::BadInput, {}, "'{}' has not joined the game.", text);
  }
  return value;
}

std::optional<FieldOf> Session::find_field(std::string_view path) const {
  const std::vector<Outline::Field>& fields = rules_->outline().fields;
  const std::string whole = normalised(trimmed(path));
  for (const Outline::Field& field : fields) {
    if (field.kind == ir::kNoId && field.name == whole) return FieldOf{&field, 0};
  }
  // Several kinds can have the field, and then the entity decides.
  std::optional<Mistake> complaint;
  for (const Outline::Field& field : fields) {
    if (field.kind == ir::kNoId || !whole.ends_with("." + field.name)) continue;
    try {
      return FieldOf{&field, read(whole.substr(0, whole.size() - field.name.size() - 1),
                                  {lower_case(program().kinds[field.kind].name),
                                   rules_->glossary().entity_type(field.kind)})};
    } catch (const Mistake& mistake) {
      complaint = mistake;
    }
  }
  if (complaint) throw Mistake(*complaint);
  return std::nullopt;
}

std::string Session::path_of(FieldOf place) const {
  const Outline::Field& field = *place.field;
  if (field.kind == ir::kNoId) return field.name;
  const std::string id = rules_->glossary().id_of(field.kind, place.entity);
  return (id.empty() ? program().kinds[field.kind].entities[place.entity] : id) + "." + field.name;
}

std::string Session::title_of(FieldOf place) const {
  const int32_t kind = place.field->kind;
  return (kind == ir::kNoId ? "" : program().kinds[kind].entities[place.entity] + ": ") +
         as_words(place.field->name);
}

std::vector<FieldOf> Session::places_of(const Outline::Field& field) const {
  if (field.kind == ir::kNoId) return {{&field, 0}};
  std::vector<FieldOf> places;
  for (int32_t entity = 0; entity < program().kinds[field.kind].size(); ++entity) {
    if (exists(field.kind, entity)) places.push_back({&field, entity});
  }
  return places;
}

void Session::report(std::string_view event, const std::vector<std::string>& values) {
  demand_between_steps();
  const std::vector<Outline::Event>& events = rules_->outline().events;
  const auto found = std::ranges::find(events, normalised(trimmed(event)), &Outline::Event::name);
  if (found == events.end()) {
    std::vector<std::string> known;
    std::ranges::transform(events, std::back_inserter(known), &Outline::Event::name);
    throw Mistake(Code::BadInput, {}, "There is no event '{}'.{}", event, suggestion(event, known));
  }
  demand_for_players(*found);
  const std::vector<Outline::Named>& parameters = found->parameters;
  std::vector<std::string> names;
  std::ranges::transform(parameters, std::back_inserter(names), &Outline::Named::name);
  std::vector<std::optional<std::string_view>> texts(names.size());
  for (const std::string_view pair : values) {
    const size_t sign = pair.find('=');
    const size_t at = std::ranges::find(names, trimmed(pair.substr(0, sign))) - names.begin();
    if (sign == std::string_view::npos || at == names.size()) {
      throw Mistake(Code::BadInput, {},
                    "The event '{}' takes {}, and '{}' is not such a NAME=VALUE.", found->name,
                    names.empty() ? "no values" : listed(names, "and"), pair);
    }
    if (std::exchange(texts[at], pair.substr(sign + 1)))
      throw Mistake(Code::BadInput, {}, "'{}' is given twice.", names[at]);
  }
  MoveDetails details;
  for (size_t at = 0; at < names.size(); ++at) {
    details.arguments.push_back(read(texts[at].value_or(""), parameters[at]));
  }
  open({.sort = Sort::Event, .subject = static_cast<int32_t>(found - events.begin())}, details);
}

void Session::set_fact(std::string_view path, std::string_view value) {
  demand_between_steps();
  open(read_setting(Sort::Fact, path, value));
}

void Session::overrule(std::string_view path, std::string_view value) {
  demand_between_steps();
  open(read_setting(Sort::Overrule, path, value));
}

Move Session::read_setting(Sort sort, std::string_view path, std::string_view value) const {
  const std::vector<Outline::Field>& fields = rules_->outline().fields;
  const auto place = find_field(path);
  if (!place) {
    std::vector<std::string> known;
    std::ranges::transform(fields, std::back_inserter(known), &Outline::Field::name);
    const std::string_view name = path.substr(path.rfind('.') + 1);
    if (std::ranges::count(known, name) > 0)
      throw Mistake(Code::BadInput, {}, "Say whose '{0}' this is, as in NAME.{0}.", name);
    throw Mistake(Code::BadInput, {}, "There is no {} '{}'.{}",
                  sort == Sort::Fact ? "fact" : "field or track", name, suggestion(name, known));
  }
  const Outline::Field& field = *place->field;
  if (sort == Sort::Fact && field.role != Role::Fact) {
    throw Mistake(Code::BadInput, {},
                  "'{}' is not a fact. Only the rules set it, unless the umpire overrules them.",
                  field.name);
  }
  if (field.role == Role::Fixed || field.type.base == Type::Base::Pile) {
    throw Mistake(Code::BadInput, {}, "'{}' is {}, and so cannot be overruled.", field.name,
                  field.role == Role::Fixed ? "fixed by the roster" : "a pile of cards");
  }
  return {sort,          Move::By::Players, true, static_cast<int32_t>(&field - fields.data()),
          place->entity, read(value, field)};
}

std::string Session::spell(const ir::Instruction& question, int32_t answer) const {
  if (question.op == Op::Roll) return spell_throw(program().dice[question.subject], answer);
  return ir::describe(program(), format_of_answers(program(), question), answer);
}

std::optional<std::string> Session::spell_subject(int32_t message, int32_t about) const {
  const int32_t format = program().messages[message].parts.front().format;
  if (format == ir::kNoId) return std::nullopt;
  return ir::describe(program(), program().formats[format], about);
}

std::optional<Session::Question> Session::question() const {
  if (game_.status() != Game::Status::Waiting) return std::nullopt;
  const Game::Question asked = game_.question();
  const ir::Instruction& instruction = *asked.instruction;
  Question question{instruction.op};
  question.about = spell_subject(announced_.message, announced_.about);
  question.words = announced_.words;
  const int32_t format = program().messages[announced_.message].parts.front().format;
  if (format != ir::kNoId)
    question.side = ir::side_of(program(), program().formats[format], announced_.about);
  if (instruction.op == Op::Choose) {
    question.name = program().choices[instruction.subject].name;
    question.audience = asked.side;
    question.policy_option =
        std::ranges::find(asked.options, asked.policy_answer) - asked.options.begin();
  } else {
    question.name = program().messages[announced_.message].parts.front().text;
    question.audience = announced_.audience;
  }
  if (instruction.op == Op::Roll) {
    question.source = program().dice[instruction.subject].name();
    question.needs_faces = reads_faces(program(), instruction.subject);
    return question;
  }
  if (instruction.op == Op::Draw) {
    const ir::Variable& weights = program().variables[instruction.subject];
    if (weights.role == ir::Variable::Role::State) question.source = weights.name;
  }
  for (const int32_t option : asked.options) question.options.push_back(spell(instruction, option));
  return question;
}

void Session::answer(size_t option) {
  const Game::Question asked = demand_question();
  if (asked.instruction->op == Op::Roll)
    throw Mistake(Code::BadInput, {}, "A roll is answered with what the dice show.");
  if (option >= asked.options.size())
    throw Mistake(Code::BadInput, {}, "There are only {} options.", asked.options.size());
  open({Sort::Answer, Move::By::Players, true, 0, 0, asked.options[option], asked.instruction});
}

void Session::answer_by_default() {
  const Game::Question asked = demand_question();
  open({Sort::Answer, Move::By::Default, true, 0, 0, asked.policy_answer, asked.instruction});
}

void Session::answer(std::string_view text) {
  const Game::Question asked = demand_question();
  const ir::Instruction& instruction = *asked.instruction;
  if (instruction.op == Op::Roll) {
    const ir::Dice& dice = program().dice[instruction.subject];
    const auto thrown = read_throw(dice, text);
    if (!thrown) throw Mistake(Code::BadInput, {}, "{} cannot roll '{}'.", dice.name(), text);
    if (thrown->is_total && reads_faces(program(), instruction.subject)) {
      throw Mistake(Code::BadInput, {},
                    "These rules look at the dice one by one, so give each, as in {}.",
                    spell_throw(dice, thrown->number));
    }
    open({Sort::Answer, thrown->is_total ? Move::By::PlayersByTotal : Move::By::Players, true, 0, 0,
          thrown->number, &instruction});
    return;
  }
  const ir::Format& format = format_of_answers(program(), instruction);
  const std::string wanted = normalised(trimmed(text));
  std::vector<std::string> options;
  std::vector<size_t> matches;
  for (const int32_t option : asked.options) {
    const bool is_entity = format.style == ir::Format::Style::Entity && option != ir::kNone;
    options.push_back(spell(instruction, option));
    if (options.back() == wanted || (is_entity && !wanted.empty() &&
                                     rules_->glossary().id_of(format.subject, option) == wanted)) {
      matches.push_back(options.size() - 1);
    }
  }
  if (matches.size() > 1) {
    throw Mistake(Code::BadInput, {}, "More than one option is called '{}'. Answer by number.",
                  wanted);
  }
  if (matches.empty())
    throw Mistake(Code::BadInput, {}, "'{}' is not open. It can be {}.", wanted, listed(options));
  answer(matches.front());
}

}  // namespace muster
