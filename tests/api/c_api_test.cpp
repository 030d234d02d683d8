// The library as a host sees it. This program links to nothing else of Muster's.
#include <gmock/gmock.h>
#include <malloc.h>
#include <muster.h>

#include <cmath>
#include <fstream>
#include <future>
#include <map>
#include <numeric>
#include <span>
#include <sstream>

namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// Takes the error of one call.
class Error {
 public:
  operator muster_error**() { return &given_; }
  ~Error() { muster_error_free(given_); }
  std::string text() const { return muster_error_text(given_); }
  const muster_diagnostic* diagnostic(size_t index) const {
    return muster_error_diagnostic(given_, index);
  }

 private:
  muster_error* given_ = nullptr;
};

Owned<muster_ruleset> compile(muster_compile_options options) {
  options.size = sizeof options;
  muster_ruleset* ruleset = nullptr;
  Error error;
  EXPECT_EQ(muster_compile(&options, &ruleset, error), MUSTER_OK) << error.text();
  return {ruleset, muster_ruleset_free};
}

std::string json_of(muster_results* results) {
  const Owned<muster_results> owned(results, muster_results_free);
  const char* text = "";
  EXPECT_EQ(muster_results_write(results, MUSTER_JSON, &text, nullptr), MUSTER_OK);
  return text == nullptr ? "" : text;
}

std::string simulate(const muster_ruleset* ruleset, muster_simulate_options options) {
  options.size = sizeof options;
  muster_results* results = nullptr;
  Error error;
  EXPECT_EQ(muster_simulate(ruleset, &options, &results, error), MUSTER_OK) << error.text();
  return json_of(results);
}

Owned<muster_query> open_query(const muster_ruleset* ruleset, const char* name,
                               std::vector<const char*> inputs) {
  const std::vector<muster_cell_type> types(inputs.size(), MUSTER_INT32);
  inputs.push_back(nullptr);
  const muster_query_options options{sizeof options, name, inputs.data(), types.data()};
  muster_query* query = nullptr;
  Error error;
  EXPECT_EQ(muster_query_open(ruleset, &options, &query, error), MUSTER_OK) << error.text();
  return {query, muster_query_free};
}

std::vector<int32_t> roll_rows(const muster_query* query, size_t count, muster_engine engine) {
  const std::vector<int32_t> input(count, 2);
  std::vector<int32_t> output(count);
  const void* from = input.data();
  void* to = output.data();
  const muster_rows rows{
      .size = sizeof rows, .count = count, .inputs = &from, .outputs = &to, .engine = engine};
  EXPECT_EQ(muster_query_run(query, &rows, nullptr, nullptr), MUSTER_OK);
  return output;
}

std::string play_and_save(const muster_ruleset* ruleset) {
  muster_game* game = nullptr;
  muster_game_start(ruleset, nullptr, &game, nullptr);
  const Owned<muster_game> owned(game, muster_game_free);
  const char* saved = "";
  EXPECT_EQ(muster_game_advance(game, MUSTER_THE_END, nullptr), MUSTER_OK);
  EXPECT_EQ(muster_game_save(game, &saved, nullptr), MUSTER_OK);
  return saved == nullptr ? "" : saved;
}

constexpr const char* kSmall =
    "play 2 turns\ntrack n: number = 0\nrule r { n += d6 }\nmeasure n = n\ndefine plus(a: 0 to 9) "
    "= a + d6\n";

TEST(Library, GivesDiagnosticsAsData) {
  const muster_compile_options options{.size = sizeof options,
                                       .ruleset = "mine",
                                       .text = "track n = 1\ntrack n = 2\nmeasure m = né"};
  muster_ruleset* ruleset = nullptr;
  Error error;
  ASSERT_EQ(muster_compile(&options, &ruleset, error), MUSTER_BAD_RULES);
  EXPECT_EQ(ruleset, nullptr);
  const muster_diagnostic& first = *error.diagnostic(0);
  EXPECT_STREQ(first.file, "mine.rules");
  EXPECT_THAT((std::array{first.line, first.column, first.end_line, first.end_column}),
              ElementsAre(2, 7, 2, 8));
  EXPECT_EQ(error.diagnostic(1)->severity, MUSTER_NOTE);
  EXPECT_STREQ(error.diagnostic(2)->code, "unknown-name");
  EXPECT_EQ(error.diagnostic(3), nullptr);
  EXPECT_THAT(error.text(), HasSubstr("mine.rules:2:7: error: "));
}

TEST(Library, AsksTheHostForImportsAndRosters) {
  std::map<std::string, std::string> files{
      {"pack/battle.rules", "import \"dates\"\nsides A, B\nroster Force from \"army.csv\"\n"},
      {"pack/dates.rules", "import \"cwb/staged_reinforcements\"\nplay 9 turns\n"},
      {"pack/army.csv", "name,side,stage\nGuards,A,1\n"}};
  const auto load = [](void* user, const char* path, size_t* size) -> const char* {
    auto& known = *static_cast<decltype(files)*>(user);
    if (!known.contains(path)) return nullptr;
    *size = known[path].size();
    return known[path].data();
  };
  const auto ruleset = compile({.ruleset = "pack/battle", .loader = load, .user = &files});
  files.clear();
  const std::string results = simulate(ruleset.get(), {.games = 50});
  EXPECT_THAT(results, HasSubstr("\"subject\":\"Guards\""));

  const char* packed = nullptr;
  ASSERT_EQ(muster_ruleset_pack(ruleset.get(), &packed, nullptr), MUSTER_OK);
  EXPECT_EQ(simulate(compile({.packed = packed}).get(), {.games = 50}), results);
}

TEST(Library, KeepsTheImportsOfATextOffTheDisk) {
  const std::string text = "import \"" MUSTER_ROOT "/examples/ligny\"";
  const muster_compile_options options{.size = sizeof options, .text = text.c_str()};
  muster_ruleset* ruleset = nullptr;
  EXPECT_EQ(muster_compile(&options, &ruleset, nullptr), MUSTER_BAD_RULES);
  EXPECT_NE(compile({.ruleset = MUSTER_ROOT "/examples/ligny"}), nullptr);
}

TEST(Library, ChecksItsArguments) {
  const auto ruleset = compile({.text = kSmall});
  const auto query = open_query(ruleset.get(), "plus", {"a"});
  muster_ruleset* other = nullptr;
  muster_results* results = nullptr;
  muster_game* game = nullptr;
  const char* text = nullptr;
  int32_t cell = 0;
  void* column = &cell;
  const muster_compile_options unsized{.text = kSmall};
  const muster_compile_options newer{.size = sizeof newer + 8, .text = kSmall};
  const muster_compile_options empty{.size = sizeof empty};
  const muster_simulate_options no_games{.size = sizeof no_games};
  const muster_simulate_options odd_engine{.size = sizeof odd_engine, .games = 1, .engine = 9};
  const muster_rows no_columns{.size = sizeof no_columns, .count = 1};
  const muster_rows in_place{
      .size = sizeof in_place, .count = 1, .inputs = &column, .outputs = &column};
  EXPECT_THAT(
      (std::array{
          muster_compile(nullptr, &other, nullptr), muster_compile(&unsized, &other, nullptr),
          muster_compile(&newer, &other, nullptr), muster_compile(&empty, &other, nullptr),
          muster_compile(&empty, nullptr, nullptr),
          muster_simulate(nullptr, &no_games, &results, nullptr),
          muster_simulate(ruleset.get(), &no_games, &results, nullptr),
          muster_simulate(ruleset.get(), &odd_engine, &results, nullptr),
          muster_odds(reinterpret_cast<muster_ruleset*>(query.get()), nullptr, &results, nullptr),
          muster_merge(nullptr, &results, nullptr),
          muster_results_write(nullptr, MUSTER_JSON, &text, nullptr),
          muster_query_run(query.get(), &no_columns, nullptr, nullptr),
          muster_query_run(query.get(), &in_place, nullptr, nullptr),
          muster_query_encode(query.get(), 1, "1", nullptr, nullptr),
          muster_game_load(nullptr, nullptr, &game, nullptr),
          muster_game_advance(nullptr, MUSTER_ONE_STEP, nullptr)}),
      Each(MUSTER_MISUSE));
  EXPECT_EQ(muster_game_position(nullptr), nullptr);
  EXPECT_EQ(muster_query_output(query.get(), 1), nullptr);
  Error error;
  EXPECT_EQ(muster_game_load("\xFF{", nullptr, &game, error), MUSTER_BAD_INPUT);
  EXPECT_THAT(error.text(), HasSubstr("should be a saved game"));
}

TEST(Library, GivesADocumentThatOutlivesItsRules) {
  auto rules = compile({.text = "play 1 turn\nsetting n = 1\nmeasure m = 2 * n\n"});
  const std::array<const char*, 2> ranges{"n=3..4", nullptr};
  const muster_sweep_options options{sizeof options, ranges.data()};
  muster_document* document = nullptr;
  ASSERT_EQ(muster_sweep(rules.get(), &options, &document, nullptr), MUSTER_OK);
  const Owned<muster_document> owned(document, muster_document_free);
  rules.reset();

  const char* text = nullptr;
  ASSERT_EQ(muster_document_write(document, MUSTER_TEXT, &text, nullptr), MUSTER_OK);
  EXPECT_THAT(text, HasSubstr("n=4"));
  EXPECT_EQ(muster_document_write(document, MUSTER_HTML, &text, nullptr), MUSTER_MISUSE);
  EXPECT_EQ(text, nullptr);
  muster_results* run = nullptr;
  ASSERT_EQ(muster_document_run(document, 1, &run, nullptr), MUSTER_OK);
  EXPECT_EQ(muster_results_distribution(run, 0)->mean, 8);
  muster_results_free(run);
  EXPECT_EQ(muster_document_run(document, 2, &run, nullptr), MUSTER_OK);
  EXPECT_EQ(run, nullptr);
}

TEST(Library, TunesWithOnlyTheOptionsThatItNeeds) {
  const auto rules = compile({.text = "play 1 turn\nsetting n = 1\nmeasure m = 2 * n\n"});
  const std::array<const char*, 2> ranges{"n=1..9", nullptr};
  muster_tune_options options{sizeof options, ranges.data(), "m"};
  muster_document* document = nullptr;
  EXPECT_EQ(muster_tune(rules.get(), &options, &document, nullptr), MUSTER_MISUSE);
  options.target = "14";
  ASSERT_EQ(muster_tune(rules.get(), &options, &document, nullptr), MUSTER_OK);
  const Owned<muster_document> owned(document, muster_document_free);
  const char* mod = nullptr;
  ASSERT_EQ(muster_document_mod(document, nullptr, &mod, nullptr), MUSTER_OK);
  EXPECT_THAT(mod, HasSubstr("set n = 7\n"));
  EXPECT_EQ(muster_document_mod(nullptr, nullptr, &mod, nullptr), MUSTER_MISUSE);
}

TEST(Library, ChecksTheArgumentsOfEachDocument) {
  const auto rules = compile({.text = kSmall});
  const muster_compile_options packed{.size = sizeof packed, .packed = "{}"};
  muster_document* document = nullptr;
  EXPECT_THAT((std::array{muster_sweep(rules.get(), nullptr, &document, nullptr),
                          muster_diff(rules.get(), nullptr, nullptr, &document, nullptr),
                          muster_report(rules.get(), nullptr, nullptr, nullptr),
                          muster_schedule(nullptr, nullptr, &document, nullptr),
                          muster_format_rules(&packed, &document, nullptr),
                          muster_test(nullptr, nullptr, &document, nullptr)}),
              Each(MUSTER_MISUSE));
  EXPECT_EQ(document, nullptr);
  EXPECT_EQ(muster_document_diagnostic(nullptr, 0), nullptr);
}

TEST(Library, AsksAboutDiceAndSamplesWhatItCannotSolve) {
  const std::array<const char*, 3> asks{"d2 is 1", "d20 * d20 * d20", nullptr};
  const auto dice = compile({.asks = asks.data()});
  const muster_odds_options options{
      .size = sizeof options, .max_states = 25, .or_sample = 1, .games = 700, .seed = 4};
  muster_results* results = nullptr;
  ASSERT_EQ(muster_odds(dice.get(), &options, &results, nullptr), MUSTER_OK);
  EXPECT_STREQ(muster_results_distribution(results, 0)->measure, asks[0]);
  EXPECT_EQ(muster_results_distribution(results, 0)->is_exact, 1);
  EXPECT_EQ(muster_results_distribution(results, 1)->is_exact, 0);
  EXPECT_THAT(json_of(results), HasSubstr("\"games\": 700"));
}

TEST(Library, TakesTheShorterOptionsOfAnOlderHost) {
  const auto ruleset = compile({.text = kSmall});
  const muster_simulate_options older{
      .size = offsetof(muster_simulate_options, seed), .games = 10, .seed = 99};
  muster_results* results = nullptr;
  ASSERT_EQ(muster_simulate(ruleset.get(), &older, &results, nullptr), MUSTER_OK);
  EXPECT_EQ(json_of(results), simulate(ruleset.get(), {.games = 10}));
}

TEST(Library, DrawsOutcomesOnlyForAHostThatAsksForThem) {
  const auto ruleset = compile({.text = kSmall});
  EXPECT_THAT(simulate(ruleset.get(), {.games = 10, .method = MUSTER_OUTCOMES}),
              HasSubstr("\"outcomes\",\n"));
  muster_simulate_options options{
      .size = offsetof(muster_simulate_options, method), .games = 10, .method = 2};
  muster_results* results = nullptr;
  ASSERT_EQ(muster_simulate(ruleset.get(), &options, &results, nullptr), MUSTER_OK);
  EXPECT_EQ(json_of(results), simulate(ruleset.get(), {.games = 10, .method = MUSTER_ROLLS}));

  options.size = sizeof options;
  Error error;
  EXPECT_EQ(muster_simulate(ruleset.get(), &options, &results, error), MUSTER_MISUSE);
  EXPECT_THAT(error.text(), HasSubstr("is not a method"));
}

TEST(Library, GivesExactOddsAsData) {
  const muster_odds_options options{.size = sizeof options, .fractions = 1};
  muster_results* results = nullptr;
  ASSERT_EQ(muster_odds(compile({.text = kSmall}).get(), &options, &results, nullptr), MUSTER_OK);
  const Owned<muster_results> owned(results, muster_results_free);
  EXPECT_DOUBLE_EQ(muster_results_distribution(results, 0)->mean, 7);
  EXPECT_EQ(muster_results_outcome(results, 0, 4)->value.number, 6);
  EXPECT_STREQ(muster_results_outcome(results, 0, 4)->fraction, "5/36");
  EXPECT_EQ(muster_results_outcome(results, 0, 11), nullptr);
}

TEST(Library, ReportsAFaultWithItsGameAndPlace) {
  const muster_simulate_options options{.size = sizeof options, .games = 100};
  muster_results* results = nullptr;
  Error error;
  EXPECT_EQ(muster_simulate(
                compile({.text = "play 1 turn\ntrack n: 1 to 5 = 1\nrule r { n = d6 }"}).get(),
                &options, &results, error),
            MUSTER_FAULT);
  EXPECT_THAT(error.text(),
              ::testing::ContainsRegex("ruleset.rules:3:14: error: In game [0-9]+ of seed 0"));
}

TEST(Library, StopsWhenTheHostSaysSo) {
  const auto refuse = [](void*, uint64_t, uint64_t) { return 0; };
  const auto ruleset = compile({.ruleset = "cwb/gettysburg"});
  const muster_simulate_options endless{
      .size = sizeof endless, .games = 1'000'000'000'000, .progress = refuse};
  muster_results* results = nullptr;
  ASSERT_EQ(muster_simulate(ruleset.get(), &endless, &results, nullptr), MUSTER_CANCELLED);
  EXPECT_THAT(json_of(results), HasSubstr("\"interrupted\": true"));

  const muster_odds_options hopeless{
      .size = sizeof hopeless, .max_states = 1'000'000'000, .progress = refuse};
  EXPECT_EQ(muster_odds(compile({.ruleset = MUSTER_ROOT "/examples/carrhae"}).get(), &hopeless,
                        &results, nullptr),
            MUSTER_CANCELLED);
  EXPECT_EQ(results, nullptr);

  const muster_simulate_options throwing{
      .size = sizeof throwing,
      .games = 1'000'000'000'000,
      .progress = [](void*, uint64_t, uint64_t) -> int32_t { throw 1; }};
  EXPECT_EQ(muster_simulate(ruleset.get(), &throwing, &results, nullptr), MUSTER_MISUSE);
}

TEST(Library, StreamsEveryGameInOrder) {
  struct Seen {
    uint64_t next = 11;
    size_t blocks = 0;
    double total = 0;
  } seen;
  const auto take = [](void* user, size_t count, const uint64_t* numbers, const double* values) {
    Seen& so_far = *static_cast<Seen*>(user);
    for (const uint64_t number : std::span(numbers, count))
      so_far.next += number == so_far.next ? 1 : 0;
    so_far.total += std::reduce(values, std::next(values, static_cast<ptrdiff_t>(count)));
    ++so_far.blocks;
    return 1;
  };
  const auto ruleset = compile({.text = kSmall});
  const muster_simulate_options options{.size = sizeof options,
                                        .games = 2'500'000,
                                        .skip = 10,
                                        .threads = 3,
                                        .take_games = take,
                                        .user = &seen};
  muster_results* results = nullptr;
  ASSERT_EQ(muster_simulate(ruleset.get(), &options, &results, nullptr), MUSTER_OK);
  EXPECT_EQ(seen.next, 2'500'011U);
  EXPECT_GT(seen.blocks, 1U);
  EXPECT_NEAR(seen.total / 2'500'000, muster_results_distribution(results, 0)->mean, 1e-9);
  EXPECT_STREQ(muster_ruleset_game_column(ruleset.get(), 0)->name, "n");
  EXPECT_EQ(json_of(results), simulate(ruleset.get(), {.games = 2'500'000, .skip = 10}));
}

bool has_llvm() {
  std::ostringstream maps;
  maps << std::ifstream("/proc/self/maps").rdbuf();
  return maps.str().find("libLLVM") != std::string::npos;
}

TEST(Library, LoadsLlvmOnlyForTheJit) {
  // This style starts a fresh process, which no other test has been in.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto work = [] {
    const auto ruleset = compile({.ruleset = "cwb/seven_pines"});
    muster_results* results = nullptr;
    muster_odds(ruleset.get(), nullptr, &results, nullptr);
    json_of(results);
    play_and_save(ruleset.get());
    simulate(ruleset.get(), {.games = 200, .engine = MUSTER_INTERPRETER});
    roll_rows(open_query(ruleset.get(), "stage_roll", {"stage"}).get(), 100, MUSTER_AUTO);
    const bool before = has_llvm();
    simulate(ruleset.get(), {.games = 1, .engine = MUSTER_JIT});
    std::_Exit(!before && has_llvm() ? 0 : 1);
  };
  EXPECT_EXIT(work(), ::testing::ExitedWithCode(0), "");
}

TEST(Library, GivesEightThreadsTheResultsOfOne) {
  const std::array names{"cwb/gettysburg", "cwb/seven_pines", MUSTER_ROOT "/examples/epic_reserves",
                         MUSTER_ROOT "/examples/flank_march"};
  const auto work = [&](size_t number, const muster_ruleset* shared, const muster_query* query) {
    const auto own = compile({.ruleset = names.at(number % names.size())});
    const muster_simulate_options options{
        .games = 3000, .seed = number, .threads = 2, .engine = MUSTER_JIT};
    return std::tuple(simulate(own.get(), options), simulate(shared, options),
                      play_and_save(shared), roll_rows(query, 5000, MUSTER_JIT));
  };
  const auto shared = compile({.ruleset = "cwb/perryville"});
  const auto query = open_query(shared.get(), "stage_roll", {"stage"});
  std::vector<std::future<decltype(work(0, nullptr, nullptr))>> threads;
  threads.reserve(8);
  for (size_t number = 0; number < 8; ++number)
    threads.push_back(std::async(std::launch::async, work, number, shared.get(), query.get()));
  for (const auto& thread : threads) thread.wait();

  const auto alone = compile({.ruleset = "cwb/perryville"});
  const auto its_query = open_query(alone.get(), "stage_roll", {"stage"});
  for (size_t number = 0; number < 8; ++number)
    EXPECT_TRUE(threads[number].get() == work(number, alone.get(), its_query.get())) << number;
}

TEST(Library, KeepsMemoryFlatOverAThousandCycles) {
  const auto run_cycles = [](int cycles) {
    for (int cycle = 0; cycle < cycles; ++cycle) {
      const std::string text = std::string(kSmall) + "setting s" + std::to_string(cycle) + " = " +
                               std::to_string(cycles);
      const auto ruleset = compile({.text = text.c_str()});
      simulate(ruleset.get(), {.games = 100, .threads = 1, .engine = MUSTER_JIT});
      roll_rows(open_query(ruleset.get(), "plus", {"a"}).get(), 100,
                cycle % 10 == 0 ? MUSTER_JIT : MUSTER_AUTO);
      play_and_save(ruleset.get());
    }
    int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return std::pair(static_cast<int64_t>(mallinfo2().uordblks), pages * sysconf(_SC_PAGESIZE));
  };
  const auto [heap_before, resident_before] = run_cycles(50);
  if (heap_before == 0) GTEST_SKIP() << "ASan has its own heap, and looks for leaks itself.";
  const auto [heap_after, resident_after] = run_cycles(1000);
  std::printf("heap %+.1f kB, resident %+.1f kB\n",
              static_cast<double>(heap_after - heap_before) / 1024,
              static_cast<double>(resident_after - resident_before) / 1024);
  EXPECT_LT(heap_after - heap_before, 100'000);
  // One page of machine code that each cycle failed to free would come to twice this.
  EXPECT_LT(resident_after - resident_before, 2'000'000);
}

}  // namespace
