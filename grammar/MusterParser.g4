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
use: STRING (WITH name AS name (COMMA name AS name)*)?;

declaration: CHANGE? definition | edit;

// ---- Definitions

definition
  : SIDES names                                                                # sides
  | PHASES (FOR EACH SIDE | IN EACH PLAYER TURN)? COLON names                  # phases
  | PLAY (AT MOST)? count=primary (TURNS | TURN) (FROM from=moment)?           # playTurns
  | PLAY (FROM from=moment (TO to=moment)? | TO to=moment)                     # playTimes
  | TURNS LAST turnLength (COMMA turnLength)*                                  # turnLengths
  | SETTING name (COLON type)? EQUALS expression (COMMA ASSUMED text)?         # setting
  | ASSUMED (name COLON)? text                                                 # assumedNote
  | BRIEFING title=name? (FOR audience=name)? COLON text                       # briefing
  | UNIT names                                                                 # unit
  | RATE postfix EQUALS postfix                                                # rate
  | TYPE name EQUALS type                                                      # typeAlias
  | DICE_WORD name EQUALS sum (COMMA sum)*                                     # customDice
  | KIND name fields?                                                          # kind
  | EACH name HAS (field | fields)                                             # moreFields
  | (TRACK | FACT) storage                                                     # track
  | ROSTER name (OF name)? (FROM STRING | TABLE_ROW+)                          # roster
  | ROOM FOR primary MORE_WORD name (OF EACH SIDE)?                                 # room
  | DECK name (OPEN_BRACE NEWLINE? card (separator card)* NEWLINE? CLOSE_BRACE | OF kind=name)
      (COMMA WHEN EMPTY (SHUFFLE IN refill=name | DRAW NOTHING))?              # deck
  | EVENT phrase parameters?                                                   # event
  | TABLE name (BY key (AND key)?)? (COMMA (ROLLING sum | NEEDING sum | FIRST MATCH))?
      (COMMA? FROM STRING | TABLE_ROW+)                                        # table
  | DEFINE name parameters? EQUALS expression                                  # function
  | ACTION name parameters? block                                              # action
  | RULE name placement? (COMMA PART OF group=name)? (IF expression)? block    # playRule
  | (FOR side=name COLON)? (START | STOP) target=name trigger                  # gate
  | POLICY name COLON policyAnswer                                             # policy
  | MEASURE name (OF name)? EQUALS (FIRST TURN WHEN expression | expression (EACH TURN)?) # measure
  | REQUIRE name (FOR subject=name)? (IN phase=name)? COLON expression COMMA ELSE text # requirement
  | ASSUME name (IN name)? block                                               # assumedRule
  | ASSUME occurrence                                                          # assumption
  | entity                                                                     # oneEntity
  ;

turnLength: postfix (FROM clockTime)?;
fields: OPEN_BRACE NEWLINE? (field (separator field)* NEWLINE?)? CLOSE_BRACE;
field: DEFINE name EQUALS expression | FACT? storage;
storage: name (COLON type (EQUALS expression)? | EQUALS expression) secrecy?;
secrecy: COMMA KNOWN ONLY TO member (IF expression)?;
card: name COLON sum;
key: name (COLON type)?;
parameters: OPEN_BRACKET (parameter (COMMA parameter)*)? CLOSE_BRACKET;
parameter: SUBJECT? name COLON type;
placement: (IN | BEFORE | AFTER) name | WHEN happening;
policyAnswer: (FIRST | RANDOM) filters | expression;
entity: name (name | STRING) bindings;
bindings: OPEN_BRACE NEWLINE? (binding (separator binding)* NEWLINE?)? CLOSE_BRACE;
binding: name EQUALS expression;

occurrence: (member EQUALS sum | reported) (COMMA schedule)*;
reported: phrase (OPEN_BRACKET (binding (COMMA binding)*)? CLOSE_BRACKET)?;
schedule
  : (ON | FROM) TURN sum (TO sum)?
  | AT moment
  | EACH TURN
  | IN name
  | WITH CHANCE primary (PERCENT | (IN | SLASH) primary)
  ;

type: OPTIONAL? baseType (OR name)*;
baseType
  : YES OR NO
  | ONE OF OPEN_BRACKET names CLOSE_BRACKET
  | name OF name
  | sum TO sum
  | name
  ;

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
amendment: name (FROM from=sum)? TO to=sum;

// ---- Tests

test: TEST STRING OPEN_BRACE NEWLINE? (testLine (NEWLINE testLine)* NEWLINE?)? CLOSE_BRACE;
testLine
  : GIVEN (ROLLS | DRAWS) (supplied (COMMA supplied)* COMMA?)? (THEN? ALWAYS always=supplied)? # givenChance
  | GIVEN ONLY entity                                                          # givenOnly
  | GIVEN NO name                                                              # givenNo
  | GIVEN declaration                                                          # givenDeclaration
  | GIVEN occurrence                                                           # givenOccurrence
  | EXPECT REFUSAL STRING                                                      # expectRefusal
  | (AFTER (TURN NUMBER (IN name)? | name))? EXPECT expectation                # expect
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
  : ON TURN sum
  | AT moment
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
  | FOR name IN expression block                                               # loop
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
  | END THE GAME                                                               # endGame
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
  | (name IN)? logic (TO sum)? filters (OTHERWISE expression)?                 # plain
  ;
selection: (name IN)? sum (TO sum)? filters;
filters: (WHERE logic)? (WITH (HIGHEST | LOWEST) sum)?;

logic: negation ((AND | OR) negation)*;
negation: NOT negation | (ANY | NO) selection | choice | comparison;
choice
  : member SECRETLY? CHOOSES ((UP TO)? amount)? name (FROM selection)?
  | member MAY SECRETLY? CHOOSE name FROM selection
  ;
comparison: sum (IS NOT? pattern | ORDERING sum | HOLDS sum)?;
pattern
  : (AT LEAST | AT MOST | UP TO | OVER | UNDER | WITHIN) sum
  | sum (TO sum | OR (MORE_WORD | LESS))?
  ;
sum: product ((PLUS | MINUS) product)*;
product: unary ((STAR | SLASH) unary)* (ROUNDED (UP | DOWN))?;
unary
  : MINUS unary                                                                # minus
  | ONE OF (OPEN_BRACKET sum (COMMA sum)* CLOSE_BRACKET | sum (COMMA sum)*)    # oneOf
  | (LOWEST | HIGHEST | TOTAL) sum AMONG selection                             # aggregate
  | (RANDOM | FIRST) selection                                                 # pick
  | DRAW FROM member                                                           # drawCard
  | roll                                                                       # rolled
  | creation                                                                   # created
  | postfix (OF member | EXCEPT primary (TO primary)?)?                        # operand
  ;
// Two ways that both started with the dice would take time that doubles with each roll inside them.
roll
  : ROLL ON name arguments? (MODIFIED BY modifier=sum)?
  | ROLL dice=sum (ON name arguments? (MODIFIED BY modifier=sum)?)?
  ;
creation: NEW name (OF member)? bindings;
postfix: moment | member (noun | DICE)?;
member: primary (DOT name)*;
primary
  : NUMBER | INCHES | DICE | YES | NO | NONE | text
  | THIS name
  | name arguments?
  | OPEN_BRACKET expression CLOSE_BRACKET
  ;
amount: NUMBER | name | OPEN_BRACKET expression CLOSE_BRACKET;
arguments: OPEN_BRACKET (expression (COMMA expression)*)? CLOSE_BRACKET;

moment: clockTime (COMMA ((NUMBER MONTH | MONTH NUMBER) (COMMA? NUMBER)? | DAY NUMBER))?;
clockTime: CLOCK MERIDIEM? | NUMBER MERIDIEM | NOON;
text: STRING+;

// ---- Names

separator: COMMA | NEWLINE;
names: name (COMMA name)*;
phrase: (name | IS | NO | NOT | OF | TO | FROM)+;
name: noun | connective;
