; The four operators, the comparisons, and NEXT. numbers.asm gives the conventions.

; The number less the operand. The ROM adds the negation, so taking away -65536 changes nothing.
subtract_numbers:
        or a
        jr nz,.floating
        cp (hl)
        jr nz,.floating
        inc hl
        ld b,(hl)
        inc hl
        or (hl)
        inc hl
        or (hl)
        jr z,.done
        dec hl
        ld a,d
        sub (hl)
        ld d,a
        inc hl
        ld a,c
        sbc a,(hl)
        ld c,a
        ld a,e
        sbc a,b
        ld b,a
        rrca
        adc a,0                 ; 0 if the sign is 0 or 255
        jr nz,.undo
        ld e,b
.done:  ld b,a
        ret
.undo:  dec hl
        ld a,d
        add a,(hl)
        ld d,a
        inc hl
        ld a,c
        adc a,(hl)
        ld c,a
        dec hl
        dec hl
        dec hl
        xor a
.floating:
        call unpack_both

; The unpacked number in the alternate registers less the one in the main registers.
subtract_unpacked:
        ld a,l
        cpl
        ld l,a
        jp add_unpacked

; The number plus the operand. Small integers give a small integer from -65536 to 65535.
add_numbers:
        or a
        jr nz,.floating
        cp (hl)
        jr nz,.floating
        inc hl
        ld b,(hl)
        inc hl
        ld a,d
        add a,(hl)
        ld d,a
        inc hl
        ld a,c
        adc a,(hl)
        ld c,a
        ld a,e
        adc a,b
        ld b,a
        rrca
        adc a,0                 ; 0 if the sign is 0 or 255
        jr nz,.undo
        ld e,b
        ld b,a
        ret
.undo:  dec hl
        ld a,d
        sub (hl)
        ld d,a
        inc hl
        ld a,c
        sbc a,(hl)
        ld c,a
        dec hl
        dec hl
        dec hl
        xor a
.floating:
        call unpack_both

; The sum of two unpacked numbers, one in each set of registers. As in the ROM, the smaller is rounded
; to the larger's last place, and the sum is rounded again after a carry. Both times a half goes
; towards plus infinity, which for a negative number is to round its magnitude less one.
add_unpacked:
        ld a,h
        exx
        sub h
        jr nc,.ordered
        exx
        neg
.ordered:                       ; this set has the smaller exponent, by A
        inc h
        dec h
        jr z,.larger_alone
        or a
        jr z,.aligned
        cp 33
        jr nc,.larger_alone
        bit 7,l
        jr z,.align
        ld h,a
        xor a
        cp b
        jr nz,.take_b
        cp c
        jr nz,.take_c
        cp d
        jr nz,.take_d
        dec e
.take_d:
        dec d
.take_c:
        dec c
.take_b:
        dec b
        ld a,h
.align: cp 8
        jr c,.shift
        ld h,b
        ld b,c
        ld c,d
        ld d,e
        ld e,0
        sub 8
        jr nz,.align
        rl h
        jr .aligned
.larger_alone:
        exx
        jp pack_number
.shift: srl e
        rr d
        rr c
        rr b
        dec a
        jp nz,.shift
.aligned:                       ; the carry is the last bit shifted out, which rounds
        ex af,af'
        ld a,l
        exx
        xor l
        jp m,.opposite_signs
        ex af,af'
        exx
        ld a,b
        exx
        adc a,b
        ld b,a
        exx
        ld a,c
        exx
        adc a,c
        ld c,a
        exx
        ld a,d
        exx
        adc a,d
        ld d,a
        exx
        ld a,e
        exx
        adc a,e
        ld e,a
        jp nc,pack_number
        rr e
        rr d
        rr c
        rr b
        inc h
        jmp z,number_too_big
        jp nc,pack_number
        bit 7,l
        jp nz,pack_number
        jmp round_up
.opposite_signs:
        ex af,af'
        push hl
        ld a,b
        exx
        sbc a,b
        ld b,a
        exx
        ld a,c
        exx
        sbc a,c
        ld c,a
        exx
        ld a,d
        exx
        sbc a,d
        ld d,a
        exx
        ld a,e
        exx
        sbc a,e
        pop hl
        jp nc,normalise
        ld e,a                  ; the exponents were equal, and the other was the larger
        xor a
        sub b
        ld b,a
        ld a,0
        sbc a,c
        ld c,a
        ld a,0
        sbc a,d
        ld d,a
        sbc a,a
        sub e
        ld e,a
        ld a,l
        cpl
        ld l,a
        ld a,e
        jp normalise

; Packs a product or a quotient. HL is its exponent, without the 128; bit 7 of A' is its sign; and the
; carry is the bit after its mantissa, which rounds. The ROM judges underflow before it rounds.
round_and_pack:
        ex af,af'
        push af
        ld a,l
        add a,128
        ld l,a
        ld a,h
        adc a,0
        ld a,l
        pop hl
        ld l,h
        ld h,a
        jp m,zero_number
        jmp nz,number_too_big
        or a
        jmp z,smallest_number
        ex af,af'
        jp nc,pack_number

; Packs an unpacked number, with one added to its mantissa.
round_up:
        inc b
        jp nz,pack_number
        inc c
        jr nz,.done
        inc d
        jr nz,.done
        inc e
        jr nz,.done
        ld e,128
        inc h
        jmp z,number_too_big
.done:  jp pack_number

; The number times the operand: the exact product, with its magnitude rounded half up. Small integers
; give a small integer from -65535 to 65535.
multiply_numbers:
        or a
        jr nz,.floating
        cp (hl)
        jr nz,.floating
        push hl
        push de
        ld b,e
        inc hl
        ld a,(hl)
        xor e
        ex af,af'
        ld e,d
        ld d,c
        ld a,(hl)
        inc hl
        push bc
        ld c,(hl)
        inc hl
        ld h,(hl)
        ld l,c
        or a
        call nz,negate_word
        ex de,hl
        inc b
        call z,negate_word
        call multiply_words
        pop bc
        pop de
        jr c,.too_big_for_integer
        pop af
        ex af,af'
        jmp z,word_to_number
        jmp negative_number
.too_big_for_integer:
        pop hl
        xor a
.floating:
        call unpack_both
        ld a,l
        exx
        xor l
        ex af,af'               ; the sign
        ld a,b                  ; choose the shorter mantissa as the multiplier
        or c
        or d
        jr z,.chosen
        exx
        ld a,b
        or c
        jr z,.chosen
        exx
.chosen:
        exx
        ld a,h
        exx
        or a
        jmp z,zero_number
        inc h
        dec h
        jmp z,zero_number
        add a,h
        ccf
        ld l,a
        sbc a,a
        ld h,a
        push hl                 ; the exponent
        ld a,e
        add a,a
        or d
        or c
        or b
        jr z,.power_of_two
        push de
        exx                     ; HL' and HL will be the sum, and DE' and DE the multiplicand
        ld a,d
        ld d,e
        ld e,a
        ld hl,0
        push bc
        exx
        pop hl
        ld d,l
        ld e,h
        xor a
        ld h,a
        ld l,a
        or b                    ; zeros at the multiplier's low end need no work
        jr nz,.four_bytes
        or c
        jr nz,.three_bytes
        pop bc
        or b
        jr nz,.two_bytes
        or c
        call .only_byte
        jr .multiplied
.power_of_two:
        exx
        pop hl
        dec hl
        jmp round_and_pack
.four_bytes:
        call .byte
        ld a,c
.three_bytes:
        call .byte
        pop bc
        ld a,b
.two_bytes:
        call .byte
        ld a,c
        call .byte
.multiplied:
        rra                     ; A has the bits after the first 32
        push hl
        exx
        ld e,h
        ld d,l
        pop hl
        ld c,h
        ld b,l
        pop hl
        rla
        bit 7,e
        jp nz,round_and_pack
        rl b
        rl c
        rl d
        rl e
        dec hl
        rla
        jp round_and_pack

.only_byte:
        ld b,8
.skip:  rra
        jr c,.add
        djnz .skip              ; it never runs out, as the top bit is set
.byte:  ld b,8                  ; for each bit of A, lowest first, add the multiplicand or not, and halve
.bit:   rra
        jr nc,.halve
.add:   add hl,de
        exx
        adc hl,de
        rr h
        rr l
        exx
        rr h
        rr l
        djnz .bit
        ret
.halve: exx
        srl h
        rr l
        exx
        rr h
        rr l
        djnz .bit
        ret

; The number divided by the operand, in floating form. The ROM finds 33 bits of the quotient. If the first
; is 1 the last rounds; if it is 0 there is no bit left to round with, and the quotient is cut off.
divide_numbers:
        call unpack_both
        ld a,h
        or a
        jmp z,number_too_big
        ld a,l
        exx
        xor l
        ex af,af'               ; the sign
        ld a,h
        or a
        jmp z,zero_number
        exx
        sub h
        ld l,a
        sbc a,a
        ld h,a
        push hl                 ; the exponent
        ld a,b
        or c
        jr nz,.long_divisor
        ld a,e
        add a,a
        or d
        jr nz,.short_divisor
        exx                     ; a power of two
        pop hl
        inc hl
        jp round_and_pack

.short_divisor:                 ; 16 bits. HL will be the remainder, and DE the divisor's negation
        xor a
        sub d
        ld l,a
        sbc a,a
        sub e
        ld h,a
        push hl
        exx
        ld h,e
        ld l,d
        pop de
        xor a
        add hl,de
        jr c,.first_bit
        sbc hl,de
.first_bit:
        rla
        push af
        ld a,c
        ld c,b
        call .short_byte
        push af
        ld a,c
        call .short_byte
        push af
        call .short_zeros
        push af
        call .short_zeros
        jr .divided

.long_divisor:                  ; HL' and HL will be the remainder, and DE' and DE the divisor
        push de
        push bc
        exx
        ld h,e
        ld l,d
        push bc
        exx
        pop bc
        ld h,c
        ld l,b
        pop bc
        ld d,c
        ld e,b
        sbc hl,de
        exx
        pop bc
        ld d,c
        ld e,b
        sbc hl,de
        exx
        sbc a,a
        inc a
        push af
        call .long_byte
        push af
        call .long_byte
        push af
        call .long_byte
        push af
        call .long_byte
.divided:
        ld b,a
        pop af
        ld c,a
        pop af
        ld d,a
        pop af
        ld e,a
        pop af
        pop hl
        rra
        jp nc,round_and_pack
        rr e
        rr d
        rr c
        rr b
        inc hl
        jp round_and_pack

.short_zeros:
        ld a,h
        or l
        ret z                   ; the division has come out exactly
        xor a
.short_byte:                    ; bring down the bits of A, and put the quotient's in their place
        ld b,8
        rla
.short_bit:
        adc hl,hl
        jr c,.short_past_16_bits
        add hl,de
        jr c,.short_next
        sbc hl,de
.short_next:
        rla
        djnz .short_bit
        ret
.short_past_16_bits:
        add hl,de
        scf
        rla
        djnz .short_bit
        ret

; Non-restoring division: after a 0 in the quotient the remainder is left negative, and the next step adds.
.long_byte:
        ld b,8
        bit 0,a
        jr z,.negative
.positive:
        add hl,hl
        exx
        adc hl,hl
        exx
        jr c,.surely_one
        sbc hl,de
        exx
        sbc hl,de
        exx
        jr c,.zero
.one:   scf
        rla
        djnz .positive
        ret
.surely_one:
        or a
        sbc hl,de
        exx
        sbc hl,de
        exx
        scf
        rla
        djnz .positive
        ret
.negative:
        add hl,hl
        exx
        adc hl,hl
        exx
        jr nc,.surely_zero
        add hl,de
        exx
        adc hl,de
        exx
        jr c,.one
.zero:  add a,a
        djnz .negative
        ret
.surely_zero:
        add hl,de
        exx
        adc hl,de
        exx
        add a,a
        djnz .negative
        ret

; Sets the carry if the number = the operand: that is, if the ROM's difference is 0. For <>, take the opposite.
number_equal:
        call subtract_numbers
        or e
        or d
        or c
        sub 1
        ret

; A step of NEXT. HL is the address of a control variable's value, which its limit and its step follow.
; Adds the step to the value, and sets the carry if the loop has ended.
next_number:
        push hl
        call load_number
        push de
        ld de,6
        add hl,de
        pop de
        call add_numbers
        pop hl
        call store_number
        inc hl
        push hl
        pop ix
        bit 7,(ix+6)
        jmp z,number_greater

; Sets the carry if the number < the operand. For >=, take the opposite. The ROM takes the number from the
; operand, so a number of -65536 counts as 0.
number_less:
        or a
        jr nz,.floating
        cp (hl)
        jr nz,.floating
        or d
        or c
        jr nz,.signed
        ld e,a
.signed:
        inc hl
        ld b,(hl)
        inc hl
        ld a,d
        sub (hl)
        inc hl
        ld a,c
        sbc a,(hl)
        ld a,e
        sbc a,b
        rla
        ret
.floating:
        call unpack_both
        exx
        jmp greater_unpacked

; Sets the carry if the number > the operand. For <=, take the opposite. The ROM takes the operand from the
; number, so an operand of -65536 counts as 0.
number_greater:
        or a
        jr nz,.floating
        cp (hl)
        jr nz,.floating
        inc hl
        ld b,(hl)
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        or h
        jr nz,.signed
        ld b,a
.signed:
        ld a,l
        sub d
        ld a,h
        sbc a,c
        ld a,b
        sbc a,e
        rla
        ret
.floating:
        call unpack_both

; Sets the carry if the unpacked number in the alternate registers > the one in the main registers.
; The ROM's difference shows their true order unless it overflows or underflows, and for that both must
; be huge or both tiny. Only then is it worked out.
greater_unpacked:
        ld a,h
        or a
        jr z,.plain
        sub 128-94
        cp 2*94
        jr nc,.by_subtracting
.plain: ld a,l
        exx
        xor l
        ld a,l
        cpl
        rla
        ret m                   ; the signs differ
        jr nc,.magnitudes
        exx
.magnitudes:                    ; the answer is whether this set has the smaller magnitude
        ld a,h
        exx
        cp h
        ret nz
        exx
        ld a,e
        exx
        cp e
        ret nz
        exx
        ld a,d
        exx
        cp d
        ret nz
        exx
        ld a,c
        exx
        cp c
        ret nz
        exx
        ld a,b
        exx
        cp b
        ret
.by_subtracting:
        call subtract_unpacked
        or a
        ret z
        ld a,e
        cpl
        rla
        ret
