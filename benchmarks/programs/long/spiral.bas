10 REM Sines, roots and logarithms, through FN
20 DEF FN r(a)=12*SQR a+LN (a+1)
30 FOR a=0 TO 40 STEP .05: LET r=FN r(a): PLOT 128+r*COS a,88+r*SIN a: NEXT a
