// A side's secret orders are its secret fields that no rule sets. A roster gives their first
// values, and the side can write others until the set-up is played.
#pragma once

#include <vector>

#include "services/play/breaches.h"

namespace muster {

bool is_for_orders(const CompiledRules& rules, const Outline::Field& field);

/// Until the set-up is played.
inline bool can_still_order(const Session& session) {
  return session.game().place() == 0 && !session.question();
}

/// In the order in which to ask for them.
std::vector<FieldOf> orders_of(const Session& session, int32_t side);
/// The requirements on the starting position that these orders have a part in breaking.
std::vector<Breach> breaches_of_orders(const Session& session, const std::vector<FieldOf>& orders);

}  // namespace muster
