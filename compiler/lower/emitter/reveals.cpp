#include "compiler/lower/emitter/reveals.h"

#include <algorithm>

namespace muster {
namespace {

bool may_be_the_same(const Holder& a, const Holder& b) {
  if (a.variable != b.variable || a.name != b.name) return false;
  return a.entities.overlaps(b.entities) && (!a.side || !b.side || a.side == b.side);
}

}  // namespace

Reveals::Loop::Loop(Reveals& reveals) : reveals_(&reveals) {
  reveals.loops_.push_back(reveals.now());
  // An entry that is of nothing sets what is inside the loop apart from what came just before it.
  reveals.log_.emplace_back();
}

Reveals::Loop::~Loop() {
  std::erase_if(reveals_->relied_on_,
                [&](const auto& use) { return use.first.loop == reveals_->loops_.back(); });
  reveals_->loops_.pop_back();
}

void Reveals::Alternatives::mark(bool counts) {
  for (size_t at = first_; at < reveals_->now(); ++at) reveals_->log_[at].counts = counts;
}

bool Reveals::is_unchanged(const Holder& holder, size_t from, size_t to, Provisos& provisos) const {
  for (size_t at = from; at < to; ++at) {
    if (log_[at].counts && may_be_the_same(log_[at].holder, holder)) return false;
  }
  const auto crossed = std::ranges::lower_bound(loops_, from);
  if (crossed != loops_.end() && *crossed < to) provisos.push_back({holder, *crossed});
  return true;
}

std::optional<Reveals::Provisos> Reveals::cover(const Secret& secret) const {
  // A name stands for what it was given only until the name itself is set again.
  Provisos of_names;
  for (auto read = secret.reads.rbegin(); read != secret.reads.rend(); ++read) {
    for (const Shown& shown : shown_) {
      const bool is_it =
          shown.holder.variable == read->holder.variable &&
          shown.holder.name == read->holder.name &&
          (shown.holder.variable == ir::kNoId || (secret.entity && shown.entity == secret.entity));
      Provisos provisos = of_names;
      const bool led_to_it = secret.use == Secret::Use::Condition && read->at <= shown.at;
      if (is_it && (led_to_it || is_unchanged(shown.holder, std::min(shown.at, read->at),
                                              std::max(shown.at, read->at), provisos))) {
        return provisos;
      }
    }
    if (shown_.empty() || !is_unchanged(read->holder, read->given_at, read->at, of_names)) break;
  }
  return std::nullopt;
}

void Reveals::rely_on(const Provisos& provisos, const Mistake& leak) {
  for (const Proviso& proviso : provisos) relied_on_.emplace_back(proviso, leak);
}

std::optional<Mistake> Reveals::note_change(const Holder& holder) {
  log_.push_back({holder});
  const auto broken = std::ranges::find_if(
      relied_on_, [&](const auto& use) { return may_be_the_same(use.first.holder, holder); });
  return broken == relied_on_.end() ? std::nullopt : std::optional(broken->second);
}

}  // namespace muster
