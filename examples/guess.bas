10 REM Guess the number
20 RANDOMIZE : LET secret=1+INT (RND*100): LET tries=0
30 PRINT "My number is from 1 to 100."
40 INPUT "Your guess? ";guess: LET tries=tries+1
50 IF guess<secret THEN PRINT guess;" is too low": GO TO 40
60 IF guess>secret THEN PRINT guess;" is too high": GO TO 40
70 PRINT INK 2;guess;" is right, in ";tries;" go";"es" AND tries>1
80 BEEP .1,0: BEEP .1,4: BEEP .3,7
