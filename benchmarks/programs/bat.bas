10 REM Bat and ball, with the machine holding the bat
20 FOR i=0 TO 7: READ b: POKE USR "a"+i,b: NEXT i: BORDER 1
30 DATA 60,126,255,255,255,255,126,60
40 FOR r=2 TO 5: PRINT AT r,0; PAPER r;TAB 31;" ": NEXT r
50 LET x=9: LET y=12: LET dx=1: LET dy=1: LET bat=9: LET score=0
60 FOR t=1 TO 350
70 LET bat=bat+(INKEY$="8")-(INKEY$="5")+(x>bat+2 AND bat<27)-(x<bat+2 AND bat>0)
80 PRINT AT 21,bat;" \''\''\'' ";AT y,x;" "
90 IF x=0 OR x=31 THEN LET dx=-dx: BEEP .005,20
100 IF y=1 OR y=20 THEN LET dy=-dy: BEEP .005,10
110 LET x=x+dx: LET y=y+dy
120 IF ATTR (y,x)<>56 THEN LET score=score+10: PRINT AT 0,0;"Score ";score
130 PRINT AT y,x;"\a": NEXT t
