10 REM Digits of e, by long division of a mixed-radix fraction
20 LET n=40: DIM d(n): FOR i=2 TO n: LET d(i)=1: NEXT i: PRINT "2.";
30 FOR p=1 TO 40: LET c=0
40 FOR i=n TO 2 STEP -1
50 LET x=d(i)*10+c: LET c=INT (x/i): LET d(i)=x-c*i
60 NEXT i: PRINT c;: NEXT p
