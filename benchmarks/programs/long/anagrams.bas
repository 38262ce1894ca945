10 REM Sort the letters of made-up words
20 RANDOMIZE 7: FOR n=1 TO 160: LET w$="": FOR i=1 TO 12: LET w$=w$+CHR$ (97+INT (RND*26)): NEXT i
30 LET s$="": FOR i=1 TO LEN w$: LET c$=w$(i)
40 FOR j=1 TO LEN s$: IF s$(j)<c$ THEN NEXT j
50 LET s$=s$( TO j-1)+c$+s$(j TO ): NEXT i: NEXT n: PRINT w$'s$
