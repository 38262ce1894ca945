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

# Ice on the map's row y, from the square l to the square r.
@strip_of_ice:
  PRINT AT ROW,2*l; TAB 2*r+2; AT ROW+1,2*l; TAB 2*r+2: RETURN

# The sea, with a black bar above it.
@scenery:
  PAPER BLUE: INK CYAN: BRIGHT 1: CLS: LET w$="\q\r    \q\r    \q\r    \q\r    \q\r    \q\r"
  FOR n=2 TO 18 STEP 4: PRINT AT n,0; w$; AT n+2,3; w$( TO 26): NEXT n
  PAPER BLACK: PRINT AT 0,0,,,,
  PRINT INK YELLOW; AT 0,1; "Floe "; level; INK CYAN; AT 0,11; "Moves"; AT 0,23; "Best "; best
  PAPER WHITE: RETURN

@show_moves:
  PRINT PAPER BLACK; INK WHITE; AT 0,17; moves; TAB 22: RETURN

# Show t$ in the middle of the bottom row.
@say:
  PRINT #1; PAPER BLACK; INK WHITE; BRIGHT 1; AT 1,0; TAB 16-LEN t$/2; t$,: RETURN
