# The graphics, and the routines that draw them at the square x,y.

# The penguin is \a\b above \c\d.
#udg a
.....XXXXXX.....
....XXXXXXXX....
...XX..XX..XX...
...XX.XXXX.XX...
...XXXX..XXXX...
...XXXXXXXXXX...
..XXXX....XXXX..
.XXXX......XXXX.
.XXX........XXX.
XX.X........X.XX
X..X........X..X
...X........X...
...XX......XX...
....XXXXXXXX....
..XXXX....XXXX..
................

# A block, a fish and the igloo, of four graphics each.
#udg e "tiles.png"

# Two halves of a wave, and spray.
#udg q
........ ........ ...X....
........ ........ .X...X..
........ ........ ........
....XX.. ........ X..X..X.
...X..X. ........ ...X....
.XX....X XX...... .X.X.X..
........ ........ ..XXX...
........ ........ ........

@penguin:
  PRINT INK BLACK; AT ROW,COLUMN; "\a\b"; AT ROW+1,COLUMN; "\c\d": RETURN
@ice:
  PRINT AT ROW,COLUMN; "  "; AT ROW+1,COLUMN; "  ": RETURN
@block:
  PRINT PAPER CYAN; INK BLUE; AT ROW,COLUMN; "\e\f"; AT ROW+1,COLUMN; "\g\h": RETURN
@fish:
  PRINT INK RED; AT ROW,COLUMN; "\i\j"; AT ROW+1,COLUMN; "\k\l": RETURN
@igloo:
  PRINT INK BLUE; AT ROW,COLUMN; "\m\n"; AT ROW+1,COLUMN; "\o\p": RETURN
@water:
  PRINT PAPER BLUE; INK CYAN; AT ROW,COLUMN; "\q\r"; AT ROW+1,COLUMN; "  ": RETURN

# The sea, with a sheet of ice in the middle, and black bars above and below.
@scenery:
  PAPER BLUE: INK CYAN: BRIGHT 1: CLS
  FOR n=3 TO 19 STEP 4: PRINT AT n,0; "\q\r    \q\r    \q\r    \q\r    \q\r    \q\r": NEXT n
  PAPER BLACK: PRINT AT 0,0,,,,
  PRINT INK YELLOW; AT 0,1; "Floe "; level; INK CYAN; AT 0,11; "Moves"; AT 0,23; "Best "; best
  LET t$="Eat the fish     R tries again": GO SUB @say
  PAPER WHITE
  FOR n=5 TO 4+2*HEIGHT: PRINT AT n,4; TAB 4+2*WIDTH: NEXT n
  RETURN

@show_moves:
  PRINT PAPER BLACK; INK WHITE; AT 0,17; moves: RETURN

# Show t$ in the middle of the bottom row.
@say:
  PRINT #1; PAPER BLACK; INK WHITE; BRIGHT 1; AT 1,0; TAB 16-LEN t$/2; t$,: RETURN
