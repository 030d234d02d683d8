#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/play/session.h"

namespace muster {

/// What the players are being asked for.
struct Prompt {
  enum class Sort : uint8_t { Play, HandOver, HandBack, Choice, Roll, Draw, Order, Value };

  Sort sort = Sort::Play;
  std::string words;
  std::vector<std::string> options;
  /// What an empty answer gives, unless that is left to chance.
  std::optional<std::string> usual;
  std::string dice;
  bool needs_faces = false;
  /// The one that is being written, and how many come after it.
  std::optional<FieldOf> order;
  size_t orders_left = 0;
};

struct Note {
  enum class Sort : uint8_t { Plain, Briefing, Refusal };

  Sort sort = Sort::Plain;
  std::string text;
};

/// What to show the players before they next do something. It is there twice: as text that is safe
/// for a terminal, and in parts for a screen with buttons.
struct Page {
  /// Whether all that was shown before has to be hidden first.
  bool starts_afresh = false;
  std::string text;
  std::string prompt;
  /// Whether it has to be hidden if the players leave.
  bool is_secret = false;

  Viewer viewer;
  Prompt asks;
  std::vector<Note> notes;
  std::vector<Journal::Line> news;
  size_t rolls_left_out = 0;
  /// The sides that have news of their own to come and read.
  std::vector<int32_t> called;
  /// What the rules are about to read, and what could be reported now.
  std::vector<FieldOf> facts;
  std::vector<const Outline::Event*> events;
};

}  // namespace muster
