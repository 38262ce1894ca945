10 REM Three years of months, a screen to each
20 LET day=2
30 FOR y=1982 TO 1984: RESTORE : FOR m=1 TO 12: READ m$,days
40 IF m=2 AND y/4=INT (y/4) THEN LET days=29
50 CLS : PRINT INVERSE 1;m$;" ";y''" Mon Tue Wed Thu Fri Sat Sun"
60 FOR d=1 TO days: LET d$="  "+STR$ d
70 PRINT TAB 4*day+1; INK 2*(day=6);d$(LEN d$-2 TO );
80 LET day=day+1: IF day=7 THEN LET day=0: PRINT
90 NEXT d: NEXT m: NEXT y
100 DATA "January",31,"February",28,"March",31,"April",30,"May",31,"June",30
110 DATA "July",31,"August",31,"September",30,"October",31,"November",30,"December",31
