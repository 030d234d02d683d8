// What libFuzzer calls. Changing bytes seldom gets past a parser, so most changes here are to whole
// words and lines. tools/fuzz runs it.
#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>

#include "tests/fuzz/targets.h"

namespace muster::fuzzing {
namespace {

using Texts = std::vector<std::string>;

constexpr std::array kOddValues{
    "0",          "1",          "-1",          "127",        "128",
    "65536",      "100000",     "999999999",   "1000000000", "1000000001",
    "2147483647", "2147483648", "-2147483648", "4294967296", "9223372036854775807",
    "0.001",      "1e308",      "none",        "null",       "18446744073709551615",
    "\"\"",       "[]",         "{}",          "\x1b",       "\\u001b",
    "\\u0000",    "\u00A0",     "\U0001F3B2",  "\t",         "\r"};

/// Into lines, or else into words and single signs.
Texts split(std::string_view text, bool into_lines) {
  const auto is_letter = [](unsigned char byte) { return byte == '_' || std::isalnum(byte) != 0; };
  Texts parts{""};
  for (const char byte : text) {
    const std::string& last = parts.back();
    const bool ends = !last.empty() && (into_lines ? last.back() == '\n'
                                                   : is_letter(last.back()) != is_letter(byte) ||
                                                         (!is_letter(byte) && byte != ' '));
    (ends ? parts.emplace_back() : parts.back()) += byte;
  }
  return parts;
}

struct Campaign {
  const Target* target = nullptr;
  Texts seeds;
};

Campaign& campaign() {
  static Campaign only;
  return only;
}

std::string changed(std::string_view input, std::minstd_rand& random) {
  const auto any_of = [&](const auto& list) -> std::string { return list[random() % list.size()]; };
  const bool by_lines = random() % 3 == 0;
  Texts parts = split(input, by_lines);
  const Texts others = random() % 2 == 0 ? parts : split(any_of(campaign().seeds), by_lines);
  const auto is_of_sort = [](const std::string& part, int (*sort)(int)) {
    return !part.empty() && sort(static_cast<unsigned char>(part.front())) != 0;
  };
  const auto place_of = [&](const Texts& among, int (*sort)(int)) {
    size_t at = random() % among.size();
    while (at + 1 < among.size() && !is_of_sort(among[at], sort)) ++at;
    return at;
  };
  std::string& part = parts[random() % parts.size()];
  switch (random() % 7) {
    case 0: part.clear(); break;
    case 1: part += any_of(others); break;
    case 2: part = any_of(others); break;
    case 3: part = any_of(kOddValues); break;
    case 4: parts[place_of(parts, isdigit)] = any_of(kOddValues); break;
    case 5: parts[place_of(parts, isdigit)] = std::to_string(random() % 13); break;
    default: parts[place_of(parts, isalpha)] = others[place_of(others, isalpha)];
  }
  std::string text;
  for (const std::string& each : parts) text += each;
  return text;
}

}  // namespace
}  // namespace muster::fuzzing

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer fixes
// these.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

/// The first argument is --TARGET, which libFuzzer passes over. The second can be a folder, which
/// is given the seeds.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  using namespace muster::fuzzing;
  const Texts given(*arguments, std::next(*arguments, *count));
  const auto target = std::ranges::find(targets(), given.at(1).substr(2), &Target::name);
  if (target == targets().end()) throw std::invalid_argument("there is no target " + given[1]);
  campaign() = {&*target, target->seeds()};
  const std::filesystem::path corpus = given.at(2);
  for (size_t at = 0; at < campaign().seeds.size() && is_directory(corpus); ++at)
    std::ofstream(corpus / std::to_string(at), std::ios::binary) << campaign().seeds[at];
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  muster::fuzzing::campaign().target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 5 == 0) return LLVMFuzzerMutate(data, size, room);
  const std::string text = muster::fuzzing::changed({reinterpret_cast<char*>(data), size}, random);
  return std::copy_n(text.begin(), std::min(text.size(), room), data) - data;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
