#autostart 10
10 REM RUBIK CODE
20 REM After the game by Andy Jenkinson, for the Crap Games Competition 2021
30 REM A Currah MicroSpeech says whatever is put in s$. Without one, s$ is just a string

# BASIC looks for a line from the top, so the busiest routines come first.
40 GO TO 1000

100 REM Wait for a key, jiggling letters meanwhile. From 120, one pressed earlier will do
110 LET k$=" "
120 IF k$<>" " THEN RETURN
130 GO SUB 210: GO SUB 155: GO TO 120

150 REM Read a new key into k$ as a capital, or give a space. h$ is the key still held
155 LET k$=INKEY$: IF k$=" " THEN IF INKEY$<>" " THEN LET h$=k$: RETURN
157 IF k$=" " THEN LET k$=CHR$ 13: REM SPACE does what ENTER does
160 LET shifted=k$<="Z": IF k$>="a" THEN LET k$=CHR$ (CODE k$-32)
170 IF k$=h$ THEN LET k$=" ": RETURN
180 LET h$=k$: RETURN

200 REM Jiggle a letter. With the font pointer one byte on, it is printed a pixel higher
210 LET j=(j AND j<LEN j$)+1: LET lift=NOT lift: IF INKEY$<>"" AND h$=" " THEN RETURN
220 POKE 23606,lift: PRINT AT jiggle,margin+j; INK 5+lift;j$(j): POKE 23606,0
230 RETURN

300 REM Add amount to the five digits in line with cell. A key pressed meanwhile is kept
310 FOR i=1 TO 5: LET n=c(cell,i): LET d=g(n)+amount: IF d>5 THEN LET d=d-6
320 LET g(n)=d: IF shown THEN GO SUB 410: IF k$=" " THEN GO SUB 155
330 NEXT i
335 FOR i=1 TO 9: IF g(i)=0 THEN NEXT i: REM Stops short at the first digit that is not 0
340 LET solved=i>9: RETURN

400 REM Draw tile n with the digit d, or from 420 with the big character t$
410 LET t$=f$(d+17): REM The font starts at the space, so "0" is its 17th character
420 LET y=y(n): LET x=x(n)
430 PRINT PAPER 7-d;z$;AT y,x;"\a   \b";AT y+1,x;" ";t$(1 TO 3);" ";AT y+2,x;" ";t$(4 TO 6);" ";AT y+3,x;" ";t$(7 TO 9);q$(n);AT y+4,x;"\c   \d"
440 RETURN

500 REM Write b$ in the big font on row y, in the middle and in many colours
510 FOR i=1 TO LEN b$: LET t$=f$(CODE b$(i)-31): LET x=13-INT (1.5*LEN b$)+3*i
520 PRINT BRIGHT 1; INK 2+i-6*INT (i/6);AT y,x;t$( TO 3);AT y+1,x;t$(4 TO 6);AT y+2,x;t$(7 TO )
530 NEXT i: RETURN

1000 REM Set up. An array, unlike a string, keeps its place among the variables
1010 LET x=0: LET y=0: LET n=0: LET d=0: DIM t$(9): DIM k$(1): DIM h$(1): LET i=0: DIM g(9): DIM c(9,5)
1015 DIM x(12): DIM y(12): DIM f$(59,9): LET cell=0: LET amount=0: LET shown=0
1017 LET j=0: LET lift=0: LET history=0: DIM k(255)
1020 LET q$="QWEASDZXC   ": FOR n=1 TO 9: LET k(CODE q$(n))=n: NEXT n: REM Each tile's key, and each key's tile
1025 LET z$=CHR$ 16+CHR$ 0+CHR$ 19+CHR$ 1: REM INK 0 and BRIGHT 1, but quicker to print
1030 RESTORE 7800: FOR n=1 TO 9: READ c(n,1),c(n,2),c(n,3),c(n,4),c(n,5): NEXT n
1035 FOR n=1 TO 12: READ y(n),x(n): NEXT n
1040 LET keys=0: POKE 23658,0: REM No spoken key names and no caps lock
1050 FOR i=USR "a" TO USR "d"+7: READ byte: POKE i,byte: NEXT i
1060 DIM n$(5,3): DIM s(5): FOR i=1 TO 5: READ n$(i),s(i): NEXT i: REM The high scores
1070 READ glyphs: FOR i=1 TO glyphs: READ a$,f$(CODE a$-31): NEXT i
1080 LET s$="(rr)(ouu)(bb)ik k(oo)d. pres (ii) f(or) help": PAUSE 1

2000 REM The front page
2010 LET b$="RUBIK CODE": GO SUB 7000: LET place=0
2020 PRINT AT 7,1; INK 6;"1"; INK 7;" Gentle";AT 9,1; INK 6;"2"; INK 7;" Tricky";AT 11,1; INK 6;"3"; INK 7;" Hopeless"
2030 PRINT AT 14,1; INK 6;"I"; INK 7;" Instructions";AT 16,1; INK 6;"0"; INK 7;" Give up"
2040 LET x=18: GO SUB 7100
2050 PRINT AT 21,1; INK 4;"From a game by Andy Jenkinson"
2060 LET j$="MAKE EVERY NUMBER 0": LET jiggle=19: GO SUB 7200
2070 GO SUB 100
2080 IF k$>="1" AND k$<="3" THEN LET level=VAL k$: GO TO 3000
2090 IF k$=CHR$ 13 THEN LET level=1: GO TO 3000
2100 IF k$="I" THEN GO TO 2500
2110 IF k$="0" THEN GO TO 6000
2120 GO TO 2070

2500 REM The instructions: a few words on the screen, and many more out loud
2510 LET b$="THE RULES": GO SUB 7000
2520 PRINT AT 5,1;"Each key adds 1 to its row and";AT 6,1;"its column. After 5 comes 0.";AT 8,1;"CAPS SHIFT takes 1 away."
2530 LET a$="431510220542010320": PRINT AT 13,19; INK 6;"Q->"
2540 FOR r=0 TO 2: FOR c=0 TO 2: LET i=3*r+c+1: LET y=11+2*r
2550 PRINT AT y,2+2*c; INK 6;q$(i); BRIGHT 1; INK 0;AT y,12+2*c; PAPER 7-VAL a$(i);a$(i);AT y,24+2*c; PAPER 7-VAL a$(i+9);a$(i+9)
2560 NEXT c: NEXT r: PRINT AT 21,9; INK 4;"Press any key"
2570 LET j$="MAKE EVERY NUMBER 0": LET jiggle=18: GO SUB 7200
2580 REM Allow each sentence time to be said, so that the speech unit's queue never fills
2590 RESTORE 7500: READ sentences: FOR n=1 TO sentences: READ s$
2600 FOR t=1 TO LEN s$: GO SUB 200: GO SUB 150: IF k$<>" " THEN GO TO 2000
2610 NEXT t: NEXT n
2620 GO SUB 100: GO TO 2000

3000 REM A new puzzle. Most grids have no solution, so scramble a solved one by legal moves
3010 RANDOMIZE: CLS: PRINT AT 10,9; INK 6;"Scrambling..."
3020 LET s$="g(uh)d luk": LET shown=0: LET moves=0: LET amount=5
3030 FOR n=1 TO 9: LET g(n)=0: NEXT n
3040 LET par=3*(level=1)+6*(level=2)+12*(level=3)
3050 FOR t=1 TO par: LET cell=1+INT (RND*9): GO SUB 300: BEEP .01,2*cell: NEXT t
3060 IF solved THEN GO TO 3050
3070 REM Draw the board
3080 CLS: PRINT AT 0,0; PAPER 1; BRIGHT 1;" RUBIK CODE";TAB 24;"LEVEL ";level;" "
3090 PRINT INK 5;AT 7,20;"A key adds";AT 8,20;"1 to its row";AT 9,20;"and column.";AT 11,20;"CAPS SHIFT";AT 12,20;"takes 1 off."
3100 PRINT INK 6;AT 14,20;"Q W E";AT 15,20;"A S D";AT 16,20;"Z X C";AT 19,20;"0"; INK 7;" Give up";AT 4,20;"PAR   ";par
3110 LET shown=1: LET k$=" ": FOR n=1 TO 9: LET d=g(n): GO SUB 400: NEXT n
3120 LET j$="MAKE EVERY NUMBER 0": LET jiggle=21: GO SUB 7200

3200 REM Play until every digit is 0
3210 PRINT AT 3,20; BRIGHT 1;"MOVES ";moves
3220 IF solved THEN GO TO 4000
3230 GO SUB 120: IF k$="0" THEN GO TO 5000
3240 LET cell=k(CODE k$): LET k$=" ": IF NOT cell THEN BEEP .05,-20: GO TO 3230
3250 LET amount=1+4*shifted: REM Adding 5 is the same as taking 1 away
3260 BEEP .01,12+cell-3*amount: GO SUB 310: LET moves=moves+1
3270 GO TO 3210

4000 REM Solved: play the Ode to Joy. Each move over par costs points
4010 LET history=2: LET score=100*par-10*(moves-par): IF score<20*par THEN LET score=20*par
4020 LET s$="wel dun": PRINT AT 21,0;TAB 11; INK 6; FLASH 1;" SOLVED! "; FLASH 0;TAB 31
4030 RESTORE 7700: READ notes: FOR n=1 TO notes: READ beats,pitch
4040 BORDER 1+n-6*INT (n/6): BEEP beats*.09,pitch: NEXT n: BORDER 0
4050 LET b$="WELL DONE!": GO SUB 7000: PRINT AT 6,5;score;" points in ";moves;" move";"s" AND moves>1
4060 IF score<=s(5) THEN LET place=0: GO TO 4400

4100 REM Take three initials, as an arcade machine does. A dash marks each one to come
4110 LET s$="t(ii)p y(or) ini(sh)ulz": LET i$="---": LET typed=0
4120 PRINT AT 17,4; INK 4;"Type three, then ENTER.";AT 18,4;"DELETE rubs one out."
4130 LET j$="ENTER YOUR INITIALS": LET jiggle=8: GO SUB 7200
4140 FOR d=1 TO 3: GO SUB 4250: NEXT d
4150 GO SUB 155: GO SUB 120: IF k$=CHR$ 13 AND typed THEN GO TO 4300
4160 IF k$=CHR$ 12 AND typed THEN LET d=typed: LET typed=d-1: LET i$(d)="-": GO SUB 4250
4170 IF typed<3 AND (k$>="A" AND k$<="Z" OR k$>="0" AND k$<="9") THEN LET typed=typed+1: LET d=typed: LET i$(d)=k$: GO SUB 4250
4180 GO TO 4150
4250 REM Draw initial number d
4260 LET n=9+d: LET t$=f$(CODE i$(d)-31): GO TO 420

4300 REM Put the score in its place, and move the lower ones down
4310 LET place=5
4320 IF place>1 THEN IF score>s(place-1) THEN LET s(place)=s(place-1): LET n$(place)=n$(place-1): LET place=place-1: GO TO 4320
4330 LET s(place)=score: LET n$(place)=i$( TO typed)
4340 LET b$="WELL DONE!": GO SUB 7000: LET x=10: GO SUB 7100
4400 LET j$="PRESS ANY KEY": LET jiggle=20: GO SUB 7200
4410 GO SUB 100: GO TO 2000

5000 REM Give up the puzzle
5010 LET history=1: LET s$="(ii) d(oo)nt bl(ay)m y(ouu)"
5020 PRINT AT 21,0;TAB 7; INK 6;"Nobody blames you.";TAB 31
5030 FOR n=4 TO 1 STEP -1: BEEP .15+.3*(n=1),n-9: NEXT n
5040 GO TO 2000

6000 REM Give up the program, unless a key is pressed before the fuse burns down
6010 RANDOMIZE: LET b$="GOODBYE": GO SUB 7000: LET s$="g(uh)d b(ii)"
6020 PRINT AT 9,5;"Press any key to stay";AT 12,0; PAPER 2;TAB 31;" "
6030 FOR n=31 TO 0 STEP -1: FOR t=1 TO 2: GO SUB 150: IF k$<>" " THEN GO TO 2000
6040 NEXT t: PRINT AT 12,n;" ": NEXT n

# history is 0 if no puzzle was tried, 1 if the last was given up, and 2 if it was solved.
# The first RND after RANDOMIZE changes slowly with the clock, so the second one is used.
6100 REM Leave by one of twelve real errors, four for each kind of player
6110 LET n=RND: LET n=4*history+INT (RND*4)
6120 RESTORE 6200+10*n: READ a$: PRINT AT 9,0,,AT 11,16-LEN a$/2; INK 6;a$
6130 LET zero=0: GO TO 6200+10*n
6200 DATA "You never even started.": STOP
6210 DATA "I won't argue.": PRINT SQR (zero-1)
6220 DATA "It made no sense anyway.": PRINT VAL ("?"+a$)
6230 DATA "You leave without a name.": SAVE a$( TO zero)
6240 DATA "You have lost the plot.": PLOT zero,999+zero
6250 DATA "There is no going back.": RETURN
6260 DATA "You look a bit off colour.": INK zero+66
6270 DATA "Up the creek, no paddle.": PRINT #(zero+9);a$
6280 DATA "Your genius is beyond measure.": PRINT 1/zero
6290 DATA "Your brain must be full.": DIM z(zero+9999)
6300 DATA "You have outgrown the grid.": PRINT g(zero+10)
6310 DATA "I have no more to teach you.": RESTORE 9990: READ a$,a$

7000 REM Start a page with the heading b$
7010 BORDER 0: PAPER 0: INK 7: BRIGHT 0: FLASH 0: INVERSE 0: OVER 0: CLS
7020 LET y=1: GO TO 500

7100 REM Show the high scores at column x, with row number place flashing
7110 PRINT AT 6,x; PAPER 1; BRIGHT 1;"HIGH SCORES "
7120 FOR i=1 TO 5: PRINT AT 6+2*i,x; BRIGHT 1; INK 8-i; FLASH i=place;i;" ";n$(i);TAB x+11-LEN STR$ s(i);s(i): NEXT i
7130 RETURN

7200 REM Show j$ on row jiggle, ready to be jiggled. Its odd length makes the letters take turns
7210 LET margin=15-INT (LEN j$/2): LET j=0: PRINT AT jiggle,margin+1; INK 5;j$
7220 RETURN

7490 REM The spoken instructions, in the MicroSpeech's spelling
7500 DATA 8
7510 DATA "y(ouu) h(eh)v a grid ov n(ii)n numb(er)z."
7520 DATA "(ee)(ch) numb(er) h(eh)z its (oo)n k(ee)."
7530 DATA "pres a k(ee), (eh)nd (dth)(eh)t r(oo) (eh)nd kolum g(oo) up b(ii) wun."
7540 DATA "(ar)ft(er) f(ii)v kumz z(ear)(oo)."
7550 DATA "h(oo)ld k(eh)ps (sh)ift, t(ouu) g(oo) d(ow)n insted."
7560 DATA "m(ay)k evr(ee) numb(er) z(ear)(oo), (eh)nd y(ouu) win."
7570 DATA "(dth)u fy(ouu)(er) m(ouu)vz, (dth)u h(ii)(er) y(or) sk(or)."
7580 DATA "wen y(ouu) h(eh)v h(eh)d inuf, pres z(ear)(oo) t(ouu) giv up."

7690 REM The tune: how many notes, then the beats and pitch of each
7700 DATA 30
7710 DATA 2,16,2,16,2,17,2,19,2,19,2,17,2,16,2,14,2,12,2,12,2,14,2,16,3,16,1,14,4,14
7720 DATA 2,16,2,16,2,17,2,19,2,19,2,17,2,16,2,14,2,12,2,12,2,14,2,16,3,14,1,12,6,12

7790 REM The cells in line with each cell, then where the nine tiles and three initials go
7800 DATA 1,2,3,4,7, 2,1,3,5,8, 3,1,2,6,9
7802 DATA 4,5,6,1,7, 5,4,6,2,8, 6,4,5,3,9
7804 DATA 7,8,9,1,4, 8,7,9,2,5, 9,7,8,3,6
7810 DATA 3,1, 3,7, 3,13, 9,1, 9,7, 9,13, 15,1, 15,7, 15,13, 10,7, 10,13, 10,19

7990 REM The four graphics: a tile's rounded corners
8000 DATA 248,224,192,128,128,0,0,0
8010 DATA 31,7,3,1,1,0,0,0
8020 DATA 0,0,0,128,128,192,224,248
8030 DATA 0,0,0,1,1,3,7,31

8100 REM The scores to beat
8110 DATA "ROM",250,"RAM",200,"ULA",150,"CPU",100,"BUG",50

8200 REM The big font: how many characters, then each as three rows of three blocks
8210 DATA 39
8220 DATA "!"," \:   \'   \'  "
8230 DATA "-","   \ '\''    "
8240 DATA "0","\ .\''\. \ : \: \ '\..\' "
8250 DATA "1","\ .\::  \:: \ .\::\. "
8260 DATA "2","\ .\''\.  \ .\' \ .\:.\. "
8270 DATA "3","\ '\''\.  \''\. \ .\..\' "
8280 DATA "4","\ : \: \ :\..\:   \: "
8290 DATA "5","\ :\''\' \ '\''\. \ .\..\' "
8300 DATA "6","\ .\'' \ :\''\. \ '\..\' "
8310 DATA "7","\ '\''\:  \.'  \:  "
8320 DATA "8","\ .\''\. \ .\''\. \ '\..\' "
8330 DATA "9","\ .\''\. \ '\..\:  \..\' "
8340 DATA "?","\''\''\.  \''  \'  "
8350 DATA "A","\.'\''\. \:'\''\: \'  \' "
8360 DATA "B","\:'\''\. \:'\''\. \''\'' "
8370 DATA "C","\.'\''\' \:   \ '\''\' "
8380 DATA "D","\:'\''\. \:  \: \''\'' "
8390 DATA "E","\:'\''\' \:'\'' \''\''\' "
8400 DATA "F","\:'\''\' \:'\'' \'   "
8410 DATA "G","\.'\''\' \: \ '\: \ '\'' "
8420 DATA "H","\:  \: \:'\''\: \'  \' "
8430 DATA "I","\''\:'\'  \:  \''\''\' "
8440 DATA "J"," \''\: \.  \: \ '\'' "
8450 DATA "K","\: \ .\' \:'\'. \'  \' "
8460 DATA "L","\:   \:   \''\''\' "
8470 DATA "M","\:.\ .\: \: \' \: \'  \' "
8480 DATA "N","\:. \: \: \'.\: \'  \' "
8490 DATA "O","\.'\''\. \:  \: \ '\'' "
8500 DATA "P","\:'\''\. \:'\'' \'   "
8510 DATA "Q","\.'\''\. \: \'.\' \ '\' \' "
8520 DATA "R","\:'\''\. \:'\': \'  \' "
8530 DATA "S","\.'\''\' \ '\''\. \''\'' "
8540 DATA "T","\''\:'\'  \:   \'  "
8550 DATA "U","\:  \: \:  \: \ '\'' "
8560 DATA "V","\:  \: \'.\ .\'  \'  "
8570 DATA "W","\:  \: \:.\'.\: \'  \' "
8580 DATA "X","\'.\ .\' \ .\'. \'  \' "
8590 DATA "Y","\'.\ .\'  \:   \'  "
8600 DATA "Z","\''\':\' \ .\'  \''\''\' "

9980 REM The last of the DATA, for line 6310 to run out of
9990 DATA "The end"
