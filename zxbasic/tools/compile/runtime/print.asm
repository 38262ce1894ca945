; PRINT and LPRINT: choosing a channel, and sending text and positions to it.
;
; A statement is `print_begin`, a call for each item, and `print_newline` unless it ends in a separator.
; Operands are whole numbers in registers, already rounded. Unless its comment says otherwise, a routine may
; change every register but IY. Each leaves the screen and the system variables as the ROM would, and hands
; anything unusual to the ROM itself, by RST 16.

PRINT_COMMA_CODE equ 6
ENTER_CODE      equ 13
AT_CODE         equ 22
TAB_CODE        equ 23
FIRST_KEYWORD   equ 163         ; on a 128K the last two user-defined graphics can be keywords
ROW_START       equ 33          ; S_POSN counts down from this, to 1 when the row is full

ROM_SELECT_CHANNEL equ $1615    ; CHAN-FLAG: makes the channel at HL the current one

TO_LOWER_SCREEN equ $01
TO_ROM          equ $81

; Where output is going: 0 for the upper screen, or else TO_LOWER_SCREEN or TO_ROM.
print_route:
        defb TO_ROM

; Begin a PRINT: open stream 2 and take the permanent colours.
print_begin:
        ld hl,(STRMS+10)
        ld a,h
        or l
        jr z,.unusual           ; the stream is closed
        ld de,(CHANS)
        add hl,de
        dec hl
        ld (CURCHL),hl
        ld a,(hl)               ; a channel has an output routine, an input routine and a letter
        cp low PRINT_OUT
        jr nz,.unusual
        inc hl
        ld a,(hl)
        cp high PRINT_OUT
        jr nz,.unusual
        inc hl
        inc hl
        inc hl
        ld a,(hl)
        sub 'S'
        jr nz,.unusual
        ld (print_route),a
        ld (in_colour_statement),a
        res 4,(iy+FLAGS2-ERR_NR)        ; it is not the keyboard's channel,
        res 1,(iy+FLAGS-ERR_NR)         ; nor the printer,
        res 0,(iy+TV_FLAG-ERR_NR)       ; nor the lower screen
        jp permanent_colours
.unusual:
        ld a,2

; Begin a statement that prints to stream A, as LPRINT does to stream 3.
print_begin_on:
        call CHAN_OPEN
        call TEMPS
        xor a
        ld (in_colour_statement),a
        jr print_check

; The item #A.
print_stream:
        cp 16
        jr c,.open
        rst ERROR_1
        defb $17                ; O Invalid stream
.open:  call CHAN_OPEN
        jr print_check

; Select the current channel again, as STR$ does. This resets the temporary colours.
print_reselect:
        ld hl,(CURCHL)
        call ROM_SELECT_CHANNEL
        jr print_check

; Have the ROM print the code in A.
print_by_rom:
        rst PRINT_A_1

; Find out where output is going. Call this if USR, or the ROM's interpreter, has run since the statement
; began. Changes only A and HL.
print_check:
        ld hl,(CURCHL)
        ld a,(hl)
        cp low PRINT_OUT
        jr nz,.rom              ; a program's own routine, or a control code that waits for its operand
        inc hl
        ld a,(hl)
        cp high PRINT_OUT
        jr nz,.rom
        ld a,(TV_FLAG)
        and TO_LOWER_SCREEN
        bit 1,(iy+FLAGS-ERR_NR) ; the printer
        jr z,.found
.rom:   ld a,TO_ROM
.found: ld (print_route),a
        ret

; Have the ROM print the codes in A, B and C.
print_three_by_rom:
        push bc
        rst PRINT_A_1
        pop bc
        ld a,b
        push bc
        rst PRINT_A_1
        pop bc
        ld a,c
        jr print_by_rom

; The item AT B,C. BASIC ignores the operands' signs.
print_at:
        ld a,c
        and -32
        ld hl,print_route
        or (hl)
        jr nz,.unusual
        ld a,22
        sub b
        jr c,.unusual
        inc a                   ; the rows below this one must have room for the lower screen
        cp (iy+DF_SZ-ERR_NR)
        jr c,.unusual
        ld l,AT_CODE
        ld h,b
        ld (TVDATA),hl
.move:  jp move_to
.unusual:
        ld a,AT_CODE
        jr print_three_by_rom

; The item TAB BC.
print_tab:
        ld a,(print_route)
        or a
        ld a,c
        ld c,b
        ld b,a
        ld a,TAB_CODE
        jr nz,print_three_by_rom
        ld l,a
        ld h,b
        ld (TVDATA),hl
        ld a,b
        jr print_spaces_to

; A comma: go on to the next half of a row.
print_comma:
        ld a,(print_route)
        or a
        ld a,PRINT_COMMA_CODE
        jp nz,print_by_rom
        ld a,(S_POSN)
        sub 2
        and 16

; Print spaces on the upper screen as far as column A.
print_spaces_to:
        add a,(iy+S_POSN-ERR_NR)
        sub ROW_START
        and 31
        ld c,a
        ld b,0
        ld de,.spaces
        jr print_string
.spaces:
        defs 31,' '

; Print the BC codes at DE.
print_string:
        ex de,hl
.next:  ld a,b
        or c
        ret z
        ld a,(hl)
        sub INK_CODE
        cp AT_CODE-INK_CODE+1
        jr c,.control
.char:  ld a,(hl)
        push bc
        push hl
        call print_char
.printed:
        pop hl
        pop bc
        cpi                     ; step on, and count
        ret po
        call print_run
        jr .next
.control:                       ; for speed, a colour or an AT whose operands follow it is done as an item
        ld e,a
        ld a,(print_route)
        or a
        jr nz,.char
        ld a,e
        cp AT_CODE-INK_CODE
        ld a,c
        jr z,.at
        cp 2
        jr c,.char
        dec bc
        inc hl
        push bc
        push hl
        ld a,(hl)
        ld hl,.printed
        push hl
        dec e
        jp m,ink_item
        jp z,paper_item
        ld c,a
        ld a,e
        add a,INK_CODE+1
        ld b,a
        ld a,c
        jp colour_item
.at:    cp 3
        jr c,.char
        dec bc
        inc hl
        ld d,(hl)
        dec bc
        inc hl
        push bc
        push hl
        ld b,d
        ld c,(hl)
        call print_at
        jr .printed

; For speed: print characters from the BC at HL for as long as they fit on a row of the upper screen that
; has been begun, keeping the position in registers. Gives what is left in HL and BC.
print_run:
        ld a,(print_route)
        or a
        ret nz
        ld a,(S_POSN)
        ld e,a
        sub 2
        cp ROW_START-2
        ret nc
        ld d,0                  ; the last character, not counting block graphics
        exx
        ld de,(DF_CC)
        ld bc,(CHARS)
        inc b                   ; the shape of the space
        exx
.next:  ld a,(hl)
        sub ' '
        cp 128-' '
        jr nc,.other
        ld d,(hl)
        exx
        add a,a
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,bc
.draw:  push de
        call draw_shape
        pop de
        inc de
        exx
        dec e
        cpi
        jp po,.done
        ld a,e
        dec a
        jp nz,.next
.done:  ld a,e
        ld (S_POSN),a
        exx
        ld (DF_CC),de
        exx
        ld a,d
        or a
        ret z
        res 0,(iy+FLAGS-ERR_NR)
        cp ' '
        ret nz
        set 0,(iy+FLAGS-ERR_NR) ; a keyword that comes next needs no space before it
        ret
.other: cp FIRST_KEYWORD-' '
        jr nc,.done
        ld a,(hl)
        cp FIRST_UDG
        jr c,.block
        ld d,a
.block: exx
        call graphic_shape
        jr .draw

; End a row.
print_newline:
        ld a,(print_route)
        or a
        jr nz,.unusual
        ld b,(iy+S_POSN+1-ERR_NR)
        call reach_row
        jr nc,.unusual
        inc b
        ld c,0
.move:  jp move_to
.unusual:
        ld a,ENTER_CODE
        jp print_by_rom

; Print the code in A.
print_char:
        ld c,a
        sub ' '
        cp FIRST_KEYWORD-' '
        jr nc,.control
        ld a,(print_route)
        or a
        jr nz,.elsewhere
        ld hl,S_POSN
        ld a,(hl)
        sub 2
        cp ROW_START-2
        jr nc,.edge
.upper: dec (hl)
        ld hl,(DF_CC)
        ld d,h
        ld e,l
        inc hl
        ld (DF_CC),hl
        jp draw_char

.edge:  ld a,(hl)
        inc hl
        ld b,(hl)
        cp ROW_START
        jr z,.begin_row
        dec a
        jr nz,.rom              ; the column has been POKEd
        dec b                   ; this row is full
.begin_row:
        push bc
        call reach_row
        ld c,0
        push af
        call c,move_to
        pop af
        pop bc
        ld hl,S_POSN
        jr c,.upper
        jr .rom

.control:
        cp ENTER_CODE-' '
        jr z,print_newline
.rom:   ld a,c
        jp print_by_rom

.elsewhere:
        jp m,.rom
        ld hl,(S_POSNL)         ; the ROM begins each row of the lower screen, which may have to grow
        ld a,l
        sub 2
        cp ROW_START-2
        jr nc,.rom
        dec l
        ld (S_POSNL),hl
        ld (ECHO_E),hl
        ld hl,(DF_CCL)
        ld d,h
        ld e,l
        inc hl
        ld (DF_CCL),hl
        jp draw_char
