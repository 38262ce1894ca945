; Colours: the items and statements from INK to OVER, and BORDER.
;
; An item takes its operand in A, already rounded, and changes the temporary colours. It must follow
; `print_begin`, `draw_begin_coloured` or `colours_begin`. A colour statement is `colours_begin`, the
; operand's own code, the item, and `colours_end`. Unless its comment says otherwise, a routine may change
; every register but IY.

INK_CODE        equ 16
PAPER_CODE      equ 17
FLASH_CODE      equ 18
BRIGHT_CODE     equ 19
INVERSE_CODE    equ 20
OVER_CODE       equ 21

INK_BITS        equ %00000111
PAPER_BITS      equ %00111000
BRIGHT_BITS     equ %01000000
FLASH_BITS      equ %10000000

; The even bits of P FLAG are temporary. The bit above each is its permanent twin.
TEMPORARY_FLAGS equ %01010101
OVER_BIT        equ 0
INVERSE_BIT     equ 2
INK_9_FLAG      equ %00010000
PAPER_9_FLAG    equ %01000000

ROM_COLOUR_ITEM equ $2211       ; CO-TEMP-5: obeys control code A with the operand D

; 1 if the last statement to begin was a colour statement, or 0 if it was one that may have colour items.
in_colour_statement:
        defb 0

; Begin a colour statement. Changes only A and HL.
colours_begin:
        ld a,1
        ld (in_colour_statement),a
        res 0,(iy+TV_FLAG-ERR_NR)
        call print_check

; Make the temporary colours the permanent ones again. Gives ATTR P in L, and changes only A and H besides.
permanent_colours:
        ld hl,(ATTR_P)
        ld (ATTR_T),hl          ; and the masks likewise
        ld a,(P_FLAG)
        or a
        ret z
        and low ~TEMPORARY_FLAGS
        ld h,a
        rrca
        or h
        ld (P_FLAG),a
        ret

; End a colour statement, keeping the temporary colours for good. Changes only A and HL.
colours_end:
        ld hl,(ATTR_T)
        ld (ATTR_P),hl
        ld a,(P_FLAG)
        and TEMPORARY_FLAGS
        ld h,a
        rlca
        or h
        ld (P_FLAG),a
        ret

; The item INVERSE A.
inverse_item:
        ld b,INVERSE_CODE
        jr colour_item

; The item OVER A.
over_item:
        ld b,OVER_CODE

; The item whose control code is B, with any operand in A.
colour_item:
        ld c,a
        ld a,(print_route)
        rla
        jr c,colour_by_rom
        ld a,b
        ld (TVDATA),a
        ld d,c
        jp ROM_COLOUR_ITEM

; Send the control code B and its operand C down an unusual channel. If the channel answers with carry set,
; the ROM takes an item for something else, and then finds nonsense after it.
colour_by_rom:
        ld a,b
        or a
        push bc
        rst PRINT_A_1
        pop bc
        ld a,c
        rst PRINT_A_1
        ld a,(in_colour_statement)
        dec a
        jp z,print_check
        jp nc,print_check
        rst ERROR_1
        defb $0B                ; C Nonsense in BASIC

; The item FLASH A.
flash_item:
        ld b,FLASH_CODE
        cp 2
        jr nc,colour_item

; The item FLASH A, where A is known to be 0 or 1.
flash_checked:
        ld b,FLASH_CODE
        ld c,a
        rrca
        ld de,FLASH_BITS
        jr set_colour_bits

; The item BRIGHT A.
bright_item:
        ld b,BRIGHT_CODE
        cp 2
        jr nc,colour_item

; The item BRIGHT A, where A is known to be 0 or 1.
bright_checked:
        ld b,BRIGHT_CODE
        ld c,a
        rrca
        rrca
        ld de,BRIGHT_BITS
        jr set_colour_bits

; The item PAPER A.
paper_item:
        ld b,PAPER_CODE
        cp 8
        jr nc,colour_item

; The item PAPER A, where A is known to be from 0 to 7.
paper_checked:
        ld b,PAPER_CODE
        ld c,a
        rlca
        rlca
        rlca
        ld de,256*PAPER_9_FLAG+PAPER_BITS
        jr set_colour_bits

; The item INK A.
ink_item:
        ld b,INK_CODE
        cp 8
        jr nc,colour_item

; The item INK A, where A is known to be from 0 to 7.
ink_checked:
        ld b,INK_CODE
        ld c,a
        ld de,256*INK_9_FLAG+INK_BITS

; Obey control code B with the operand C, which puts A in the bits E of ATTR T and clears the bit D of P FLAG.
set_colour_bits:
        ld hl,print_route
        bit 7,(hl)
        jr nz,colour_by_rom
        ld hl,TVDATA
        ld (hl),b
        ld l,low ATTR_T         ; the system variables share a high byte
        xor (hl)
        and e
        xor (hl)
        ld (hl),a
        inc l                   ; MASK T
        ld a,e
        cpl
        and (hl)
        ld (hl),a
        inc l                   ; P FLAG
        ld a,d
        cpl
        and (hl)
        ld (hl),a
        ret

; BORDER A. The lower screen takes it as its paper, with an ink that shows on it. Changes only A.
set_border:
        cp 8
        jr nc,invalid_colour
        out (254),a
        add a,a
        add a,a
        add a,a
        cp 4*8
        jr nc,.light
        or INK_BITS
.light: ld (BORDCR),a
        ret

; Give report K, Invalid colour.
invalid_colour:
        rst ERROR_1
        defb $13                ; K Invalid colour
