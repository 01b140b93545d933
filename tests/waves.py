"""Reading traces back, with pyvcd and with Surfer's reader."""

import pywellen
from vcd.reader import TokenKind, tokenize

CHANGES = (TokenKind.CHANGE_SCALAR, TokenKind.CHANGE_VECTOR, TokenKind.CHANGE_STRING)


def read_vcd(path):
    """For each dotted name, its changes as {time: value}."""
    scopes, by_code, by_name, time = [], {}, {}, None
    with path.open("rb") as file:
        for token in tokenize(file):
            if token.kind is TokenKind.SCOPE:
                scopes.append(token.scope.ident)
            elif token.kind is TokenKind.UPSCOPE:
                scopes.pop()
            elif token.kind is TokenKind.VAR:
                name = ".".join([*scopes, token.var.reference])
                by_name[name] = by_code.setdefault(token.var.id_code, {})
            elif token.kind is TokenKind.CHANGE_TIME:
                assert time is None or token.time_change > time
                time = token.time_change
            elif token.kind in CHANGES:
                value = token.data.value
                by_code[token.data.id_code][time] = int(value) if value in ("0", "1") else value
    assert not scopes
    return by_name


def read_as_surfer(path):
    """The same, through pywellen. Unlike pyvcd, it takes a name that begins with `$`."""
    return {var.full_name: dict(var.signal) for var in pywellen.Waveform(str(path)).all_vars()}


def values(changes):
    """A variable's values in order, with GTKWave's escapes undone."""
    return [v.replace("\\040", " ") if isinstance(v, str) else v for v in changes.values()]
