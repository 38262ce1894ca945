10 REM Conway's Life on a small board, in two arrays
20 DIM a(12,12): DIM b(12,12)
30 FOR i=1 TO 5: READ r,c: LET a(r,c)=1: NEXT i
40 FOR g=1 TO 6
50 FOR r=2 TO 11: FOR c=2 TO 11
60 LET n=a(r-1,c-1)+a(r-1,c)+a(r-1,c+1)+a(r,c-1)+a(r,c+1)+a(r+1,c-1)+a(r+1,c)+a(r+1,c+1)
70 LET b(r,c)=n=3 OR n=2 AND a(r,c)
80 PRINT AT r,c;".O"(b(r,c)+1)
90 NEXT c: NEXT r
100 FOR r=2 TO 11: FOR c=2 TO 11: LET a(r,c)=b(r,c): NEXT c: NEXT r
110 NEXT g
120 DATA 3,4,4,5,5,3,5,4,5,5
