10 REM Integrate formulas that are held as text, with the codes of LN, ATN, TAN and ASN
20 FOR k=1 TO 4: READ f$: LET s=0: LET h=1/40
30 FOR i=0 TO 40: LET x=i*h
40 LET s=s+VAL f$*(2+2*(i-2*INT (i/2))-(i=0 OR i=40))
50 NEXT i: PRINT f$,s*h/3: NEXT k
60 DATA "4/(1+x*x)","\{184}(1+x)","\{183}x+\{180}x","\{181}(x/2)*2.5"
