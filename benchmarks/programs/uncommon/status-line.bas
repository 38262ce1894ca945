10 REM A status line on the lower screen
20 FOR t=1 TO 1500: PRINT #1;AT 1,0; INK 2;"FUEL ";1500-t;" ";AT 1,16; PAPER 6;"HEIGHT ";t*3: NEXT t
