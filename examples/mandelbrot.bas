10 REM The Mandelbrot set, a colour cell at a time
20 BORDER 0: PAPER 0: CLS
30 FOR r=0 TO 10: FOR c=0 TO 31
40 LET a=c/10-2.2: LET b=(10.5-r)/10: LET x=0: LET y=0
50 FOR n=1 TO 21
60 LET t=x*x-y*y+a: LET y=2*x*y+b: LET x=t
70 IF x*x+y*y<4 THEN NEXT n
80 LET colour=(n-7*INT ((n-1)/7)) AND n<22
90 PRINT PAPER colour; BRIGHT n>7;AT r,c;" ";AT 21-r,c;" "
100 NEXT c: NEXT r
