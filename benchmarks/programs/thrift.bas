10 REM Written to save memory: VAL, PI and CODE in place of numbers, and a low RAMTOP
20 CLEAR VAL "29999": LET o=NOT PI: LET l=SGN PI: LET s=o
30 FOR i=l TO VAL "250"
40 POKE VAL "30000"+i,i: LET s=s+PEEK (VAL "3e4"+i)*VAL ".5"
50 IF i>CODE "d" THEN GO SUB VAL "80"
60 NEXT i: STOP
80 PRINT AT INT PI,VAL "10";s: RETURN
