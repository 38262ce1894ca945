10 REM Beethoven's Ode to Joy, with each note drawn as it sounds
20 BORDER 5: CLS : PRINT AT 2,11;"Ode to Joy"
30 FOR y=64 TO 128 STEP 16: PLOT 0,y: DRAW 255,0: NEXT y
40 FOR n=1 TO 15: READ pitch,beats
50 CIRCLE 16*n,48+8*INT ((pitch+1)/2),5
60 BEEP beats*.35,pitch
70 NEXT n
80 DATA 4,1,4,1,5,1,7,1,7,1,5,1,4,1,2,1
90 DATA 0,1,0,1,2,1,4,1,4,1.5,2,.5,2,2
