#include "services/results/merge.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "services/results/shard_format.h"

namespace muster {
namespace {

constexpr std::string_view kWanted = "the result of 'muster simulate --format json'";

struct File {
  const Sources* sources;
  Span text;
  std::vector<Shard> runs;

  const std::string& name() const { return sources->name(text); }
  /// Where a key first stands.
  Span at(std::string_view key) const {
    const std::string_view whole = sources->text(text);
    const size_t found = whole.find(fmt::format("\"{}\"", key));
    return found == std::string_view::npos
               ? Span{text.file, text.begin, text.begin}
               : sources->span_of(text, whole.substr(found, key.size() + 2));
  }
};

File read_file(const Sources& sources, Span text) {
  File file{&sources, text, {}};
  const Json document = parse_json(sources, text, kWanted);
  try {
    const bool is_sweep = document.at("method") == "sweep";
    for (size_t at = 0; at < (is_sweep ? document.at("runs").size() : 1); ++at) {
      const Json& run = is_sweep ? document.at("runs").at(at) : document;
      if (run.at("method") != "simulation") {
        throw Mistake(Code::BadShard, file.at("method"),
                      "Only simulations can be merged, and this is not one.");
      }
      file.runs.push_back(read_shard(run, file.at("shard")));
    }
    if (!file.runs.empty()) return file;
  } catch (const Json::exception&) {
    file.runs.clear();
  }
  throw Mistake(Code::BadShard, file.at("format"),
                "This should be {}, but parts of it are missing or changed.", kWanted);
}

bool have_one_shape(const Shard& a, const Shard& b) {
  const auto slots = [](const std::vector<Counts>& measure) { return measure.size(); };
  return a.program.formats == b.program.formats && a.program.turns == b.program.turns &&
         a.program.has_given == b.program.has_given &&
         std::ranges::equal(a.simulation.measures, b.simulation.measures, {}, slots, slots);
}

void demand_alike(const File& first_file, const File& file, size_t run) {
  const Shard& first = first_file.runs[run];
  const Shard& shard = file.runs[run];
  const std::string& other = first_file.name();
  if (shard.origin.digest != first.origin.digest) {
    throw Mistake(Code::BadShard, file.at("rules"),
                  "This is from other rules than {}: a ruleset, a mod or a roster differs.", other);
  }
  const auto [ours, theirs] = std::ranges::mismatch(shard.origin.settings, first.origin.settings);
  if (ours != shard.origin.settings.end() && theirs != first.origin.settings.end()) {
    throw Mistake(Code::BadShard, file.at("settings"), "This has {}={}, but {} has {}={}.",
                  ours->first, ours->second, other, theirs->first, theirs->second);
  }
  if (shard.origin.options != first.origin.options) {
    const auto spelt = [](const std::vector<std::string>& options) {
      return options.empty() ? "no events, facts, policies, questions or condition"
                             : listed(options, "and");
    };
    throw Mistake(Code::BadShard, file.at("options"), "This was run with {}, but {} with {}.",
                  spelt(shard.origin.options), other, spelt(first.origin.options));
  }
  if (shard.simulation.drawn != first.simulation.drawn) {
    const auto method = [](const Shard& of) {
      return kDrawnNames.at(static_cast<size_t>(of.simulation.drawn));
    };
    throw Mistake(Code::BadShard, file.at("drawn"),
                  "This was run with --method {}, but {} with --method {}. The two methods give "
                  "other games for a seed, so their shards do not merge.",
                  method(shard), other, method(first));
  }
  if (shard.simulation.first.seed != first.simulation.first.seed) {
    throw Mistake(Code::BadShard, file.at("seed"),
                  "This is of seed {}, but {} is of seed {}. Shards share a seed, and differ in "
                  "--first-game.",
                  shard.simulation.first.seed, other, first.simulation.first.seed);
  }
  if (!have_one_shape(first, shard)) {
    throw Mistake(Code::BadShard, file.at("shard"), "This does not have the same measures as {}.",
                  other);
  }
}

/// Also refuses any overlap.
std::vector<GameRange> find_gaps(const std::vector<File>& files, size_t run) {
  std::vector<std::pair<GameRange, const File*>> ranges;
  for (const File& file : files) {
    for (const GameRange& range : file.runs[run].ranges) ranges.emplace_back(range, &file);
  }
  std::ranges::sort(ranges, {},
                    [](const auto& each) { return std::pair(each.first.first, each.second); });
  std::vector<GameRange> gaps;
  for (size_t at = 1; at < ranges.size(); ++at) {
    const auto& [before, file_before] = ranges[at - 1];
    const auto& [range, file] = ranges[at];
    if (range.first < before.end()) {
      throw Mistake(Code::BadShard, file->at("first_game"),
                    "Games {} to {} are in {} too, and would count twice.", range.first,
                    std::min(range.end(), before.end()) - 1, file_before->name());
    }
    if (range.first > before.end()) gaps.push_back({before.end(), range.first - before.end()});
  }
  return gaps;
}

Results merge_run(const std::vector<File>& files, size_t run) {
  const Shard& first = files.front().runs[run];
  Simulation total = first.simulation;
  for (const File& file : std::span(files).subspan(1)) {
    demand_alike(files.front(), file, run);
    const Simulation& part = file.runs[run].simulation;
    total.first.number = std::min(total.first.number, part.first.number);
    total.games += part.games;
    for (size_t measure = 0; measure < total.measures.size(); ++measure) {
      for (size_t slot = 0; slot < total.measures[measure].size(); ++slot) {
        total.measures[measure][slot].add(part.measures[measure][slot]);
      }
    }
  }
  Results results(first.program, first.premises, total);
  results.origin = first.origin;
  results.is_asked = std::ranges::any_of(
      first.origin.options, [](const std::string& option) { return option.starts_with("--ask "); });
  results.from = first.from;
  results.swept = first.swept;
  results.gaps = find_gaps(files, run);
  return results;
}

}  // namespace

std::vector<Results> merge_shards(const Sources& sources, const std::vector<Span>& texts) {
  std::vector<File> files;
  for (const Span text : texts) {
    files.push_back(read_file(sources, text));
    if (!std::ranges::equal(files.back().runs, files.front().runs, {}, &Shard::swept,
                            &Shard::swept)) {
      throw Mistake(Code::BadShard, files.back().at("method"),
                    "This does not sweep the same values as {}.", files.front().name());
    }
  }
  std::vector<Results> merged;
  merged.reserve(files.front().runs.size());
  for (size_t run = 0; run < files.front().runs.size(); ++run)
    merged.push_back(merge_run(files, run));
  return merged;
}

std::vector<Diagnostic> warn_of_gaps(const Results& merged) {
  std::vector<Diagnostic> warnings;
  warnings.reserve(merged.gaps.size());
  for (const GameRange& gap : merged.gaps) {
    warnings.push_back({.severity = Diagnostic::Severity::Warning,
                        .code = Code::MissingGames,
                        .message = fmt::format(
                            "No shard has games {0} to {1}. They are --first-game {0} --games {2}",
                            gap.first, gap.end() - 1, gap.games)});
  }
  return warnings;
}

}  // namespace muster
