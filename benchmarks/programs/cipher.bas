10 REM A Vigenere cipher, built up a letter at a time
20 LET m$="MEETMEBYTHEOLDOAKTREEATMIDNIGHTANDBRINGTHEMAP": LET m$=m$+m$+m$: LET k$="SINCLAIR"
30 FOR p=1 TO 4: LET c$=""
40 FOR i=1 TO LEN m$
50 LET c=CODE m$(i)+CODE k$-130: IF c>25 THEN LET c=c-26
60 LET c$=c$+CHR$ (c+65): LET k$=k$(2 TO )+k$(1)
70 NEXT i: PRINT c$: LET m$=c$: NEXT p
