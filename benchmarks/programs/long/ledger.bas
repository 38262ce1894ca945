10 REM Pages of a table, with whole numbers and fractions
20 LET balance=5000: FOR p=1 TO 60: CLS : PRINT INVERSE 1;"Month";TAB 8;"Interest";TAB 21;"Balance"'
30 FOR m=1 TO 18: LET interest=INT (balance*.4+.5)/100: LET balance=balance+interest-19
40 PRINT 18*p+m;TAB 8;interest;TAB 21;balance: NEXT m: NEXT p
