10 REM A bouncing ball. Any key stops it
20 FOR i=0 TO 7: READ bits: POKE USR "a"+i,bits: NEXT i
30 BORDER 4: PAPER 7: INK 2: CLS
40 LET r=3: LET c=0: LET down=1: LET right=1
50 PRINT AT r,c;" ";AT r+down,c+right;"\a"
60 LET r=r+down: LET c=c+right
70 IF r=0 OR r=21 THEN LET down=-down: BEEP .02,12
80 IF c=0 OR c=31 THEN LET right=-right: BEEP .02,19
90 IF INKEY$="" THEN GO TO 50
100 DATA 60,126,223,191,255,255,126,60
