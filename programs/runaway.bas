#autostart 10
10 REM RUNAWAY ROBOT
20 REM After the game by Jon Smith and Simon N Goodwin, Games Computing, January 1984
30 REM Junctions lie on odd rows and columns. The robot runs in the even lanes between them

# BASIC looks for a line from the top, so the two busiest routines come first.
100 GO TO 200

110 REM Read the keys: direction 1 is right, 2 down, 3 left, 4 up
120 LET k$=INKEY$
130 IF k$=" " THEN RETURN
140 LET key=(k$="p")+2*(k$="a")+3*(k$="o")+4*(k$="q")
150 IF key THEN LET direction=key: LET wild=0
160 RETURN

170 REM Draw a junction at x,y and mark it on the map as part of this wire
180 PRINT AT y,x;"\b": LET m$(y+2,x+2)=w$
190 RETURN

200 REM Set up, then give each player a section in turn until no robot is left
210 GO SUB 290
220 GO SUB 510
230 FOR p=1 TO players
240 IF e(p)>0 THEN GO SUB 610
250 NEXT p
260 IF e(1)+e(2)>0 THEN GO TO 230
270 GO SUB 1270
280 GO TO 220

290 REM Set up. BASIC finds the oldest variables soonest, and an array, unlike a string, keeps its place
292 LET x=0: LET y=0: LET nx=0: LET ny=0: LET d=0: DIM k$(1): DIM w$(1): DIM h(4): DIM v(4)
294 LET direction=1: LET heading=1: LET cell=0: LET midway=0: LET wild=0
300 LET wiring=56: LET floor=57: LET battery=59: REM The colours that ATTR gives
310 LET sxmax=30: REM The last column, which must be even
320 LET symax=20: REM The last row, which must be even
325 DIM m$(symax+3,sxmax+3): DIM r$(sxmax+1): REM The map of the pins, and an empty lane
330 DIM e(2): DIM l(2): DIM s(2): REM Each player's energy, level and score
332 REM The rules
334 LET firstlevel=1
336 LET lastlevel=30: LET full=200: LET turncost=1: LET charge=10
340 POKE 23561,0: POKE 23658,0: REM No key repeat and no caps lock
350 REM The step across, the step down and the robot's picture for each direction
360 RESTORE 380
370 FOR d=1 TO 4: READ h(d),v(d): NEXT d
380 DATA 1,0,0,1,-1,0,0,-1
390 LET e$="\f\g\e\g"
400 LET b$="": LET p$="": FOR i=1 TO 20: LET b$=b$+"\c": LET p$=p$+" .": NEXT i: REM The energy bar and a row of pins

410 REM Define the graphics, CHR$ 144 to 150
420 FOR i=USR "a" TO USR "g"+7: READ byte: POKE i,byte: NEXT i
430 DATA 24,126,126,102,66,102,126,126: REM Battery
440 DATA 60,126,231,195,195,231,126,60: REM Junction
450 DATA 0,0,255,255,255,255,0,0: REM Wire across
460 DATA 60,60,60,60,60,60,60,60: REM Wire down
470 DATA 8,124,92,124,24,254,60,102: REM Robot facing left
480 DATA 16,62,58,62,24,127,60,102: REM Robot facing right
490 DATA 36,126,90,126,24,255,189,102: REM Robot facing up or down
500 RETURN

510 REM Choose one player or two, and give each a robot
520 GO SUB 1400
530 INPUT " How many players (1 or 2)? "; LINE a$
540 IF a$<>"1" AND a$<>"2" THEN BEEP .2,-12: GO TO 530
550 LET players=VAL a$: RANDOMIZE
560 FOR p=1 TO 2
570 LET e(p)=full AND p<=players
580 LET l(p)=firstlevel: LET s(p)=0
590 NEXT p
600 RETURN

610 REM Let player p play one section
615 LET energy=e(p): LET skill=l(p): LET score=s(p): CLS
620 IF players=2 THEN PRINT AT 9,7; INK 6;"\f PLAYER ";p;" NEXT \e";AT 12,11;"Level ";skill: BEEP .2,12*p: LET delay=2: GO SUB 1340: CLS
630 GO SUB 660: GO SUB 900
640 LET e(p)=energy: LET l(p)=skill: LET s(p)=score
650 RETURN

# A wire starts on a bare pin and ends at the first thing that it meets. It is joined to
# another wire or to the edge, never to itself, so no wires can fence off part of the board.
660 REM Build a circuit: the higher the skill, the longer we try to fit wires in
670 LET patience=5+skill+INT (skill/3): LET failures=0

680 REM Clear the board to bare pins. The map m$ is a copy with a margin of two
682 GO SUB 1200: LET a$="Wiring the section...": GO SUB 1380
684 PAPER 7: INK 1: PRINT AT 0,0;r$
688 FOR y=1 TO symax STEP 2: LET m$(y+2,2 TO sxmax+1)=p$: PRINT p$( TO sxmax+1)'r$: NEXT y
690 INK 0

700 REM Start a wire on a random pin. w$ is its mark on the map
710 LET x=1+2*INT (RND*sxmax/2): LET y=1+2*INT (RND*symax/2)
720 IF m$(y+2,x+2)<>"." THEN GO TO 880
730 LET w$=CHR$ (65+failures): GO SUB 180: LET d=1+INT (RND*4)
740 REM Look at the next pin. A wire stops short of itself
760 LET nx=x+h(d): LET ny=y+v(d)
770 LET x=nx+h(d): LET y=ny+v(d): LET k$=m$(y+2,x+2)
780 IF k$=w$ THEN GO TO 880
790 IF h(d) THEN PRINT AT ny,nx;"\c": GO TO 820
800 PRINT AT ny,nx;"\d"
810 REM Move on, unless that was the edge or another wire
820 IF k$<>"." THEN GO TO 880
830 GO SUB 180
840 REM Bear left, bear right or go straight on, but never turn back
850 LET d=d+INT (RND*3)-1
860 IF d<1 OR d>4 THEN LET d=ABS (d-4)
870 GO TO 760
880 LET failures=failures+1: BEEP .005,failures/2: IF failures<patience THEN GO TO 710
890 RETURN

900 REM Play the section. The robot starts in the middle, facing a clear lane
910 LET x=2*INT (sxmax/4): LET y=2*INT (symax/4): LET midway=0: LET wild=0
920 LET crashcost=7+skill: LET heading=1: INK 1
930 IF ATTR (y+v(heading),x+h(heading))=wiring THEN LET heading=heading+1: GO TO 930
940 REM Scatter the batteries where lanes cross
950 FOR b=1 TO 3+skill
960 LET nx=2*INT (RND*(sxmax/2+1)): LET ny=2*INT (RND*(symax/2+1))
970 IF ATTR (ny,nx)<>floor OR (nx=x AND ny=y) THEN GO TO 960
980 PRINT AT ny,nx; INK 3;"\a": BEEP .01,24
990 NEXT b
1000 PRINT AT y,x; INK 2; FLASH 1;e$(heading): LET direction=heading
1010 LET batteries=3+skill
1020 GO SUB 1200: LET a$="Get ready! Steer with Q A O P": GO SUB 1380
1030 RESTORE 1035: GO SUB 1390: LET delay=4: GO SUB 1340
1035 DATA 6,.1,7,.1,12,.1,16,.2,19,.1,16,.4,19
1037 LET a$="Collect every battery": GO SUB 1380

1040 GO SUB 120: LET heading=direction: REM Run
1050 LET nx=x+h(heading): LET ny=y+v(heading)
1060 LET cell=ATTR (ny,nx) AND nx>=0 AND ny>=0
1070 IF cell=battery THEN GO SUB 1160: GO TO 1090
1080 IF cell<>floor THEN GO TO 1130
1090 PRINT AT y,x;" ";AT ny,nx; INK 2;e$(heading): LET x=nx: LET y=ny: IF cell=battery THEN IF NOT batteries THEN GO TO 1170
# A key pressed midway between two crossings is kept until the robot gets to the next.
1100 GO SUB 120: LET midway=NOT midway: IF midway THEN PAUSE 1: GO TO 1050
1104 IF wild THEN LET direction=1+INT (RND*4)
1106 IF direction=heading THEN GO TO 1050
1110 LET heading=direction: LET energy=energy-turncost: PRINT #1;AT 0,7;energy;" ";
1120 IF energy>0 THEN GO TO 1050
1125 GO TO 1220

1130 REM A crash: the robot bounces about, out of control until it is steered
1135 BORDER 2: PRINT AT y,x; INK 2; FLASH 1;e$(heading): BEEP .04,-15: BEEP .06,-22: BORDER 1
1140 LET energy=energy-crashcost AND energy>crashcost: GO SUB 1208: IF energy=0 THEN GO TO 1220
1145 LET wild=1: LET direction=heading+2-4*(heading>2)
1150 PAUSE 10: GO TO 1040

1160 REM A battery
1162 LET batteries=batteries-1: LET score=score+10*skill: LET energy=energy+charge: IF energy>full THEN LET energy=full
1164 BEEP .02,24: BEEP .02,31: GO TO 1206

1170 REM The section is clear: the energy left is a bonus
1175 LET a$="Section cleared! Bonus "+STR$ energy: GO SUB 1380: LET score=score+energy: GO SUB 1206
1180 RESTORE 1185: GO SUB 1390: PAUSE 1: PAUSE 40
1185 DATA 8,.1,12,.1,16,.1,19,.1,24,.1,21,.1,17,.1,23,.4,24
1190 LET skill=skill+(skill<lastlevel): PAPER 1: INK 7: RETURN

1200 REM Show the scores: all of them, or from 1206 the score on, or from 1208 the energy
1204 PRINT AT 21,0; PAPER 1; INK 7;"PLAYER ";p;" LEVEL ";skill;TAB 18;"SCORE"
1206 PRINT AT 21,24; PAPER 1; INK 6;score
1208 PRINT #1;AT 0,0;"ENERGY ";energy;TAB 11; INK 4-2*(energy<full/4);b$( TO energy*20/full);TAB 31;
1210 RETURN

1220 REM The robot explodes
1222 GO SUB 1208: LET a$="Out of energy!": GO SUB 1380: LET nx=8*x+4: LET ny=171-8*y
1224 FOR i=1 TO 24: BORDER 2+4*(RND<.5): PLOT INK 2;nx,ny
1226 DRAW INK 2;(RND*8*sxmax-nx)*i/50,(175-RND*8*symax-ny)*i/50: BEEP .02,10-i-RND*12
1228 NEXT i: BORDER 1
1230 REM Show this player's final score
1240 PAPER 1: INK 7: LET top=2+12*(y<symax/2): FOR y=top TO top+4: PRINT AT y,3; PAPER 2;TAB 28: NEXT y
1250 PRINT PAPER 2;AT top+1,5;"PLAYER ";p;" HAS BLOWN UP";AT top+3,8;"Final score ";score
1260 BEEP .3,-5: BEEP .3,-8: BEEP .7,-12: PAUSE 1: PAUSE 100: RETURN

1270 REM The end of the game: show the scores and offer another
1280 GO SUB 1500: PRINT AT 11,11;"GAME OVER"
1290 FOR p=1 TO players: PRINT AT 12+2*p,1; INK 6;"\g "; INK 7;"Player ";p;"  level ";l(p);TAB 23; INK 6;s(p);" pts": NEXT p
1300 IF players=2 THEN PRINT AT 19,9; INK 5;("Player 1 wins!" AND s(1)>s(2));("Player 2 wins!" AND s(2)>s(1));("It is a draw!" AND s(1)=s(2))
1310 INPUT " Another game (y/n)? "; LINE a$: LET a$=a$+" "
1320 IF a$(1)<>"n" AND a$(1)<>"N" THEN RETURN
1330 POKE 23561,35: STOP

1340 REM Wait for delay seconds, or until a direction key is pressed
1350 LET key=0: FOR t=1 TO delay*10
1360 PAUSE 3: GO SUB 120: IF key THEN RETURN
1370 NEXT t: RETURN

1380 REM Show the message a$ on the bottom line
1385 PRINT #1;AT 1,0; INK 5;a$;TAB 31;: RETURN

1390 REM Play a tune from DATA: how many notes, then the length and pitch of each
1395 READ notes: FOR i=1 TO notes: READ length,pitch: BEEP length,pitch: NEXT i: RETURN

1400 REM The title page
1410 GO SUB 1500
1420 PRINT AT 10,1;"A robot has run wild in SPAM,";AT 11,1;"the Seven Planets' computer.";AT 12,1;"It cannot stop. Steer it out!"
1430 PRINT AT 14,2; PAPER 7; INK 3;" \a "; PAPER 1; INK 7;" Collect every battery"
1440 PRINT AT 15,2; PAPER 7; INK 0;"\b\c\b"; PAPER 1; INK 7;" Keep off the wiring"
1450 PRINT AT 16,2; PAPER 7; INK 2;" \g "; PAPER 1; INK 7;" Turning costs energy"
1460 PRINT AT 18,1; INK 6;"Q up  A down  O left  P right"
1470 PRINT AT 20,1; INK 5;"Designed in 1984 by Jon Smith";AT 21,6;"and Simon N Goodwin"
1480 RETURN

1500 REM Clear the screen and draw the name of the game
1510 BORDER 1: PAPER 1: INK 7: BRIGHT 0: FLASH 0: OVER 0: INVERSE 0: CLS
1520 PRINT INK 6;AT 1,5;"\:'\''\. \:  \: \:. \: \.'\''\. \:  \: \.'\''\. \'.\ .\' "
1530 PRINT INK 6;AT 2,5;"\:'\': \:  \: \: \'.\: \:'\''\: \:.\'.\: \:'\''\:  \:  "
1540 PRINT INK 6;AT 3,5;"\'  \' \ '\'' \'  \' \'  \' \'  \' \'  \'  \'  "
1550 PRINT AT 5,8;"\:'\''\. \.'\''\. \:'\''\. \.'\''\. \''\:'\' "
1560 PRINT AT 6,8;"\:'\': \:  \: \:'\''\. \:  \:  \:  "
1570 PRINT AT 7,8;"\'  \' \ '\'' \''\'' \ '\''  \'  "
1580 INK 4: PRINT AT 2,1;"\b\c\b";AT 2,27;"\b\c\b";AT 6,1;"\b\c\c\c\c\b";AT 6,24;"\b\c\c\c\c\b"
1590 FOR y=3 TO 5: PRINT AT y,1;"\d";AT y,29;"\d": NEXT y
1600 INK 7: RETURN
