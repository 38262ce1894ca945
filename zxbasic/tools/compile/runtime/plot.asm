; Pixels and straight lines: PLOT, DRAW and POINT.
;
; A statement is `draw_begin`, or `draw_begin_coloured` and its colour items; then its operands' own code;
; and then `plot_point`, `draw_line`, `draw_arc` or `draw_circle`, each of which ends it. Operands are whole
; numbers in registers, already rounded. Unless its comment says otherwise, a routine may change every
; register but IY. Lines are drawn by code that changes itself.

TOP_PIXEL_ROW   equ 175
ROM_DRAW_LINE   equ DRAW_LINE+3 ; draws C across and B up, in the directions E and D, which are 1 or -1

; Begin a drawing statement that has colour items. Changes only A and HL.
draw_begin_coloured:
        xor a
        ld (in_colour_statement),a
        call print_check

; Begin a drawing statement, which changes only a cell's ink unless its items say more. Changes only A and HL.
draw_begin:
        res 0,(iy+TV_FLAG-ERR_NR)
        call permanent_colours
        ld hl,MASK_T
        ld a,(hl)
        or low ~INK_BITS
        ld (hl),a
        inc l
        res 6,(hl)              ; PAPER 9, in P FLAG
        ret

; PLOT C,B. BASIC ignores the operands' signs.
plot_point:
        ld (COORDS),bc
        call pixel_address
        ld c,a
        ld b,(iy+P_FLAG-ERR_NR)
        bit OVER_BIT,b
        jr z,.set
        xor (hl)
        jr .inverse
.set:   or (hl)
.inverse:
        bit INVERSE_BIT,b       ; this undoes OVER's change, or clears the pixel that was set
        jr z,.store
        xor c
.store: ld (hl),a
        ex de,hl
        call colour_cell

; End a drawing statement.
draw_end:
        bit 0,(iy+TV_FLAG-ERR_NR)
        jp z,permanent_colours
        jp TEMPS                ; a STR$ among the operands has gone back to the lower screen

; POINT (C,B), in A. BASIC ignores the operands' signs. Changes only DE and HL besides.
read_point:
        call pixel_address
        and (hl)
        ret z
        ld a,1
        ret

; Find the pixel at x=C, y=B. Gives its byte's address in HL and its bit in A, and changes only DE besides.
pixel_address:
        ld a,TOP_PIXEL_ROW
        sub b
        jp c,integer_out_of_range
        ld e,a                  ; from the top: two bits of third, three of row and three of line
        rrca
        rrca
        rrca
        and %00011000
        ld h,a
        ld a,e
        and %00000111
        or h
        or high DISPLAY_FILE
        ld h,a
        ld a,e
        add a,a
        add a,a
        and %11100000
        ld l,a
        ld a,c
        rrca
        rrca
        rrca
        and %00011111
        or l
        ld l,a
        ld a,c
        and 7
        add a,low .bits
        ld e,a
        adc a,high .bits
        sub e
        ld d,a
        ld a,(de)
        ret
.bits:  defb 128,64,32,16,8,4,2,1

; Split the signed number in HL into its size, in L, and 1 or -1, in H. Gives report B if the size is over
; 255. Changes only A besides.
size_and_sign:
        ld a,h
        inc h
        or a
        ret z
        inc a
        jp nz,integer_out_of_range
        dec h
        sub l
        ld l,a
        ret nz
        jp integer_out_of_range

; DRAW DE,HL, where both are signed.
draw_line:
        call size_and_sign
        ex de,hl
        call size_and_sign
        ld b,e
        ld c,l
        ld e,h
        call line_by
        jp draw_end

; Give in A the coordinate that is L from A in the direction H. Sets carry if that is not from 0 to 255.
coordinate_after:
        bit 7,h
        jr nz,.back
        add a,l
        ret
.back:  sub l
        ret

; The instructions that `line_by` puts into `bresenham`
OR_HL           equ $B6         ; or (hl)
XOR_HL          equ $AE         ; xor (hl)
XOR_C           equ $A9
RRC_C           equ $09         ; after the prefix $CB
RLC_C           equ $01
INC_L           equ $2C
DEC_L           equ $2D

; Draw a line from the last point, which is not plotted again: C across and B up, in the directions E and D,
; which are 1 or -1. The ROM draws any line that is not wholly on the screen, as far as the edge.
line_by:
        ld a,b
        or c
        ret z
        ld a,(COORDS+1)
        cp TOP_PIXEL_ROW+1
        jp nc,ROM_DRAW_LINE
        ld l,b
        ld h,d
        call coordinate_after
        jp c,ROM_DRAW_LINE
        cp TOP_PIXEL_ROW+1
        jp nc,ROM_DRAW_LINE
        ex af,af'
        ld a,(COORDS)
        ld l,c
        ld h,e
        call coordinate_after
        jp c,ROM_DRAW_LINE
        ld l,a
        ex af,af'
        ld h,a
        push hl                 ; the line's end

        ld a,(P_FLAG)           ; the same choices as in `plot_point`
        ld hl,OR_HL             ; and then NOP
        bit OVER_BIT,a
        jr z,.inverse
        ld l,XOR_HL
.inverse:
        bit INVERSE_BIT,a
        jr z,.mode
        ld h,XOR_C
.mode:  ld (bresenham.mix),hl

        ld a,e                  ; it is drawn from its upper end, so it goes left if the signs are alike
        xor d
        ld hl,256*DEC_L+RLC_C
        jr z,.sideways
        ld hl,256*INC_L+RRC_C
.sideways:
        ld a,l
        ld (bresenham.diagonal_shift+1),a
        ld (bresenham.across+1),a
        ld a,h
        ld (bresenham.new_column),a

        ld a,c                  ; B is to be the longer side, and C the shorter
        cp b
        ld a,bresenham.down-bresenham.diagonal
        jr c,.sides
        ld a,b
        ld b,c
        ld c,a
        ld a,bresenham.across-bresenham.diagonal
.sides: ld (bresenham.diagonal-1),a
        ld a,b
        ld (bresenham.diagonal+1),a

        ld hl,(COORDS)
        ex (sp),hl
        ld (COORDS),hl
        dec d
        jr z,.rising
        pop hl                  ; a falling line is drawn forwards, and begins with a step
        dec a
        ld de,bresenham.step
        jr .start
.rising:
        pop de                  ; a rising one is drawn backwards, and begins with its last point
        ld de,bresenham.colour
.start: push de
        srl a
        ld d,c
        ld e,a
        push de
        push bc
        ld b,h
        ld c,l
        call pixel_address
        pop bc
        ld c,a
        pop de
        ld ix,bresenham.colour
        ret                     ; to where it begins

; Bresenham's method, downwards. HL is a pixel's address and C its bit, and B points are left to plot. Each
; step takes the shorter side, D, from E; when that runs out, the step is diagonal and E gains the longer side.
; A step ends by jumping to IX, which is `.colour` if it has entered a new cell and otherwise `.plot`.
bresenham:
.colour:
        push hl
        push de
        ex de,hl
        call colour_cell
        pop de
        pop hl
        ld ix,.plot
.plot:  ld a,c
.mix:   or (hl)                 ; these two are chosen by OVER and INVERSE
        nop
        ld (hl),a
        dec b
        ret z
.step:  ld a,e
        sub d
        ld e,a
        jr nc,.down             ; or to `.across`, whichever is along the longer side
.diagonal:
        add a,0                 ; the longer side
        ld e,a
.diagonal_shift:
        rrc c                   ; or RLC, to go left
        call c,.new_column
.down:  inc h
        ld a,h
        and 7
        jr z,.new_row
        jp (ix)
.across:
        rrc c                   ; or RLC
        call c,.new_column
        jp (ix)

.new_row:
        ld a,l
        add a,32
        ld l,a
        jr c,.colour            ; it has entered the next third of the screen
        ld a,h
        sub 8
        ld h,a
        jr .colour

.new_column:
        inc l                   ; or DEC
        ld ix,.colour
        ret
