#include "services/results/results.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "services/rules/digest.h"

namespace muster {
namespace {

bool is_number(const Outcome& outcome) {
  return outcome.value != ir::kNone && outcome.value < ir::kFirstWord;
}

template <class Term>
double expectation(const Outcomes& outcomes, const Term& term) {
  double sum = 0;
  for (const Outcome& outcome : outcomes) {
    sum += is_number(outcome) ? outcome.probability * term(outcome.value) : 0;
  }
  return sum;
}

}  // namespace

double Distribution::chance_of(int32_t value) const {
  for (const Outcome& outcome : outcomes) {
    if (outcome.value == value) return outcome.probability;
  }
  return 0;
}

double Distribution::chance_up_to(int32_t value) const {
  if (!outcomes.empty() && outcomes.back().value != ir::kNone && outcomes.back().value <= value) {
    return 1;
  }
  return expectation(outcomes, [&](int32_t each) { return each <= value ? 1.0 : 0.0; });
}

int32_t Distribution::quantile(double share) const {
  // Without the allowance, rounding could push a share that is met exactly to the next value.
  constexpr double kRounding = 1e-12;
  double so_far = 0;
  for (const Outcome& outcome : outcomes) {
    so_far += outcome.probability;
    if (so_far >= share - kRounding) return outcome.value;
  }
  return outcomes.empty() ? ir::kNone : outcomes.back().value;
}

std::optional<double> Distribution::mean() const {
  const double share = expectation(outcomes, [](int32_t) { return 1.0; });
  if (share == 0) return std::nullopt;
  return expectation(outcomes, [](int32_t value) { return static_cast<double>(value); }) / share;
}

double Distribution::standard_deviation() const {
  const auto centre = mean();
  if (!centre) return 0;
  const double squares =
      expectation(outcomes, [&](int32_t value) { return (value - *centre) * (value - *centre); });
  return std::sqrt(squares / expectation(outcomes, [](int32_t) { return 1.0; }));
}

std::optional<mpq_class> Distribution::exact_mean() const {
  mpq_class sum;
  mpq_class share;
  for (const Outcome& outcome : outcomes) {
    if (!outcome.fraction || !is_number(outcome)) continue;
    sum += *outcome.fraction * outcome.value;
    share += *outcome.fraction;
  }
  return share == 0 ? std::nullopt : std::optional<mpq_class>(sum / share);
}

Origin::Origin(const CompiledRules& rules) {
  std::string texts;
  for (const Bundle::File& file : rules.bundle().files) texts += digest_of(file.text);
  const Request& request = rules.request();
  for (const std::string& roster : request.rosters) texts += roster.substr(0, roster.find('=') + 1);
  digest = digest_of(texts + rules.resumption().digest);
  for (const Outline::Setting& setting : rules.outline().settings) {
    settings.emplace_back(setting.name, rules.spell(setting.type, setting.value));
  }
  for (const Adjustment& each : rules.compilation().adjustments) {
    if (!each.is_neighbour) options.push_back("--set " + each.part.label + "=" + each.value.text);
  }
  for (const std::string& event : request.events) options.push_back("--event " + event);
  for (const std::string& fact : request.facts) options.push_back("--fact " + fact);
  for (const std::string& choice : request.choices) options.push_back("--choose " + choice);
  for (const std::string& ask : request.asks) options.push_back("--ask " + ask);
  if (!request.given.empty()) options.push_back("--given " + request.given);
}

void Results::reserve_distributions() {
  size_t count = 0;
  for (const ir::Measure& measure : std::span(program->measures).first(program->result_count())) {
    const size_t turns = measure.timing == ir::Measure::Timing::EachTurn ? program->turns : 1;
    count += turns * program->subject_count(measure);
  }
  distributions.reserve(count);
}

void Results::add(size_t measure, int32_t subject, int32_t turn, Outcomes outcomes) {
  const bool of_each_turn = program->measures[measure].timing == ir::Measure::Timing::EachTurn;
  distributions.push_back({&program->measures[measure], subject, of_each_turn ? turn : 0,
                           std::move(outcomes), is_exact});
}

Results::Results(const CompiledRules& rules, Simulation simulation)
    : Results(rules.program(), rules.compilation().premises, std::move(simulation)) {
  origin = Origin(rules);
  is_asked = !rules.request().asks.empty();
  take_resumption(rules.resumption());
}

void Results::take_resumption(const Resumption& resumption) {
  from = resumption.from;
  first.seed ^= resumption.seed_mask;
  if (resumption.withheld.empty()) return;
  std::erase_if(distributions, [&](const Distribution& each) {
    if (resumption.withheld[each.measure - program->measures.data()][each.subject] == 0)
      return false;
    if (each.turn <= 1) withheld.push_back({each.measure, each.subject, 0, {}});
    return true;
  });
}

Results::Results(ir::Program measured, std::vector<Premise> assumed, Simulation simulation)
    : program(std::make_shared<const ir::Program>(std::move(measured))),
      premises(std::move(assumed)),
      first(simulation.first),
      games(simulation.games),
      counted(simulation.games),
      engine(simulation.engine),
      drawn(simulation.drawn) {
  if (program->has_given) {
    counted = 0;
    for (const auto& [value, count] : simulation.measures.back().front()) counted += count;
    given = {static_cast<double>(counted) / static_cast<double>(games), std::nullopt};
  }
  reserve_distributions();
  for (size_t measure = 0; measure < program->result_count(); ++measure) {
    const int32_t width =
        program->measures[measure].timing == ir::Measure::Timing::EachTurn ? program->turns : 1;
    for (int32_t slot = 0; slot < program->subject_count(program->measures[measure]) * width;
         ++slot) {
      add(measure, slot / width, (slot % width) + 1,
          {std::move(simulation.measures[measure][slot]), counted});
    }
  }
}

Results::Results(const CompiledRules& rules, const Odds& odds)
    : program(std::make_shared<const ir::Program>(rules.program())),
      premises(rules.compilation().premises),
      given(odds.given),
      is_asked(!rules.request().asks.empty()),
      is_exact(true),
      has_exact_given(odds.given.has_value()) {
  std::vector<std::vector<Outcomes>> tables;
  tables.reserve(odds.tables.size());
  for (const std::vector<Chances>& table : odds.tables)
    tables.emplace_back(table.begin(), table.end());
  reserve_distributions();
  for (size_t measure = 0; measure < odds.measures.size(); ++measure) {
    for (int32_t subject = 0; subject < std::ssize(odds.measures[measure]); ++subject) {
      int32_t turn = 0;
      for (const Outcomes& outcomes : tables[odds.measures[measure][subject]]) {
        add(measure, subject, ++turn, outcomes);
      }
    }
  }
  for (const Odds::Unsolved& left : odds.unsolved) {
    may_fault |= left.measure == ir::kNoId;
    if (left.measure != ir::kNoId) {
      unsolved.push_back({&program->measures[left.measure], left.subject, 0, {}});
    }
  }
  take_resumption(rules.resumption());
}

std::vector<int32_t> values_in(std::span<const Distribution> distributions) {
  std::set<int32_t> found;
  for (const Distribution& distribution : distributions) {
    for (const Outcome& outcome : distribution.outcomes) found.insert(outcome.value);
  }
  std::vector<int32_t> values(found.begin(), found.end());
  if (found.contains(ir::kNone)) std::ranges::rotate(values, values.begin() + 1);
  return values;
}

bool is_of_words(const ir::Format& format) {
  return format.style == ir::Format::Style::Label || format.style == ir::Format::Style::Entity;
}

std::string Results::heading_of(const ir::Measure& measure) const {
  const bool is_shared =
      measure.kind != ir::kNoId &&
      std::ranges::count(program->measures, measure.name, &ir::Measure::name) > 1;
  return is_shared ? measure.name + " of " + program->kinds[measure.kind].name : measure.name;
}

std::string Results::title_of(const Distribution& distribution) const {
  const auto subject = subject_of(distribution);
  return distribution.measure->name + (subject ? " of " + *subject : "") +
         (distribution.turn > 0 ? ", turn " + std::to_string(distribution.turn) : "");
}

std::optional<std::string> Results::subject_of(const Distribution& distribution) const {
  const int32_t kind = distribution.measure->kind;
  return kind == ir::kNoId ? std::nullopt
                           : std::optional(program->kinds[kind].entities[distribution.subject]);
}

std::optional<std::string> Results::side_of(const Distribution& distribution) const {
  const int32_t kind = distribution.measure->kind;
  const int32_t side =
      kind == ir::kNoId ? ir::kNone : program->kinds[kind].sides[distribution.subject];
  return side == ir::kNone ? std::nullopt
                           : std::optional(program->kinds[ir::kSideKind].entities[side]);
}

std::vector<double> Results::running_totals(const Distribution& distribution) const {
  std::vector<double> totals;
  totals.reserve(distribution.outcomes.size());
  // Counts add up exactly, where shares would give 0.30000000000000004.
  double so_far = 0;
  for (const Outcome& outcome : distribution.outcomes) {
    so_far += distribution.is_exact ? outcome.probability : static_cast<double>(outcome.count);
    totals.push_back(distribution.is_exact ? std::min(so_far, 1.0)
                                           : so_far / static_cast<double>(counted));
  }
  return totals;
}

double Results::margin(double chance) const {
  if (is_exact) return 0;
  return kStandardErrors * std::sqrt(chance * (1 - chance) / static_cast<double>(counted));
}

double Results::margin_of_mean(const Distribution& distribution) const {
  const double with_one = static_cast<double>(counted) * (1 - distribution.chance_of(ir::kNone));
  if (distribution.is_exact || with_one <= 0) return 0;
  return kStandardErrors * distribution.standard_deviation() / std::sqrt(with_one);
}

void Results::complete_from(const Results& sample) {
  std::set<std::pair<const ir::Measure*, int32_t>> wanted;
  for (const Distribution& left : unsolved) wanted.emplace(left.measure, left.subject);
  for (Distribution sampled : sample.distributions) {
    sampled.measure = &program->measures[sampled.measure - sample.program->measures.data()];
    if (wanted.contains({sampled.measure, sampled.subject}))
      distributions.push_back(std::move(sampled));
  }
  std::ranges::sort(distributions, {}, [](const Distribution& each) {
    return std::tuple(each.measure, each.subject, each.turn);
  });
  unsolved.clear();
  is_exact = false;
  if (!given) given = sample.given;
  first = sample.first;
  games = sample.games;
  counted = sample.counted;
  engine = sample.engine;
  origin = sample.origin;
}

bool Results::is_mixed() const {
  return !is_exact && std::ranges::any_of(distributions, &Distribution::is_exact);
}

std::pair<double, double> Results::interval(double share) const {
  if (is_exact) return {share, share};
  const double pull = kStandardErrors * kStandardErrors / static_cast<double>(counted);
  const double centre = (share + (pull / 2)) / (1 + pull);
  const double reach = std::hypot(margin(share), pull / 2) / (1 + pull);
  return {centre - reach, centre + reach};
}

}  // namespace muster
