10 REM Lanterns: a waltz in three voices, for the 128K. Each bar lights a lantern
20 REM Graphics: a lantern, and its light on the water
30 FOR i=0 TO 15: READ n: POKE USR "a"+i,n: NEXT i
40 DATA 24,60,126,219,219,126,60,24,126,0,60,0,110,0,24,0
100 REM The night: stars, moon, water, and the dark lanterns on their cord
110 BORDER 0: PAPER 0: INK 7: BRIGHT 1: CLS
120 FOR i=1 TO 40: PLOT RND*255,128+RND*47: NEXT i
130 FOR i=0 TO 3: PLOT 214+i,140: DRAW 0,28,3-i/2: NEXT i
140 FOR i=17 TO 21: PRINT AT i,0; PAPER 1;,,: NEXT i
150 PRINT AT 21,12; PAPER 1; INK 5;"LANTERNS"
170 DIM r(16): PLOT INK 4;4,113
180 FOR b=0 TO 15: LET r(b+1)=INT (12.99-(b-7.5)*(b-7.5)/12)
190 IF b THEN DRAW INK 4;16,8*(r(b)-r(b+1))
200 PRINT AT r(b+1),2*b; INK 1;"\a": NEXT b
300 REM The waltz, twice through. The envelope plucks the bass
310 FOR v=0 TO 1: RESTORE 500
320 FOR b=0 TO 15: READ m$,h$,l$
330 INK 6-v*(1+b-4*INT (b/4)): PRINT AT r(b+1),2*b;"\a";AT 18,2*b; PAPER 1;"\b"
340 PLAY "T150V14N"+m$,"O4V10N3"+h$,"O3W0X14000UN8"+l$
350 NEXT b: NEXT v: INK 7
500 REM For each bar: melody, harmony and bass
510 DATA "6E3D5C","cgCECg","c","7D5g","dgbDbg","b"
520 DATA "6C3b5a","eaCECa","a","8g","egbEbg","e"
530 DATA "5aCF","faCFCa","f","6E3D5C","egCECg","e"
540 DATA "3DEFEDC","daDFDa","d","8D","dgbDbg","g"
550 DATA "6E3F5G","cgCECg","c","7E5b","e#gbDb#g","e"
560 DATA "3CDE5A3E","eaCECa","a","7A5F","faCFCa","f"
570 DATA "6G3E5C","egCECg","g","5FDb","dgbFbg","g"
580 DATA "3CgegCE","cegCge","c","8C","cgC6E","c"
