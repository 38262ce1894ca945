10 REM Powers of a matrix, in floating point
20 LET n=12: DIM a(n,n): DIM b(n,n): DIM c(n,n)
30 FOR i=1 TO n: FOR j=1 TO n: LET a(i,j)=1/(i+j): LET b(i,j)=a(i,j): NEXT j: NEXT i
40 FOR p=1 TO 8: FOR i=1 TO n: FOR j=1 TO n: LET s=0: FOR k=1 TO n: LET s=s+a(i,k)*b(k,j): NEXT k: LET c(i,j)=s: NEXT j: NEXT i
50 FOR i=1 TO n: FOR j=1 TO n: LET b(i,j)=c(i,j): NEXT j: NEXT i: PRINT b(1,1): NEXT p
