; The display as rows of character cells: drawing in them, reading them, scrolling and clearing.
;
; A cell's address is that of its top byte, and its eight bytes are 256 apart. Operands are whole numbers in
; registers, already rounded. Unless its comment says otherwise, a routine may change every register but IY.

DISPLAY_FILE    equ $4000
ATTRIBUTE_FILE  equ $5800
FIRST_UDG       equ 144

ROM_BLOCK_SHAPE equ $0B38       ; PO-GR-1: builds block graphic B at MEMBOT, and keeps DE
ROM_RESET_LOWER equ $0D94       ; CL-CHAN: resets the lower screen's channel and position
ROM_RESET_UPPER equ $0DC9       ; the end of CL-ALL: the same for the upper screen, and SCR CT

; Make row B, column C the upper screen's print position. Changes only A and HL.
move_to:
        ld a,ROW_START
        sub c
        ld l,a
        ld a,24
        sub b
        ld h,a
        ld (S_POSN),hl
        call cell_address
        ld (DF_CC),hl
        ret

; Give in HL the address of the cell at row B, column C. Like the ROM, it checks neither. Changes only A.
cell_address:
        ld a,b
        and %00011000
        or high DISPLAY_FILE
        ld h,a
        ld a,b
        rrca
        rrca
        rrca
        and %11100000
        xor c
        ld l,a
        ret

; Give in HL the shape of the block graphic or user-defined graphic A. Changes only A.
graphic_shape:
        push bc
        sub FIRST_UDG
        jr c,.block
        add a,a
        add a,a
        add a,a
        ld c,a
        ld b,0
        ld hl,(UDG)
        add hl,bc
        pop bc
        ret
.block: ld b,a                  ; only its low four bits count
        call ROM_BLOCK_SHAPE
        ld hl,MEMBOT
        pop bc
        ret

; Draw character C in the cell at DE, and note in FLAGS whether it is a space.
draw_char:
        ld a,c
        ld hl,FLAGS
        add a,a
        jr nc,.font
        cp low (2*FIRST_UDG)
        jr c,.block             ; these leave the note as it is
        res 0,(hl)
.block: ld a,c
        call graphic_shape
        jr draw_shape
.font:  res 0,(hl)
        cp 2*' '
        jr nz,.shape
        inc (hl)
.shape: ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        ld bc,(CHARS)
        add hl,bc

; Draw the eight bytes at HL in the cell at DE, in the temporary colours. Changes only A, DE and HL.
draw_shape:
        ld a,(P_FLAG)
        and TEMPORARY_FLAGS
        jr nz,draw_mixed_shape
        ld a,(hl)               ; written out eight times, for speed
        ld (de),a
        inc hl
        inc d
        ld a,(hl)
        ld (de),a
        inc hl
        inc d
        ld a,(hl)
        ld (de),a
        inc hl
        inc d
        ld a,(hl)
        ld (de),a
        inc hl
        inc d
        ld a,(hl)
        ld (de),a
        inc hl
        inc d
        ld a,(hl)
        ld (de),a
        inc hl
        inc d
        ld a,(hl)
        ld (de),a
        inc hl
        inc d
        ld a,(hl)
        ld (de),a

; `colour_cell`, when neither INK 9 nor PAPER 9 is in force.
colour_plain_cell:
        ld a,d
        rrca
        rrca
        rrca
        and 3
        or high ATTRIBUTE_FILE
        ld d,a
        ld hl,(ATTR_T)
        ld a,(de)               ; the old colour shows where MASK T has a 1
        xor l
        and h
        xor l
        ld (de),a
        ret

; `draw_shape`, with the temporary bits of P FLAG in A.
draw_mixed_shape:
        push bc
        ld bc,8*256             ; eight bytes, with nothing to invert
        bit INVERSE_BIT,a
        jr z,.choose
        dec c
.choose:
        rra
        jr c,.over
.replace:
        ld a,(hl)
        xor c
        ld (de),a
        inc hl
        inc d
        djnz .replace
        jr .drawn
.over:  ld a,(de)
        xor (hl)
        xor c
        ld (de),a
        inc hl
        inc d
        djnz .over
.drawn: dec d
        pop bc

; Give the temporary colours to the cell that has a byte at DE. Changes only A, DE and HL.
colour_cell:
        ld a,(P_FLAG)
        and INK_9_FLAG|PAPER_9_FLAG
        jr z,colour_plain_cell
        ex de,hl
        jp PO_ATTR

; Bring a row of the upper screen within reach, scrolling if need be. B is 24 less the row, as in S POSN.
; Sets carry, and gives in B the row where it now is. With no carry nothing has changed, and the ROM must do
; it: there is a report to give, or "scroll?" to ask, or the lower screen is not of its usual size.
reach_row:
        ld a,(DF_SZ)
        cp b
        jr nc,.beyond
        ld a,24
        sub b
        ld b,a
        scf
        ret
.beyond:
        ret nz
        xor 2
        ret nz
        bit 4,(iy+TV_FLAG-ERR_NR)       ; an automatic listing
        ret nz
        ld a,(SCR_CT)
        dec a
        ret z
        ld (SCR_CT),a
        call scroll_screen
        ld b,21
        scf
        ret

; Move the whole screen up a row. The lower screen, of two rows, keeps its colour.
scroll_screen:
        ld de,DISPLAY_FILE
.page:  ld h,d                  ; 256 bytes hold one line of pixels from each of eight rows
        ld l,32
        ld bc,7*32
        call copy_rows
        ld a,d
        add a,8                 ; the last of them comes from the next third of the screen
        cp high ATTRIBUTE_FILE
        jr nc,.bottom
        ld h,a
        ld c,32
        call copy_rows
        jr .page
.bottom:
        ex de,hl
        xor a
        call fill_row
        ex de,hl
        inc d
        ld a,d
        cp high ATTRIBUTE_FILE
        jr c,.page

        ld hl,ATTRIBUTE_FILE+32
        ld bc,23*32
        call copy_rows
        ex de,hl
        ld a,(ATTRIBUTE_FILE+21*32)
        call fill_row
        ld l,low (21*32)
        ld a,(ATTR_P)

; Fill the 32 bytes at HL with A. Moves L past them, and changes only B besides.
fill_row:
        ld b,16
.two:   ld (hl),a
        inc l
        ld (hl),a
        inc l
        djnz .two
        ret

; LDIR for a multiple of 32 bytes, in four fifths of the time.
copy_rows:
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        ldi
        jp pe,copy_rows
        ret

CLEARED_LAST    equ 128         ; bytes at the start of the display, for an interrupt's use of the stack

; CLS. PUSH is the quickest way to fill memory. An interrupt spoils only bytes that are still to be filled.
clear_screen:
        call ROM_RESET_LOWER
        ld a,-2
        call CHAN_OPEN
        bit 0,(iy+TV_FLAG-ERR_NR)
        jp nz,CLS               ; the upper screen's stream has been POKEd
        call permanent_colours
        res 0,(iy+FLAGS2-ERR_NR)        ; there is no automatic listing to clear away
        ld d,l
        ld e,l
        ld hl,0
        ld (COORDS),hl
        add hl,sp
        ld sp,ATTRIBUTE_FILE+24*32
        ld b,24
        ld c,2                  ; the colours, and then the pixels
.row:   push de
        push de
        push de
        push de
        push de
        push de
        push de
        push de
        push de
        push de
        push de
        push de
        push de
        push de
        push de
        push de
        djnz .row
        ld de,0
        ld b,(ATTRIBUTE_FILE-DISPLAY_FILE-CLEARED_LAST)/32
        dec c
        jr nz,.row
        ld sp,hl
        ld hl,DISPLAY_FILE
        ld b,CLEARED_LAST
.rest:  ld (hl),e
        inc l
        djnz .rest
        call ROM_RESET_UPPER
        jp CLS_LOWER

; ATTR (B,C), in A. BASIC ignores the operands' signs. Changes only HL besides.
read_attr:
        call cell_address
        ld a,b
        rrca
        rrca
        rrca
        and 3
        or high ATTRIBUTE_FILE
        ld h,a
        ld a,(hl)
        ret

; SCREEN$ (B,C). Sets carry and gives a code in A, or gives no carry for the empty string. BASIC ignores
; the operands' signs.
read_screen:
        call cell_address
        push hl
        pop ix
        inc h                   ; shapes differ most in the middle, so try the fourth line first
        inc h
        inc h
        ld c,(hl)
        ld hl,(CHARS)
        ld de,8*(' '-1)+3
        add hl,de
        ld e,8
        ld b,128-' '
.shape: add hl,de
        ld a,(hl)
        xor c                   ; 0 if the cell may be this shape, and 255 if it may be its inverse
        inc a
        cp 2
        jr c,.compare
.next:  djnz .shape
        or a
        ret

.compare:
        push hl
        exx
        pop hl
        dec hl
        dec hl
        dec hl
        push ix
        pop de
        dec a
        ld c,a
        ld b,8
.line:  ld a,(de)
        xor (hl)
        cp c
        jr nz,.compared
        inc hl
        inc d
        djnz .line
        xor a
.compared:
        exx
        jr nz,.next
        ld a,128
        sub b
        scf
        ret
