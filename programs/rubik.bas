#autostart 10
10 REM RUBIK CODE: the loader
20 REM After the game by Andy Jenkinson, for the Crap Games Competition 2021

100 BORDER 0: PAPER 0: INK 7: BRIGHT 0: FLASH 0: INVERSE 0: OVER 0: CLS
110 GO SUB 200: GO SUB 300: GO SUB 400
120 PRINT #1;AT 1,12; INK 6; FLASH 1;"LOADING";
130 PAUSE 1: PAUSE 75
140 REM The tape's messages go in black on black, below the picture
150 INK 0: PRINT AT 20,0;
160 LOAD "rubikgame"

200 REM The name of the game
210 BRIGHT 1
220 PRINT INK 2;AT 0,2;"\:'\''\. \:  \: \:'\''\. \''\:'\' \: \ .\'  \.'\''\' \.'\''\. \:'\''\. \:'\''\' "
230 PRINT INK 6;AT 1,2;"\:'\': \:  \: \:'\''\.  \:  \:'\'.  \:   \:  \: \:  \: \:'\'' "
240 PRINT INK 4;AT 2,2;"\'  \' \ '\'' \''\'' \''\''\' \'  \'  \ '\''\' \ '\'' \''\'' \''\''\' "
250 BRIGHT 0: PRINT AT 3,1; INK 5;"From a game by Andy Jenkinson"
260 RETURN

300 REM The front of the cube: nine numbered stickers, with black lines between them
310 FOR r=0 TO 2: FOR c=0 TO 2: READ digit: PAPER 7-digit
320 PRINT BRIGHT 1; INK 0;AT 10+3*r,10+3*c;"   ";AT 11+3*r,10+3*c;" ";digit;" ";AT 12+3*r,10+3*c;"   "
330 NEXT c: NEXT r: PAPER 8: BRIGHT 8: INK 0
340 FOR i=0 TO 48 STEP 24: FOR j=0 TO 23 STEP 23
350 PLOT 80+i+j,24: DRAW 0,71: PLOT 80,24+i+j: DRAW 71,0
360 NEXT j: NEXT i: PAPER 0: BRIGHT 0: INK 7
370 RETURN
380 DATA 4,3,1,5,1,0,2,2,0

400 REM The top and the shaded side, a line at a time from front to back
410 FOR d=1 TO 29: IF d=10 OR d=20 THEN LET d=d+2
420 FOR i=1 TO 49 STEP 24: PLOT 80+i+d,95+d: DRAW 20,0
430 IF d/2=INT (d/2) THEN PLOT 151+d,23+i+d: DRAW 0,20
440 NEXT i: NEXT d
450 RETURN
