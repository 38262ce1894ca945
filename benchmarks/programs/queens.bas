10 REM Count the ways to place six queens, by backtracking
20 LET size=6: DIM q(size): LET found=0: LET row=1
30 LET q(row)=q(row)+1
40 IF q(row)>size THEN LET q(row)=0: LET row=row-1: GO TO 30+70*(row=0)
50 FOR k=1 TO row-1
60 IF q(k)=q(row) OR ABS (q(k)-q(row))=row-k THEN GO TO 30
70 NEXT k
80 IF row<size THEN LET row=row+1: GO TO 30
90 LET found=found+1: FOR k=1 TO size: PRINT q(k);" ";: NEXT k: PRINT : GO TO 30
100 PRINT found;" ways"
