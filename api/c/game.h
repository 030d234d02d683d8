#pragma once

#include <memory>

#include "api/c/boundary.h"
#include "services/play/session.h"

struct muster_game : muster::api::Handle<0x4D754761> {
  explicit muster_game(std::unique_ptr<muster::Session> started) : session(std::move(started)) {}

  const char* side_name(int32_t side) const {
    return side < 0 ? nullptr
                    : session->program().kinds[muster::ir::kSideKind].entities[side].c_str();
  }
  muster::Viewer viewer(const char* name) const {
    return name == nullptr ? std::nullopt : muster::Viewer(session->rules()->side_named(name));
  }

  std::unique_ptr<muster::Session> session;
  /// What the host was last given. Each sort has its own texts, since a host may well pass an
  /// option or a side straight back.
  struct {
    muster::api::Texts of_position, of_question, of_reading, of_line, of_state;
    muster_position position{};
    muster_question question{};
    muster_reading reading{};
    muster_line line{};
  } given;
};
