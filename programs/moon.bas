#autostart 10
10 REM MOON RESCUE
20 REM After the game by David Harwood, Games Computing, January 1984
30 REM The ship's hatch is at row y, column x. Meteor m is at row r(m), column c(m)
40 REM All that flies is printed with OVER 1, so printing it again rubs it out and spares the stars

100 BORDER 0: PAPER 0: INK 7: BRIGHT 0: FLASH 0: INVERSE 0: OVER 0: CLS
# BASIC finds the oldest variables soonest, so the busiest come first.
105 LET r=0: LET c=0: LET m=0: LET x=0: LET y=0: DIM k$(1): LET meteors=8: DIM r(meteors): DIM c(meteors)
106 LET m$="\{16}\{2}\{19}\{1}\h\{16}\{7}\{19}\{0}\h": REM Prints a bright red meteor and rubs out the one to its right
107 LET sky=7: LET rock=66: REM The colours that ATTR gives
108 LET turn=0: LET ladder=0: LET hit=0: LET mancol=0: LET best=0
109 LET ground=19: LET lowest=11: REM The astronaut's row, and the lowest that the ship can fly
110 RESTORE 365: FOR i=USR "a" TO USR "l"+7: READ byte: POKE i,byte: NEXT i
115 GO SUB 780
120 GO SUB 600

123 REM Draw the Moon: a cratered plain, then mountains with a valley at every fifth column
124 PRINT AT 20,0; PAPER 7;TAB 31;" ";TAB 31;" "
125 FOR i=0 TO 7: PRINT AT 20+i-2*INT (i/2),4*i+INT (RND*2); PAPER 7; INK 0;"\j\k";"\l" AND RND<.5: NEXT i
126 PLOT 0,16
127 LET foot=PEEK 23677: LET width=31-8*(foot=0 OR foot>224): LET peak=INT (width*(.35+RND*.3)): LET height=9+INT (RND*15)
128 REM The sunny side is a fan of lines from the peak, and the shaded side a few gullies
129 FOR i=0 TO peak+2: PLOT foot+i,16: DRAW peak-i,height: NEXT i
130 DRAW (width-peak)/2,-height
131 PLOT foot+peak,16+height: DRAW width-peak,-height
135 IF PEEK 23677<255 THEN DRAW 9,0: GO TO 127
137 PRINT #1;AT 1,6; INK 6;"Press a key to launch";: PAUSE 1: PAUSE 0: RANDOMIZE

140 REM A new game, from 143 a new ship, and from 150 a new astronaut
141 LET score=0: LET ships=3
142 PRINT #1;AT 0,0; INK 5;" 2 left  1 right  0 up  9 down";AT 1,0;" 3 ladder     hold 4 to climb  ";
143 GO SUB 700: GO SUB 750: LET x=5: LET y=2: GO SUB 790
145 IF INKEY$<>"" THEN PAUSE 10: REM Time to let go of the key that started the game
150 LET ladder=0: LET manrow=ground: LET effort=0: LET vigour=.3+120/(300+score): REM Each is more tired than the last
152 LET c=3+5*INT (RND*6): IF c=mancol THEN GO TO 152
153 LET mancol=c
155 GO SUB 550
160 PRINT AT manrow,mancol; OVER 0; BRIGHT 1; INK 4;"\f"

# One round of the game is lines 165 to 230.
164 REM Fly the ship to row r, column c, and look for meteors along its leading edge
165 LET k$=INKEY$: IF k$=" " THEN GO TO 210
166 IF ladder THEN GO TO 185
167 IF k$="1" THEN IF x<30 THEN LET r=y: LET c=x+1: LET hit=ATTR (r,c+1)+ATTR (r-1,c)>rock: GO TO 175
168 IF k$="2" THEN IF x>1 THEN LET r=y: LET c=x-1: LET hit=ATTR (r,c-1)+ATTR (r-1,c)>rock: GO TO 175
169 IF k$="9" THEN IF y<lowest THEN LET r=y+1: LET c=x: LET hit=ATTR (r,c-1)+ATTR (r,c)+ATTR (r,c+1)>rock: GO TO 175
170 IF k$="0" THEN IF y>2 THEN LET r=y-1: LET c=x: LET hit=ATTR (r,c-1)+ATTR (r-1,c)+ATTR (r,c+1)>rock: GO TO 175
172 GO TO 180
175 PRINT AT y-1,x;"\a";AT y,x-1;"\b\c\d"; BRIGHT 1;AT r-1,c; INK 5;"\a";AT r,c-1; INK 6;"\b\c\d": LET x=c: LET y=r: IF NOT hit THEN GO TO 210
177 GO TO 295
180 IF k$="3" AND x=mancol THEN GO TO 240
182 GO TO 210

184 REM The ladder is down. 4 makes the astronaut climb. Steering winds it in, and he floats down
185 IF k$="4" THEN GO TO 190
186 IF k$="1" OR k$="2" OR k$="9" OR k$="0" THEN GO SUB 265: LET manrow=ground: GO TO 160
188 GO TO 210
190 LET effort=effort+vigour: IF effort<1 THEN GO TO 210
195 PRINT AT manrow,x; OVER 0; BRIGHT 1;"\e": LET manrow=manrow-1: LET effort=effort-1
200 IF manrow=y THEN GO TO 275
202 PRINT AT manrow,x; OVER 0; BRIGHT 1; INK 4;"\g": BEEP .01,40-2*manrow

205 REM Move the two meteors whose turn it is. Ship and ladder have a higher ATTR than any meteor
210 FOR m=turn+1 TO turn+2: LET r=r(m): LET c=c(m)-1
215 IF c<0 THEN GO SUB 235: GO TO 228
225 IF ATTR (r,c)>rock THEN GO TO 295
226 PRINT AT r,c;m$
228 LET c(m)=c: NEXT m
230 LET turn=turn+2 AND m<meteors: GO TO 165

232 REM A meteor that leaves comes back on a new row, but not on top of the ship
235 PRINT AT r,0;"\h": LET c=31
236 LET r=1+INT (RND*16): IF ATTR (r,c)<>sky THEN GO TO 236
237 LET r(m)=r: PRINT AT r,c; BRIGHT 1; INK 2;"\h": RETURN

240 REM Let the ladder down
245 FOR r=y+1 TO ground-1
250 IF ATTR (r,x)=rock THEN LET c=x: GO TO 295
255 PRINT AT r,x; OVER 0; BRIGHT 1;"\e": BEEP .01,30-r
260 NEXT r: LET ladder=1: GO TO 210

265 REM Wind the ladder in
267 FOR r=ground TO y+1 STEP -1: PRINT AT r,x; OVER 0;" ": NEXT r
270 LET ladder=0: RETURN

274 REM A rescue
275 GO SUB 265
280 LET score=score+100: IF score>best THEN LET best=score
285 GO SUB 550: RESTORE 500: GO SUB 570
290 GO TO 150

295 REM The ship blows up, and so does whatever was hit at row r, column c
300 PRINT OVER 0; BRIGHT 1; INK 6; PAPER 2; FLASH 1;AT y-1,x;"\i";AT y,x-1;"\i\i\i";AT r,c;"\i"
305 FOR i=1 TO 20: BORDER 2+4*(RND<.5)
310 LET r=y+INT ((RND-.5)*i/2+.5): LET c=x+INT ((RND-.5)*i*.7+.5)
315 IF r>0 AND r<17 AND c>=0 AND c<32 THEN PRINT AT r,c; BRIGHT 1; INK 2+4*(RND<.6);"\i"
320 BEEP .02,-i-RND*10: NEXT i: BORDER 0
325 LET ships=ships-1: GO SUB 550: PAUSE 1: PAUSE 30
330 OVER 0: FOR r=17 TO ground: PRINT AT r,mancol;" ": NEXT r
335 IF ships THEN GO TO 143
340 REM The last ship has gone
345 GO SUB 700: PRINT BRIGHT 1; INK 2;AT 5,8;"G A M E  O V E R"; INK 7;AT 8,5;"Astronauts rescued: ";score/100
350 PRINT #1;AT 0,0;TAB 31;AT 1,0;TAB 31;: RESTORE 530: GO SUB 570
355 PRINT AT 12,3; INK 6;"Press a key to launch again": PAUSE 1: PAUSE 0
360 GO TO 140

364 REM The graphics, a to l
365 DATA 0,0,24,60,110,223,223,255: REM Dome
375 DATA 3,31,127,219,127,31,12,56: REM Left wing
385 DATA 255,255,255,102,255,255,195,129: REM Hatch
395 DATA 192,248,254,219,254,248,48,28: REM Right wing
405 DATA 66,126,66,66,66,126,66,66: REM Ladder
415 DATA 57,41,58,124,184,56,40,108: REM Astronaut waving
425 DATA 90,90,126,60,60,126,102,66: REM Astronaut climbing
435 DATA 0,114,252,223,254,237,120,0: REM Meteor
445 DATA 145,82,0,219,24,36,82,145: REM Blast
455 DATA 0,15,63,112,64,48,15,0: REM Crater, left half
465 DATA 0,240,252,14,2,12,240,0: REM Crater, right half
480 DATA 0,0,64,0,6,9,6,0: REM Pebbles
485 REM The row and column that each meteor starts from
490 DATA 8,3,13,7,6,11,16,15,10,19,4,23,14,27,2,31
495 REM The tunes: how many notes, then the beats and pitch of each
500 DATA 9: REM A rescue: The Blue Danube
510 DATA 2,2,2,2,2,6,2,9,4,9
520 DATA 2,21,4,21,2,18,4,18
530 DATA 11,6,-2,4,-2,2,-2,6,-2,4,1,2,0,4,0,2,-2,4,-2,2,-3,10,-2: REM The end: Chopin's funeral march

550 REM Show the score and the ships that are left
555 PRINT AT 0,0; OVER 0; PAPER 1; BRIGHT 1;" SCORE ";score;TAB 13;"BEST ";best;TAB 24;"SHIPS ";ships;" "
560 RETURN

570 REM Play a tune from DATA
575 READ notes: FOR i=1 TO notes: READ beats,pitch: BEEP beats*.08,pitch: NEXT i
580 RETURN

600 REM The title page
605 BRIGHT 1
610 PRINT INK 6;AT 0,1;"\:.\ .\: \.'\''\. \.'\''\. \:. \:  \:'\''\. \:'\''\' \.'\''\' \.'\''\' \:  \: \:'\''\' "
615 PRINT INK 6;AT 1,1;"\: \' \: \:  \: \:  \: \: \'.\:  \:'\': \:'\'' \ '\''\. \:   \:  \: \:'\'' "
620 PRINT INK 6;AT 2,1;"\'  \' \ '\'' \ '\'' \'  \'  \'  \' \''\''\' \''\'' \ '\''\' \ '\'' \''\''\' "
625 PRINT AT 3,1; BRIGHT 0; INK 5;"A 1984 design by David Harwood"
630 PRINT AT 5,1;"Astronauts are stranded on the";AT 6,1;"far side. Bring them home!"
635 PRINT INK 5;AT 8,4;"\a"; INK 6;AT 9,3;"\b\c\d"; INK 7;AT 10,4;"\e";AT 11,4;"\e";AT 12,4;"\e"; INK 4;AT 13,4;"\f"; INK 2;AT 15,4;"\h"
640 BRIGHT 0: PRINT AT 8,8;"2 left    1 right";AT 9,8;"0 up      9 down";AT 11,8;"3 drops the ladder";AT 13,8;"Hold 4 and he climbs";AT 15,8;"Meteors wreck you both"
645 RETURN

700 REM Clear the sky
705 OVER 0: PRINT AT 1,0;: FOR r=1 TO 16: PRINT ,,: NEXT r
710 RETURN

750 REM Put out the stars and the meteors
755 FOR i=4 TO 255 STEP 9: PLOT i,42+RND*123: NEXT i
760 GO SUB 780: OVER 1
765 FOR m=1 TO meteors: PRINT AT r(m),c(m); BRIGHT 1; INK 2;"\h": NEXT m
770 RETURN

780 REM Read the meteors' starting places
785 RESTORE 490: FOR m=1 TO meteors: READ r(m),c(m): NEXT m: LET turn=0
787 RETURN

790 REM Launch a ship
795 PRINT BRIGHT 1; INK 5;AT y-1,x;"\a"; INK 6;AT y,x-1;"\b\c\d": BEEP .05,12: BEEP .05,19: BEEP .1,24
800 RETURN
