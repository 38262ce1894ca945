; The other statements and functions: READ, VAL, DIM, PEEK, POKE, USR, BEEP, and printing a number.
; A routine may change every register but IY.

NUMBER_MARK     equ $0E
USR_CODE        equ $C0
BIN_CODE        equ $C4
CALC_VAL_STRING equ $18         ; operations of the ROM's calculator
CALC_USR_STRING equ $19
CALC_VAL        equ $1D
CALC_USR        equ $2D
CALC_END        equ $38

ROM_RANDOMIZE   equ $1E52       ; RANDOMIZE BC
ROM_NOTES       equ $046E       ; the frequencies from middle C to B

; Move to the next item of DATA, and give its first byte in A and its address in HL. The compiler defines
; `data_table`, whose keys are the addresses of the DATA keywords.
next_item:
        ld hl,(DATADD)
        ld a,(hl)
        cp ','
        jr z,.found
        ex de,hl
        inc de
        ld hl,data_table
        call search_table
        ld h,b
        ld l,c
        inc b
        jr z,.ended
.found: inc hl
        ld a,(hl)
        ret
.ended: rst ERROR_1
        defb $0D                ; E Out of DATA

; Sets the zero flag if an item of DATA ends at HL, and then moves DATADD there.
end_item:
        ld a,(hl)
        cp ','
        jr z,.ends
        cp ':'
        jr z,.ends
        cp ENTER_CODE
        ret nz
.ends:  ld (DATADD),hl
        ret

; READ a number. The ROM evaluates any item that is more than a literal with perhaps a minus sign.
read_number:
        call next_item
        push hl
        cp '-'
        jr nz,.unsigned
        inc hl
        ld a,(hl)
.unsigned:
        cp BIN_CODE
        jr z,.literal
        cp '.'
        jr z,.literal
        sub '0'
        cp 10
        jr nc,.by_rom
.literal:
        ld a,NUMBER_MARK
        ld b,a
        cpir
        call load_number
        inc hl
        ex af,af'
        call end_item
        jr nz,.by_rom
        pop hl
        ld a,(hl)
        cp '-'
        jr z,.negative
        ex af,af'
        ret
.negative:
        ex af,af'
        jp negate_number
.by_rom:
        pop hl
        ld a,%01000000
        jr evaluate_item

; READ a string. The ROM evaluates any item that is more than a literal with no quote inside it.
read_string:
        call next_item
        push hl
        cp '"'
        jr nz,.by_rom
        inc hl
        ld d,h
        ld e,l
        ld bc,0
        cpir
        call end_item
        jr nz,.by_rom
        scf
        sbc hl,de
        ld b,h
        ld c,l
        pop hl
        ret
.by_rom:
        pop hl
        xor a

; Have the ROM evaluate the item of DATA at HL. Bit 6 of A is set if it must be a number. The compiler
; defines `write_data_variables`, for the numbers that any item may use.
evaluate_item:
        push af
        ld (CH_ADD),hl
        call write_data_variables
        call SCANNING
        pop af
        xor (iy+FLAGS-ERR_NR)
        and %01000000
        jp nz,ROM_NONSENSE
        rst GET_CHAR
        ld (DATADD),hl
        call STK_FETCH
        ld hl,(STKBOT)
        ld (STKEND),hl
        ret

; RESTORE HL.
restore_line:
        call find_line
        dec hl
        ld (DATADD),hl
        ret

; VAL of the string. Up to four digits are read here.
val_number:
        ld a,c
        dec a
        and -4
        or b
        jr nz,.by_rom
        push de
        ld h,b
        ld l,b
        ld b,c
.digit: ld a,(de)
        sub '0'
        cp 10
        jr nc,.other
        inc de
        push de
        ld d,h
        ld e,l
        add hl,hl
        add hl,hl
        add hl,de
        add hl,hl
        ld e,a
        ld d,0
        add hl,de
        pop de
        djnz .digit
        pop de
        jp word_to_number
.other: pop de
        ld b,0
.by_rom:
        ld a,CALC_VAL
        jr val_by_rom

; VAL$ of the string.
val_string:
        ld a,CALC_VAL_STRING

; Have the ROM do operation A, which evaluates the string. It runs the whole statement if that leaves a stray
; value, and the rest of the program if the string may call machine code.
val_by_rom:
        push af
        call write_variables_named
        xor a
        call STK_STORE
        ex de,hl
        ld a,b
        or c
        jr z,.harmless
        ld a,USR_CODE
        cpir
        jp z,redo_for_good
.harmless:
        pop af
        call calculate
        push de
        ld de,(STKBOT)
        sbc hl,de
        pop de
        ret z
        jp redo_statement

; USR of the number: machine code, called just as the ROM calls it.
usr_number:
        call STK_STORE
        call show_place
        ld a,CALC_USR
        call calculate
        push af
        call print_check
        pop af
        ret

; USR of the string: the address of a graphic.
usr_string:
        dec bc
        ld a,b
        or c
        inc bc
        jr nz,.by_rom
        ld a,(de)
        or $20
        sub 'a'
        cp 21
        jr nc,.by_rom
        add a,a
        add a,a
        add a,a
        ld c,a
        ld hl,(UDG)
        add hl,bc
        jp word_to_number
.by_rom:
        xor a
        call STK_STORE
        ld a,CALC_USR_STRING

; Have the ROM's calculator do operation A on its top value, and fetch the result. HL is then STKEND, and the
; carry is clear.
calculate:
        ld b,a
        rst FP_CALC
        defb $3B,CALC_END       ; the operation in B
        call STK_FETCH
        or a
        ret

; Have the ROM run the statement whose text is at HL. It must not jump, or change a number.
run_by_rom:
        dec hl
        ld (CH_ADD),hl
        rst NEXT_CHAR
        ld b,0
        jp ROM_DISPATCH

; Have the ROM evaluate the condition of the IF whose text is at HL. Sets the zero flag if it is false.
test_by_rom:
        ld (CH_ADD),hl
        rst GET_CHAR
        rst NEXT_CHAR
        call ROM_EXPECT_NUMBER
        call STK_FETCH
        jp test_number

; After the ROM has made a string or an array, find them all again; or leave it the run if memory is short.
after_growth:
        call test_room
        ld hl,(VARS)
        jp c,find_arrays
        call show_place
        ld ix,STMT_RET
        jp leave_by

; PEEK HL, in HL. What the compiled code does not keep as the ROM would is put right first.
peek:   ld a,h
        cp high ERR_NR
        jr c,.plain
        jr z,.system
        ld de,PROGRAM_END
        sbc hl,de
        add hl,de
        jr c,.plain
        ld de,(E_LINE)
        sbc hl,de
        add hl,de
        jr c,.variables
        ld de,CODE_END
        sbc hl,de
        add hl,de
        jr nc,.plain
        ld a,(ERR_SP+1)
        sub 2
        cp h
        jr nc,.plain
        ld hl,0                 ; without the compiled code and its stack, this would be unused
        ret
.system:
        ld a,l
        cp low ERR_SP
        jr c,.plain
        cp low (ERR_SP+2)
        jr c,.stack
        cp low DATADD
        jr nc,.low_memory
        push hl
        call show_place
        pop hl
        jr .plain
.stack: ld de,rom_stack-ERR_SP
        add hl,de
        jr .plain
.low_memory:
        ld de,PROGRAM_END
        sbc hl,de
        add hl,de
        jr c,.plain
.variables:
        push hl
        ex de,hl
        call write_variable_at
        pop hl
.plain: ld l,(hl)
        ld h,0
        ret

; POKE HL,E. The ROM has the run from here if that could change what the compiled code relies on: the
; program, its variables, the stacks, the code itself, or a system variable that steers the interpreter.
poke:   ld a,h
        cp high ERR_NR
        jr c,.safe
        jr z,.system
        ld bc,(RAMTOP)
        sbc hl,bc
        add hl,bc
        jr c,.below_ramtop
        jr z,.unsafe
.safe:  ld (hl),e
        ret
.system:
        ld a,l
        cp low FLAGS
        jr nz,.listed
        bit 7,e                 ; the program is still running
        jr nz,.safe
.listed:
        rrca
        rrca
        rrca
        and 31
        ld c,a
        ld b,0
        ld a,l
        push hl
        ld hl,steering_bytes
        add hl,bc
        and 7
        ld b,a
        inc b
        ld a,(hl)
        pop hl
.bit:   rra
        djnz .bit
        jr nc,.safe
.unsafe:
        jp redo_for_good
.below_ramtop:
        ld bc,(STKEND)
        inc b
        or a
        sbc hl,bc
        add hl,bc
        jr c,.unsafe
        ld a,(ERR_SP+1)
        sub 2
        cp h
        jr nc,.safe
        ld bc,CODE_END
        or a
        sbc hl,bc
        add hl,bc
        jr c,.unsafe
        ld a,(rom_stack+1)
        sub 2
        cp h
        jr nc,.safe
        jr .unsafe

; POKE HL,E, where that is known to be harmless.
poke_anywhere:
        ld (hl),e
        ret

; OUT HL,E.
write_port:
        ld b,h
        ld c,l
        out (c),e
        ret

; STOP.
stop_program:
        rst ERROR_1
        defb $08                ; 9 STOP statement

; The duration of a BEEP.
beep_duration:
        defs 5

; BEEP, with the number as its pitch. `zxbasic.arithmetic.pitch` has the method.
beep:   ld hl,.hertz
        call store_number
        call int_number
        ld hl,.spare
        call store_number
        or a
        jp nz,integer_out_of_range
        ld a,d
        rla
        sbc a,a
        cp e
        jp nz,integer_out_of_range
        cp c
        jp nz,integer_out_of_range
        ld a,d
        add a,60
        cp 60+128
        jp nc,integer_out_of_range
        ld b,-6
.octave:
        inc b
        sub 12
        jr nc,.octave
        add a,12
        push bc
        ld l,a
        ld h,0
        ld de,ROM_NOTES
        call element_address
        ld a,(.hertz)
        or a
        jr nz,.sharpen
        call load_number
        jr .tuned
.sharpen:
        push hl
        ld hl,.hertz
        call load_number
        ld hl,.spare
        call subtract_numbers
        ld hl,.rise
        call multiply_numbers
        ld hl,number_one
        call add_numbers
        pop hl
        call multiply_numbers
.tuned: pop hl
        add a,h
        ld hl,.hertz
        call store_number
        ld hl,beep_duration
        call load_number
        call round_to_byte
        cp 11
        jp nc,integer_out_of_range
        ld hl,.counts
        call load_number
        ld hl,.hertz
        call divide_numbers
        ld hl,.allowed
        call subtract_numbers
        call round_to_word
        push bc
        ld hl,beep_duration
        call load_number
        ld hl,.hertz
        call multiply_numbers
        call round_to_word
        pop hl
        ld d,b
        ld e,c
        ld a,d
        or e
        ret z
        dec de
        jp BEEPER
.hertz: defs 5
.spare: defs 5
.rise:  defb $7C,$6C,$98,$1F,$F5
.counts:
        defb $93,$55,$9F,$80,0  ; 437500
.allowed:
        defb $85,$71,0,0,0      ; 30.125

; Print the number.
print_number:
        call number_to_text
        jp print_string

; Round the number to HL, from 0 to 255.
round_byte:
        call round_to_byte
        ld l,a
        ld h,0
        ret

; Round the number to HL, from 0 to 65535.
round_word:
        call round_to_word
        ld h,b
        ld l,c
        ret

; Round the number as AT and PLOT do, and give its magnitude in HL. Sets the carry if it is negative.
round_magnitude:
        call round_to_signed_byte
        ld l,a
        ld h,0
        ret

; Round the number as DRAW does, to a short in HL.
round_signed:
        call round_magnitude
        ret nc
        jp negate_word

; Round the number to DE and the operand to HL, as AT and PLOT do.
round_magnitude_pair:
        push hl
        call round_magnitude
        ex (sp),hl
        call load_number
        call round_magnitude
        pop de
        ret

; Round the number to DE and the operand to HL, as POKE does.
round_word_pair:
        push hl
        call round_word
        jr round_signed_pair.second

; Round the number to DE and the operand to HL, as DRAW does.
round_signed_pair:
        push hl
        call round_signed
.second:
        ex (sp),hl
        call load_number
        call round_signed
        pop de
        ret
