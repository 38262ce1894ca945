# The levels, and the routine that sets one up.

# The map has a rim of water, so that a slide always ends inside it.
@load_level:
  RESTORE @levels: READ best
  FOR n=2 TO level: FOR y=1 TO HEIGHT: READ r$: NEXT y: READ best: NEXT n
  LET moves=0: LET fish=0
  GO SUB @scenery: GO SUB @show_moves
  DIM m$(HEIGHT+2,WIDTH+2)
  LET m$(1)="~~~~~~~~~~~~~~": LET m$(HEIGHT+2)=m$(1)
  FOR y=2 TO HEIGHT+1
    READ r$: LET r$="~"+r$+"~": LET m$(y)=r$
    FOR x=2 TO WIDTH+1
      IF r$(x)<>"." THEN GO SUB @place
    NEXT x
  NEXT y
  LET x=startx: LET y=starty: GO TO @penguin

@place:
  IF r$(x)="~" THEN GO TO @water
  IF r$(x)="#" THEN GO TO @block
  IF r$(x)="H" THEN GO TO @igloo
  IF r$(x)="f" THEN LET fish=fish+1: GO TO @fish
  LET startx=x: LET starty=y: RETURN

# Each level has the fewest moves that finish it, and then its map:
#   ~ water   . ice   # block   f fish   H home   P penguin
@levels:
  DATA 5
  DATA "~~~~~~~~~~~~"
  DATA "~~#.......~~"
  DATA "~...H......~"
  DATA "~......#...~"
  DATA "~..#.......~"
  DATA "~#...f..#..~"
  DATA "~~.P....#.~~"
  DATA "~~~~~~~~~~~~"

  DATA 8
  DATA "~~..#....~~~"
  DATA "~......#...~"
  DATA "~.#...f.#..~"
  DATA "......#..f#."
  DATA "...#....P..."
  DATA "~....#.....~"
  DATA "~....H.....~"
  DATA "~~~....#..~~"

  DATA 11
  DATA "~...#~~..#.~"
  DATA ".#....f....#"
  DATA "............"
  DATA "~Hf.P#.....~"
  DATA "~........#.~"
  DATA "...##......."
  DATA "#.......f.#."
  DATA "~....~~.#..~"

  DATA 14
  DATA "~~..#.....~~"
  DATA "~.......#..~"
  DATA "...#......f#"
  DATA "#...f~~#...."
  DATA ".....~~.#..."
  DATA "......#.Pf.#"
  DATA "~..#.....#.~"
  DATA "~~..#..H..~~"

  DATA 17
  DATA "~.....#.#~~~"
  DATA "......fP.#.~"
  DATA "..~.##......"
  DATA "#......#...."
  DATA "#..#...f...#"
  DATA "...f..#..~.."
  DATA "~#..f.....#."
  DATA "~~~.#....H.~"

  DATA 22
  DATA "~....H.....~"
  DATA "#..........#"
  DATA "....#...#..."
  DATA "..f.#..f...."
  DATA "##........#."
  DATA "...#ff.#...P"
  DATA "....##.#f..."
  DATA "~.......###~"
