10 REM A table of repayments, which scrolls
20 LET debt=25000: LET rate=.0875/12: LET payment=233.45
30 FOR m=1 TO 150: POKE 23692,0
40 LET interest=debt*rate: LET debt=debt+interest-payment
50 PRINT m;TAB 5;INT (interest*100+.5)/100,debt
60 NEXT m
