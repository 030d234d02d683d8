// Rules at the limits of docs/limits.md, or just past them.
//
// Each has a `name`, and either the `text()` of one file or `files()` by name, of which a.rules is
// compiled. One that is to be refused has words of its `refusal`. The tests leave out what `isSlow`.

export function filesOf(extreme) {
  return extreme.files?.() ?? { "a.rules": extreme.text() };
}

function lines(count, write) {
  return Array.from({ length: count }, (_, at) => `${write(at, at + 1)}\n`).join("");
}

/** A scenario with one rule, which can read the roll `m` and set the measure `n`. */
function scenario(body, more = "", turns = 2) {
  return `sides Red, Blue
play ${turns} turns
track n: number = 0
track m: 0 to 6 = 0
measure n = n
rule rolling { m = d6 }
rule working {
${body}
}
test "it starts" { after setup expect n is 0 }
${more}`;
}

function roster(count) {
  return `kind U { h: 0 to 9 = 0 }\nroster U\n| id |\n${lines(count, (at) => `| u${at} |`)}`;
}

/** Definitions from `x0` on, each written in terms of the next. */
function definitions(count, write, last = "m") {
  return `${lines(count, (at, next) => `define x${at} = ${write(`x${next}`, at)}`)}define x${count} = ${last}\n`;
}

function actions(count, write, more = "") {
  const chain = lines(count, (at, next) => `action a${at} {\n${write(`a${next}`, at)}\n}`);
  return scenario("a0", `${chain}action a${count} { n = d6 }\n${more}`);
}

function events(count, write) {
  const chain = lines(
    count,
    (at, next) => `event e${at}\nrule r${at} when e${at} {\n${write(`report e${next}`, at)}\n}`,
  );
  return scenario("report e0", `${chain}event e${count}\nrule z when e${count} { n = d6 }`);
}

/** The definition `twice${doublings}` does 2 to that power of the step. */
function doubled(doublings, type, step) {
  const twice = (at, next) => `define twice${next}(v: ${type}) = twice${at}(twice${at}(v))`;
  return `define twice0(v: ${type}) = ${step}\n${lines(doublings, twice)}`;
}

const manyTests = Array(90).fill("m is over 1").join(" and ");

const deep = [
  {
    name: "397 definitions",
    text: () =>
      scenario(
        "n = x0",
        definitions(397, (next) => next),
      ),
  },
  {
    name: "398 definitions",
    refusal: "nested more than 400 deep",
    text: () =>
      scenario(
        "n = x0",
        definitions(398, (next) => next),
      ),
  },
  {
    name: "198 totals inside each other",
    text: () => scenario("n = x0", roster(1) + definitions(198, (next) => `total ${next} among U`)),
  },
  {
    name: "198 lists, each made from the next",
    text: () =>
      scenario(
        "n = count(x0)",
        roster(2) + definitions(198, (next) => `${next} where h is 0`, "U"),
      ),
  },
  {
    name: "a list that is sorted 60 times",
    text: () =>
      scenario(
        "for u in x0 { n += 1 }",
        roster(2) + definitions(60, (next) => `${next} in order of highest h`, "U"),
      ),
  },
  {
    name: "397 settings",
    text: () =>
      scenario(
        "n = s0",
        `${lines(397, (at, next) => `setting s${at} = s${next}`)}setting s397 = 3`,
      ),
  },
  {
    name: "399 fields",
    text: () =>
      scenario(
        "n = u0.f0",
        `${roster(1)}${lines(399, (at, next) => `each U has f${at} = f${next}`)}each U has f399 = 3`,
      ),
  },
  {
    name: "397 types",
    text: () =>
      scenario(
        "n = q",
        `track q: T0 = 1\n${lines(397, (at, next) => `type T${at} = T${next}`)}type T397 = 1 to 3`,
      ),
  },
  {
    name: "290 tables",
    isSlow: true,
    text: () =>
      scenario(
        "n = t0(m)",
        lines(
          290,
          (at, next) =>
            `table t${at} by k: 0 to 9, giving number\n| k | v |\n| 0-9 | {t${next}(k)} |`,
        ) + "define t290(k: number) = k",
      ),
  },
  { name: "397 actions", text: () => actions(397, (next) => next) },
  {
    name: "198 loops",
    text: () => actions(198, (next) => `for u in U where h is 0 { ${next} }`, roster(1)),
  },
  { name: "198 delays", text: () => actions(198, (next) => `after 1 turn { ${next} }`) },
  { name: "397 events", text: () => events(397, (next) => next) },
  {
    name: "198 events under conditions",
    isSlow: true,
    text: () => events(198, (next) => `if m is over 1 { ${next} }`),
  },
  {
    name: "9,000 tests inside each other",
    text: () => actions(100, (next) => `if ${manyTests} { ${next} }`),
  },
  {
    name: "390 ways to end at once",
    text: () => scenario(lines(390, () => "if d6 is 6 { end the game at once }") + "n = m"),
  },
  { name: "398 minus signs", text: () => scenario(`n = ${"- ".repeat(398)}m`) },
  {
    name: "497 minus signs",
    refusal: "nested more than 400 deep",
    text: () => scenario(`n = ${"- ".repeat(497)}m`),
  },
  { name: "248 fallbacks", text: () => scenario(`n = ${"none otherwise ".repeat(248)}m`) },
  {
    name: "163 questions about a list",
    text: () => scenario(`if ${"any U where ".repeat(163)}m is 1 { n = 1 }`, roster(1)),
  },
  {
    name: "a tangle of rolls",
    refusal: "too tangled",
    text: () => scenario(`n = ${"roll ".repeat(400)}d6`),
  },
  {
    name: "50 files that build on each other",
    files: () => ({
      "a.rules": `import "f1"\n${scenario("n = z")}`,
      ...Object.fromEntries(
        Array.from({ length: 49 }, (_, at) => [`f${at + 1}.rules`, `import "f${at + 2}"`]),
      ),
      "f50.rules": `define z = ${"(".repeat(40)}${"- ".repeat(390)}m${")".repeat(40)}`,
    }),
  },
  {
    name: "a unit that is found in 4,096 hops",
    text: () =>
      scenario(
        "let u = twice12(random U)\nu.h = m\nn = A.h",
        `kind U { h: 0 to 9 = 0, next: U }\nU A { next = B }\nU B { next = A }\n${doubled(12, "U", "v.next")}`,
      ),
  },
  {
    name: "a roll with 4,096 modifiers",
    text: () =>
      scenario(
        "n = roll on t",
        `table t, rolling twice12(d6)\n| roll | v |\n| 0+ | 1 |\n${doubled(12, "number", "v + 1")}`,
      ),
  },
];

const wide = [
  {
    name: "two dice of 65,536 faces",
    text: () =>
      scenario("n = roll on t", "table t, rolling d65536 + d65536\n| roll | v |\n| 2+ | 1 |"),
  },
  {
    name: "room for 2 to the power of 32",
    refusal: "50,000 lines",
    text: () => `sides ${Array.from({ length: 32 }, (_, at) => `S${at}`).join(", ")}
kind U { side: Side }
room for 134217728 more U of each side`,
  },
  {
    name: "fractions of 4,000 digits",
    text: () => scenario("if d7 is 1 { n = 1 - n }", "", 5000),
  },
  {
    name: "100 dice of 65,536 faces",
    isSlow: true,
    text: () => scenario("n = 100d65536"),
  },
  {
    name: "a solver that gives up",
    isSlow: true,
    text: () =>
      scenario(
        "for u in U { u.h = min(u.h + d2 - 1, 9) }\nfor u in U { n = remainder of (n * 7 + u.h) / 999983 }",
        roster(40),
        9,
      ),
  },
  {
    name: "50,000 lines of a roster",
    isSlow: true,
    text: () => scenario("for u in U { u.h = d6 }", `measure h of U = h\n${roster(49_998)}`),
  },
  {
    name: "100,000 turns",
    isSlow: true,
    text: () => scenario("n = m", "measure each_roll = m each turn", 100_000),
  },
  {
    name: "2,000,000 values of state",
    isSlow: true,
    text: () =>
      scenario("for u in U { u.h = d2 }", `measure h of U = h each turn\n${roster(1990)}`, 1000),
  },
  {
    name: "a deck of 1,000,000 cards and 10,000 numbers",
    isSlow: true,
    text: () => scenario("n = draw from chits", "deck chits { 1 to 10000: 100 }"),
  },
  {
    name: "a table of 20,000 cells",
    isSlow: true,
    text: () =>
      scenario(
        "n = t(d1999).a",
        `table t by k\n| k | ${[..."abcdefghi"].join(" | ")} |\n` +
          lines(1999, (_, row) => `| ${row} ${`| ${row % 7} `.repeat(9)}|`),
      ),
  },
  {
    name: "8 MB of text",
    isSlow: true,
    text: () =>
      scenario(
        "n = m",
        lines(8000, () => `# ${"w".repeat(1000)}`),
      ),
  },
  {
    name: "2,000 declarations",
    isSlow: true,
    text: () =>
      scenario(
        "n = m",
        lines(1990, (at) => `measure v${at} = m + ${at}`),
      ),
  },
  {
    name: "too many parts",
    isSlow: true,
    refusal: "the rules come to more than",
    text: () =>
      scenario(
        "n = x0",
        definitions(60, (next) => `max(${next}, ${next})`),
      ),
  },
];

export const extremes = [...deep, ...wide];
