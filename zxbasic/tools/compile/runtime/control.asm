; Control: GO SUB and RETURN, computed jumps, FOR and NEXT, and keeping to a pace.
;
; The record of a loop's variable goes on, after its value, as the ROM's control variable does: the limit, the
; step, and the line and statement to go back to. Then come the address of that statement's code, and the
; FOR's own tag. That is an even number below 128 whose bit 1 is set if the FOR is taken to count down.
;
; The variable has that tag for as long as the value, the limit and the step are shorts, the value has not
; passed the limit, no step can overflow, and only NEXT has changed it. So a NEXT that finds the tag of the
; FOR that it expects has nothing else to test.

LIMIT           equ 6
LIMIT_WORD      equ 8
STEP            equ 11
STEP_WORD       equ 13
LOOP_LINE       equ 16
LOOP_STATEMENT  equ 18
LOOP_BODY       equ 19
LOOP_TAG        equ 21          ; 0 unless the limit and the step are shorts

; GO SUB to the code at HL. The statement's place follows the CALL. An entry on the stack is the address of
; that, which no line number could be taken for, and a spare byte.
go_sub: pop de
        pop bc
        dec sp
        push de
        push bc
        ld (ERR_SP),sp
        ld a,(STKEND+1)
        add a,(high SPARE_ROOM)+1
        cp (iy+ERR_SP+1-ERR_NR)
        jr nc,.full
        jp (hl)
.full:  pop bc
        pop hl
        inc sp
        push bc
        ld (ERR_SP),sp
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld (place),de
        jp redo_for_good

; RETURN, at the place in DE. The GO SUB may have been compiled or interpreted.
return_from_sub:
        pop bc
        pop hl
        ld a,h
        cp STACK_END_MARK+1
        jr c,.by_rom
        inc sp
        push bc
        ld (ERR_SP),sp
        inc hl
        inc hl
        jp (hl)
.by_rom:
        ld (place),de
        push hl
        push bc
.here:  pop bc
        pop hl
        ld a,h
        cp STACK_END_MARK
        jr z,.none
        dec sp
        pop de
        push bc
        ld (ERR_SP),sp
        ld a,d
        jp c,interpret_jump
        call line_of_go_sub
        ex de,hl
        jp interpret_jump
.none:  push hl                 ; the ROM's own stack may yet have an entry
        push bc
        jp leave_here

; Find the code for a jump to line HL, and give it in HL. The compiler defines `line_table`, whose rows have
; the last of each run of lines that lead to the same code.
find_line_code:
        ld (NEWPPC),hl
        ld a,h
        cp $F0
        jp nc,integer_out_of_range
        ex de,hl
        ld hl,line_table
        jp search_table

; The code that `line_table` gives for a line that is not compiled.
interpret_line:
        ld hl,(NEWPPC)
        xor a
        jp interpret_jump

; FOR, for the variable whose record is at DE. At HL is all that the record should now hold.
; Gives the record in IX.
copy_loop:
        ex de,hl
        dec hl
        bit IS_CONTROL,(hl)
        inc hl
        call z,make_control_variable
        push hl
        pop ix
        ex de,hl
        ldi                     ; for speed, 22 times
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
        ldi
        ldi
        ldi
        ldi
        ldi
        ret

; As `copy_loop`, when the operands are not all constants. Sets the carry if the loop is to run no times.
begin_loop:
        call copy_loop
        ld a,(ix+1)
        or (ix+LIMIT)
        or (ix+STEP)
        jr nz,.general
        ld l,(ix+LIMIT_WORD)
        ld a,(ix+LIMIT_WORD+1)
        ld h,a
        xor (ix+LIMIT+1)
        jp m,.general
        ld c,(ix+STEP_WORD)
        ld a,(ix+STEP_WORD+1)
        ld b,a
        xor (ix+STEP+1)
        jp m,.general
        ld e,(ix+VALUE_WORD)
        ld a,(ix+VALUE_WORD+1)
        ld d,a
        xor (ix+2)
        jp m,.general
        push hl
        adc hl,bc
        pop hl
        jp pe,.general
        ld a,b
        and 128
        jr z,.up
        ex de,hl
.up:    sbc hl,de
        jp pe,.general
        ld (ix+0),0
        scf
        ret m
        rlca
        rlca
        ld b,(ix+LOOP_TAG)
        xor b
        and 2
        ret nz                  ; it counts the other way
        ld (ix+0),b
        ret
.general:
        ld (ix+LOOP_TAG),0
        push ix
        pop hl
        call tag_number
        inc hl
        call load_number
        inc hl
        bit 7,(ix+STEP+1)
        jp z,number_greater
        jp number_less

; Make the variable whose record is at HL a control variable, in its place in the variables area.
; Keeps DE and HL.
make_control_variable:
        bit 7,(hl)
        call nz,create_number
        push de
        push hl
        dec hl
        set IS_CONTROL,(hl)
        dec hl
        ld d,(hl)
        ld hl,(VARS)
.find:  ld a,(hl)
        cp d
        jr z,.found
        call pass_name
        add hl,bc
        jr .find
.found: set 7,(hl)
        push hl
        ld bc,6
        add hl,bc
        ld c,13
        call MAKE_ROOM
        pop hl
        call find_arrays
        pop hl
        pop de
        ret

; Copy a loop's limit, step, line and statement from HL into its record at DE. If the ROM has changed them,
; only it knows where NEXT goes.
read_loop:
        xor a
        ld b,c
        ld c,a
.byte:  ld a,(de)
        xor (hl)
        or c
        ld c,a
        ld a,(hl)
        ld (de),a
        inc hl
        inc de
        djnz .byte
        ex de,hl
        ld a,c
        or a
        ret z
        ld (hl),low loop_by_line
        inc hl
        ld (hl),high loop_by_line
        inc hl
        ld (hl),b
        ret

; The body of a loop whose record is at IX, when only its line and statement are known.
loop_by_line:
        ld l,(ix+LOOP_LINE)
        ld h,(ix+LOOP_LINE+1)
        ld a,(ix+LOOP_STATEMENT)
        jp interpret_jump

; NEXT, for the variable whose record is at IX. It returns only if the loop has ended.
next_loop:
        bit 0,(ix+0)
        jr nz,.general
        bit IS_CONTROL,(ix-1)
        jr z,.general
        ld a,(ix+LOOP_TAG)
        or a
        jr z,.general
        ld l,(ix+VALUE_WORD)
        ld h,(ix+VALUE_WORD+1)
        ld e,(ix+STEP_WORD)
        ld d,(ix+STEP_WORD+1)
        adc hl,de
        jp pe,.general
        ld (ix+VALUE_WORD),l
        ld (ix+VALUE_WORD+1),h
        ld a,d
        ld e,(ix+LIMIT_WORD)
        ld d,(ix+LIMIT_WORD+1)
        or a
        jp m,.down
        ex de,hl
.down:  sbc hl,de
        ld a,h
        jp po,.compared
        cpl
.compared:
        rla
        jr nc,.again
        ld (ix+0),0
        ret
.general:
        push ix
        pop hl
        push hl
        call variable_operand
        bit IS_CONTROL,(ix-1)
        jr z,.without_for
        ld (ix+0),NOT_SHORT
        call next_number
        pop hl
        push af
        call tag_number
        pop af
        ret c
        push hl
        pop ix
.again: pop hl
        ld l,(ix+LOOP_BODY)
        ld h,(ix+LOOP_BODY+1)
        jp (hl)
.without_for:
        rst ERROR_1
        defb $00                ; 1 NEXT without FOR

; Report I.
for_without_next:
        rst ERROR_1
        defb $11                ; I FOR without NEXT

; Wait until a paced line is due. At HL is when that is, in 256ths of a frame on the low byte of FRAMES, and
; DE is its period. A line that is late does not hurry afterwards.
keep_pace:
        inc hl
.wait:  ld a,(FRAMES)
        ld b,a
        ld a,(hl)
        sub b
        jr z,.due
        dec a
        dec a
        cp d
        jr c,.early
        inc a
        jr nz,.late
.early: halt
        jr .wait
.late:  ld (hl),b
.due:   dec hl
        ld a,(hl)
        add a,e
        ld (hl),a
        inc hl
        ld a,(hl)
        adc a,d
        ld (hl),a
        ret
