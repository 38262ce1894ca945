# The levels, and the routines that set one up.

# The map has a rim of water, so that a slide always ends inside it.
@load_level:
  RESTORE @levels: READ best
  FOR n=2 TO level: FOR y=1 TO HEIGHT: READ r$: NEXT y: READ best: NEXT n
  GO SUB @scenery
  DIM m$(HEIGHT+2,WIDTH+2): LET f$=""
  LET m$(1)="~~~~~~~~~~~~~~": LET m$(HEIGHT+2)=m$(1)
  FOR y=2 TO HEIGHT+1
    READ r$: LET r$="~"+r$+"~": LET m$(y)=r$
    FOR l=2 TO WIDTH: IF r$(l)="~" THEN NEXT l
    FOR r=WIDTH+1 TO l STEP -1: IF r$(r)="~" THEN NEXT r
    GO SUB @strip_of_ice
    FOR x=l TO r: IF r$(x)<>"." THEN GO SUB @place
    NEXT x
  NEXT y
  RETURN

# f$ lists where the fish are, with two characters for each.
@place:
  IF r$(x)="#" THEN GO TO @block
  IF r$(x)="~" THEN GO TO @water
  IF r$(x)="H" THEN GO TO @igloo
  IF r$(x)="f" THEN LET f$=f$+CHR$ x+CHR$ y: RETURN
  LET startx=x: LET starty=y: RETURN

@put_out_fish:
  FOR n=1 TO LEN f$ STEP 2
    LET x=CODE f$(n): LET y=CODE f$(n+1): LET m$(y,x)="f": GO SUB @fish
  NEXT n
  LET fish=LEN f$/2: RETURN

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
