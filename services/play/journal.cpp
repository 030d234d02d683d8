#include "services/play/journal.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "runtime/ir/describe.h"

namespace muster {

using Channel = ir::Message::Channel;

namespace {

Mistake too_long(Span span) {
  return {Code::Limit, span,
          "The account of this game is too long to keep. 'muster simulate' can play it, since that "
          "keeps none."};
}

}  // namespace

std::string step_name(const ir::Program& program, int32_t place, int32_t side) {
  if (place <= 0) return "";
  if (place > std::ssize(program.steps)) return "finish";
  const std::string& phase = program.steps[place - 1].phase;
  return side < 0 ? phase : phase + " of " + program.kinds[ir::kSideKind].entities[side];
}

std::string as_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

void Journal::hear(const ir::Instruction& say, std::span<const int32_t> operands) {
  const Channel said = program_->messages[say.subject].channel;
  if (said == Channel::Put || said == Channel::Worded || said == Channel::Needed) return;
  if (said == Channel::Asked) {
    hides_faces_ = false;
    awaits_result_ = true;
  } else {
    add(&say, operands);
  }
}

void Journal::note(int32_t audience, std::string text) {
  add(nullptr, std::array{audience, ir::append(notes_, std::move(text))});
}

void Journal::add(const ir::Instruction* say, std::span<const int32_t> operands) {
  if (say != nullptr && values_.size() > limits::kJournalValues) throw too_long(say->span);
  records_.push_back({say, static_cast<uint32_t>(values_.size()), game_->turn(), game_->place(),
                      static_cast<int8_t>(std::max(game_->side(), -1)), hides_faces_,
                      std::exchange(awaits_result_, false)});
  for (const int32_t operand : operands) values_.push_back(operand);
}

Channel Journal::channel(size_t number) const {
  const ir::Instruction* say = records_[number].say;
  return say == nullptr ? Channel::Explained : program_->messages[say->subject].channel;
}

Journal::Line Journal::line(size_t number) const {
  const Record& record = records_[number];
  Line line{record.turn, step_name(*program_, record.place, record.side), channel(number),
            audience(number)};
  line.is_chance = record.is_chance && line.channel == Channel::Explained;
  size_t next = record.first_value + 1;
  if (record.say == nullptr) {
    line.text = notes_[values_[next]];
    return line;
  }
  line.span = record.say->span;
  for (const ir::Message::Part& part : program_->messages[record.say->subject].parts) {
    line.text += part.text;
    if (part.format == ir::kNoId) continue;
    const ir::Format& format = program_->formats[part.format];
    const std::string value = ir::describe(*program_, format, values_[next++]);
    const bool is_total = record.hides_faces && format.style == ir::Format::Style::Throw;
    line.text += is_total ? value.substr(0, value.find(" (")) : value;
  }
  return line;
}

std::vector<Journal::Line> Journal::lines(Viewer viewer, size_t first) const {
  std::vector<Line> heard;
  size_t bytes = 0;
  for (size_t number = first; number < size(); ++number) {
    if (!may_hear(viewer, audience(number))) continue;
    heard.push_back(line(number));
    bytes += heard.back().text.size() + heard.back().step.size();
    if (bytes > limits::kJournalBytes) throw too_long(heard.back().span);
  }
  return heard;
}

std::vector<Diagnostic> Journal::refusals(const Fault& fault) const {
  std::vector<Diagnostic> reasons;
  bool explains_fault = false;
  for (size_t number = 0; number < size(); ++number) {
    if (channel(number) != Channel::Refused) continue;
    if (reasons.size() == limits::kDiagnostics) return reasons;
    const Line refusal = line(number);
    reasons.push_back({.code = Code::Requirement, .span = refusal.span, .message = refusal.text});
    explains_fault |= refusal.span == fault.span;
  }
  if (!explains_fault) reasons.push_back({.span = fault.span, .message = fault.message});
  return reasons;
}

int32_t Journal::audience_of_refusals() const {
  int32_t hearers = ir::kEveryone;
  for (size_t number = 0; number < size(); ++number) {
    if (channel(number) != Channel::Refused || audience(number) == ir::kEveryone) continue;
    hearers = hearers == ir::kEveryone || hearers == audience(number) ? audience(number)
                                                                      : ir::kUmpireOnly;
  }
  return hearers;
}

std::string Journal::text(const std::vector<Line>& heard) const {
  std::string text;
  const Line* last = nullptr;
  for (const Line& line : heard) {
    const bool opens_turn = last == nullptr || last->turn != line.turn;
    if (opens_turn) text += ir::describe_turn(*program_, line.turn) + "\n";
    if ((opens_turn || last->step != line.step) && !line.step.empty()) {
      text += fmt::format("  {}\n", printable(line.step));
    }
    std::string mark = line.channel == Channel::Told ? "> " : "";
    if (line.channel == Channel::Refused) mark = "refused: ";
    std::string audience = line.audience == ir::kUmpireOnly ? " [secret]" : "";
    if (line.audience >= 0) {
      audience = fmt::format(" [{} only]", program_->kinds[ir::kSideKind].entities[line.audience]);
    }
    text += fmt::format("    {}\n", printable(fmt::format("{}{}{}", mark, line.text, audience)));
    last = &line;
  }
  return text;
}

}  // namespace muster
