10 REM Throw three dice, and draw the totals as bars
20 RANDOMIZE 11: DIM t(18)
30 FOR n=1 TO 400: LET total=0
40 FOR d=1 TO 3: LET total=total+INT (RND*6)+1: NEXT d
50 LET t(total)=t(total)+1: PLOT total*12,t(total)*2: DRAW 8,0
60 NEXT n
