10 REM A long message slides along the screen, in changing colours
20 LET a$="Welcome to the show ... ": FOR i=1 TO 4: LET a$=a$+a$: NEXT i
30 FOR i=1 TO 400
40 PRINT AT 10,0; INK i-7*INT (i/7); BRIGHT 1;a$( TO 32)
50 LET a$=a$(2 TO )+a$(1)
60 NEXT i
