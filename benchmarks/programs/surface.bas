10 REM A rippled surface, from a user-defined function
20 DEF FN r(x,y)=SQR (x^2+y^2)
30 DEF FN z(r)=30*COS (r/6)*EXP (-r/40)
40 FOR y=0 TO 40 STEP 8: FOR x=0 TO 60 STEP 4
50 LET z=FN z(FN r(x,y))
60 PLOT 128+x,70+y+z: PLOT 128-x,70+y+z
70 NEXT x: NEXT y
