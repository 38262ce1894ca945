; Whole numbers in 16-bit registers, and the expressions that can be worked out exactly in them:
; RND and its multiples, INT (a/b) and a-INT (a/b)*b. numbers.asm gives the conventions.

; HL = HL*DE, signed. Sets the carry instead if that is not from -32768 to 32767. Changes A, B and DE.
multiply_signed:
        ld a,h
        xor d
        ld b,a
        bit 7,h
        call nz,negate_word
        ex de,hl
        bit 7,h
        call nz,negate_word
        call multiply_words
        ret c
        ld a,h
        bit 7,b
        jr z,.checked
        or l
        ret z
        call negate_word
        cpl
.checked:
        rla
        ret

; HL = -HL. Leaves H in A too.
negate_word:
        xor a
        sub l
        ld l,a
        sbc a,a
        sub h
        ld h,a
        ret

; HL = HL*DE, unsigned. Sets the carry instead if that passes 65535. Changes A and DE.
multiply_words:
        ld a,l                  ; the smaller is the multiplier, and must fit a byte
        sub e
        ld a,h
        sbc a,d
        jr c,.ordered
        ex de,hl
.ordered:
        ld a,h
        add a,255
        ret c
        ld a,l
        ld l,h
.bit:   srl a
        jr nc,.added
        add hl,de
        ret c
.added: ret z
        sla e
        rl d
        jp nc,.bit
        ret

; A and HL = A*DE, with the highest of the three bytes in A. Leaves 0 in B.
multiply_byte_by_word:
        ld hl,0
        ld b,8
.bit:   add hl,hl
        rla
        jr nc,.added
        add hl,de
        adc a,0
.added: djnz .bit
        ret

; HL = INT (HL/DE) and DE = the remainder, unsigned; report 6 if DE is 0. Changes A and BC.
;
; These are the ROM's INT (a/b) and a-INT (a/b)*b. A whole quotient is exact. Any other is at least 1/b
; from a whole number, which is far more than its error, a/b/2^31. The product is no more than a.
divide_words:
        xor a
        cp d
        jr nz,.long_divisor
        cp e
        jmp z,number_too_big
        ld b,16
        cp h
        jr nz,.short_bit
        ld h,l
        ld l,a
        ld b,8
.short_bit:
        add hl,hl
        rla
        jr c,.fits
        cp e
        jr c,.short_next
.fits:  sub e
        inc l
.short_next:
        djnz .short_bit
        ld e,a
        ret
.long_divisor:                  ; so the quotient has only 8 bits
        ld c,l
        ld l,h
        ld h,a
        ld a,c
        ld b,8
.long_bit:
        add a,a
        adc hl,hl
        inc a
        sbc hl,de
        jr nc,.long_next
        add hl,de
        dec a
.long_next:
        djnz .long_bit
        ex de,hl
        ld h,b
        ld l,a
        ret

; If the number and the operand are both small integers from 0 to 65535, sets the zero flag and gives
; their quotient in HL. Otherwise changes only the flags.
divide_if_words:
        or a
        ret nz
        cp e
        ret nz
        cp (hl)
        ret nz
        inc hl
        cp (hl)
        dec hl
        ret nz
        inc hl
        inc hl
        ld e,(hl)
        ld a,d
        inc hl
        ld d,(hl)
        ld h,c
        ld l,a
        call divide_words
        xor a
        ret

; INT (number/operand), for any two numbers.
int_quotient:
        call divide_if_words
        jmp z,word_to_number
        call divide_numbers
        jmp int_number

; Moves SEED on, as RND does, and gives it in HL. RND is then HL/65536. Changes A and DE.
; The new seed is (75*seed+74) mod 65537, and as 65536 is -1 in that modulus, the top byte is taken away.
next_seed:
        ld hl,(SEED)
        ld d,h
        ld e,l
        xor a
        add hl,hl
        rla
        add hl,hl
        rla
        add hl,hl
        rla
        add hl,de
        adc a,0                 ; 9 times
        add hl,hl
        rla
        add hl,hl
        rla
        add hl,de
        adc a,0                 ; 37 times
        add hl,hl
        rla
        add hl,de
        adc a,0                 ; 75 times
        ld de,74
        add hl,de
        adc a,d
        ld e,a
        sbc hl,de
        jr nc,.reduced
        inc hl
.reduced:
        ld (SEED),hl
        ret

; RND.
rnd_number:
        call next_seed
        ld a,h
        ld d,l
        ld bc,0
        ld hl,128*256
        jmp normalise

; RND*HL, for HL from 0 to 65535. The product has at most 32 bits, so the ROM does not round it.
rnd_times:
        call int_rnd_times
        ld b,c
        ld c,a
        ld a,h
        ld d,l
        ld hl,(128+16)*256
        jmp normalise

; HL = INT (RND*HL), for HL from 0 to 65535. Gives the fraction's two bytes in A and C. Changes B and DE.
int_rnd_times:
        push hl
        call next_seed
        ex de,hl
        pop bc
        push bc
        ld a,c
        call multiply_byte_by_word
        pop bc
        ld c,l
        ld l,h
        ld h,a
        ld a,b
        or a
        jr z,.summed
        push hl
        call multiply_byte_by_word
        pop de
        add hl,de
        adc a,b
.summed:
        ld b,l
        ld l,h
        ld h,a
        ld a,b
        ret
