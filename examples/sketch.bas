10 REM Sketch pad. IN reads several keys at once, so diagonals work
20 DEF FN k(p,b)=INT (IN p/b)=2*INT (IN p/b/2)
30 BORDER 2: CLS : PRINT #1;"Q A O P draw, SPACE ends"
40 LET x=128: LET y=88
50 PLOT x,y
60 LET x=x+(FN k(57342,1) AND x<255)-(FN k(57342,2) AND x>0)
70 LET y=y+(FN k(64510,1) AND y<175)-(FN k(65022,1) AND y>0)
80 IF INKEY$<>" " THEN GO TO 50
