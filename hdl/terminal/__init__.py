"""An ordinary serial terminal as a machine's keyboard, console keys and joystick.

    bytes -> EscapeDecoder -> key map -+-> held for a moment: joystick, console keys
                                       +-> Typist: the 800XL's keyboard
    bytes <- FlowControl <-------------------+

The bytes share their line with `hdl.link`. One step of `sync` is one colour clock.
"""
