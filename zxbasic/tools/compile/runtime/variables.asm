; Variables: the records that compiled code uses, and their originals in the ROM's variables area.
;
; The variables area always has the ROM's own order and sizes. Strings and arrays live there, and their
; records say where. A simple number lives in its record, and is written back only when the ROM may look.
;
; A record is a link to the next one of the same letter, the name as the ROM stores it but with bit 7 of the
; first byte clear, one byte of facts, and then what its label points to:
;
;   a number   a tag, and five bytes. A loop's variable has more: see control.asm
;   a string   the address of its text, or 0 if it does not exist; and its length
;   an array   the address of its elements, or 0; and the size of each dimension
;
; A "short" is a small integer from -32768 to 32767, in a register pair. An even tag says that the number is
; one, and then only its word at VALUE_WORD is sure to be up to date. The compiler defines `records_by_letter`.

NOT_SHORT       equ 1
ABSENT          equ 255
VALUE_WORD      equ 3

; The facts of a number are the length of its name, and these bits. Those of a string or an array are the
; count of its dimensions, and IS_FIXED.
HAS_LOOP        equ 7           ; its record has room for a loop
IS_CONTROL      equ 6           ; FOR has made it a control variable
IS_FIXED        equ 7           ; DIM has made it

END_OF_VARIABLES equ $80
LONGEST_STRING  equ $7F00       ; so that a length is a short

; Make the variables area true, for the ROM to run statements on. Changes every register.
lend_variables:
        call write_variables
        ld a,1
        ld (rom_has_variables),a
        ret

; Copy each number from its record to the variables area, unless the ROM has them. Changes every register.
write_variables:
        ld a,(rom_has_variables)
        or a
        ret nz
        ld ix,write_number

; Call IX for each variable that has a record: with its first byte in A, its record in DE, and the address
; and the size of its contents in HL and BC.
each_variable:
        ld hl,(VARS)
.from:  ld a,(hl)
        cp END_OF_VARIABLES
        ret z
        call find_record
        ld a,(hl)
        push af
        call pass_name
        pop af
        push hl
        push bc
        call c,.visit
        pop bc
        pop hl
        add hl,bc
        jp .from
.visit: jp (ix)

; Copy a number from its record, for `each_variable`.
write_number:
        bit 5,a
        ret z
        ex de,hl
        dec hl
        bit HAS_LOOP,(hl)
        inc hl
        jr nz,.copy
        ld c,5
.copy:  call variable_operand
        ldir
        ret

; Take the variables back from the ROM.
read_variables:
        ld ix,read_variable
        call each_variable
        xor a
        ld (rom_has_variables),a
        ret

; Bring a record up to date, for `each_variable`.
read_variable:
        bit 5,a
        jr z,read_array.known
        push de
        inc de
        ldi
        ldi
        ldi
        ldi
        ldi
        ex (sp),hl
        call tag_number
        dec hl
        ld a,c
        or a
        jr z,.done
        set IS_CONTROL,(hl)
        bit HAS_LOOP,(hl)
        jr z,.done
        pop hl
        jp read_loop
.done:  pop hl
        ret

; Note where the strings and arrays are, from the variable at HL on, after they have moved.
find_arrays:
        ld ix,read_array
        jp each_variable.from

; Note where a string or an array is, for `each_variable`. Only the ROM can go on if it has another count of
; dimensions than the code was compiled for.
read_array:
        bit 5,a
        ret nz
.known: rla
        dec de
        ld a,(de)
        jr c,.array
        and 127
        ld (de),a
        dec a
        jp nz,redo_for_good
        ld a,b
        cp high LONGEST_STRING
        jp nc,redo_for_good
        ex de,hl
        inc hl
        jp store_string
.array: or 128
        ld (de),a
        xor (hl)
        add a,a
        jp nz,redo_for_good
        ld a,b
        cp high LONGEST_STRING
        jp nc,redo_for_good
        ld a,(hl)
        add a,a
        ld c,a
        ld b,0
        inc hl
        inc de
        push de
        inc de
        inc de
        ldir
        ex de,hl
        pop hl
        ld (hl),e
        inc hl
        ld (hl),d
        ret

; Store the address in DE and the length in BC at HL.
store_string:
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        ret

; If the variable at HL has a record, sets the carry and gives it in DE. Keeps HL.
find_record:
        ex de,hl
        ld a,(de)
        and 31
        add a,a
        ld c,a
        ld b,0
        ld hl,records_by_letter
        add hl,bc
        ld a,(de)
        and 127
        ld c,a
.next:  ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        or h
        jr z,.none
        inc hl
        inc hl
        ld a,(hl)
        cp c
        jr z,.first_is_same
.other: dec hl
        dec hl
        jp .next
.first_is_same:
        and $60
        cp $20
        jr nz,.found
        push hl                 ; a long name
        push de
.letter:
        inc hl
        inc de
        ld a,(de)
        cp (hl)
        jr nz,.differs
        rla
        jr nc,.letter
        pop de
        pop bc
.found: inc hl
        inc hl
        scf
.none:  ex de,hl
        ret
.differs:
        pop de
        pop hl
        jr .other

; Move HL from a variable whose first byte is A to its contents, and give their size in BC.
pass_name:
        inc hl
        bit 5,a
        jr nz,.number
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ret
.number:
        ld bc,5
        add a,a
        ret nc
        add a,a
        jr nc,.long
        ld c,18                 ; a control variable
        ret
.long:  bit 7,(hl)
        inc hl
        jr z,.long
        ret

; Mark every record as that of a variable that does not exist.
forget_variables:
        ld hl,records_by_letter
        ld b,32
.letter:
        push hl
.next:  ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        or h
        jr z,.ended
        push hl
        inc hl
        inc hl
        ld a,(hl)
        and $60
        cp $20
        jr nz,.named
.long:  inc hl
        bit 7,(hl)
        jr z,.long
.named: inc hl
        res IS_CONTROL,(hl)
        inc hl
        ld (hl),ABSENT
        and $20
        jr nz,.forgotten
        ld c,4
.clear: ld (hl),a
        inc hl
        dec c
        jr nz,.clear
.forgotten:
        pop hl
        jr .next
.ended: pop hl
        inc hl
        inc hl
        djnz .letter
        ret

; End the variables area at DE, and move the edit line and an empty workspace to suit. Nothing reads the
; edit line while a program runs, so only its size is kept. Changes only A, DE and HL.
end_variables_at:
        ld a,END_OF_VARIABLES
        ld (de),a
        inc de
        push de
        ld hl,(WORKSP)
        ld de,(E_LINE)
        or a
        sbc hl,de
        pop de
        ld (E_LINE),de
        ld (K_CUR),de
        add hl,de
        ld (WORKSP),hl
        ld (STKBOT),hl
        ld (STKEND),hl
        dec hl
        ld (hl),a
        ld a,ENTER_CODE
        dec hl
        ld (hl),a
        ld (de),a
        ret

; Add the number whose record is at HL to the variables area. SPARE_ROOM allows for it. Changes no register.
create_number:
        push af
        push bc
        push de
        push hl
        dec hl
        ld a,(hl)
        and 63
        ld c,a
        ld b,0
        sbc hl,bc
        ld de,(E_LINE)
        dec de
        push de
        ldir
        pop hl
        dec a
        jr z,.named
        set 7,(hl)              ; a long name
.named: ld hl,5
        add hl,de
        ex de,hl
        call end_variables_at
        pop hl
        pop de
        pop bc
        pop af
        ret

; Fetch the number whose record is at HL.
load_variable:
        ld a,(hl)
        inc hl
        srl a
        jr nc,.short
        jp z,load_number
        jr variable_not_found
.short: inc hl
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a

; Give the short in HL as the number.
short_to_number:
        ld d,l
        ld a,h
        ld c,a
        rla
        sbc a,a
        ld e,a
        xor a
        ld b,a
        ret

; Report 2.
variable_not_found:
        rst ERROR_1
        defb 1

; Make the number whose record is at HL the operand. Changes only HL and the flags.
variable_operand:
        bit 0,(hl)
        jr z,.short
        bit 7,(hl)
        inc hl
        ret z
        jp variable_not_found
.short: inc hl
        push hl
        ld (hl),0
        inc hl
        ld (hl),0
        inc hl
        inc hl
        bit 7,(hl)
        inc hl
        ld (hl),0
        pop hl
        ret z
        inc hl
        dec (hl)
        dec hl
        ret

; Assign the number to the variable whose record is at HL.
store_variable:
        bit 7,(hl)
        call nz,create_number
        ld (hl),NOT_SHORT
        or a
        jr nz,.tagged
        ld a,e
        xor c
        ld a,0
        jp m,.tagged
        ld (hl),a
.tagged:
        inc hl
        jp store_number

; Assign the short in HL to the variable whose record is at DE.
store_short:
        ex de,hl
        bit 7,(hl)
        call nz,create_number
        ld (hl),0
        inc hl
        inc hl
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        ret

; Tag the record at HL to suit the five bytes in it. Changes only A and the flags.
tag_number:
        ld (hl),NOT_SHORT
        push hl
        inc hl
        ld a,(hl)
        or a
        jr nz,.done
        inc hl
        ld a,(hl)
        inc hl
        inc hl
        xor (hl)
        and 128
.done:  pop hl
        ret nz
        ld (hl),a
        ret

; Store the short in HL as the five bytes at DE.
store_element:
        ex de,hl
        ld (hl),0
        inc hl
        ld a,d
        rla
        sbc a,a
        ld (hl),a
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),0
        ret

; The number becomes the operand, and the one that was pushed as AF, DE and BC becomes the number.
pop_left_operand:
        ld hl,.right
        call store_number
        pop hl
        pop bc
        pop de
        pop af
        push hl
        ld hl,.right
        ret
.right: defs 5

; Give report 2 unless the array whose record is at HL exists.
check_array:
        inc hl
        ld a,(hl)
        or a
        ret nz
        jp variable_not_found

; Give in HL the subscript HL less one, or report 3 unless it fits a dimension of size DE.
first_subscript:
        dec hl
        or a
        sbc hl,de
        add hl,de
        ret c

; Report 3.
subscript_wrong:
        rst ERROR_1
        defb 2

; As `first_subscript`, after others that have made the index BC. Gives the new index.
next_subscript:
        call first_subscript

; HL = BC*DE+HL, where DE is the size of a dimension.
add_subscript:
        ld a,b
        or a
        jr nz,.long
        ld a,c
.bit:   srl a
        jr nc,.added
        add hl,de
.added: ret z
        sla e
        rl d
        jp .bit
.long:  push hl
        ld h,b
        ld l,c
        call multiply_words
        pop de
        add hl,de
        ret

; Give in HL the address of element HL, counted from 0, of the numbers at DE.
element_address:
        ex de,hl
        add hl,de
        ex de,hl
        add hl,hl
        add hl,hl
        add hl,de
        ret
