// The sentences of Muster. docs/language.md says what they mean.
//
// The parser is given one declaration at a time, so that a mistake in one hides none in the next.
// Line breaks that do not end a statement have already been taken out.
parser grammar MusterParser;

options { tokenVocab = MusterLexer; }
// The build writes this, from the lexer's keywords. It has `connective` and `noun`.
import MusterNames;

wholeDeclaration: (heading | test | declaration) EOF;
wholeExpression: expression EOF;
wholePolicy: policyAnswer EOF;

// ---- Files

heading
  : MUSTER NUMBER                                                              # version
  | RULESET STRING (EXTENDS use)?                                              # rulesetHeading
  | MOD STRING (FOR use)? (COMMA? AFTER STRING (COMMA STRING)*)?               # modHeading
  | IMPORT use                                                                 # importHeading
  ;
use: STRING (WITH label AS label (COMMA label AS label)*)?;
label: name | STRING;

declaration: CHANGE? definition | edit;

// ---- Definitions

definition
  : SIDES names                                                                # sides
  | PHASES (FOR EACH SIDE | IN EACH PLAYER TURN)? COLON names                  # phases
  | PLAY (AT MOST)? count=primary GAME? turn (FROM from=statedMoment)?         # playTurns
  | PLAY (FROM from=statedMoment (TO to=statedMoment)? | TO to=statedMoment)   # playTimes
  | (TURNS | ROUNDS) LAST turnLength (COMMA turnLength)*                       # turnLengths
  | SETTING name (COLON type)? EQUALS expression (COMMA ASSUMED text)?         # setting
  | ASSUMED (name COLON)? text                                                 # assumedNote
  | BRIEFING title=name? (FOR audience=name)? COLON text                       # briefing
  | UNIT names                                                                 # unit
  | RATE postfix EQUALS postfix                                                # rate
  | TYPE name EQUALS type                                                      # typeAlias
  | DICE_WORD name EQUALS faces (COMMA faces)*                                 # customDice
  | KIND name fields?                                                          # kind
  | EACH name HAS (field | fields)                                             # moreFields
  | (TRACK | FACT) storage                                                     # track
  | ROSTER name (OF name)? (FROM STRING | TABLE_ROW+)                          # roster
  | ROOM FOR primary MORE_WORD name (OF EACH SIDE)?                            # room
  | DECK name (FOR EACH SIDE)?
      (OPEN_BRACE NEWLINE? card (separator card)* NEWLINE? CLOSE_BRACE | OF kind=name (FOR EACH SIDE)?)
      (COMMA WHEN EMPTY (SHUFFLE IN refill=name | DRAW NOTHING))?              # deck
  | EVENT phrase parameters? (COMMA raised=phrase)?                            # event
  | TABLE name (BY key (AND key)?)? (COMMA (ROLLING sum | NEEDING sum | FIRST MATCH))?
      (COMMA GIVING result (AND result)*)? (COMMA? FROM STRING | TABLE_ROW+)   # table
  | DEFINE name parameters? EQUALS expression                                  # function
  | ACTION name parameters? block                                              # action
  | RULE name (placement (COMMA? timing)? | timing (COMMA? placement)?)?
      (COMMA PART OF group=name)? (IF expression)? block                       # playRule
  | (FOR side=name COLON)? (START | STOP) target=name trigger                  # gate
  | POLICY name COLON policyAnswer (COMMA asking=name text)?                   # policy
  | MEASURE name (OF name)? EQUALS
      ((FIRST | tally=name OF) turn WHEN expression | expression (EACH turn)?) # measure
  | REQUIRE name (FOR subject=name)? (IN phase=name)? COLON expression COMMA ELSE text # requirement
  | ASSUME name (IN name)? block                                               # assumedRule
  | ASSUME occurrence                                                          # assumption
  | entity                                                                     # oneEntity
  ;

turn: TURN | TURNS | ROUND | ROUNDS;
turnLength: postfix (FROM statedTime)?;
faces: sum (TO sum)?;
fields: OPEN_BRACE NEWLINE? (field (separator field)* NEWLINE?)? CLOSE_BRACE;
field: DEFINE name EQUALS expression | FACT? storage;
storage: name (COLON type (EQUALS expression)? | EQUALS expression) secrecy?;
secrecy: COMMA KNOWN ONLY TO member (IF expression)?;
card: cardName COLON sum;
cardName: name | signedNumber (TO signedNumber)?;
signedNumber: (PLUS | MINUS)? NUMBER;
key: name (COLON type)?;
result: (name COLON)? type;
parameters: OPEN_BRACKET (parameter (COMMA parameter)*)? CLOSE_BRACKET;
parameter: SUBJECT? name COLON type;
placement: (IN OPTIONAL? | BEFORE | AFTER) name | WHEN happening (OR WHEN? happening)*;
timing
  : (ON | FROM) turn sum (TO sum | ((COMMA | AND) NUMBER)+)?
  | ON THE? (FIRST | LAST) turn
  | AT statedMoment
  ;
policyAnswer: (FIRST | RANDOM) filters | expression;
entity: name (name | STRING) bindings;
bindings: OPEN_BRACE NEWLINE? (binding (separator binding)* NEWLINE?)? CLOSE_BRACE;
binding: name EQUALS expression;

occurrence: (member EQUALS sum | reported) (COMMA schedule)*;
reported: phrase (OPEN_BRACKET (binding (COMMA binding)*)? CLOSE_BRACKET)?;
schedule
  : (ON | FROM) turn sum (TO sum)?
  | AT statedMoment
  | EACH turn
  | IN name
  | WITH CHANCE likelihood
  ;
likelihood: member (PERCENT | (IN | SLASH) member);

type: OPTIONAL? baseType (OR name)*;
baseType
  : YES OR NO
  | ONE OF OPEN_BRACKET word (COMMA word)* CLOSE_BRACKET
  | name OF name
  | sum TO sum
  | name
  ;
// A result such as D2 looks like dice.
word: name | DICE;

// ---- Changes to what a file builds on

edit
  : SET name EQUALS expression                                                 # setSetting
  | PHASE name (BEFORE | AFTER) name                                           # insertPhase
  | (CHANGE | ADD TO) name TABLE_ROW+                                          # editTable
  | CHANGE DECK? name (name | STRING)? COLON amendment (COMMA amendment)*      # amend
  | REMOVE (ROW | COLUMN) (STRING | NUMBER | name) FROM name                   # removeFromTable
  | REMOVE (FOR side=name COLON)? (START | STOP) target=name                   # removeGate
  | REMOVE name (STRING | name DOT name | phrase)                              # removeNamed
  ;
amendment: (name | signedNumber) (FROM from=sum)? TO to=sum;

// ---- Tests

test: TEST STRING OPEN_BRACE NEWLINE? (testLine (NEWLINE testLine)* NEWLINE?)? CLOSE_BRACE;
testLine
  : GIVEN (ROLLS | DRAWS) (supplied (COMMA supplied)* COMMA?)? (THEN? ALWAYS always=supplied)? # givenChance
  | GIVEN ONLY entity                                                          # givenOnly
  | GIVEN NO name                                                              # givenNo
  | GIVEN declaration                                                          # givenDeclaration
  | GIVEN occurrence                                                           # givenOccurrence
  | EXPECT REFUSAL STRING                                                      # expectRefusal
  | (AFTER (turn NUMBER (IN name)? | name))? EXPECT expectation                # expect
  ;
supplied: NUMBER (PLUS NUMBER)* | name | STRING;
expectation
  : name? NOT? TOLD STRING
  | (CHANCE | MEAN) OF expression EQUALS figure (WITHIN figure)?
  | expression
  ;
figure: MINUS? NUMBER (SLASH NUMBER | PERCENT)?;

// ---- Triggers

trigger: triggerTerm ((AND | OR) triggerTerm)*;
triggerTerm
  : ON turn sum
  | AT statedMoment
  | WHEN negation
  | delay=postfix? AFTER triggerTerm
  | OPEN_BRACKET trigger CLOSE_BRACKET
  | happening
  ;
happening: phrase (WITHIN sum)? (WHERE negation)?;

// ---- Statements

block: OPEN_BRACE NEWLINE? (statement (NEWLINE statement)* NEWLINE?)? CLOSE_BRACE;
statement
  : LET name EQUALS expression                                                 # let
  | IF expression block (ELSE IF expression block)* (ELSE block)?              # branch
  | FOR (name IN | EACH) expression (UNTIL expression)? block                  # loop
  | FOR EACH? name AND name IN selection AGAINST selection (UNTIL expression)? block # pairs
  | REPEAT (UP TO)? sum TIMES (UNTIL expression)? block                        # repeat
  | (DEPENDING ON expression | roll) OPEN_BRACE NEWLINE? arm (NEWLINE arm)* NEWLINE? CLOSE_BRACE # match
  | TELL (EVERYONE | member) text                                              # tell
  | SECRETLY (FOR member)? block                                               # inSecret
  | REVEAL member (COMMA member)*                                              # reveal
  | DRAW sum? FROM member INTO member                                          # drawCards
  | SHUFFLE member INTO member                                                 # shuffle
  | (MOVE | DISCARD) (ALL name? | sum) FROM selection (INTO member)?           # moveCards
  | REPORT reported                                                            # report
  | AFTER postfix (OF member)? (IN name)? (COMMA AT MOST primary PENDING)? block # later
  | REQUIRE expression COMMA ELSE text                                         # demand
  | END THE GAME (AT ONCE)?                                                    # endGame
  | (LEAVE | STOP) THE? LOOP                                                   # leave
  | NOTHING                                                                    # nothing
  | member MOVES FIRST                                                         # movesFirst
  | member (EQUALS | PLUS_EQUALS | MINUS_EQUALS) expression                    # assign
  | (creation | name arguments?)                                               # perform
  ;

// The results before the colon are read like a table cell.
arm: results COLON (block | statement);
results: ~(COLON | NEWLINE | OPEN_BRACE | CLOSE_BRACE)+;

// ---- Expressions, from the loosest to the tightest

expression
  : IF expression THEN expression ELSE expression                              # conditional
  | (name IN)?? logic (TO sum)? filters (OTHERWISE expression)?                # plain
  ;
// `Unit in order of` could name a member Unit, and so a name is the second choice.
selection: (name IN)?? sum (TO sum)? filters;
filters: (WHERE logic)? (WITH best=ranking)? (IN ORDER OF order=ranking (WHERE logic)?)?;
ranking: (HIGHEST | LOWEST) sum;

logic: negation ((AND | OR) negation)*;
// A keyword can be a name, so where two ways fit, the one that reads it as a name comes first.
negation: NOT negation | (ANY | NO) selection | choice | survey | comparison | chance;
survey: (ALL selection ARE | (ANY | NO) sum (IS | ARE)) NOT? pattern;
chance: CHANCE likelihood | NUMBER (PERCENT | IN NUMBER) CHANCE;
choice
  : member SECRETLY? CHOOSES ((UP TO)? amount)? name (FROM selection)?
  | member MAY SECRETLY? CHOOSE name FROM selection
  ;
comparison
  : sum
      ( IS NOT? pattern
      | (ORDERING | HOLDS | CONTAINS | DOES NOT CONTAIN) sum
      | AGAINST sum (SHIFTED BY shift=sum)?
      | SHIFTED BY shift=sum
      )?
  ;
pattern
  : (AT LEAST | AT MOST | UP TO | OVER | UNDER | WITHIN | IN) sum
  | sum (TO sum | OR (MORE_WORD | LESS) | PLUS | MINUS)?
  ;
sum: product ((PLUS | MINUS) product)*;
product: unary ((STAR | SLASH | MOD) unary)* (ROUNDED (UP | DOWN | (TO THE?)? NEAREST))?;
unary
  : MINUS unary                                                                # minus
  | ONE OF (OPEN_BRACKET sum (COMMA sum)* CLOSE_BRACKET | sum (COMMA sum)*)    # oneOf
  | THE? how=(LOWEST | HIGHEST | TOTAL) sum AMONG selection                    # aggregate
  | THE? how=(RANDOM | FIRST) selection                                        # pick
  | THE? REMAINDER OF unary SLASH unary                                        # remainder
  | THE name OF sum AND sum                                                    # extreme
  | THE? how=(LOWEST | HIGHEST) member? OF unary                               # best
  | DIE member OF unary                                                        # nth
  | DRAW FROM member                                                           # drawCard
  | roll                                                                       # rolled
  | creation                                                                   # created
  | postfix (OF member | EXCEPT primary (TO primary)?)?                        # operand
  | THE? how=(RANDOM | FIRST) (NUMBER | OPEN_BRACKET expression CLOSE_BRACKET) selection # few
  | THE? how=(NEXT | PREVIOUS) (AFTER | BEFORE)? member                        # neighbour
  ;
// Two ways that both started with the dice would take time that doubles with each roll inside them.
roll
  : ROLL ON name arguments? (MODIFIED BY modifier=sum)?
  | ROLL dice=sum (ON name arguments? (MODIFIED BY modifier=sum)?)?
  ;
again
  : REROLLING (chosenFaces | WHERE logic) ONCE
  | EXPLODING (ON chosenFaces | WHERE logic)? (ONCE | UP TO sum TIMES) (AS (ONE DIE | EXTRA DICE_WORD))?
  ;
chosenFaces: someFaces ((COMMA | OR | AND) someFaces)*;
someFaces: pattern | ORDERING sum;
creation: NEW name (OF member)? bindings;
// In `d6 rerolling where it is 1 once`, neither word is a unit.
postfix: moment | member (again+ | (noun | DICE) again*)?;
member: primary (DOT part)*;
part: name | FROM | TO;
primary
  : NUMBER | INCHES | DICE | YES | NO | NONE | text
  | THIS name
  | name arguments?
  | OPEN_BRACKET expression CLOSE_BRACKET
  ;
amount: NUMBER | name | OPEN_BRACKET expression CLOSE_BRACKET;
arguments: OPEN_BRACKET (expression (COMMA expression)*)? CLOSE_BRACKET;

moment: clockTime (COMMA date)? | NUMBER MONTH NUMBER | MONTH NUMBER (COMMA NUMBER)?;
clockTime: CLOCK (MERIDIEM | NOON)? | NUMBER (MERIDIEM | NOON) | NOON;
date: (NUMBER WORD? MONTH | MONTH NUMBER) (COMMA? NUMBER)? | DAY NUMBER;
// Where only a time can stand, 0600 is one, and so is a date alone.
statedMoment: date ((COMMA | AT) statedTime)? | statedTime (COMMA? date)?;
statedTime: clockTime | NUMBER WORD?;
text: STRING+;

// ---- Names

separator: COMMA | NEWLINE;
names: name (COMMA name)*;
phrase: (name | IS | NO | NOT | OF | TO | FROM)+;
name: noun | connective;
