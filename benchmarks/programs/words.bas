10 REM Split a text into words, and keep them in order by insertion
20 DIM w$(70,10): DIM k$(10): LET n=0
30 FOR l=1 TO 4: READ t$: LET t$=t$+" "
40 FOR i=1 TO LEN t$: IF t$(i)<>" " THEN NEXT i
50 LET k$=t$( TO i-1): LET t$=t$(i+1 TO ): LET j=n
60 IF j THEN IF w$(j)>k$ THEN LET w$(j+1)=w$(j): LET j=j-1: GO TO 60
70 LET w$(j+1)=k$: LET n=n+1: IF t$<>"" THEN GO TO 40
80 NEXT l: FOR i=1 TO n: PRINT w$(i);: NEXT i
90 DATA "the tape turns slowly and the border flashes red and blue"
100 DATA "while the picture comes in a line at a time in black and white"
110 DATA "then the colours arrive all at once from top to bottom"
120 DATA "and after four more minutes of noise the game may even start"
