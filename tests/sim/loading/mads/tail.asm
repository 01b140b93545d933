        .rept 2
        nop
        .endr
        jsr Second
