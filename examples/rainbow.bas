10 REM The Spectrum's stripes
20 BORDER 0: PAPER 0: INK 7: BRIGHT 1: CLS
30 PRINT AT 4,3;"ZX Spectrum";AT 6,3; BRIGHT 0;"48K of possibilities"
40 FOR i=0 TO 7: POKE USR "a"+i,2^(i+1)-1: NEXT i: LET behind=0
50 FOR s=0 TO 4: READ colour
60 FOR r=21 TO 8+2*s STEP -1
70 LET c=39-r+2*s: IF c>31 THEN GO TO 100
80 PRINT AT r,c; PAPER behind; INK colour;"\a";
90 IF c<31 THEN PRINT PAPER colour;" ";
100 NEXT r
110 LET behind=colour
120 NEXT s
130 DATA 2,6,4,5,0
