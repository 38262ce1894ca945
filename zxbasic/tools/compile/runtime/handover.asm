; Handing the run to the ROM and taking it back: starting, interpreting, reports, and leaving for good.
;
; The program and its variables are where the ROM keeps them. The compiled code lies in free memory, with a
; machine stack of its own just below it, so the ROM's test for room protects it. That stack has the ROM's
; layout: ERR_SP points to the address that takes reports, and three bytes for each GO SUB lie above that.
;
; A "place" names a statement in one word: the address of its line, plus its number.
;
; The compiler defines CODE_START, CODE_END, PROGRAM_END, SPARE_ROOM, ROOM_FOR_ROM_STACK and `entry_table`.

STACK_END_MARK  equ $3E         ; the high byte of the word that ends the GO SUB stack
OUT_OF_MEMORY   equ 3           ; as ERR_NR holds it
IF_CODE         equ $FA
THEN_CODE       equ $CB
REM_CODE        equ $EA
POKE_CODE       equ $F4
CLEAR_CODE      equ $FD
RETURN_CODE     equ $FE

ROM_JUMP_IF_ASKED equ $1B7D     ; STMT-R-1: goes to NEWPPC and NSPPC
ROM_DISPATCH    equ $1B41       ; runs the statement whose keyword is in A, and returns
ROM_EACH_STMT   equ $198B
ROM_EXPECT_NUMBER equ $1C82
ROM_EXPECT_TWO  equ $1C7A
ROM_OPTIONAL_NUMBER equ $1CDE
ROM_CLEAR       equ $1EAF       ; CLEAR BC
ROM_TWO_PARAM   equ $1E85
ROM_PRINT_ITEMS equ $1FD8       ; the rest of a PRINT, from CH_ADD
ROM_NONSENSE    equ $1C8A
ROM_LDIR        equ $33C3       ; an LDIR and a RET
ROM_RETURN      equ $0052       ; a RET

; The statement that is running. Code that cannot give a report does not keep it up to date.
place:  defw 0

; The ROM's own ERR_SP, just below RAMTOP. Its stack is left as it is until the run goes back to it.
rom_stack:
        defw 0

; Where the ROM itself takes reports, which differs in 128 BASIC.
rom_report_address:
        defw 0

; Not 0 while the variables area holds the numbers' true values, and their records do not.
rom_has_variables:
        defb 0

; CONTINUE, in compiled code.
continue_program:
        ld hl,(OLDPPC)
        ld a,(OSPPC)

; Run the program from statement A of line HL. If it has been moved or edited, the ROM runs it.
start_at_line:
        ld (NEWPPC),hl
        ld (NSPPC),a
        ld sp,(ERR_SP)
        ld hl,(VARS)
        ld de,PROGRAM_END
        or a
        sbc hl,de
        jp nz,ROM_JUMP_IF_ASKED
        pop hl
        push hl
        ld (rom_report_address),hl
        ld hl,(PROG)
        ld (place),hl
        call take_over_stack
        jp interpret.done

; Move from the ROM's machine stack to that of the compiled code, and forget where the variables were.
take_over_stack:
        pop de
        ld (rom_stack),sp
        ld sp,CODE_START
        ld hl,256*STACK_END_MARK
        push hl
        ld hl,take_report
        push hl
        ld (ERR_SP),sp
        push de
        ld a,h
        ld (rom_has_variables),a
        jp forget_variables

; Where the ROM comes with a report. If it ran out of memory in a statement that can be begun again,
; that is tried with the compiled code out of the way.
take_report:
        ld sp,(ERR_SP)
        ld a,(ERR_NR)
        cp OUT_OF_MEMORY
        call z,is_checkpoint_here
        jr nz,end_run
        ld (iy+0),$FF
        set 7,(iy+FLAGS-ERR_NR) ; it is running, even if VAL was checking syntax
        res 5,(iy+FLAGX-ERR_NR) ; and no INPUT is under way
        ld hl,0
        ld (DEFADD),hl
        jp redo_for_good

; End the run, with the report in ERR_NR, at `place`.
end_run:
        call write_variables
        call show_place
        ld ix,ROM_RETURN
        ld de,0
        ld bc,0                 ; the code stays, so that it can be started again
        jr give_back_stack

; Have the ROM run the statement at `place` again from its checkpoint, and all that follows.
redo_for_good:
        call back_to_checkpoint
        jr nc,leave_here
        ld ix,ROM_PRINT_ITEMS
        ld de,STMT_RET
        jr leave_by.returning

; Have the ROM run the statement at the place in HL, and all that follows.
leave_at:
        ld (place),hl

; Have the ROM run the statement at `place`, and all that follows.
leave_here:
        call seek_place
        ld ix,STMT_LOOP

; Leave the compiled code for good, and go on in the ROM at IX.
leave_by:
        ld de,0
.returning:                     ; with DE as the address that it returns to, unless that is 0
        push de
        push ix
        call write_variables
        pop ix
        pop de
        ld bc,CODE_END

; Move the GO SUB stack to the ROM's own, and jump to IX with DE stacked, unless that is 0. The memory that
; is given up is cleared, as far as BC. The stack may land on this code, so the last steps run from a copy.
give_back_stack:
        ld sp,(ERR_SP)
        ld hl,-256
        add hl,sp               ; where clearing begins
        exx
        ld hl,(rom_stack)
        inc hl
        push hl                 ; where its last byte goes
        ld hl,(ERR_SP)
        ld de,(rom_report_address)
        ld (hl),e
        inc hl
        ld (hl),d
.entry: inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld a,d
        cp STACK_END_MARK
        jr z,.move
        call nc,translate_go_sub
        inc hl
        jr .entry
.move:  dec hl
        ld de,(ERR_SP)
        sbc hl,de
        ld b,h
        ld c,l                  ; the size of the stack
        pop hl
        push hl
        sbc hl,bc
        inc hl
        ld (ERR_SP),hl
        pop de
        ld hl,.copied-.end
        add hl,sp
        ld sp,hl
        push hl
        push de
        push bc
        ex de,hl
        ld hl,.copied
        ld bc,.end-.copied
        ldir
        pop bc
        pop de
        ld hl,CODE_START-3
        ret
.copied:
        lddr
        ld sp,(ERR_SP)
        exx
        ld a,d
        or e
        jr z,.stacked
        push de
.stacked:
        push ix
        ex de,hl
        ld hl,-64               ; leave room for an interrupt
        add hl,sp
        sbc hl,bc
        jr nc,.clear
        add hl,bc
        ld b,h
        ld c,l
.clear: ld h,b
        ld l,c
        scf
        sbc hl,de
        ret c
        ld b,h
        ld c,l
        ld h,d
        ld l,e
        inc de
        ld (hl),0
        jp ROM_LDIR
.end:

; Turn a compiled GO SUB's entry into the ROM's. HL is its second byte, and DE the address of its place.
translate_go_sub:
        push hl
        ex de,hl
        call line_of_go_sub
        pop hl
        dec hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),a
        dec hl
        ret

; Give in DE and A the line and the statement that follow the GO SUB whose place is at HL.
line_of_go_sub:
        ld e,(hl)
        inc hl
        ld d,(hl)
        call line_of_place
        ld d,(hl)
        inc hl
        ld e,(hl)
        inc a
        ret

; Give the address of the line in HL, and the statement's number in A, for the place in DE.
line_of_place:
        ld hl,(PROG)
.line:  push hl
        inc hl
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        add hl,bc
        sbc hl,de
        add hl,de
        pop bc
        inc hl
        jr c,.line
        ld h,b
        ld l,c
        ld a,e
        sub l
        ret

; Set PPC, SUBPPC and NXTLIN for `place`. Gives what `enter_line` gives.
show_place:
        ld de,(place)
        call line_of_place

; Make statement A of the line at HL the ROM's present one. Gives in HL the address before the line's text.
enter_line:
        ld (SUBPPC),a
        ld (line_address),hl
        ld d,(hl)
        inc hl
        ld e,(hl)
        ld (PPC),de
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ex de,hl
        add hl,de
        inc hl
        ld (NXTLIN),hl
        ex de,hl
        ret

; The line that the ROM is in.
line_address:
        defw 0

; Put the ROM just before the statement at `place`.
seek_place:
        call show_place

; Put the ROM just before statement A, whose line it has entered. Sets the zero flag if the line has one.
seek_statement:
        ld (CH_ADD),hl
        ld d,a
        dec a
        ld (SUBPPC),a
        ret z
        ld e,0
        jp ROM_EACH_STMT

; Checkpoints. Compiled code sometimes finds, half way through a statement, that only the ROM can finish it.
; A checkpoint has what is needed to take the statement back: its place, SEED and DATADD. In a PRINT it also
; has the address of the item, since the earlier items cannot be taken back.
checkpoint:
.place: defw 0
.item:  defw 0
.seed:  defw 0
.data:  defw 0

; Begin the statement at the place in HL, with a checkpoint.
begin_statement:
        ld (place),hl
        ld (checkpoint.place),hl
        ld hl,0

; Make a checkpoint at the item of PRINT whose text is at HL, and clear the workspace.
begin_item:
        ld (checkpoint.item),hl
        ld hl,(SEED)
        ld (checkpoint.seed),hl
        ld hl,(DATADD)
        ld (checkpoint.data),hl
        ld hl,(WORKSP)
        ld (STKBOT),hl
        ld (STKEND),hl
        ret

; Sets the zero flag if the checkpoint is in the statement at `place`.
is_checkpoint_here:
        ld hl,(checkpoint.place)
        ld de,(place)
        or a
        sbc hl,de
        ret

; Undo what the statement at `place` has done since its checkpoint, if it has one. If that is at an item,
; sets the carry and puts the ROM there.
back_to_checkpoint:
        call SET_WORK
        call is_checkpoint_here
        scf
        ccf
        ret nz
        ld hl,(checkpoint.seed)
        ld (SEED),hl
        ld hl,(checkpoint.data)
        ld (DATADD),hl
        call show_place
        ld hl,(checkpoint.item)
        ld (CH_ADD),hl
        ld a,h
        add a,255
        ret

; Have the ROM run the statement at `place` again from its checkpoint, and then come back to compiled code.
redo_statement:
        ld sp,(ERR_SP)
        call back_to_checkpoint
        jr nc,interpret_here
        call lend_variables
        call ROM_PRINT_ITEMS
        jp interpret.done

; Stop before the statement at the place in HL if BREAK is down. The ROM runs it, and then sees the keys.
test_break:
        ld (place),hl
        ld a,$7F
        in a,($FE)
        rra
        ret c
        call BREAK_KEY
        ret c

; Have the ROM run the statement at `place`, and then come back to compiled code.
interpret_here:
        ld sp,(ERR_SP)
        call lend_variables
        call seek_place
        jr interpret_from.first

; As `interpret_from`, for a delay loop, whose NEXT must take as long to find its line as it does in the ROM.
interpret_delay:
        ld hl,LINE_ADDR
        ld (line_finder+1),hl

; Have the ROM run the statement that is described after the CALL, and go on until it comes to compiled code.
; The description is the address of its line, its number, and the address of its text.
interpret_from:
        call lend_variables
        pop hl
        call load_number
        push bc
        ld l,a
        ld h,e
        ld a,d
        call enter_line
        dec (iy+SUBPPC-ERR_NR)
        pop hl
        dec hl
        ld (CH_ADD),hl
.first: rst NEXT_CHAR
        call count_statement
        jr interpret.run

; The ROM's statement loop, but looking out for statements that are compiled. The ROM's own routines run each
; statement, except for those that would not return here or that might harm the compiled code.
interpret:
        rst NEXT_CHAR
.begin: call count_statement
        call find_entry
        jp c,resume_compiled
.run:   ld hl,(place)
        call begin_statement
        call SET_STK
        rst GET_CHAR
        cp ':'
        jr z,interpret
        cp ENTER_CODE
        jr z,.line_end
        cp REM_CODE
        jr z,.line_end
        cp IF_CODE
        jr z,.if
        cp RETURN_CODE
        jp z,return_from_sub.here
        cp POKE_CODE
        jr z,.poke
        cp CLEAR_CODE
        jp z,.clear
        ld b,0
        call ROM_DISPATCH
.done:  ld hl,-CODE_START
        add hl,sp
        call c,after_clear
        call BREAK_KEY
        jp nc,break_into_program
        call test_room
        ld ix,ROM_JUMP_IF_ASKED
        jp nc,leave_by
        bit 7,(iy+NSPPC-ERR_NR)
        jp z,interpret_jump.asked
.after: rst GET_CHAR
        cp ':'
        jr z,interpret
        cp ENTER_CODE
        jp nz,ROM_NONSENSE
.line_end:
        ld hl,(NXTLIN)
        xor a
        jp interpret_jump.line

.if:    rst NEXT_CHAR
        call ROM_EXPECT_NUMBER
        cp THEN_CODE
        jp nz,ROM_NONSENSE
        rst NEXT_CHAR
        call STK_FETCH
        call test_number
        jr nz,.begin
        jr .line_end

.poke:  rst NEXT_CHAR
        call ROM_EXPECT_TWO
        call ROM_TWO_PARAM
        ld h,b
        ld l,c
        ld e,a
        call poke
        jr .done

.clear: rst NEXT_CHAR
        call ROM_OPTIONAL_NUMBER
        call FIND_INT2
        ld hl,-(CODE_END+ROOM_FOR_ROM_STACK)
        add hl,bc
        jr c,.above
        ld a,b
        or c
        jp nz,redo_for_good
.above: call ROM_CLEAR
        jp .done

; Go to statement A of line HL, or with 0 to the first line from HL on.
interpret_jump:
        ld (NEWPPC),hl
        ld (NSPPC),a
        call lend_variables
.asked: ld hl,(NEWPPC)
        ld a,h
        cp $40                  ; beyond any line, where the ROM has ways of its own
        jr nc,.beyond
        call line_finder
        ld a,(NSPPC)
        jr z,.line
        or a
        jr nz,.lost
.line:  ld b,a
        ld a,(hl)
        and $C0
        jp nz,end_run
        ld (iy+NSPPC-ERR_NR),$FF
        ld a,b
        cp 1
        adc a,0
        ld c,a
        ld b,0
        push hl
        add hl,bc
        dec hl
        ld (place),hl
        pop hl
        call enter_line
        cp 1
        push af
        call seek_statement
        jr nz,.lost
        pop af
        jp z,interpret
        jp interpret.after
.lost:  rst ERROR_1
        defb $16                ; N Statement lost
.beyond:
        call show_place
        ld ix,ROM_JUMP_IF_ASKED
        jp leave_by

; `find_line`, or the ROM's slower routine for the same job.
line_finder:
        jp find_line

; Give in HL the address of the first line from number HL on. Sets the zero flag if it is that very line.
find_line:
        ex de,hl
        ld hl,(PROG)
.line:  ld a,(hl)
        inc hl
        cp d
        jr c,.pass
        jr nz,.found
        ld a,(hl)
        cp e
        jr nc,.found
.pass:  inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        add hl,bc
        inc hl
        jp .line
.found: dec hl
        ret

; Count the statement that the ROM has come to, and make it `place`. Gives that in DE.
count_statement:
        inc (iy+SUBPPC-ERR_NR)
        jp m,ROM_NONSENSE
        ld hl,(line_address)
        ld e,(iy+SUBPPC-ERR_NR)
        ld d,0
        add hl,de
        ld (place),hl
        ex de,hl
        ret

; If compiled code can be entered at the place in DE, sets the carry and gives its address in HL.
; For speed, it remembers the last run of places that had no entry.
find_entry:
        ld hl,(.from)
        scf
        sbc hl,de
        jr nc,.search
        ld hl,(.until)
        sbc hl,de               ; and the carry, so that the place of an entry is outside
        ret nc
.search:
        ld hl,entry_table
        call search_table
        ld (.from),de
        ld (.until),bc
        ld a,e
        sub c
        ld a,d
        sbc a,b
        ccf
        ret
.from:  defw 0
.until: defw 0

; Go on in the compiled code at HL.
resume_compiled:
        push hl
        ld hl,0
        ld (checkpoint.place),hl
        ld hl,find_line
        ld (line_finder+1),hl
        call SET_WORK
        jp read_variables

; CLEAR or RUN has made a new stack below RAMTOP, with `take_report` on it. Put the ROM's address there.
after_clear:
        pop de
        ld hl,(rom_report_address)
        ex (sp),hl
        push de
        jp take_over_stack

; Sets the carry if there is SPARE_ROOM between the calculator's stack and the machine's. Changes DE and HL.
test_room:
        ld hl,(STKEND)
        ld de,SPARE_ROOM
        add hl,de
        sbc hl,sp
        ret

; Give report L if BREAK is down, after a statement that has waited.
stop_if_break:
        call BREAK_KEY
        ret c

; Report L.
break_into_program:
        rst ERROR_1
        defb $14                ; L BREAK into program

; Search a table for the least key that is not below DE. Gives that key in BC and its value in HL.
; At HL is the table's size in bytes, then rows of two words, and then one more row whose key is 65535.
search_table:
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
.halve: ld a,b
        or c
        jr z,.found
        push hl
        push bc
        srl b
        ld a,c
        rra
        and -4
        ld c,a
        add hl,bc
        ld a,(hl)
        sub e
        inc hl
        ld a,(hl)
        sbc a,d
        jr c,.above
        pop hl
        pop hl
        jp .halve
.above: inc hl
        inc hl
        inc hl
        ex (sp),hl
        inc bc
        inc bc
        inc bc
        sbc hl,bc               ; and the carry makes four
        ld b,h
        ld c,l
        pop hl
        pop af
        jp .halve
.found: ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ret
