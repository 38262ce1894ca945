10 REM A maze from two user-defined graphics and a coin
20 FOR i=0 TO 7: READ row: POKE USR "a"+i,row: POKE USR "b"+7-i,row: NEXT i
30 BORDER 2: PAPER 2: INK 7: CLS : RANDOMIZE
40 FOR n=1 TO 22*32: PRINT "\a\b"(1+INT (RND*2));: NEXT n
50 DATA 192,224,112,56,28,14,7,3
