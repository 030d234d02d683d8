#include <gtest/gtest.h>

#include <array>
#include <memory>

#include "services/editor/document.h"

namespace muster::testing {
namespace {

/// A mark stands before a use of a name, and another before where it is declared.
struct Marked {
  const char* name;
  const char* text;
};

constexpr std::array kMarked{
    Marked{"FieldOfTheRightKind", R"(kind Ship { speed = 1 }
kind Horse { @speed = 2 }
measure m of Horse = ^speed)"},
    Marked{"MemberOfTheRightKind", R"(kind Ship { @speed = 1 }
kind Horse { speed = 2 }
Ship A { }
measure m = A.^speed)"},
    Marked{"LetOverATrack", R"(track n = 0
rule r {
let @n = d6
tell everyone "{^n}"
})"},
    Marked{"TrackOutsideALet", R"(track @n = 0
rule r { let n = d6 }
rule s { ^n = 1 })"},
    Marked{"LetInADelay", R"(track n = 0
rule r {
let @late = d6
after 1 turn { n = ^late }
})"},
    Marked{"Parameter", R"(define a(x: number) = x
define b(@x: number) = ^x)"},
    Marked{"LoopMember", R"(kind Unit { hit = no }
rule r { for @unit in Unit { ^unit.hit = yes } })"},
    Marked{"WordOfTheRightType", R"(type Sky = one of (clear, dark)
type Road = one of (@clear, jammed)
track road: Road = ^clear)"},
    Marked{"TableAndNotItsRule", R"(table @weather, rolling d6
| roll | wet |
| 1-6 | no |
rule weather { let x = roll on ^weather })"},
    Marked{"RuleAndNotItsTrack", R"(track rain = no
rule @rain { rain = yes }
start ^rain on turn 2)"},
    Marked{"TableColumn", R"(table t, rolling d6
| roll | a | @b |
| 1-6 | 1 | 2 |
rule r { let x = (roll on t).^b })"},
    Marked{"EventOfSeveralWords", R"(event @fired on
rule r when fired ^on { nothing })"},
    Marked{"ValueOfAnEvent", R"(event shot(@range: number)
rule r { report shot(^range = 1) })"},
    Marked{"Phase", R"(phases: @move
rule move in ^move { nothing })"},
    Marked{"Side", R"(sides Red, @Blue
rule r { tell ^Blue "Go" })"},
    Marked{"RosterHeading", R"(kind Unit { @size = 1 }
roster Unit
| name | ^size |
| A | 2 |)"},
    Marked{"Unit", R"(unit @paces
setting reach = 3 ^paces)"},
    Marked{"Policy", R"(sides Red, Blue
policy @rush: yes
rule r { let x = Red chooses ^rush })"},
    Marked{"ChangedSetting", R"(setting @size = 1
set ^size = 2)"},
    Marked{"NameInATest", R"(play 1 turn
kind A { n = 1 }
kind B { @n = 2 }
B b { }
test "t" { expect b.^n is 2 })"},
    Marked{"NameAfterAnError", R"(track @n = 0
measure m = oops + ^n)"},
};

class Definition : public ::testing::TestWithParam<Marked> {};

TEST_P(Definition, IsTheOneThatTheCompilerUsed) {
  std::string text = GetParam().text;
  const size_t declared = text.find('@');
  text.erase(declared, 1);
  const size_t used = text.find('^');
  text.erase(used, 1);
  Library library(std::make_shared<MemoryFiles>(), {});
  library.provide("a.rules", text);
  editor::Document document(std::move(library), "a.rules", nullptr);
  const std::vector<Span> found = document.definitions(used + 1);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found.front().begin, declared);
}

INSTANTIATE_TEST_SUITE_P(Of, Definition, ::testing::ValuesIn(kMarked),
                         [](const auto& each) { return each.param.name; });

}  // namespace

}  // namespace muster::testing
