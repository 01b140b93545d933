"""The prompt, the tokeniser and LIST."""

import random

import pytest

from colorclock.sim.machines.xl.basic import tokenised
from tests.roms.basic.rig import EOL

# Each statement as LIST writes it, in the order of the published tokens.
ATARI_STATEMENTS = """REM Any: "text"|DATA a,"b|INPUT #1;A,B$|COLOR 1|LIST "P:",1,2|ENTER A$|LET A=1
IF  NOT A THEN 10|FOR I=1 TO 2 STEP -3|NEXT I|GOTO 1|GO TO 1|GOSUB 1|TRAP 1|BYE |CONT |COM A(1,2)
CLOSE #1|CLR |DEG |DIM A$(1),B(2)|END |NEW |OPEN #1,2,3,"K:"|LOAD "D:"|SAVE "D:"|STATUS #1,A
NOTE #1,A,B|POINT #1,A,B|XIO 1,#2,3,4,"S:"|ON A GOSUB 1,2|POKE 1,2|PRINT #1,A;B$,|RAD |READ A,B$
RESTORE 1|RETURN |RUN "D:"|STOP |POP |? ;|GET #1,A|PUT #1,A|GRAPHICS 1|PLOT 1,2|POSITION 1,2|DOS
DRAWTO 1,2|SETCOLOR 1,2,3|LOCATE 1,2,A|SOUND 1,2,3,4|LPRINT A|CSAVE |CLOAD |A$(1,2)=B$"""
TURBO_STATEMENTS = """DPOKE $0600,%1|MOVE 1,2,3|-MOVE 1,2,3|*F +|REPEAT |UNTIL A MOD 2
WHILE A EXOR 1|WEND |ELSE |ENDIF |BPUT #1,2,3|BGET #1,2,3|FILLTO 1,2|DO |LOOP |EXIT |DIR
LOCK "D:"|UNLOCK "D:"
RENAME "D:"|DELETE "D:"|PAUSE A DIV 2|TIME$= "120000"|PROC A|EXEC A|ENDPROC |FCOLOR $FF|*L -|--
RENUM 1,2,3|DEL 1,2|DUMP |TRACE |TEXT 1,2,"A""B"|BLOAD "D:"|BRUN "D:"|GO# A_B|# A_B|*B |PAINT 1,2
CLS #6|DSOUND 1,2,3,4|CIRCLE 1,2,3,4|%PUT #1,A|%GET #1,A"""


def statements(table):
    return [f"{text} " if text.isalpha() else text for text in table.replace("\n", "|").split("|")]


def numbered(lines):
    return "".join(f"{number} {text}\n" for number, text in enumerate(lines))


def saved(basic, listing):
    basic.enter(f'{listing}\nSAVE "D:"')
    return basic.file


def tokens(basic, line):
    """The bytes of a one-statement line, from its statement's token on."""
    basic.enter(f"1 {line}")
    start = basic.word("STMTAB")
    return basic.machine.peek(start, basic.machine.peek(start + 2)[0])[4:].hex(" ")


def check_round_trip(basic, lines, first_token, before=""):
    listing = numbered(lines)
    program = tokenised.parse(saved(basic, listing))
    assert [each.token for each in program.statements] == list(
        range(first_token, first_token + len(lines))
    )
    basic.enter(f'{listing}{before}LIST "D:"')
    assert basic.file == listing.encode().replace(b"\n", EOL)


def test_atari_statements_have_their_tokens_and_list_as_typed(basic):
    before = "*L -:" if basic.is_turbo else ""
    text = ATARI_STATEMENTS.replace(" NOT", "NOT") if basic.is_turbo else ATARI_STATEMENTS
    check_round_trip(basic, statements(text), 0, before)


def test_turbo_statements_have_their_tokens_and_list_as_typed(turbo):
    check_round_trip(turbo, statements(TURBO_STATEMENTS), 0x38, "*L -:")


@pytest.mark.parametrize(
    "line, expected",
    [
        ("A=-1.5", "36 80 2d 36 0e 40 01 50 00 00 00 16"),
        ('A$(B)="C"', "36 80 37 81 2c 2e 0f 01 43 16"),
        ("DIM A(B,B),C$(B)", "14 80 39 81 3c 81 2c 12 82 3b 81 2c 16"),
        ("? A(B)<=USR(B,B)", "28 80 38 81 2c 1d 3f 3a 81 3c 81 2c 16"),
        ("? (A$<>A$)^+B", "28 2b 80 30 80 2c 23 35 81 16"),
        ("? STR$(STRIG(A))", "28 3d 3a 54 3a 80 2c 2c 16"),
        ("REM  a", "00 61 9b"),
    ],
)
def test_tokens(basic, line, expected):
    assert tokens(basic, line) == expected


def test_turbo_tokens(turbo):
    assert tokens(turbo, "? $10&%3!ERL") == "28 0d 40 16 00 00 00 00 56 69 57 6d 16"
    assert tokens(turbo, "? INSTR(INKEY$,TIME$);RND") == "28 58 3a 59 3c 5f 2c 15 63 16"
    assert tokens(turbo, "ON TIME GO# A") == "1e 60 6a 80 16"


@pytest.mark.parametrize(
    "typed, listed",
    [
        ("GR.0:SE.1,2,3:POS.1,2:G.5", "GRAPHICS 0:SETCOLOR 1,2,3:POSITION 1,2:GOTO 5"),
        (".note", "REM note"),
        ("F.I=1TO2:N.I", "FOR I=1 TO 2:NEXT I"),
        ('print "Small', 'PRINT "Small"'),
        ("PRINTED=1", "PRINT ED=1"),
        ("E=SINE+ LEN ( A$ )", "E=SINE+LEN(A$)"),
        ("IFA THENB=1:C=2", "IF A THEN B=1:C=2"),
    ],
)
def test_listing_spells_out_what_was_typed(basic, typed, listed):
    assert (
        basic.enter(f"10{' ' * (typed[0] != 'E')}{typed}\nLIST").replace("\n", "") == f"10 {listed}"
    )


@pytest.mark.parametrize(
    "line",
    ["PRINT 1+", "A$=1", 'A="B"', "FOR I=1", "? (1", "? 1 2", "GOTO", "LEN(A)", "? LEN(1)", "::"],
)
def test_a_syntax_error_is_shown_kept_and_raises_17(basic, line):
    shown, error = basic.run(line).splitlines()
    assert shown == f"10 ERROR-   {line}"
    assert error.split()[:2] == ["ERROR-", "17"]
    assert basic.word("VVTP") == basic.word("STMTAB"), "it leaves no variable behind"


def test_the_faulty_character_is_inverse(basic):
    assert tokens(basic, "A=1+*2") == "37 41 3d 31 2b aa 32 9b"


@pytest.mark.parametrize("line", ["DPOKE 1,2", "IF A", "READ A(1)", "? $FF", "A_B=1", "? 1 MOD 2"])
def test_atari_basic_refuses_turbo(atari, line):
    assert atari.enter(f"10 {line}") == f"10 ERROR-   {line}"


def test_turbo_keywords_are_names_in_atari_basic(atari):
    assert atari.run("DIM DPEEK(1):TIME=1:MOVE=2:DO=3:DPEEK(1)=4:? TIME;MOVE;DO;DPEEK(1)") == "1234"


def test_lines_are_sorted_replaced_and_deleted(basic):
    screen = basic.enter(
        "30 ? 3\n10 ? 1\n20 ? 2\n32767 ?\n0 ?\n10 REM LONGER THAN BEFORE\n30\n7\nLIST"
    )
    assert screen == "0 ?\n10 REM LONGER THAN BEFORE\n20 ? 2\n32767 ?"


def test_list_takes_a_line_or_a_range(basic):
    assert basic.enter("1 ?\n2 ?\n3 ?\n4 ?\nLIST 1:LIST 3,9:LIST 7") == "1 ?\n3 ?\n4 ?"


def test_new_erases_everything(basic):
    assert basic.enter("10 A=1\nDIM B(99):NEW") == ""
    room = 0xBC1F - 0x2780 if basic.is_turbo else 0x9C1F - 0x800
    assert basic.type("L.:?FRE(0)\n").split()[-1] == str(room - 1 - 3 - 3 - 13)


def test_cont_and_return_survive_editing(basic):
    basic.run("10 FOR I=1 TO 2:GOSUB 30:NEXT I:END\n30 STOP\n40 ? I:RETURN")
    screen = basic.type("5 Z=1\nCONT\n")
    assert screen.splitlines()[-2:] == ["1", "STOPPED  AT LINE 30"]
    assert basic.type("10\nCONT\n").splitlines()[-1].split()[:2] == ["ERROR-", "15"]


def test_break_stops_and_reset_keeps_the_program(basic):
    basic.start("10 GOTO 10\nRUN")
    basic.machine.run(frames=5)
    basic.machine.press("break")
    assert basic.screen == "STOPPED  AT LINE 10"
    basic.machine.press("reset")
    basic.machine.run(frames=20)
    assert "  10 GOTO 10" in basic.type("L.\n").splitlines()


def test_limits(basic):
    assert basic.enter("32768 ?").split()[:2] == ["ERROR-", "7"]
    assert basic.enter("1 ? " + "1;" * 32).split()[:2] == ["ERROR-", "14"]


@pytest.mark.slow
def test_the_number_of_variables(basic):
    limit = 256 if basic.is_turbo else 128
    names = [f"{chr(65 + n % 26)}{n // 26}" for n in range(limit)]
    listing = numbered("? " + ";".join(names[at : at + 32]) for at in range(0, limit, 32))
    last = names[-1]
    screen = basic.enter(f"{listing}99 {last}=7:? {last}+{names[-2]}\nLIST 99:GOTO 99")
    assert screen == f"99 {last}=7:? {last}+{names[-2]}\n7"
    assert basic.type("Q=1\n").splitlines()[-1].split()[:2] == ["ERROR-", "4"]


@pytest.mark.slow
def test_any_line_is_refused_or_its_listing_reads_back_the_same(basic):
    rng = random.Random(4)
    samples = ["? A ; LEN( B$ ( 2 ) ) , - 1", 'IF NOT A < 2.5 THEN B$ = "Q" : C( 1 , A ) = 1']
    pieces = " ".join(samples).split()
    lines = []
    for _ in range(40):
        words = rng.choice(samples).split()
        at = rng.randrange(len(words))
        words[at : at + rng.randrange(2)] = rng.choices(pieces, k=rng.randrange(2))
        lines.append(" ".join(words))
    basic.enter(numbered(lines) + 'LIST "D:"')
    listed = basic.file.split(EOL)[:-1]
    accepted = [line for line in listed if b"ERROR-" not in line]
    assert len(listed) == len(lines) and 5 < len(accepted) < 35
    basic.enter(EOL.join(accepted).decode("latin-1").replace("\x9b", "\n") + '\nLIST "D:"')
    assert [line.split() for line in basic.file.split(EOL)[:-1]] == [
        line.split() for line in accepted
    ]
