10 REM INPUT of numbers and strings
20 FOR n=1 TO 250: INPUT "Item ";(n);"? ";a$: INPUT "Price? ";p;" Code? "; LINE c$: NEXT n: PRINT a$,p,c$
