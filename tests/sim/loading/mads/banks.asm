; Two routines at $4000, in two banks of a 130XE. `mads banks.asm -l:banks.lst` (2.1.8) listed it.
PORTB = $D301
        icl "parts.asm"
        org $80
calls   .ds 2
        org $2000
Bank1   select $E3
        rts
Bank2   select $E7
        rts
        ini Bank1
        lmb #1
        org $4000
First   inc calls
        rts
        ini Bank2
        lmb #2
        org $4000
Second  inc calls+1
        rts
        rmb
        org $2100
Start   mva #0 calls
        sta calls+1
.proc Main
loop    jsr Bank1
        jsr First
        both
        icl "tail.asm"
        jmp loop
.endp
        run Start
