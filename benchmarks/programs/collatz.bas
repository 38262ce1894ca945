10 REM The longest 3n+1 chain, with a table that lifts the workspace out of contended memory
20 DIM l(3000): LET best=0
30 FOR s=2 TO 150: LET n=s: LET steps=0
40 IF n/2=INT (n/2) THEN LET n=n/2: GO TO 60
50 LET n=3*n+1
60 LET steps=steps+1: IF n>=s THEN GO TO 40
70 LET l(s)=steps+l(n): IF l(s)>best THEN LET best=l(s): PRINT s,best
80 NEXT s
