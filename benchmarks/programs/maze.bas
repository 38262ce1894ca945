10 REM Dig a maze, using the screen as the map
20 RANDOMIZE 7: DIM s(200): LET top=0: LET x=1: LET y=1
30 FOR r=0 TO 14: PRINT PAPER 1;"#####################": NEXT r
40 PRINT AT y,x;" ": LET d=INT (RND*4)
50 FOR k=1 TO 4: LET d=d+1-4*(d=3): LET dx=(d=0)-(d=2): LET dy=(d=1)-(d=3)
60 IF x+2*dx<1 OR y+2*dy<1 THEN GO TO 80
70 IF SCREEN$ (y+2*dy,x+2*dx)="#" THEN GO TO 110
80 NEXT k: IF top=0 THEN STOP
90 LET y=INT (s(top)/32): LET x=s(top)-32*y: LET top=top-1: GO TO 40
110 LET top=top+1: LET s(top)=32*y+x: PRINT AT y+dy,x+dx;" "
120 LET x=x+2*dx: LET y=y+2*dy: GO TO 40
