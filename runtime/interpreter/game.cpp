#include "runtime/interpreter/game.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/passes/standing.h"

namespace muster {

using Action = Bytecode::Action;

Game::Game(const Bytecode& bytecode, GameId id, Host* host, Players players)
    : bytecode_(&bytecode), host_(host), players_(players), registers_(bytecode.registers()) {
  restart(id);
}

void Game::restart(GameId id) {
  reseed(id);
  slots_ = bytecode_->layout().initial;
  const int32_t attended = bytecode_->program().attended;
  if (players_ != Players::Absent && attended != ir::kNoId) set_slot(attended, 0, 1);
  status_ = Status::Going;
  point_ = Point::AfterStep;
  turn_ = 0;
  place_ = -1;
}

void Game::reseed(GameId id) {
  id_ = id;
  for (size_t purpose = 0; purpose < streams_.size(); ++purpose) {
    streams_.at(purpose) = RandomStream::of(id, static_cast<ir::Stream>(purpose));
  }
}

const ir::Step* Game::step() const {
  const auto& steps = bytecode_->program().steps;
  return place_ >= 1 && place_ <= std::ssize(steps) ? &steps[place_ - 1] : nullptr;
}

int32_t Game::side() const {
  const ir::Program& program = bytecode_->program();
  const ir::Step* now = step();
  if (now == nullptr || now->place == ir::kNoId || now->assumed) return ir::kNone;
  if (program.first_side == ir::kNoId) return now->place;
  return (slots(program.first_side).front() + now->place) % program.kinds[ir::kSideKind].size();
}

std::span<const int32_t> Game::slots(int32_t variable) const {
  return std::span(slots_).subspan(bytecode_->layout().first_slot[variable],
                                   bytecode_->program().variables[variable].size());
}

void Game::set_slot(int32_t variable, int32_t slot, int32_t value) {
  slots_[bytecode_->layout().first_slot[variable] + slot] = value;
}

void Game::approach_step() {
  if (status_ != Status::Going || is_midway()) return;
  const ir::Program& program = bytecode_->program();
  const auto last_step = static_cast<int32_t>(program.steps.size());
  const bool has_moved = std::exchange(point_, Point::BeforeStep) == Point::BeforeStep;
  const bool is_set_up = place_ >= (has_moved ? 1 : 0);
  if (is_set_up && program.over != ir::kNoId && slots(program.over)[0] == 1) {
    turn_ = std::max(turn_, 1);
    place_ = last_step + 1;
  } else if (has_moved) {
    return;
  } else if (place_ == 0 || (place_ == last_step && turn_ < program.turns)) {
    ++turn_;
    place_ = 1;
  } else {
    ++place_;
  }
  if (players_ != Players::Absent && step() != nullptr && step()->assumed) ++place_;
}

Game::Status Game::advance() {
  if (status_ != Status::Going) return status_;
  if (!is_midway()) {
    approach_step();
    next_code_ = bytecode_->sequence()[place_];
    point_ = Point::InStep;
  }
  status_ = execute(players_);
  if (status_ != Status::Going) return status_;
  if (point_ == Point::InStep && place_ + 1 == std::ssize(bytecode_->sequence())) {
    status_ = Status::Over;
  }
  point_ = point_ == Point::InStep ? Point::AfterStep : Point::BeforeStep;
  return status_;
}

Game::Status Game::play() {
  const std::vector<int32_t>& starts = bytecode_->sequence();
  const ir::Program& program = bytecode_->program();
  // Where nothing can interrupt them, whole turns need none of the bookkeeping between steps.
  if (place_ < 0 && players_ == Players::Absent && program.over == ir::kNoId &&
      advance() == Status::Going) {
    for (turn_ = 1;; ++turn_) {
      for (place_ = 1; place_ + 1 < std::ssize(starts); ++place_) {
        next_code_ = starts[place_];
        if (bytecode_->code()[next_code_].action == Action::Return) continue;
        if (execute(players_) == Status::Faulted) return status_ = Status::Faulted;
      }
      if (turn_ == program.turns) break;
    }
    --place_;
  }
  while (advance() == Status::Going) {
  }
  return status_;
}

bool Game::run(int32_t place) {
  const std::vector<int32_t>& starts = bytecode_->sequence();
  next_code_ =
      place < std::ssize(starts)
          ? starts[place]
          : bytecode_->entry(bytecode_->program().entries[place - starts.size()].function).start;
  return bytecode_->code()[next_code_].action == Action::Return ||
         execute(Players::Absent) != Status::Faulted;
}

Game::Status Game::play_from(const ir::Start& start, GameId id) {
  const ir::Program& program = bytecode_->program();
  const auto finish = static_cast<int32_t>(program.steps.size()) + 1;
  const auto has_ended = [&] { return program.over != ir::kNoId && slots(program.over)[0] == 1; };
  reseed(id);
  slots_ = start.slots;
  turn_ = start.turn;
  if (!std::ranges::all_of(start.opening, [&](int32_t function) { return run(function); }))
    return status_ = Status::Faulted;
  if (start.has_finished) return status_ = Status::Over;
  const auto play_place = [&] {
    return run(place_) && (place_ != start.judged_place || turn_ != start.turn || run(start.judge));
  };
  turn_ = std::max(turn_, 1);
  for (place_ = start.next_place;; place_ = 1, ++turn_) {
    for (; place_ < finish && !has_ended(); ++place_) {
      if (!play_place()) return status_ = Status::Faulted;
    }
    if (turn_ == program.turns || has_ended()) break;
  }
  place_ = finish;
  return status_ = play_place() ? Status::Over : Status::Faulted;
}

void Game::stand_at(const ir::Standing& standing) {
  for (size_t id = 0; id < standing.slots.size(); ++id)
    std::ranges::copy(standing.slots[id], slots_.begin() + bytecode_->layout().first_slot[id]);
  turn_ = standing.turn;
  place_ = standing.place;
  point_ = Point::BeforeStep;
}

Game::Status Game::enter(const ir::Function& function, std::span<const int32_t> arguments) {
  approach_step();
  arguments_.assign(arguments.begin(), arguments.end());
  next_code_ = bytecode_->entry(function).start;
  point_ = Point::InEntry;
  return advance();
}

Game::Question Game::question() const {
  const ir::Program& program = bytecode_->program();
  const Bytecode::Code& code = bytecode_->code()[next_code_];
  Question question{code.source, {}};
  if (code.action == Action::Roll) {
    question.options.resize(program.dice[code.source->subject].throws());
    std::iota(question.options.begin(), question.options.end(), 0);
    return question;
  }
  const ir::Choice* choice =
      code.action == Action::Draw ? nullptr : &program.choices[code.source->subject];
  const auto open = choice == nullptr ? weights(code) : slots(choice->options);
  for (int32_t option = 0; option < std::ssize(open); ++option) {
    if (open[option] > 0) question.options.push_back(option);
  }
  if (choice == nullptr) return question;
  if (choice->may_decline) question.options.push_back(ir::kNone);
  question.side = registers_[code.a];
  question.policy_answer = registers_[code.b];
  return question;
}

std::vector<int32_t> Game::counters_around(const ir::Instruction& question) const {
  const std::vector<Bytecode::Code>& codes = bytecode_->code();
  const auto asked = std::ranges::find(codes, &question, &Bytecode::Code::source);
  std::vector<int32_t> counters;
  for (const Bytecode::Code& code : std::span(codes.begin(), asked)) {
    const bool is_loop = code.action == Action::StartEach || code.action == Action::StartRepeat;
    if (is_loop && code.c > asked - codes.begin()) counters.push_back(registers_[code.result]);
  }
  return counters;
}

bool Game::answer(int32_t option) {
  if (status_ != Status::Waiting || std::ranges::count(question().options, option) == 0) {
    return false;
  }
  registers_[bytecode_->code()[next_code_++].result] = option;
  status_ = Status::Going;
  return true;
}

void Game::answer_by_default() {
  const Bytecode::Code& code = bytecode_->code()[next_code_++];
  registers_[code.result] = code.action == Action::Choose ? registers_[code.b] : take_chance(code);
  status_ = Status::Going;
}

std::optional<int32_t> Game::call(const ir::Function& function,
                                  std::span<const int32_t> arguments) {
  arguments_.assign(arguments.begin(), arguments.end());
  const Bytecode::Entry& entry = bytecode_->entry(function);
  const int32_t resume_at = std::exchange(next_code_, entry.start);
  if (execute(Players::Absent) == Status::Faulted) {
    status_ = Status::Faulted;
    return std::nullopt;
  }
  next_code_ = resume_at;
  return entry.results.empty() ? 0 : registers_[entry.results.front()];
}

int32_t Game::result(const ir::Function& function, size_t number) const {
  return registers_[bytecode_->entry(function).results[number]];
}

std::span<const int32_t> Game::weights(const Bytecode::Code& draw) const {
  return std::span(slots_).subspan(draw.base + registers_[draw.a], draw.source->detail);
}

/// Nobody is asked for a result that can come out only one way.
bool Game::is_for_players(const Bytecode::Code& chance) const {
  if (chance.source->stream != ir::Stream::Rules) return false;
  if (chance.action == Action::Roll) return chance.b > 1;
  return std::ranges::count_if(weights(chance), [](int32_t weight) { return weight > 0; }) > 1;
}

int32_t Game::take_chance(const Bytecode::Code& code) {
  const ir::Instruction& chance = *code.source;
  const bool is_roll = code.action == Action::Roll;
  const auto open = is_roll ? std::span<const int32_t>() : weights(code);
  if (!is_roll && std::ranges::max(open) == 0) return ir::kNone;
  if (host_ != nullptr) {
    const auto supplied = is_roll ? host_->supply_throw(chance) : host_->supply_draw(chance, open);
    if (supplied) return *supplied;
  }
  RandomStream& stream = streams_.at(static_cast<size_t>(chance.stream));
  const int32_t result = is_roll ? next_throw(stream, bytecode_->program().dice[chance.subject])
                                 : next_index(stream, open);
  if (host_ != nullptr) host_->see_chance(chance, result);
  return result;
}

}  // namespace muster
