10 REM Large letters, copied from small ones with POINT
20 PRINT AT 21,0;"ZX48"
30 FOR p=0 TO 3: FOR y=0 TO 7: FOR x=0 TO 31
40 PRINT AT y+8*(p>1),x; INK p;("\::" AND POINT (x,7-y))+(" " AND NOT POINT (x,7-y))
50 NEXT x: NEXT y: NEXT p
