10 REM Sprites that carry their own colours and positions
20 LET s$="\{16}\{1}\a\b\{8}\{8}\{21}\{1}__\{21}\{0}\{19}\{1}\{17}\{5}\c"
30 FOR t=1 TO 100: FOR x=0 TO 27: PRINT AT 5,x;s$;CHR$ 22;CHR$ 9;CHR$ (27-x);CHR$ 16+CHR$ (x/4)+"<>": NEXT x: NEXT t
