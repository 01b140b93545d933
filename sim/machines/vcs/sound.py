"""How loud the 2600 is for each sum of its two channels' levels.

Each step of AUDV switches a further 30 kΩ from the channel's pin to ground. Both pins hang from one
pull-up of 1 kΩ, so the channels do not add: a loud one leaves the other less to swing.
"""

_STEP_OHMS = 30_000
_PULL_UP_OHMS = 1_000

_DROPS = [level * _PULL_UP_OHMS / (_STEP_OHMS + level * _PULL_UP_OHMS) for level in range(31)]
CURVE = tuple(drop / _DROPS[-1] for drop in _DROPS)
