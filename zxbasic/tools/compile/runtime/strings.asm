; Strings. One is passed as its address in DE and its length in BC, and an earlier one is pushed as DE and
; then BC. Those that an expression makes are in the workspace, which a checkpoint clears. A routine may
; change every register but IY.

ROOM_FOR_STACK  equ 200         ; that the workspace must leave free

; Fetch the string whose record is at HL.
load_string:
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        ld a,d
        or a
        ret nz
        jp variable_not_found

; Take BC bytes of workspace, and give their address in HL. Changes only A besides.
reserve:
        ld hl,(STKBOT)
        push hl
        add hl,bc
        jr c,.full
        push hl
        push de
        ld de,ROOM_FOR_STACK
        add hl,de
        pop de
        jr c,.full
        sbc hl,sp
        jr nc,.full
        pop hl
        ld (STKBOT),hl
        ld (STKEND),hl
        pop hl
        ret
.full:  jp redo_for_good

; Copy the string to the workspace, and give the copy.
copy_string:
        call reserve
        push hl
        ld a,b
        or c
        jr z,.copied
        push bc
        ex de,hl
        ldir
        pop bc
.copied:
        pop de
        ret

; INKEY$ or SCREEN$: the character in A if the carry is set, or else the empty string.
optional_character:
        ld bc,0
        ret nc

; CHR$ A.
character_string:
        ld e,a
        ld bc,1
        call reserve
        ld (hl),e
        ex de,hl
        ret

; STR$ of the number. Sets the carry if the ROM would leave a stray value.
number_string:
        call number_to_text
        push af
        push de
        push bc
        call print_reselect
        pop bc
        pop de
        call copy_string
        pop af
        ret

; The pushed string, followed by this one. The ROM copies both to the workspace. For speed, a short string
; that ends the workspace is added to where it is; a long one is copied, so that memory runs out no later.
join_strings:
        pop ix
        pop hl
        ld a,h
        or a
        jr nz,.copy
        or b
        or c
        jr nz,.copy
        ld c,l                  ; there is nothing to add
        pop de
        jp (ix)
.copy:  ex (sp),hl
        push de
        exx
        pop hl                  ; this string's address waits in HL'
        exx
        ex de,hl
        pop hl
        push bc
        ld b,h
        ld c,l
        ld hl,(STKBOT)
        sbc hl,de
        sbc hl,bc
        ld a,h
        or l
        or b
        call nz,copy_string
        pop hl
        push de
        push hl
        add hl,bc
        pop bc
        push hl
        ld a,h
        cp high LONGEST_STRING
        jp nc,redo_for_good
        exx
        push hl
        exx
        pop de
        call copy_string
        pop bc
        pop de
        jp (ix)

; Compare the pushed string with this one. Sets the zero flag if they are equal, and the carry if the pushed
; one is less.
compare_strings:
        pop ix
        pop hl
        or a
        sbc hl,bc
        push af                 ; how the lengths compare
        jr nc,.shorter
        add hl,bc
        ld b,h
        ld c,l
.shorter:
        pop af
        pop hl
        push ix
        push af
        ex de,hl
        ld a,b
        or c
        jr z,.same
.next:  ld a,(de)
        cp (hl)
        jr nz,.differ
        inc de
        cpi
        jp pe,.next
.same:  pop af
        ret
.differ:
        pop hl
        ret

; Compare the string with the single character in L, and set the flags as `compare_strings` does.
compare_with_character:
        ld a,b
        or c
        sub 1
        ret c
        ld a,(de)
        cp l
        ret nz
        dec bc
        ld a,b
        or c
        ret

; CODE of the string, in HL.
string_code:
        ld a,b
        or c
        ld h,b
        ld l,c
        ret z
        ex de,hl
        ld l,(hl)
        ld h,0
        ret

; Character HL of the string.
string_character:
        dec hl
        or a
        sbc hl,bc
        jp nc,subscript_wrong
        add hl,bc
        add hl,de
        ex de,hl
        ld bc,1
        ret

; The pushed string, from character DE to its end.
slice_to_end:
        pop ix
        pop hl
        push hl
        jr slice_string.ends

; The pushed string, from character DE to character HL.
slice_string:
        pop ix
.ends:  pop bc
        push hl
        or a
        sbc hl,de
        jr c,.empty
        ex (sp),hl
        scf
        sbc hl,bc
        jp nc,subscript_wrong
        ld a,d
        or e
        jp z,subscript_wrong
        pop bc
        inc bc
        pop hl
        add hl,de
        dec hl
        ex de,hl
        jp (ix)
.empty: pop hl
        pop de
        ld bc,0
        jp (ix)

; Give as the string row HL, counted from 0, of the array whose text is at DE and whose rows have BC bytes.
string_row:
        push de
        ld d,b
        ld e,c
        call multiply_words
        pop de
        add hl,de
        ex de,hl
        ret

; Assign the string to the pushed part of a variable, cut or padded to its length. The two may overlap.
assign_part:
        pop ix
        pop hl
        ld a,h
        or a
        jr z,.room
        push bc                 ; the ROM pads it in the workspace, for which there must be room
        push hl
        ld b,h
        ld c,l
        call reserve
        pop hl
        pop bc
        or a
.room:  sbc hl,bc
        jr nc,.fits
        add hl,bc
        ld b,h
        ld c,l
        ld hl,0
.fits:  ex (sp),hl              ; the count of spaces waits
        push ix
        push hl
        add hl,bc
        ex (sp),hl
        ex de,hl
        ld a,b
        or c
        call nz,move_bytes
        pop hl
        pop de
        pop bc
        push de
.pad:   ld a,b
        or c
        ret z
        ld (hl),' '
        inc hl
        dec bc
        jr .pad

; Copy BC bytes, at least one, from HL to DE. The two may overlap.
move_bytes:
        sbc hl,de
        add hl,de
        jr c,.backwards
        ldir
        ret
.backwards:
        dec bc
        add hl,bc
        ex de,hl
        add hl,bc
        ex de,hl
        inc bc
        lddr
        ret

; As `assign_string`, for a program that cannot tell the order of its variables. A short string that keeps
; its length then keeps its place.
assign_in_place:
        push hl
        inc hl
        ld a,(hl)
        or a
        jr z,.moves
        inc hl
        ld a,(hl)
        cp c
        jr nz,.moves
        inc hl
        ld a,(hl)
        or b
        jr nz,.moves
        pop hl
        or c
        ret z
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ex de,hl
        ldir
        ret
.moves: pop hl

; Assign the string to the variable whose record is at HL. As in the ROM, the old string is deleted and the
; new one goes last. If there would not be room for a few more such strings, the ROM has the run from here.
assign_string:
        push hl
        pop ix
        ld l,(ix+0)
        ld a,(ix+1)
        ld h,a
        or a
        jr z,.room
        bit IS_FIXED,(ix-1)
        jr z,.room
        push hl
        ld l,(ix+2)
        ld h,(ix+3)
        push hl
        call assign_part
        ret
.room:  push hl
        ld a,(STKEND+1)
        cpl
        add a,(iy+ERR_SP+1-ERR_NR)      ; the whole pages that are free
        rra
        and 127
        sub b
        jp c,redo_for_good
        cp (high SPARE_ROOM)/2+1
        jp c,redo_for_good
        pop hl
        ld a,h
        or a
        jr nz,.replace
        res IS_FIXED,(ix-1)
        ld hl,(E_LINE)
        dec hl
.append:                        ; the new variable goes at HL
        ld a,(ix-2)
        ld (hl),a
        inc hl
        ld (hl),c
        ld (ix+2),c
        inc hl
        ld (hl),b
        ld (ix+3),b
        inc hl
        ld (ix+0),l
        ld (ix+1),h
        ex de,hl
        ld a,b
        or c
        jp z,end_variables_at
        ldir
        jp end_variables_at
.replace:                       ; the old text is at HL
        push hl
        push de
        ld e,(ix+2)
        ld d,(ix+3)
        add hl,de
        ex de,hl
        ld hl,(E_LINE)
        scf
        sbc hl,de               ; the size of the variables after it
        jr nz,.close_up
        pop de
        pop hl
        dec hl
        dec hl
        dec hl
        jr .append
.close_up:
        ex (sp),hl
        push de
        ex de,hl
        ld hl,(E_LINE)
        scf
        sbc hl,de
        call nc,copy_string     ; the string may be part of what is about to move
        pop hl
        exx
        pop bc
        pop de
        dec de
        dec de
        dec de
        push de
        exx
        push hl
        exx
        pop hl
        ldir
        ld a,END_OF_VARIABLES
        ld (de),a
        pop hl
        push de
        push ix
        call find_arrays
        pop ix
        exx
        pop hl
        jr .append
