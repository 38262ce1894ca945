10 REM The Towers of Hanoi, by a subroutine that calls itself
20 LET n=8: LET a=1: LET b=2: LET c=3: LET moves=0: GO SUB 100: STOP
100 IF n=0 THEN RETURN
110 LET n=n-1: LET t=b: LET b=c: LET c=t: GO SUB 100
120 LET t=b: LET b=c: LET c=t: LET moves=moves+1
130 PRINT AT 0,0;"Move ";moves;": ";a;" to ";c
140 LET t=a: LET a=b: LET b=t: GO SUB 100
150 LET t=a: LET a=b: LET b=t: LET n=n+1: RETURN
