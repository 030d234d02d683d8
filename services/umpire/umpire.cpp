#include "services/umpire/umpire.h"

#include "compiler/source/text.h"
#include "services/umpire/dialogue.h"

namespace muster {

Umpire::Umpire(Session& session, Viewer viewer)
    : dialogue_(std::make_unique<Dialogue>(session, viewer)) {}
Umpire::~Umpire() = default;

const Page& Umpire::page() const { return dialogue_->page(); }
void Umpire::take(std::string_view line) { dialogue_->take(std::string(trimmed(line))); }
bool Umpire::has_changed_game() { return dialogue_->has_changed_game(); }

}  // namespace muster
