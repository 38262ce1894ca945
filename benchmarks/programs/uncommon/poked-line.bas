5 GO TO 20
10 LET a$="?": RETURN : REM the POKE below changes this string
20 LET place=PEEK 23635+256*PEEK 23636+23: LET sum=0
30 FOR i=1 TO 120: FOR c=65 TO 90: POKE place,c: GO SUB 10: LET sum=sum+CODE a$: NEXT c: NEXT i: PRINT sum
