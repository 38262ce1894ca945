10 REM Solve ten equations by elimination
20 RANDOMIZE 3: LET n=10: DIM a(n,n+1)
30 FOR i=1 TO n: FOR j=1 TO n+1: LET a(i,j)=RND*10-5+20*(i=j): NEXT j: NEXT i
40 FOR k=1 TO n: FOR i=1 TO n: IF i=k THEN GO TO 70
50 LET f=a(i,k)/a(k,k)
60 FOR j=k TO n+1: LET a(i,j)=a(i,j)-f*a(k,j): NEXT j
70 NEXT i: NEXT k
80 FOR i=1 TO n: PRINT "x";i;"=";a(i,n+1)/a(i,i): NEXT i
