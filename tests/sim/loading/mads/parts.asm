.macro select
        lda #:1
        sta PORTB
.endm
.macro both
        select $E7
        jsr Second
.endm
