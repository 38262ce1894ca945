10 REM A short routine in machine code, given its argument by POKE
20 CLEAR 49999: FOR a=50000 TO 50008: READ b: POKE a,b: NEXT a
30 DATA 62,0,50,0,88,79,6,0,201
40 LET sum=0: FOR i=1 TO 16: FOR c=0 TO 255: POKE 50001,c: LET sum=sum+USR 50000: NEXT c: NEXT i: PRINT sum
