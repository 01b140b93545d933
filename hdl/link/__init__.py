"""The link by which a host loads, checks and traces a board's machine, on the terminal's line.

    rx -> Receiver -> Deframer -+-> all that is no request: the terminal
                                +-> a device's `Port`
                                          |
    tx <- Transmitter <- Framer <---------+-- replies and notices
                            ^---------------- the start-up line, XON and XOFF

One step of `sync` is one colour clock. `protocol` has all that the host needs to know.
"""
