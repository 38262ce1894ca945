# Floe: slide across the ice, eat every fish, and get home dry.
#
#   zxbasic run examples/floe/floe.bas
#   zxbasic convert examples/floe/floe.bas -o floe.tap

#tapename "Floe"
#screen "title.png"
#font "font.png"

#define BLACK 0
#define BLUE 1
#define RED 2
#define CYAN 5
#define YELLOW 6
#define WHITE 7

#define LAST_K 23560
#define LEVELS 6
#define WIDTH 12
#define HEIGHT 8

# Where the square x,y of the map is on the screen. Each takes two cells by two.
#define ROW 2*y
#define COLUMN 2*x

# The map is m$(y,x), and the penguin is at x,y.

# The title picture is on the screen already.
  BORDER BLACK
  PRINT #1; AT 0,0; PAPER BLACK; INK YELLOW; BRIGHT 1; "   Q A O P or the arrows slide", INK WHITE; "          Press a key",
  PAUSE 0
  LET level=1: LET total=0

@begin:
  GO SUB @load_level

@try:
  GO SUB @put_out_fish
  LET x=startx: LET y=starty: GO SUB @penguin
  LET moves=0: GO SUB @show_moves
  LET t$="Eat the fish     R tries again": GO SUB @say

# LAST_K remembers a key that was tapped during a slide, which INKEY$ would miss.
@turn:
  PAUSE 0: LET k$=CHR$ PEEK LAST_K
  LET dx=(k$="p" OR k$="8" OR k$=CHR$ 9)-(k$="o" OR k$="5" OR k$=CHR$ 8)
  LET dy=(k$="a" OR k$="6" OR k$=CHR$ 10)-(k$="q" OR k$="7" OR k$=CHR$ 11)
  IF k$="r" THEN GO SUB @ice: GO TO @try
  IF NOT (dx OR dy) THEN GO TO @turn
  GO SUB @look_ahead: IF blocked THEN BEEP .02,-20: GO TO @turn
  LET moves=moves+1: GO SUB @show_moves

# Nothing stops a penguin on ice but a block, or an igloo that is still shut.
@slide:
  GO SUB @ice
  LET x=x+dx: LET y=y+dy
  IF c$="~" THEN GO TO @splash
  IF c$="H" THEN GO TO @home
  GO SUB @penguin
  IF c$="f" THEN GO SUB @eat
  GO SUB @look_ahead: IF NOT blocked THEN GO TO @slide
  BEEP .01,-10: GO TO @turn

@look_ahead:
  LET c$=m$(y+dy,x+dx)
  LET blocked=c$="#" OR c$="H" AND fish
  RETURN

@eat:
  LET m$(y,x)=".": LET fish=fish-1
  BEEP .02,24: BEEP .03,31
  IF NOT fish THEN LET t$="Now go home": GO SUB @say
  RETURN

@splash:
  LET t$="Splash!": GO SUB @say
  PRINT PAPER BLUE; INK WHITE; AT ROW,COLUMN; "\s\s"; AT ROW+1,COLUMN; "\q\r"
  FOR n=20 TO -10 STEP -3: BEEP .02,n: NEXT n
  PAUSE 25: GO SUB @water: GO TO @try

@home:
  LET t$=("Perfect!" AND moves=best)+("Home and dry" AND moves>best): GO SUB @say
  BEEP .1,12: BEEP .1,16: BEEP .1,19: BEEP .3,24
  LET total=total+moves: LET level=level+1
  PAUSE 50: IF level<=LEVELS THEN GO TO @begin
  LET t$="All done, in "+STR$ total+" moves": GO SUB @say
  PAUSE 0: LET level=1: LET total=0: GO TO @begin

#include "drawing.bas"
#include "levels.bas"
