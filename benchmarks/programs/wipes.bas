10 REM Patterns made by POKEs into the display file and the attributes
20 FOR a=16384 TO 18431: POKE a,170: NEXT a
30 FOR p=1 TO 2: FOR r=0 TO 23: FOR c=0 TO 31
40 POKE 22528+32*r+c,r*p+c
50 NEXT c: NEXT r: NEXT p
