10 REM A snake that steers itself round its own tail
20 DIM r(24): DIM c(24): LET y=10: LET x=5: LET dy=0: LET dx=1: LET head=1: LET score=0: RANDOMIZE 3
30 FOR i=1 TO 24: LET r(i)=y: LET c(i)=x: NEXT i
40 FOR t=1 TO 2500
50 LET k$=INKEY$: IF k$="p" THEN STOP
60 IF x+dx<1 OR x+dx>30 OR y+dy<2 OR y+dy>20 OR RND<.1 THEN LET d=dx: LET dx=-dy: LET dy=d: GO TO 60
70 PRINT AT y,x; INK 4;"o": LET x=x+dx: LET y=y+dy
80 IF ATTR (y,x)=60 THEN LET score=score+5: PRINT AT 0,0; PAPER 1; INK 7;"SCORE ";score;TAB 20;"TIME ";t
90 LET head=head+1-24*(head=24): PRINT AT r(head),c(head);" ";AT y,x; INK 2; BRIGHT 1;"\a"
100 LET r(head)=y: LET c(head)=x: NEXT t
