#define ROW 19
10 REM A message glides by, a pixel at a time. Any key fires at the stars
20 BORDER 0: PAPER 0: INK 7: BRIGHT 1: CLS
30 FOR i=1 TO 60: PLOT RND*255,48+RND*127: NEXT i
40 PRINT AT ROW-1,0; PAPER 1;,,,,,,
50 PRINT AT ROW,0; PAPER 1; INK 6;,,
60 LET m$="BASIC prints each letter, and machine code slides it along.   Press any key to fire...   "
100 FOR i=1 TO LEN m$
110 PRINT AT ROW,31; PAPER 1; INK 1;m$(i): RANDOMIZE USR @glide
120 IF INKEY$<>"" THEN GO SUB 200
130 NEXT i: GO TO 100
200 REM A beam, with a sound whose pitch depends on the key
210 LET x=i*37-240*INT (i*37/240)-120: POKE @pitch,CODE INKEY$
220 OVER 1: PLOT 128,32: DRAW x,140: RANDOMIZE USR @zap
230 PLOT 128,32: DRAW x,140: OVER 0
240 PRINT AT 21,12;"Shots: ";PEEK @shots: RETURN

#asm
row_end equ $4000 + (ROW & 24)*256 + (ROW & 7)*32 + 31

; Move the row left by one letter, at one pixel to a frame.
glide:  ld b,8
.frame: halt
        push bc
        call scroll
        pop bc
        djnz .frame
        ret

; Move the row left by one pixel.
scroll: ld hl,row_end
        ld c,8                  ; lines of pixels
.line:  push hl
        ld b,32
        or a                    ; paper comes in from the right
.byte:  rl (hl)
        dec l
        djnz .byte
        pop hl
        inc h
        dec c
        jr nz,.line
        ret

; A falling note. Each half of a wave lasts a little longer than the one before.
zap:    ld hl,shots
        inc (hl)
        ld a,(pitch)
        ld e,a
        ld a,(BORDCR)           ; the border shares its port with the loudspeaker
        rrca
        rrca
        rrca
        and 7
        di
.wave:  xor 16
        out (254),a
        ld b,e
.wait:  djnz .wait
        inc e
        jr nz,.wave
        ei
        ret

pitch:  defb 0
shots:  defb 0
#endasm
