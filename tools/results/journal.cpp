#include "tools/results/journal.h"

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"

namespace muster {

void Journal::hear(const Speech& speech) {
  const ir::Step* step = game_->step();
  std::string name = game_->turn() == 0 ? "" : "finish";
  if (step != nullptr) name = step->phase;
  if (step != nullptr && step->place != ir::kNoId && !step->assumed) {
    const ir::Kind& sides = program_->kinds[ir::kSideKind];
    const int32_t first =
        program_->first_side == ir::kNoId ? 0 : game_->slots(program_->first_side).front();
    name += " of " + sides.entities[(first + step->place) % sides.size()];
  }
  lines_.push_back({game_->turn(), name, speech});
}

std::vector<Diagnostic> Journal::refusals(const Fault& fault) const {
  std::vector<Diagnostic> reasons;
  bool explains_fault = false;
  for (const Line& line : lines_) {
    if (line.speech.channel != ir::Message::Channel::Refused) continue;
    reasons.push_back({.span = line.speech.span, .message = line.speech.text});
    explains_fault |= line.speech.span == fault.span;
  }
  if (!explains_fault) reasons.push_back({.span = fault.span, .message = fault.message});
  return reasons;
}

std::string Journal::text(std::optional<int32_t> side) const {
  using Channel = ir::Message::Channel;
  std::string text;
  const Line* last = nullptr;
  for (const Line& line : lines_) {
    if (!line.is_heard_by(side)) continue;
    const bool opens_turn = last == nullptr || last->turn != line.turn;
    if (opens_turn) text += ir::describe_turn(*program_, line.turn) + "\n";
    if ((opens_turn || last->step != line.step) && !line.step.empty()) {
      text += fmt::format("  {}\n", printable(line.step));
    }
    const Speech& speech = line.speech;
    std::string mark = speech.channel == Channel::Told ? "> " : "";
    if (speech.channel == Channel::Refused) mark = "refused: ";
    std::string audience = speech.audience == ir::kUmpireOnly ? " [secret]" : "";
    if (speech.audience >= 0) {
      audience =
          fmt::format(" [{} only]", program_->kinds[ir::kSideKind].entities[speech.audience]);
    }
    text += fmt::format("    {}\n", printable(fmt::format("{}{}{}", mark, speech.text, audience)));
    last = &line;
  }
  return text;
}

}  // namespace muster
