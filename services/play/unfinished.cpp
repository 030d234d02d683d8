#include "services/play/unfinished.h"

#include <algorithm>
#include <utility>

#include "runtime/passes/answer_sheet.h"
#include "services/rules/outlook.h"

namespace muster {
namespace {

/// Plays a function again with a session's answers, to find where each stands and who has seen it.
/// The session's own program cannot say, since its code has been rearranged.
class Retracing final : private Host {
 public:
  Retracing(const Bytecode& bytecode, const ir::Standing& standing, std::span<const Move> moves,
            Viewer viewer)
      : program_(&bytecode.program()),
        game_(bytecode, {}, this, Game::Players::Attending),
        viewer_(viewer) {
    game_.stand_at(standing);
    for (const Move& move : moves) {
      // A question that was left to the game's own dice is followed by what they gave.
      const bool has_value = move.sort == Move::Sort::Chance ||
                             (move.sort == Move::Sort::Answer &&
                              (move.by != Move::By::Default || move.instruction->op == Op::Choose));
      if (has_value) given_.push_back(&move);
    }
  }

  std::vector<ir::Answer> answers_seen(const ir::Function& function,
                                       std::span<const int32_t> arguments) {
    function_ = &function;
    for (game_.enter(function, arguments);
         game_.status() == Game::Status::Waiting && next_ < given_.size(); game_.advance()) {
      const Game::Question asked = game_.question();
      const int32_t answer = take(*asked.instruction, true).value_or(asked.policy_answer);
      if (!game_.answer(answer)) throw ir::InternalError(kOtherCourse);
    }
    if (next_ < given_.size() && game_.status() != Game::Status::Faulted)
      throw ir::InternalError(kOtherCourse);
    keep_untold();
    return std::move(seen_);
  }

 private:
  using Op = ir::Op;

  static constexpr const char* kOtherCourse = "an unfinished step takes another course in replay";

  std::optional<int32_t> take(const ir::Instruction& question, bool is_in_sight) {
    if (next_ == given_.size() ||
        (question.op != Op::Choose && question.stream != ir::Stream::Rules))
      return std::nullopt;
    const Move& move = *given_[next_++];
    if (move.instruction->op != question.op || !question.range.contains(move.value))
      throw ir::InternalError(kOtherCourse);
    if (is_in_sight && ir::is_question(question)) {
      untold_.push_back({static_cast<int32_t>(&question - function_->code.data()),
                         game_.counters_around(question), move.value});
    }
    return move.value;
  }

  std::optional<int32_t> supply_throw(const ir::Instruction& roll) override {
    return take(roll, sees_chance_);
  }

  std::optional<int32_t> supply_draw(const ir::Instruction& draw,
                                     std::span<const int32_t> /*weights*/) override {
    return take(draw, sees_chance_);
  }

  /// The viewer has seen an answer only if they hear the account that follows it.
  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    if (say.stream == ir::Stream::Policies) return;
    const ir::Message::Channel channel = program_->messages[say.subject].channel;
    const bool is_heard = may_hear(viewer_, operands.front());
    if (channel == ir::Message::Channel::Asked) sees_chance_ = is_heard;
    if (channel != ir::Message::Channel::Explained) return;
    if (!is_heard) untold_.clear();
    keep_untold();
  }

  void keep_untold() {
    std::ranges::move(untold_, std::back_inserter(seen_));
    untold_.clear();
  }

  const ir::Program* program_;
  const ir::Function* function_ = nullptr;
  Game game_;
  Viewer viewer_;
  std::vector<const Move*> given_;
  size_t next_ = 0;
  bool sees_chance_ = true;
  std::vector<ir::Answer> untold_;
  std::vector<ir::Answer> seen_;
};

/// A step that has begun is past what would have been assumed for it.
void begin_step(ir::Standing& standing, const ir::Program& program) {
  if (standing.place == 0 || standing.place > std::ssize(program.steps)) {
    if (program.attended != ir::kNoId) standing.slots[program.attended] = {1};
  } else if (program.steps[standing.place - 1].assumed) {
    ++standing.place;
  }
}

}  // namespace

size_t opener_of(const Session& waiting) {
  const std::vector<Move>& moves = waiting.moves();
  const auto opener = std::ranges::find_if(moves.rbegin(), moves.rend(), [](const Move& move) {
    return move.sort == Move::Sort::Step || move.sort == Move::Sort::Event ||
           move.sort == Move::Sort::Fact || move.sort == Move::Sort::Overrule;
  });
  return std::distance(opener, moves.rend()) - 1;
}

std::unique_ptr<Session> before_move(const Session& session, size_t move) {
  auto earlier =
      std::make_unique<Session>(session.rules(), session.first_id(), session.players_roll());
  for (const Move& made : std::span(session.moves()).first(move))
    earlier->apply(made, session.details(made));
  return earlier;
}

void add_unfinished(ir::Standing& standing, const CompiledRules& rules, const Session& waiting,
                    Viewer viewer) {
  const ir::Program& program = rules.program();
  const std::span<const Move> moves = std::span(waiting.moves()).subspan(opener_of(waiting));
  const Move& opener = moves.front();
  ir::Unfinished unfinished;
  bool is_seen = true;
  if (opener.sort == Move::Sort::Step) {
    begin_step(standing, program);
  } else if (opener.sort == Move::Sort::Event) {
    unfinished.entry = rules.outline().events[opener.subject].entry;
    unfinished.arguments = waiting.details(opener).arguments;
  } else {
    standing.slots[rules.outline().fields[opener.subject].variable][opener.about] = opener.value;
    unfinished.entry =
        static_cast<int32_t>(program.find_entry(ir::Entry::Role::Refresh) - program.entries.data());
    is_seen = may_hear(
        viewer,
        waiting.knower_of({&waiting.rules()->outline().fields[opener.subject], opener.about}));
  }
  const ir::Function& function = unfinished.entry == ir::kNoId
                                     ? *program.sequence()[standing.place]
                                     : program.entries[unfinished.entry].function;
  unfinished.answers = Retracing(rules.outlook().batches().bytecode(), standing, moves, viewer)
                           .answers_seen(function, unfinished.arguments);
  if (is_seen || !unfinished.answers.empty()) standing.unfinished = std::move(unfinished);
}

}  // namespace muster
