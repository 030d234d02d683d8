#include "runtime/strategy/signs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "runtime/strategy/slot_names.h"

namespace muster::strategy {
namespace {

using Sort = Sign::Sort;
using Style = ir::Format::Style;

constexpr int64_t kMostCountedValues = 12;

/// The sets of entities that are worth counting, by the words for each.
std::map<std::vector<int32_t>, std::string> sets_to_count(const Scene& scene, int32_t kind_id) {
  const ir::Program& program = scene.game->program;
  const ir::Kind& kind = program.kinds[kind_id];
  std::map<int32_t, std::vector<int32_t>> by_side;
  std::vector<int32_t> all(kind.size());
  std::iota(all.begin(), all.end(), 0);
  for (const int32_t entity : all) by_side[kind.sides[entity]].push_back(entity);
  std::map<std::vector<int32_t>, std::string> sets;
  if (!scene.problem->growing_kinds.contains(kind_id)) {
    sets[all] = kind.name;
    for (const auto& [side, entities] : by_side) {
      if (side != ir::kNone)
        sets.emplace(entities, kind.name + " of " + program.kinds[ir::kSideKind].entities[side]);
    }
  }
  if (scene.symmetry.kind != kind_id) return sets;
  std::erase_if(sets, [&](const auto& set) {
    return !std::ranges::all_of(set.first, [&](int32_t entity) {
      return std::ranges::includes(set.first, scene.equals_of(kind_id, entity));
    });
  });
  for (const int32_t first :
       std::set(scene.symmetry.classes.begin(), scene.symmetry.classes.end())) {
    const std::vector<int32_t> equals = scene.equals_of(kind_id, first);
    std::vector<std::string> names;
    names.reserve(equals.size());
    for (const int32_t entity : equals) names.push_back(kind.entities[entity]);
    sets.emplace(equals, fmt::format("one of ({})", fmt::join(names, ", ")));
  }
  return sets;
}

}  // namespace

std::vector<int32_t> Scene::equals_of(int32_t kind, int32_t entity) const {
  if (kind == ir::kNoId || kind != symmetry.kind || entity == ir::kNone) return {entity};
  std::vector<int32_t> equals;
  for (int32_t other = 0; other < std::ssize(symmetry.classes); ++other) {
    if (symmetry.classes[other] == symmetry.classes[entity]) equals.push_back(other);
  }
  return equals;
}

std::span<const Graph::Edge> guesses_open_to(int32_t side, const Scene& scene, NodeId guess) {
  const Unknown& made = *scene.graph->post(guess).guess;
  const Sides in_the_dark =
      scene.game->hidden_from[made.slots.front().first][made.slots.front().second];
  const std::span<const Graph::Edge> edges = scene.graph->edges(guess);
  return made.is_as_given && !has_side(in_the_dark, side) ? edges.first(1) : edges;
}

size_t Signs::number_of(Sign sign) {
  const auto [first, last] = numbers_.equal_range(sign.name);
  const auto known =
      std::find_if(first, last, [&](const auto& each) { return signs_[each.second] == sign; });
  if (known != last) return known->second;
  numbers_.emplace(sign.name, signs_.size());
  return ir::append(signs_, std::move(sign));
}

const std::vector<Gauge>& Signs::gauges_at(NodeId node) {
  const auto [entry, is_new] = gauges_.try_emplace((*scene_->graph)[node].post);
  if (is_new) {
    add_site(entry->second, scene_->graph->post(node));
    add_slots(entry->second, scene_->graph->post(node));
  }
  return entry->second;
}

void Signs::add_site(std::vector<Gauge>& gauges, const Post& post) {
  const ChoiceSite& site = *post.site;
  ir::Format phases{.style = Style::Label};
  for (const ir::Function* function : scene_->game->program.sequence())
    phases.labels.push_back(function->name);
  if (std::ranges::count(lines_, site.span) == 0) lines_.push_back(site.span);
  const auto line = static_cast<int32_t>(std::ranges::find(lines_, site.span) - lines_.begin());
  gauges = {
      {.sign = number_of({Sort::Turn, "turn"})},
      {.sign = number_of({Sort::Phase, "the phase", phases}), .fixed = site.place},
      {.sign = number_of({Sort::Line, "the line"}), .fixed = line},
      {.sign = number_of({Sort::Occasion, "its place in the phase"}), .fixed = site.occasion}};
  // The members of a list come as "number 1 of pool" and so on.
  std::map<std::string, std::pair<Gauge, ir::Range>> lists;
  for (const Sight& sight : site.sights) {
    const auto value = post.places.find({sight.variable, 0});
    if (value == post.places.end()) continue;
    Gauge gauge{.sign = number_of(sight.sign),
                .places = {value->second},
                .known_at = post.places.at({sight.variable, 1})};
    const std::string& name = sight.sign.name;
    gauges.push_back(gauge);
    if (sight.sign.format.style == Style::Throw) {
      gauge.dice = &scene_->game->program.dice[sight.sign.format.subject];
      if (gauge.dice->words().empty())
        add_digests(gauges, gauge, sight.sign, gauge.dice->face_range(0));
    } else if (name.starts_with("number ") && sight.sign.format == ir::Format{}) {
      const auto [list, is_new] =
          lists.try_emplace(name.substr(name.rfind(' ') + 1), gauge, sight.range);
      if (!is_new) list->second.first.places.push_back(value->second);
    }
  }
  for (const auto& [name, list] : lists) {
    const auto is_member = [&](const Sight& sight) {
      return sight.sign.name.ends_with(" of " + name);
    };
    if (std::ranges::count_if(site.sights, is_member) == std::ssize(list.first.places))
      add_digests(gauges, list.first, {.name = name}, list.second);
  }
}

void Signs::add_digests(std::vector<Gauge>& gauges, Gauge faces, const Sign& of, ir::Range range) {
  const int32_t dice =
      faces.dice == nullptr ? static_cast<int32_t>(faces.places.size()) : faces.dice->count();
  // The members of a list are signs already.
  std::vector<Digest> digests;
  for (int32_t die = 1; faces.dice != nullptr && dice > 1 && die <= dice; ++die)
    digests.push_back({Digest::Sort::Face, die});
  std::ranges::copy(digests_for(dice, range.low, range.high), std::back_inserter(digests));
  for (const Digest& digest : digests) {
    faces.sign =
        number_of({Sort::Digest, digest.name_for(of.name), {}, of.span, ir::kNoId, {}, of.counted});
    faces.digest = digest;
    gauges.push_back(faces);
  }
}

Sign Signs::sign_of_slot(const Post& post, int32_t variable, int32_t slot) const {
  const ir::Program& program = scene_->game->program;
  if (const auto clue = scene_->game->clues.find(variable); clue != scene_->game->clues.end())
    return clue->second[slot];
  if (variable == post.choice->options) {
    return {Sort::Offer,
            ir::describe(program, program.formats[post.choice->format], slot) + " on offer",
            {Style::YesNo},
            {},
            ir::kNoId,
            {},
            slot};
  }
  const ir::Variable& held = program.variables[variable];
  Sort sort = held.kind == ir::kNoId || held.kind == ir::kSideKind ? Sort::Track : Sort::Field;
  if (held.deck != ir::kNoId) sort = Sort::Field;
  if (!scene_->problem->hidden_from.contains(variable) && held.format == ir::kNoId)
    sort = Sort::Bookkeeping;
  return {sort,
          slot_name(program, variable, slot),
          format_of_variable(program, variable),
          {},
          variable,
          {slot}};
}

void Signs::add_slots(std::vector<Gauge>& gauges, const Post& post) {
  const OpenGame& game = *scene_->game;
  std::set<int32_t> fields;
  for (const auto& [where, place] : post.places) {
    const auto [variable, slot] = where;
    if (std::ranges::count(post.site->sights, variable, &Sight::variable) > 0) continue;
    const ir::Variable& held = game.program.variables[variable];
    if (held.kind > ir::kSideKind && held.deck == ir::kNoId &&
        scene_->problem->hidden_from.contains(variable)) {
      fields.insert(variable);
    }
    if (scene_->equals_of(held.kind, slot / held.width).size() > 1) continue;
    gauges.push_back({.sign = number_of(sign_of_slot(post, variable, slot)),
                      .places = {place},
                      .is_hidden = variable != post.choice->options &&
                                   has_side(game.hidden_from[variable][slot], side_)});
  }
  for (const int32_t variable : fields) add_counts(gauges, post, variable);
}

void Signs::add_counts(std::vector<Gauge>& gauges, const Post& post, int32_t variable) {
  const ir::Program& program = scene_->game->program;
  const ir::Variable& held = program.variables[variable];
  const ir::Format format = format_of_variable(program, variable);
  const std::string field = field_name(program, variable);
  for (const auto& [entities, whom] : sets_to_count(*scene_, held.kind)) {
    std::vector<size_t> places;
    for (const int32_t entity : entities) {
      const auto place = post.places.find({variable, entity});
      if (place != post.places.end() &&
          !has_side(scene_->game->hidden_from[variable][entity], side_))
        places.push_back(place->second);
    }
    if (places.size() < std::max<size_t>(entities.size(), 2)) continue;
    const bool can_add =
        format.style == Style::Number && !held.range.optional &&
        std::max<int64_t>(held.range.high, -int64_t{held.range.low}) * std::ssize(places) <=
            ir::kNumberLimit;
    if (can_add) {
      gauges.push_back({number_of({Sort::Total,
                                   fmt::format("total {} among {}", field, whom),
                                   format,
                                   {},
                                   variable,
                                   entities}),
                        places});
    }
    std::vector<int32_t> values(held.range.width() <= kMostCountedValues ? held.range.width() : 0);
    std::iota(values.begin(), values.end(), held.range.low);
    if (held.range.optional) values.push_back(ir::kNone);
    if (format.style == Style::YesNo && !held.range.optional) values = {1};
    for (const int32_t value : values) {
      const std::string test =
          values == std::vector{1} && format.style == Style::YesNo
              ? field
              : fmt::format("{} is {}", field, ir::describe(program, format, value));
      gauges.push_back({number_of({Sort::Count,
                                   fmt::format("count({} where {})", whom, test),
                                   {},
                                   {},
                                   variable,
                                   entities,
                                   value}),
                        places});
    }
  }
}

int32_t Signs::truth(const Gauge& gauge, NodeId node, std::span<const int32_t> row) const {
  const Sign& sign = signs_[gauge.sign];
  if (sign.sort == Sort::Turn) return (*scene_->graph)[node].turn;
  if (gauge.digest) {
    std::vector<int32_t> faces;
    for (const size_t place : gauge.places) {
      for (int32_t die = 0; gauge.dice != nullptr && die < gauge.dice->count(); ++die)
        faces.push_back(gauge.dice->face(row[place], die));
      if (gauge.dice == nullptr && is_quantity(row[place])) faces.push_back(row[place]);
    }
    return gauge.digest->of(std::move(faces));
  }
  int32_t sum = gauge.fixed;
  for (const size_t place : gauge.places)
    sum += sign.sort == Sort::Count ? static_cast<int32_t>(row[place] == sign.counted) : row[place];
  return sum;
}

int32_t Signs::seen(const Gauge& gauge, NodeId node, std::span<const int32_t> row) const {
  const bool is_hidden = gauge.is_hidden || (gauge.known_at && row[*gauge.known_at] == 0);
  return is_hidden ? kUnseen : truth(gauge, node, row);
}

}  // namespace muster::strategy
