10 REM A satellite's path, by small steps in floating point
20 LET x=60: LET y=0: LET vx=0: LET vy=1.1: LET gm=100
30 CIRCLE 128,88,5
40 FOR t=1 TO 250
50 LET r=SQR (x*x+y*y): LET pull=gm/(r*r*r)
60 LET vx=vx-pull*x: LET vy=vy-pull*y: LET x=x+vx: LET y=y+vy
70 PLOT 128+x,88+y
80 NEXT t
