10 REM Rows of invaders, marching as slices of strings
20 DIM a$(4,32): FOR r=1 TO 4: FOR c=1 TO 21 STEP 3: LET a$(r,c TO c+1)=CHR$ (142+2*r)+CHR$ (143+2*r): NEXT c: NEXT r
30 LET base=15: FOR t=1 TO 700
40 FOR r=1 TO 4: LET a$(r)=a$(r,32)+a$(r, TO 31): PRINT AT 2*r,0; INK r;a$(r): NEXT r
50 LET base=base+(INKEY$="p")-(INKEY$="o"): PRINT AT 21,base;" \..\::\.. "
60 NEXT t
