10 REM A ripple in 3D. A point shows only if it is above all in front of it
15 REM It takes a real Spectrum 16 minutes: try it at full speed
20 BORDER 0: PAPER 0: INK 5: BRIGHT 1: CLS
30 DEF FN h(r)=55*COS (r/7)*EXP (-r/45)
40 FOR x=0 TO 120
50 LET top=-1: LET depth=6*INT (SQR (14400-x*x)/6)
60 FOR z=-depth TO depth STEP 6
70 LET y=INT (80+z/2+FN h(SQR (x*x+z*z)))
80 IF y>top THEN LET top=y: PLOT 128+x,y: PLOT 128-x,y
90 NEXT z
100 NEXT x
