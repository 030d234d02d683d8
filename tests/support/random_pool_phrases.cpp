#include "tests/support/random_pool_phrases.h"

namespace muster::testing {
namespace {

constexpr std::string_view kPoolDeclarations = R"(
track sum: -9999 to 9999 = 0
track other: 0 to 999 = 0
track best: 0 to 9 = <0-2>
track tight: 0 to <2-5> = <0-1>
track n: 0 to 3 = <1-3>
track need: 1 to 4 = <2-3>
track flag = no
each side has troops: 0 to 3 = <2-3>
kind Unit { size: 0 to 2, hits: 0 to 3 = 0 }
Unit Foot { size = <1-2> }
Unit Horse { size = <1-2> }
dice uneven = 1, 1, 4
dice signed = -1, 0, 2
dice symbols = skull, shield, shield
table worth by face
  | face    | result |
  | under 2 | 0      |
  | 2       | 5      |
  | 3+      | <0-5>  |
policy again: <policy>
measure sum = sum
measure other = other
measure best = best
measure flag = flag
measure tight = tight
)";

constexpr std::string_view kDeckDeclarations = R"(
deck pack { black: <copies>, white: <0-2>, green: <1-2>, red: <1-3> }<when empty>
deck chits { -1: <0-1>, 1 to 2: <1-2>, 4: 1 }<when empty>
deck orders for each side { go: <1-3>, halt: 1 }<when empty>
kind Card { value: 0 to 5, suit: one of (clubs, hearts), copies: 0 to 3, used: 0 to 3 = 0 }
roster Card
  | id    | value | suit   | copies |
  | Ace   | <1-2> | clubs  | <1-2>  |
  | Jack  | <1-3> | <suit> | <0-2>  |
  | Queen | <2-3> | <suit> | 1      |
  | King  | <2-3> | hearts | <1-3>  |
deck fate of Card<when empty>
each side has hand: cards of pack
track tray: cards of fate
track cup: cards of chits
track held: optional Card
track shown: optional pack
policy played: <pick>
measure used of Card = used
measure held = held
measure held_value = (total value among held) each turn
measure shown = shown
measure reds of Side = count(hand where it is red)
measure hand_size of Side = count(hand) each turn
measure left = count(pack where it is <colour>)
measure spent = count(fate.discards where suit is hearts)
measure tray_value = total value among tray
measure in_cup = highest it among cup
)";

PoolPhrases common_phrases() {
  return {
      {"declarations", {{kPoolDeclarations}}},
      {"policy", {{"yes"}, {"sum is under 2"}, {"not flag"}}},
      {"phase", {{"early"}, {"late"}}},
      {"end", {{"setup"}, {"setup"}, {"finish"}}},
      {"side", {{"Red"}, {"Blue"}, {"<=side>"}, {"<=side>"}}},
      {"unit", {{"Foot"}, {"Horse"}, {"<=unit>"}, {"<=unit>"}}},
      {"times", {{"2"}, {"3"}, {"n"}, {"n"}, {"<side>.troops"}, {"<unit>.size"}}},
      {"measure",
       {{"<number>"},
        {"<test>"},
        {"<number> each turn"},
        {"sum each turn"},
        {"sum * 10 + other"},
        {"best * 100 + sum"},
        {"first turn when <test>"},
        {"first turn when sum is over <0-3>"},
        {"count of turns when <test>"}}},
      {"given", {{"<test>"}, {"sum is over <0-2>"}, {"sum is even"}, {"other is 0"}, {"not flag"}}},
      {"number",
       {{"<0-3>"},
        {"n"},
        {"need"},
        {"best"},
        {"min(other, 5)"},
        {"<unit>.hits"},
        {"(<number> + <number>)"},
        {"(<number> - <number>)"},
        {"max(<number>, <number>)"},
        {"(if <test> then <number> else <number>)"}}},
      {"test",
       {{"flag"},
        {"(sum is under <1-4>)"},
        {"(<number> is over <0-3>)"},
        {"(<number> is at least <number>)"},
        {"(<number> is even)"},
        {"(<test> and <test>)"},
        {"(<test> or <test>)"},
        {"(not <test>)"}}},
      // The first few add up in any order, and the rest only seem to.
      {"note",
       {{"sum += 1"},
        {"sum += 1"},
        {"other += <1-2>"},
        {"sum += 1\nother += 2"},
        {"sum -= need"},
        {"flag = yes"},
        {"<unit>.hits = min(<unit>.hits + 1, 3)"},
        {"<side>.troops = max(<side>.troops - 1, 0)"},
        {"flag = not flag"},
        {"sum += min(other, 3)\nother += 1"},
        {"need = min(need + 1, 4)"},
        {"n = max(n - 1, 0)"},
        {"if sum is under 2 { sum += 1 }"},
        {"other = 0"}}},
      {"risky note",
       {{"tight += 1"},
        {"tight -= 1"},
        {"<unit>.hits += 2"},
        {"<side>.troops -= 1"},
        {"tight += 2\ntight -= 1"},
        {"require sum is under <1-3>, else \"Too many.\"\nsum += 1"}}},
      {"risky do",
       {{"tight += <number>"}, {"n = <number>"}, {"if <test> { tight += 2 } else { tight -= 1 }"}}},
      {"do",
       {{"sum += <number>"},
        {"sum += <number>"},
        {"other += max(<number>, 0)"},
        {"best = min(max(best, <number>), 9)"},
        {"n = min(max(<number>, 0), 3)"},
        {"need = min(max(<number>, 1), 4)"},
        {"flag = <test>"},
        {"<do>\n<do>"},
        {"if <test> {\n<note>\n}"},
        {"if <test> {\n<do>\n}"},
        {"if <test> {\n<do>\n} else {\n<do>\n}"},
        {"if Red chooses again {\n<do>\n}"},
        {"repeat 2 times {\n<do>\n}", 1, 2},
        {"repeat <times> times {\n<do>\n}", 1, 3},
        {"repeat up to 3 times until <test> {\n<do>\n}", 1, 3},
        {"for <+unit> in Unit {\n<do>\n}", 1, 2},
        {"for <+side> in Side {\n<do>\n}", 1, 2},
        {"if <test> and <=turn> is 1 { end the game }"},
        {"if <=turn> is 1 {\nlet sent = <number>\nafter 1 turn { sum += sent }\n}"}}},
  };
}

PoolPhrases throw_phrases() {
  return {
      {"dice measures",
       {{"measure hits of Unit = hits\nmeasure troops of Side = troops\nmeasure n = n\n"}}},
      {"throw",
       {{"2d2", 4},
        {"3d2", 8},
        {"4d2", 16},
        {"6d2", 64},
        {"2d3", 9},
        {"3d3", 27},
        {"4d3", 81},
        {"2d4", 16},
        {"3d4", 64},
        {"2d6", 36},
        {"d4", 4},
        {"(<times>) d2", 8},
        {"(<times>) d2", 8},
        {"(<times>) d3", 27},
        {"(<times>) d4", 64},
        {"(n + 1) d2", 16},
        {"(d2) d3", 12},
        {"(2) 2d2", 16},
        {"(count(2d2 where it is 2)) d3", 16},
        {"3 uneven", 27},
        {"(<times>) signed", 27},
        {"2d3 rerolling 1 once", 25},
        {"(<times>) d2 rerolling under need once", 40},
        {"2 uneven rerolling where flag or it is 4 once", 40},
        {"2d2 exploding once as extra dice", 9},
        {"(<times>) d2 exploding up to 2 times as one die", 64},
        {"2d2 exploding on at least need up to n times as extra dice", 50},
        {"2d2 rerolling 1 once exploding on 2 once as extra dice", 25}}},
      {"face test",
       {{"it is <1-3>"},
        {"it is <2-3> or more"},
        {"it is at least need"},
        {"it is under need"},
        {"it is n"},
        {"it is odd"},
        {"it is one of (1, 3)"},
        {"it + best is over 3"},
        {"worth(it) is over 2"},
        {"it is over <=die>"},
        {"(flag or it is 2)"},
        {"it is (<=pool>.highest otherwise 0)"}}},
      {"keep", {{"1"}, {"2"}, {"2"}, {"3"}, {"n"}, {"need"}}},
      {"faces", {{"<throw>"}, {"<=pool>"}, {"<=pool>"}, {"<=pool>"}}},
      {"list",
       {{"<faces>"},
        {"<faces>"},
        {"<faces>"},
        {"(<faces> where <face test>)"},
        {"(<faces> where <face test>)"},
        {"(highest <keep> of <faces>)"},
        {"(lowest <keep> of <faces>)"},
        {"(highest <keep> of (<faces> where <face test>))"},
        {"(lowest 1 of highest 2 of <faces>)"},
        {"(<faces> in order of highest it)"},
        {"(<faces> in order of lowest worth(it))"},
        {"(first 2 (<faces>))"}}},
  };
}

PoolPhrases dice_phrases() {
  return {
      {"dice number",
       {{"count(<list> where <face test>)"},
        {"count(<list> where <face test>)"},
        {"count(<list>)"},
        {"(<faces>)"},
        {"(total it among <list>)"},
        {"(total worth(it) among <list>)"},
        {"(total it * it among <list>)"},
        {"((highest it among <list>) otherwise 0)"},
        {"((lowest it among <list>) otherwise 9)"},
        {"(highest <keep> of <list>)"},
        {"(lowest <keep> of <list>)"},
        {"(highest of <list>)"},
        {"((first (<list>)) otherwise 0)"},
        {"((die <1-3> of <list>) otherwise 0)"},
        {"(<=pool>.first otherwise 0)"},
        {"(<=pool>.lowest otherwise 0)"},
        {"count(<=pool> with highest it)"},
        {"count(d66 where <face test>)", 36},
        {"((<faces> in order of highest it).second otherwise 0)"},
        {"(total count(<=pool> where it is n) among <list>)"},
        {"(total (if it is at least need then 2 else -1) among <list>)"},
        {"(total count(<=pool> where it is over size) among Unit)"},
        {"count(<=pool> rerolling 1 once where it is 2)", 16},
        {"count(<list> where d2 is 1)", 16},
        {"count((<times>) symbols where it is shield)", 27},
        {"<=die>"},
        {"d3", 3}}},
      {"dice test",
       {{"(any <list> where <face test>)"},
        {"(no <list> where <face test>)"},
        {"(all <list> are at least need)"},
        {"(<list> contains <1-3>)"},
        {"(count(<list> where <face test>) is at least <1-2>)"},
        {"<=pool>.doubles"},
        {"(<=die> is at least need)"},
        {"(d3 is at least need)", 3}}},
      {"hit",
       {{"d2 is 2", 2},
        {"d3 is at least need", 3},
        {"d3 is at least need", 3},
        {"uneven is over n", 3},
        {"chance 1 in 3", 3},
        {"2d2 is 3", 4},
        {"d2 is 2 and d2 is 1", 3},
        {"d3 is over sum", 3},
        {"flag or d2 is 1", 2}}},
      {"use of die",
       {{"sum += <=die>"},
        {"best = min(max(best, <=die>), 9)"},
        {"if <=die> is at least need {\n<note>\n}"},
        {"if <=die> is 1 {\n<note>\n} else {\n<note>\n}"},
        {"if <=die> is 2 {\nsum += 1\n}\nif <=die> is 2 or more {\nother += 1\n}"},
        {"sum = (remainder of sum / 50) * 2 + <=die>"},
        {"best = min(max(<=die>, 0), 9)"},
        {"if <=die> is over best {\nbest = min(<=die>, 9)\nsum += 1\n}"},
        {"if <=die> is <1-2> { leave the loop }\n<note>"},
        {"<note>\nif sum is over 1 { leave the loop }"}}},
      {"risky use of die", {{"tight += <=die>"}, {"tight += <=die> - 2"}}},
      {"dice do",
       {{"sum += <dice number>"},
        {"other += max(<dice number>, 0)"},
        {"n = min(count(<list> where <face test>), 3)\nsum += count((n) d2 where it is 2)", 8},
        {"if yes {\nlet <+pool> = <throw>\nsum += <dice number>\n}"},
        {"if yes {\nlet <+pool> = <throw>\nsum += <dice number>\nother += max(<dice number>, "
         "0)\n}"},
        {"if yes {\nlet <+pool> = <throw>\n<do>\n<do>\n}"},
        {"if yes {\nlet <+pool> = <throw>\nlet <+pool> = <throw>\n<do>\n<do>\n}"},
        {"if yes {\nlet <+pool> = highest <keep> of <faces>\n<do>\nsum += <=pool>\n}"},
        {"if yes {\nlet <+pool> = <throw>\nneed = min(max(<number>, 1), 4)\n"
         "sum += count(<=pool> where it is at least need)\n}"},
        {"if yes {\nlet <+pool> = <throw>\nfor <+die> in 1 to 3 {\n"
         "best = min(max(best, count(<=pool> where it is <=die>)), 9)\n}\n}"},
        {"for <+die> in <list> {\n<use of die>\n}"},
        {"for <+die> in <list> {\n<use of die>\n}"},
        {"for <+die> in <list> where sum is under 3 {\n<use of die>\n}"},
        {"for <+die> in <=pool> {\n<do>\n}", 1, 4},
        {"for <+die> in <=pool> {\nsum += count(<=pool> where it is over <=die>)\n}"},
        {"if yes {\nlet <+pool> = <faces> where <face test>\nsum += count(<=pool>)\n<note>\n"
         "other += count(<=pool> where <face test>)\n}"},
        {"for blow and parry in <list> against <list> {\n"
         "if blow is over parry {\n<note>\n} else {\n<note>\n}\n}"},
        {"repeat <times> times {\nif <hit> {\n<note>\n}\n}", 1, 3},
        {"repeat <times> times {\nif <hit> {\n<note>\n} else {\n<note>\n}\n}", 1, 3},
        {"repeat 5 times {\nif <hit> {\n<note>\n}\n}", 1, 5},
        {"repeat <times> times {\nlet <+die> = d3\n<use of die>\n}", 27},
        {"repeat up to 4 times until flag {\nif <hit> {\n<note>\n}\n}", 1, 4},
        {"for <+unit> in Unit {\n<=unit>.hits = count((<=unit>.size) d2 where <face test>)\n}", 16},
        {"if yes {\nlet fire = count((Red.troops) d2 where it is 2)\n"
         "Red.troops = max(Red.troops - count((Blue.troops) d2 where it is 2), 0)\n"
         "Blue.troops = max(Blue.troops - fire, 0)\n}",
         40}}},
  };
}

PoolPhrases card_phrases() {
  return {
      {"cards measures", {{kDeckDeclarations}}},
      {"when empty",
       {{", when empty shuffle in discards"},
        {", when empty shuffle in discards"},
        {", when empty draw nothing"}}},
      {"risky when empty", {{""}}},
      {"copies", {{"1"}, {"2"}, {"3"}, {"4"}, {"17"}}},
      {"pick", {{"first"}, {"random"}, {"first where it is not black"}}},
      {"suit", {{"clubs"}, {"hearts"}}},
      {"colour", {{"black"}, {"green"}, {"red"}, {"red"}}},
      {"pile", {{"<side>.hand"}, {"<side>.hand"}, {"pack"}, {"pack.discards"}}},
      {"stack", {{"tray"}, {"tray"}, {"fate"}, {"fate.discards"}}},
      {"card test",
       {{"suit is hearts"},
        {"value is at least need"},
        {"value is <1-3>"},
        {"used is 0"},
        {"it is Ace"},
        {"it is not held"},
        {"value is over <=card>.value"}}},
      {"use of card",
       {{"sum += <=card>.value"},
        {"sum += <=card>.value + <=card>.used"},
        {"if <=card>.suit is hearts {\n<note>\n}"},
        {"if <=card>.value is at least need {\n<note>\n}"},
        {"if <=card> is King {\n<note>\n}"},
        {"if <=card> is held {\n<note>\n}\nheld = <=card>"},
        {"if <=card>.value is over (total value among held) { held = <=card> }"},
        {"held = <=card>"},
        {"<=card>.used = min(<=card>.used + 1, 3)"},
        {"if <=card> is Ace { flag = yes } else { <=card>.used = min(<=card>.used + 1, 3) }"},
        {"if <=card>.used is 0 { sum += 1 }\n<=card>.used = 1"},
        {"best = max(best, <=card>.value)"},
        {"sum += worth(<=card>.value)"},
        {"if <=card>.value is 2 { discard all from tray where value is under 3 }"},
        {"if <=turn> is 1 {\nafter 1 turn, at most 30 pending { sum += <=card>.value }\n}"},
        {"sum = (remainder of sum / 50) * 2 + <=card>.value"},
        {"if <=card>.value is 3 { shuffle fate.discards into fate }"}}},
      {"risky use of card", {{"<=card>.used += 2"}, {"tight += <=card>.value"}}},
      {"cards number",
       {{"count(<pile> where it is <colour>)"},
        {"count(<pile>)"},
        {"count(<stack> where <card test>)"},
        {"(total value among <stack>)"},
        {"(total used among <stack>)"},
        {"((highest value among <stack>) otherwise 0)"},
        {"(total value among first <stack>)"},
        {"(total value among first 2 (<stack> in order of lowest value))"},
        {"(total value among held)"},
        {"(total it among cup)"},
        {"(highest 2 of cup)"},
        {"count(<stack> with highest value)"},
        {"count(first 2 (<pile>) where it is <colour>)"},
        {"count((first 2 (<pile>)) where it is <colour>)"},
        {"count((highest 2 of <pile>) where it is <colour>)"},
        {"count(<side>.orders where it is go)"},
        {"<=card>.value"},
        {"(total value among random <stack>)", 4},
        {"(total value among random 2 (<stack>))", 12},
        {"(total value among draw from fate)", 4},
        {"((draw from chits) otherwise 0)", 4}}},
      {"cards test",
       {{"(<pile> holds <1-2> <colour>)"},
        {"(<pile> holds <1-3> cards)"},
        {"(<pile> is empty)"},
        {"(any <stack> where <card test>)"},
        {"(<stack> contains Queen)"},
        {"((first <pile>) is <colour>)"},
        {"(shown is <colour>)"},
        {"(held is King)"},
        {"((highest it among <pile>) is green)"},
        {"(any <pile> where it is shown)"},
        {"((random <pile>) is <colour>)", 3},
        {"((draw from pack) is <colour>)", 3},
        {"((draw from pack) is (draw from pack))", 9},
        {"((draw from <side>.orders) is go)", 2}}},
      {"deal",
       {{"draw 1 from pack into <side>.hand", 3},
        {"draw 2 from pack into <side>.hand", 9},
        {"draw 3 from pack into <side>.hand", 20},
        {"draw n from pack into <side>.hand", 20},
        {"draw 2 from fate into tray", 14},
        {"draw 3 from fate into tray", 40},
        {"draw n from fate into fate.discards", 40},
        {"draw 2 from chits into cup", 14},
        {"draw d2 from pack into <side>.hand", 12},
        {"for player in Side { draw 2 from pack into player.hand }", 80},
        {"if Red.hand holds 1 card { draw 1 from Red.hand into Blue.hand }", 2}}},
      {"tidy",
       {{"discard all from <side>.hand"},
        {"discard all from <side>.hand where it is <colour>"},
        {"discard all from tray where <card test>"},
        {"discard all from cup where it is under 2"},
        {"if Red.hand holds 1 red { discard 1 red from Red.hand }"},
        {"if Red.hand holds 2 cards { move 1 from Red.hand into Blue.hand }"},
        {"if tray holds 2 cards { move 2 from tray into fate }"},
        {"if pack holds 1 card { move 1 from pack into <side>.hand }"},
        {"move all from pack.discards where it is not black into <side>.hand"},
        {"shuffle pack.discards into pack"},
        {"shuffle <side>.hand into pack"},
        {"shuffle tray into fate"},
        {"shuffle fate.discards into fate"},
        {"shuffle <side>.orders.discards into <side>.orders"}}},
      {"risky tidy", {{"discard 1 <colour> from <side>.hand"}, {"move 2 from tray into fate"}}},
      {"cards do",
       {{"<deal>"},
        {"<tidy>"},
        {"<deal>\nsum += <cards number>"},
        {"<deal>\nif <cards test> {\n<note>\n}\n<tidy>"},
        {"<deal>\n<tidy>\n<deal>"},
        {"<deal>\n<do>\n<tidy>"},
        {"shown = draw from pack", 3},
        {"held = draw from fate", 4},
        {"held = random <stack>", 4},
        {"<deal>\nshown = Red chooses played from Red.hand\n"
         "discard all from Red.hand where it is shown",
         3},
        {"held = first <stack> with highest value"},
        {"for <+card> in draw from fate {\n<use of card>\n<do>\n}", 4},
        {"repeat <times> times {\nfor <+card> in draw from fate {\n<use of card>\n}\n}", 40},
        {"repeat <times> times {\nif (draw from pack) is <colour> {\n<note>\n}\n}", 20},
        {"repeat 5 times {\nif (draw from pack) is <colour> {\n<note>\n}\n}", 100},
        {"repeat up to 4 times until flag {\nfor <+card> in draw from fate {\n<use of card>\n}\n}\n"
         "shuffle fate.discards into fate",
         100},
        {"repeat 3 times {\nif (draw from pack) is red { leave the loop }\n<note>\n}", 12},
        {"for <+rival> in draw from fate {\nfor <+card> in draw from fate {\n"
         "if <=card>.value is over <=rival>.value {\n<note>\n}\n"
         "if <=card> is <=rival> { other += 1 }\n}\n}",
         14},
        {"draw 2 from fate into tray\nfor <+card> in <stack> {\n<use of card>\n}", 14},
        {"for <+card> in <stack> where <card test> {\n<use of card>\n}"},
        {"<deal>\nfor colour in <pile> {\nif colour is <colour> {\n<note>\n} else {\n<note>\n}\n}"},
        {"repeat <times> times {\nlet <+card> = draw from fate\n<use of card>\n}", 40},
        {"for player in Side {\nif (draw from player.orders) is go {\n<note>\n}\n}", 4}}},
  };
}

}  // namespace

const PoolPhrases& pool_phrases() {
  static const PoolPhrases all = [] {
    PoolPhrases phrases = common_phrases();
    phrases.merge(throw_phrases());
    phrases.merge(dice_phrases());
    phrases.merge(card_phrases());
    return phrases;
  }();
  return all;
}

}  // namespace muster::testing
