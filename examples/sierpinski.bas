10 REM Sierpinski's triangle, by hopping halfway to a random corner
20 BORDER 0: PAPER 0: INK 4: BRIGHT 1: CLS
30 DIM x(3): DIM y(3)
40 FOR c=1 TO 3: READ x(c),y(c): NEXT c
50 LET x=x(1): LET y=y(1)
60 FOR n=1 TO 3000
70 LET c=1+INT (RND*3)
80 LET x=(x+x(c))/2: LET y=(y+y(c))/2: PLOT x,y
90 NEXT n
100 DATA 28,2,228,2,128,174
