"""Telling from its tokens that a program was written for Turbo-BASIC."""

from itertools import pairwise

from .tokenised import FIRST_VARIABLE, HEX_NUMBER, SYNTAX_ERROR, TEXT, Saved, Statement

ATARI, TURBO = "atari", "turbo"

_INPUT, _IF, _TRAP, _CLOSE, _STATUS, _NOTE = 0x02, 0x07, 0x0D, 0x11, 0x1A, 0x1B
_LIST, _READ, _RESTORE, _GET, _PUT, _LOCATE, _SOUND = 0x04, 0x22, 0x23, 0x29, 0x2A, 0x31, 0x32
_COMMA, _THEN, _HASH, _ASSIGN, _DIM_ARRAY, _DIM_STRING = 0x12, 0x1B, 0x1C, 0x2D, 0x39, 0x3B
_TURBO_OPERATORS = range(0x55, FIRST_VARIABLE)
_ATARI_VARIABLES = 128

# Turbo-BASIC's functions that Atari BASIC would take for variables.
_FUNCTIONS = {
    *("DPEEK(", "FRAC(", "RAND(", "TRUNC("),
    *("HEX$", "INKEY$", "TIME$"),
    *("ERL", "ERR", "RND", "TIME"),
}


def has_turbo_tokens(program: Saved) -> bool:
    return any(map(_is_turbo, program.statements))


def borrows_from_turbo(program: Saved) -> bool:
    """Whether a variable has the name of a Turbo function, and is never set or dimensioned."""
    defined: set[int] = set()
    for statement in program.statements:
        if statement.token in (_INPUT, _READ, _GET, _LOCATE, _STATUS, _NOTE):
            defined.update(statement.tokens)
        defined.update(
            token
            for token, following in pairwise(statement.tokens)
            if following in (_ASSIGN, _DIM_ARRAY, _DIM_STRING)
        )
    return any(
        name in _FUNCTIONS and FIRST_VARIABLE + number not in defined
        for number, name in enumerate(program.names)
    )


def _is_turbo(statement: Statement) -> bool:
    keyword, tokens = statement.token, statement.tokens
    if keyword > SYNTAX_ERROR:
        return True
    if any(
        token == HEX_NUMBER
        or token in _TURBO_OPERATORS
        or token >= FIRST_VARIABLE + _ATARI_VARIABLES
        for token in tokens
    ):
        return True
    # What is left is Atari BASIC's statements in forms that only Turbo-BASIC has.
    if keyword in (_GET, _PUT, _CLOSE):
        return tokens[:1] != (_HASH,)
    if keyword in (_TRAP, _RESTORE):
        return tokens[:1] == (_HASH,)
    return (
        (keyword == _IF and _THEN not in tokens)
        or (keyword == _INPUT and tokens[:1] == (TEXT,))
        or (keyword == _SOUND and len(tokens) == 1)
        or (keyword == _LIST and tokens[-2:-1] == (_COMMA,))
    )
