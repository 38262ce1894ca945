10 REM The primes up to 500, by the sieve of Eratosthenes
20 LET top=500: DIM c$(top): LET found=0
30 FOR n=2 TO top
40 IF c$(n)="x" THEN GO TO 70
50 PRINT TAB 4*found+3-LEN STR$ n;n;: LET found=found+1
60 FOR m=n*n TO top STEP n: LET c$(m)="x": NEXT m
70 NEXT n
80 PRINT ''found;" primes"
