10 REM Memory in hexadecimal, by string functions
20 DEF FN d$(n)="0123456789ABCDEF"(n+1)
30 DEF FN h$(n)=FN d$(INT (n/16))+FN d$(n-16*INT (n/16))
40 FOR a=15616 TO 16000 STEP 8: POKE 23692,0: PRINT a;
50 FOR i=0 TO 7: PRINT " ";FN h$(PEEK (a+i));: NEXT i: PRINT
60 NEXT a
