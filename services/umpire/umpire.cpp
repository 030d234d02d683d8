#include "services/umpire/umpire.h"

#include "compiler/source/text.h"
#include "services/play/secrecy.h"
#include "services/umpire/dialogue.h"

namespace muster {

Viewer usual_viewer(const CompiledRules& rules, Viewer side, bool is_for_umpire) {
  return !side && !is_for_umpire && has_secrets(rules) ? ir::kEveryone : side;
}

Umpire::Umpire(Session& session, Viewer viewer)
    : dialogue_(std::make_unique<Dialogue>(session, viewer)) {}
Umpire::~Umpire() = default;

const Page& Umpire::page() const { return dialogue_->page(); }
void Umpire::take(std::string_view line) { dialogue_->take(std::string(trimmed(line))); }
bool Umpire::is_shared() const { return dialogue_->is_shared(); }
void Umpire::press(const Button& button) { dialogue_->press(button); }
bool Umpire::has_changed_game() { return dialogue_->has_changed_game(); }

}  // namespace muster
