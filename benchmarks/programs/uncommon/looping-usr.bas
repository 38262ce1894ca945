10 REM Machine code with a loop of its own, which needs BASIC's state handed over
20 CLEAR 49999: FOR a=50000 TO 50011: READ b: POKE a,b: NEXT a
30 DATA 33,0,88,6,32,52,35,16,252,78,201,0
40 LET sum=0: FOR i=1 TO 2000: LET sum=sum+USR 50000: NEXT i: PRINT AT 2,0;sum
