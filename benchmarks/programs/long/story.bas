10 REM Text broken at its spaces, and scrolled
20 LET t$="You are in a narrow passage that slopes down to the east. A lamp lies here, and from below comes the sound of water. "
30 FOR n=1 TO 120: LET s$=t$+t$
40 IF LEN s$<=32 THEN GO TO 80
50 LET i=33
60 IF s$(i)<>" " THEN LET i=i-1: GO TO 60
70 POKE 23692,9: PRINT s$( TO i-1): LET s$=s$(i+1 TO ): GO TO 40
80 PRINT s$: NEXT n
