10 REM VAL of text that keeps changing
20 LET o$="+-*/": LET sum=0: FOR i=1 TO 300: FOR o=1 TO 4
30 LET sum=sum+VAL ("("+STR$ i+o$(o)+STR$ (i+o)+")/o"): NEXT o: NEXT i: PRINT sum
