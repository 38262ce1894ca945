; Variables: the records that compiled code uses, and their originals in the ROM's variables area.
;
; The variables area always has the ROM's own order and sizes. Strings and arrays live there, and their
; records say where. A simple number lives in its record, and is written back only when the ROM may look.
;
; A record is a link to the next one with the same hash, the name as the ROM stores it but with bit 7 of the
; first byte clear, one byte of facts, and then what its label points to:
;
;   a number   a tag, and five bytes. A loop's variable has more: see control.asm
;   a string   the address of its text, or 0 if it does not exist; and its length
;   an array   the address of its elements, or 0; and the size of each dimension
;
; A "short" is a small integer from -32768 to 32767, in a register pair. An even tag says that the number is
; one, and then only its word at VALUE_WORD is sure to be up to date.
;
; The compiler defines `record_index`: the first link for each hash, which is the sum of the name's bytes,
; modulo 32.

NOT_SHORT       equ 1
ABSENT          equ 255
VALUE_WORD      equ 3

; The facts of a number are the length of its name, and these bits. Those of a string or an array are the
; count of its dimensions, and IS_FIXED.
NAME_LENGTH     equ 63
HAS_LOOP        equ 7           ; its record has room for a loop
IS_CONTROL      equ 6           ; FOR has made it a control variable
IS_FIXED        equ 7           ; DIM has made it

END_OF_VARIABLES equ $80
FN_CODE         equ $A8
VAL_STRING_CODE equ $AE
VAL_CODE        equ $B0
PEEK_CODE       equ $BE
ROM_IS_ALPHANUMERIC equ $2C88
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

; Call `visit_variable` for each variable.
each_variable:
        ld hl,(VARS)
.next:  ld a,(hl)
        cp END_OF_VARIABLES
        ret z
        call visit_variable
        jp .next

; Move HL past a variable. If that has a record, call IX: with its first byte in A, its record in DE, and the
; address and the size of its contents in HL and BC.
visit_variable:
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
        ret
.visit: jp (ix)

; Copy the number whose record is at HL to the variables area.
write_variable:
        ld ix,write_number
        jr visit_number

; Copy the number whose record is at HL from the variables area.
take_variable:
        ld ix,read_variable

; Call `visit_variable` for the number whose record is at HL, if it exists.
visit_number:
        dec hl
        ld a,(hl)
        and NAME_LENGTH
        ld c,a
        ld b,0
        sbc hl,bc
        ex de,hl
        ld hl,(VARS)
.next:  ld a,(de)
        xor (hl)
        add a,a
        call z,is_same_name
        jp z,visit_variable
        ld a,(hl)
        cp END_OF_VARIABLES
        ret z
        call pass_name
        add hl,bc
        jp .next

; Copy a number from its record to the variables area, if it has a byte at DE.
write_variable_at:
        ld hl,(VARS)
.next:  ld a,(hl)
        cp END_OF_VARIABLES
        ret z
        push hl
        call pass_name
        add hl,bc
        pop bc
        scf
        sbc hl,de
        inc hl
        jr nc,.found
        add hl,de
        jp .next
.found: ld h,b
        ld l,c
        ld ix,write_number
        jp visit_variable

; Copy to the variables area each number that the expression in the string may use. Keeps the string.
write_variables_named:
        push de
        push bc
        ld l,0                  ; 255 after a letter
.next:  ld a,b
        or c
        jr z,.done
        ld a,(de)
        inc de
        dec bc
        cp ' '+1
        jr c,.next
        cp FN_CODE
        jr z,.all
        cp VAL_CODE
        jr z,.all
        cp VAL_STRING_CODE
        jr z,.all
        cp PEEK_CODE
        jr z,.all
        call ROM_IS_ALPHANUMERIC
        jr c,.in_name
        ld l,0
        jr .next
.in_name:
        inc l
        jr z,.all               ; a long name
        dec l
        cp 'A'
        jr c,.next
        push de
        push bc
        or $60
        ld (.letter),a
        ld de,.letter
        ld ix,write_number
        ld hl,(VARS)
        call visit_number.next
        pop bc
        pop de
        ld l,255
        jr .next
.all:   call write_variables
        call show_place
.done:  pop bc
        pop de
        ret
.letter:
        defb 0

; Copy a number from its record, for `visit_variable`.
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

; Bring a record up to date, for `visit_variable`.
read_variable:
        bit 5,a
        jp z,read_array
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
.next:  ld a,(hl)
        cp END_OF_VARIABLES
        ret z
        bit 5,a
        jr nz,.number
        call visit_variable
        jp .next
.number:
        call pass_name
        add hl,bc
        jp .next

; Note where a string or an array is, for `visit_variable`. Only the ROM can go on if it has another count of
; dimensions than the code was compiled for.
read_array:
        rla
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
        ld c,a
        and $E0
        cp $A0
        ld a,c
        jr nz,.summed
        push de                 ; a long name
.add:   inc de
        ex de,hl
        add a,(hl)
        bit 7,(hl)
        ex de,hl
        jr z,.add
        pop de
.summed:
        and 31
        add a,a
        ld c,a
        ld b,0
        ld hl,record_index
        add hl,bc
.next:  ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        or h
        jr z,.none
        inc hl
        inc hl
        ld a,(de)
        xor (hl)
        add a,a
        call z,is_same_name
        jr z,.found
        dec hl
        dec hl
        jp .next
.found: add hl,bc
        inc hl
        inc hl
        scf
.none:  ex de,hl
        ret

; Sets the zero flag if the names at DE and HL, whose first bytes are alike, are the same. BC is then their
; length less one. Keeps DE and HL.
is_same_name:
        ld bc,0
        ld a,(de)
        and $60
        cp $20
        jr z,.long
        xor a
        ret
.long:  push hl
        push de
.letter:
        inc hl
        inc de
        inc c
        ld a,(de)
        cp (hl)
        jr nz,.done
        rla
        jr nc,.letter
.done:  pop de
        pop hl
        ret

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
        ld hl,record_index
        ld b,32
.hash:  push hl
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
        djnz .hash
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
        and NAME_LENGTH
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
        defb $01                ; 2 Variable not found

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
        defb $02                ; 3 Subscript wrong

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
