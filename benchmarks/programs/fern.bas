10 REM Barnsley's fern
20 RANDOMIZE 1: INK 4: LET x=0: LET y=0
30 FOR i=1 TO 700: LET r=RND
40 IF r<.01 THEN LET u=0: LET y=.16*y: GO TO 80
50 IF r<.86 THEN LET u=.85*x+.04*y: LET y=-.04*x+.85*y+1.6: GO TO 80
60 IF r<.93 THEN LET u=.2*x-.26*y: LET y=.23*x+.22*y+1.6: GO TO 80
70 LET u=-.15*x+.28*y: LET y=.26*x+.24*y+.44
80 LET x=u: PLOT 128+25*x,17*y: NEXT i
