# Sheepdog: drive the flock into the pen before the light goes. Q, A, O and P steer the dog.
#
# Every sheep makes up its mind at every step, which is too much for BASIC. Try it both ways:
#
#   zxbasic run examples/sheepdog.bas
#   zxbasic run --compiled examples/sheepdog.bas

#pace @step 12

#define FLOCK 20
#define NEAR 22
#define DAYLIGHT 1800

#define BLACK 0
#define RED 2
#define GREEN 4
#define YELLOW 6
#define WHITE 7

# A square's colours say what is on it. Sheep keep off the bright verge, so the dog can always get behind them.
#define GRASS 36
#define VERGE 100
#define STRAW 54

# A sheep, the dog and a hurdle
#udg a
........ ........ .X....X.
.XXXX... .....X.. XXXXXXXX
XXXXXXXX X....XXX .X....X.
XXXXXX.X .XXXXXX. .X....X.
XXXXXXXX .XXXXX.. XXXXXXXX
.XXXX... .XXXXX.. .X....X.
.X..X... .X...X.. .X....X.
.X..X... X.....X. ........

@field:
  BORDER BLACK: PAPER BLACK: INK WHITE: BRIGHT 0: CLS
  PRINT " Penned 0        Daylight"
  PRINT #1; AT 1,5; "Q A O P steer the dog"
  PAPER GREEN: INK GREEN
  FOR y=1 TO 21: PRINT AT y,0; BRIGHT 1,,: NEXT y
  FOR y=3 TO 19: PRINT AT y,2; TAB 26: NEXT y
  FOR y=7 TO 15: PRINT AT y,26; PAPER YELLOW; INK YELLOW; "     "; INK RED; "\c": NEXT y
  PRINT INK RED; AT 6,26; "\c\c\c\c\c\c"; AT 16,26; "\c\c\c\c\c\c"
  BRIGHT 8

# The sheep that are still out are numbers 1 to loose, each at row r(i) and column c(i). The dog is at y,x.
  RANDOMIZE: DIM r(FLOCK): DIM c(FLOCK)
  FOR i=1 TO FLOCK
@place:
    LET r(i)=5+INT (RND*13): LET c(i)=7+INT (RND*12)
    IF ATTR (r(i),c(i))<>GRASS THEN GO TO @place
    PRINT AT r(i),c(i); INK WHITE; "\a"
  NEXT i
  LET loose=FLOCK: LET light=DAYLIGHT: LET y=11: LET x=1

@step:
  LET k$=INKEY$
  LET v=y+(k$="a" AND y<21)-(k$="q" AND y>1): LET h=x+(k$="p" AND x<31)-(k$="o" AND x>0)
  IF ATTR (v,h)=GRASS OR ATTR (v,h)=VERGE THEN PRINT AT y,x; " ": LET y=v: LET x=h
  PRINT AT y,x; INK BLACK; "\b"

  FOR i=loose TO 1 STEP -1
    LET v=r(i)-y: LET h=c(i)-x
    IF v*v+h*h<NEAR THEN GO SUB @flee: GO TO @next
    IF INT (RND*24)=0 THEN GO SUB @graze
@next:
  NEXT i

  LET light=light-1: PRINT AT 0,26; PAPER BLACK; INK WHITE; INT (light/12); " "
  IF loose AND light THEN GO TO @step

  PRINT #1; AT 1,0; ("   That'll do!" AND NOT loose); ("  Night falls." AND loose); " ENTER for more",
  FOR i=0 TO 3: BEEP .15,i*(4-7*SGN loose): NEXT i
@wait:
  PAUSE 0: IF INKEY$<>CHR$ 13 THEN GO TO @wait
  GO TO @field

# The sheep is v rows and h columns from the dog. It runs the other way, along the nearest of eight directions.
@flee:
  LET down=SGN v AND 2*ABS v>ABS h: LET across=SGN h AND 2*ABS h>ABS v
  GO TO @move

# Left alone, a sheep mostly follows another, which keeps the flock together.
@graze:
  LET j=1+INT (RND*loose)
  LET down=SGN (r(j)-r(i)+INT (RND*5)-2): LET across=SGN (c(j)-c(i)+INT (RND*5)-2)

# If the way is blocked, it tries one step aside.
@move:
  LET v=r(i)+down: LET h=c(i)+across
  IF ATTR (v,h)=STRAW THEN GO TO @pen
  IF ATTR (v,h)<>GRASS THEN LET v=r(i)+INT (RND*3)-1: LET h=c(i)+INT (RND*3)-1
  IF ATTR (v,h)<>GRASS THEN RETURN
  PRINT AT r(i),c(i); " "; AT v,h; INK WHITE; "\a": LET r(i)=v: LET c(i)=h
  RETURN

# The last loose sheep takes over the number of the one that is penned.
@pen:
  LET j=FLOCK-loose
  PRINT AT r(i),c(i); " "; AT 9+j-5*INT (j/5),30-INT (j/5); PAPER YELLOW; INK BLACK; "\a"
  PRINT AT 0,8; PAPER BLACK; INK WHITE; j+1: BEEP .02,12+j
  LET r(i)=r(loose): LET c(i)=c(loose): LET loose=loose-1
  RETURN
