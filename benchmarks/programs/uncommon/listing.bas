10 REM LIST, and reading the screen back
20 LET n=0: FOR p=1 TO 40: CLS : LIST
30 FOR r=0 TO 3: FOR c=0 TO 31: LET n=n+CODE SCREEN$ (r,c): NEXT c: NEXT r
40 NEXT p: PRINT n
