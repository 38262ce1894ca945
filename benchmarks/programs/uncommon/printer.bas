10 REM A table on the printer
20 FOR i=1 TO 1200: LPRINT i;TAB 8;i*i;TAB 20;"units": NEXT i
