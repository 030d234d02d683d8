// The words of Muster. Every character lands in some token, so that all errors come from one place.
//
// A keyword is written here and nowhere else. The build reads the sections below, and makes the
// parser's `connective` of the second and its `noun` of the third.
lexer grammar MusterLexer;

// Reserved words, which cannot be names.
AND: 'and';
ANY: 'any';
ELSE: 'else';
FOR: 'for';
FROM: 'from';
IF: 'if';
IN: 'in';
IS: 'is';
NO: 'no';
NONE: 'none';
NOT: 'not';
OF: 'of';
OR: 'or';
THEN: 'then';
THIS: 'this';
TO: 'to';
WHERE: 'where';
WITH: 'with';
WITHIN: 'within';
YES: 'yes';

// Words that can follow a value. They can be names, but not units or cards that follow a count.
AFTER: 'after';
AMONG: 'among';
AS: 'as';
AT: 'at';
BEFORE: 'before';
BY: 'by';
CHOOSES: 'chooses';
DOWN: 'down';
EACH: 'each';
EXCEPT: 'except';
HOLDS: 'holds';
INTO: 'into';
MAY: 'may';
MODIFIED: 'modified';
MOVES: 'moves';
ON: 'on';
OTHERWISE: 'otherwise';
ROUNDED: 'rounded';
SECRETLY: 'secretly';
TIMES: 'times';
UNTIL: 'until';
UP: 'up';

// Words that are keywords only where the grammar looks for them.
ACTION: 'action';
ADD: 'add';
AGAINST: 'against';
ALL: 'all';
ALWAYS: 'always';
ARE: 'are';
ASSUME: 'assume';
ASSUMED: 'assumed';
BRIEFING: 'briefing';
CHANCE: 'chance';
CHANGE: 'change';
CHOOSE: 'choose';
COLUMN: 'column';
CONTAIN: 'contain';
CONTAINS: 'contains';
DAY: 'day';
DECK: 'deck';
DEFINE: 'define';
DEPENDING: 'depending';
DICE_WORD: 'dice';
DIE: 'die';
DISCARD: 'discard';
DOES: 'does';
DRAW: 'draw';
DRAWS: 'draws';
EMPTY: 'empty';
END: 'end';
EVENT: 'event';
EVERYONE: 'everyone';
EXPECT: 'expect';
EXPLODING: 'exploding';
EXTENDS: 'extends';
EXTRA: 'extra';
FACT: 'fact';
FIRST: 'first';
GAME: 'game';
GIVEN: 'given';
GIVING: 'giving';
HAS: 'has';
HIGHEST: 'highest';
IMPORT: 'import';
KIND: 'kind';
KNOWN: 'known';
LAST: 'last';
LEAST: 'least';
LEAVE: 'leave';
LESS: 'less';
LET: 'let';
LOOP: 'loop';
LOWEST: 'lowest';
MATCH: 'match';
MEAN: 'mean';
MEASURE: 'measure';
MOD: 'mod';
MORE_WORD: 'more';
MOST: 'most';
MOVE: 'move';
MUSTER: 'muster';
NEAREST: 'nearest';
NEEDING: 'needing';
NEW: 'new';
NEXT: 'next';
NOTHING: 'nothing';
ONCE: 'once';
ONE: 'one';
ONLY: 'only';
OPTIONAL: 'optional';
ORDER: 'order';
OVER: 'over';
PART: 'part';
PENDING: 'pending';
PHASE: 'phase';
PHASES: 'phases';
PLAY: 'play';
PLAYER: 'player';
POLICY: 'policy';
PREVIOUS: 'previous';
RANDOM: 'random';
RATE: 'rate';
REFUSAL: 'refusal';
REMAINDER: 'remainder';
REMOVE: 'remove';
REPEAT: 'repeat';
REPORT: 'report';
REQUIRE: 'require';
REROLLING: 'rerolling';
REVEAL: 'reveal';
ROLL: 'roll';
ROLLING: 'rolling';
ROLLS: 'rolls';
ROOM: 'room';
ROSTER: 'roster';
ROUND: 'round';
ROUNDS: 'rounds';
ROW: 'row';
RULE: 'rule';
RULESET: 'ruleset';
SET: 'set';
SETTING: 'setting';
SHIFTED: 'shifted';
SHUFFLE: 'shuffle';
SIDE: 'side';
SIDES: 'sides';
START: 'start';
STOP: 'stop';
SUBJECT: 'subject';
TABLE: 'table';
TELL: 'tell';
TEST: 'test';
THE: 'the';
TOLD: 'told';
TOTAL: 'total';
TRACK: 'track';
TURN: 'turn';
TURNS: 'turns';
TYPE: 'type';
UNDER: 'under';
UNIT: 'unit';
WHEN: 'when';

MERIDIEM: [aApP] [mM];
NOON: 'noon' | 'midnight';
MONTH
  : 'Jan' 'uary'? | 'Feb' 'ruary'? | 'Mar' 'ch'? | 'Apr' 'il'? | 'May' | 'Jun' 'e'? | 'Jul' 'y'?
  | 'Aug' 'ust'? | 'Sep' ('t' 'ember'?)? | 'Oct' 'ober'? | 'Nov' 'ember'? | 'Dec' 'ember'?
  ;

DICE: DIGIT* [dD] DIGIT+;
// With its last point, p.m. cannot be the start of a field of something called p.
CLOCK
  : HOUR (':' TWO_DIGITS (':' TWO_DIGITS)? | 'h' TWO_DIGITS)
  | HOUR ([:.] TWO_DIGITS (':' TWO_DIGITS)?)? GAP? [aApP] '.' [mM] '.'
  | TWO_DIGITS TWO_DIGITS GAP? 'hrs'
  ;
INCHES: DECIMAL ["\u201D\u2033];
NUMBER: DECIMAL;
STRING: '"' ('\\' ~[\r\n] | ~["\\\r\n])* '"' | '\u201C' ('\\' ~[\r\n] | ~[\u201D\\\r\n])* '\u201D';
// Each letter, mark or digit beyond ASCII reaches the lexer as U+00AA. The whole Unicode classes
// would take ANTLR milliseconds to load, in every process.
WORD: [a-zA-Z_\u00AA] [a-zA-Z0-9_\u00AA\u200C\u200D]*;

// A table row is kept whole. Its cells are read later by their column's type, so that `3-7` and
// `6+` are never taken for arithmetic.
TABLE_ROW: '|' ~[\r\n]*;

OPEN_BRACE: '{';
CLOSE_BRACE: '}';
OPEN_BRACKET: '(';
CLOSE_BRACKET: ')';
COMMA: ',';
COLON: ':';
DOT: '.';
EQUALS: '=';
PLUS_EQUALS: '+=';
MINUS_EQUALS: '-=';
PLUS: '+';
MINUS: '-' | '\u2212';
STAR: '*' | '\u00D7';
SLASH: '/';
PERCENT: '%';
ORDERING: '<' | '<=' | '>' | '>=' | '\u2264' | '\u2265';

NEWLINE: '\r'? '\n' | '\r';
COMMENT: '#' ~[\r\n]* -> skip;
SPACE: [ \t\u00A0\u2009\u202F\u3000\uFEFF]+ -> skip;
STRAY: .;

fragment DIGIT: [0-9];
fragment TWO_DIGITS: DIGIT DIGIT;
fragment HOUR: DIGIT DIGIT?;
fragment GAP: [ \u00A0\u202F];
fragment DECIMAL: DIGIT+ ('.' DIGIT+)?;
