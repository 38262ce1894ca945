10 REM READ a pattern, and POKE it over the screen
20 FOR p=1 TO 24: FOR a=22528 TO 23288 STEP 8: RESTORE : FOR i=0 TO 7: READ b: POKE a+i,b+(PEEK (a+i)>31): NEXT i: NEXT a: NEXT p
30 DATA 8,16,24,32,40,48,56,64
