10 REM Scales and trills, with rests
20 FOR o=-1 TO 2: RESTORE
30 FOR n=1 TO 8: READ p: BORDER n-1: BEEP .1,p+12*o: NEXT n: PAUSE 10
40 FOR n=0 TO 30 STEP .5: BEEP .01,n+o: NEXT n
50 NEXT o
60 DATA 0,2,4,5,7,9,11,12
