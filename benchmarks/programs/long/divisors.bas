10 REM Greatest common divisors, by subtraction in a subroutine
20 LET total=0: FOR i=1 TO 48: FOR j=1 TO 48: LET a=i: LET b=j: GO SUB 100: LET total=total+a: NEXT j: NEXT i: PRINT total: STOP
100 IF a=b THEN RETURN
110 IF a>b THEN LET a=a-b: GO TO 100
120 LET b=b-a: GO TO 100
