; From a number to the characters that PRINT and STR$ give. numbers.asm gives the conventions.
;
; The text is at DE and its length, up to 14, is in BC. It lasts until the next number is turned into text.
;
; The ROM's PRINT_FP does two things more. It overwrites the calculator's memories, which only a PEEK of
; MEMBOT can see. And for -65536, and a fraction between -1 and 1, it leaves a stray 0 on the calculator's
; stack. That is harmless in PRINT, but after STR$ it takes the place of any operand that was waiting, so
; "a"+STR$ .5 is "0.5". `number_to_text` sets the carry in those cases, for the caller to do likewise.

; The text of HL, from 0 to 65535. Clears the carry.
word_to_text:
        ld de,number_digits
        ld a,h
        or l
        jr nz,.digits
        ld a,'0'
        ld (de),a
        inc de
.digits:
        call nz,append_word
        ld hl,number_digits

; Gives the text that runs from HL to just before DE. Clears the carry.
text_between:
        ex de,hl
        or a
        sbc hl,de
        ld b,h
        ld c,l
        ret

; Appends the digits of HL at DE, with no zeros at the start of number_digits.
append_word:
        ld a,h
        or a
        jmp z,append_three_digits
        ld bc,-10000
        call append_digit

; Appends four digits of HL at DE, with no zeros at the start of number_digits.
append_four_digits:
        ld bc,-1000
        call append_digit

; Appends three digits of HL at DE, with no zeros at the start of number_digits.
append_three_digits:
        ld bc,-100
        call append_digit
        ld c,-10
        call append_digit
        ld c,-1

; Divides HL by -BC, and appends the quotient's digit at DE, unless it is a zero at the start of number_digits.
append_digit:
        ld a,'0'-1
.count: inc a
        add hl,bc
        jr c,.count
        sbc hl,bc
        ld (de),a
        cp '0'
        jr nz,.keep
        ld a,e
        cp number_digits & 255
        ret z
.keep:  inc de
        ret

; The text of the number. Sets the carry if the ROM would leave a stray 0.
number_to_text:
        or a
        jr nz,.floating
        ld h,c
        ld l,d
        or e
        jmp z,word_to_text
        call negate_word
        or l
        jr z,.minus_65536
        call word_to_text
        dec de
        inc c
        ld a,'-'
        ld (de),a
        ret
.minus_65536:                   ; the ROM takes it for the tiniest of fractions
        ld de,.tiniest
        ld bc,6
        scf
        ret
.tiniest:
        defb "-1E-38"
.floating:
        cp 128+1
        push af
        push de
        res 7,e
        call scale_for_digits
        call find_digits
        pop hl
        bit 7,l
        ld de,.text
        ld a,'-'
        call nz,append_to_number
        call lay_out_digits
        ld hl,.text
        call text_between
        pop af
        ret
.text:  defs 14

; Brings a positive floating number to between 1/8 and 2^27 by the powers of ten that the ROM chooses, and
; with its rounding errors. Sets decimal_point to the power that undoes it.
scale_for_digits:
        ld hl,decimal_point
        ld (hl),0
        cp 128-2
        jr nc,.not_small
        push af
        cpl
        sub 128+1               ; -2 less the power of two
        call .power_of_ten
        inc a
        ld h,a
        neg
        ld (decimal_point),a
        pop af
        ld ix,multiply_numbers
        jr .shift_point
.large: call int_number
        push af
        sub 128
        call .power_of_ten
        sub 7
        ld hl,decimal_point
        push af
        add a,(hl)
        ld (hl),a
        pop hl
        pop af
        ld ix,divide_numbers
        call .shift_point
.not_small:
        cp 128+28
        jr nc,.large
        ret

.power_of_ten:                  ; A = INT (A*log 2)
        exx
        ld de,19728
        call multiply_byte_by_word
        exx
        ret

; Applies the operator at IX with 10^H, as a product of 10, 100, 1E4 and so on. The operators keep IX.
.shift_point:
        push hl
        ld hl,$2084             ; 10 is 84 20 00 00 00
        ld (.factor),hl
        ld hl,0
        ld (.factor+2),hl
        ld (.factor+3),hl
        pop hl
.bit:   srl h
        push hl
        ld hl,.factor
        call c,.operate
        pop hl
        inc h
        dec h
        ret z
        push hl
        push af
        push de
        push bc
        ld hl,.factor
        call load_number
        ld hl,.factor
        call multiply_numbers
        ld hl,.factor
        call store_number
        pop bc
        pop de
        pop af
        pop hl
        jr .bit
.operate:
        jp (ix)
.factor:
        defs 5

; Puts in number_digits the first eight digits of a number from 1/8 to 2^27, rounded, and without zeros at
; the end. Gives their count in B, and adds to decimal_point the count of those before the point.
find_digits:
        set 7,e
        exx
        ld hl,0                 ; the whole part will be 10000*BC+HL
        ld b,h
        ld c,l
        ld de,-10000
        exx
        sub 128
        jr z,.split
        jr nc,.whole_bit
.fraction_bit:                  ; the ROM rounds a fraction to 32 binary places
        srl e
        rr d
        rr c
        rr b
        inc a
        jr nz,.fraction_bit
        jr nc,.split
        inc b
        jr nz,.split
        inc c
        jr nz,.split
        inc d
        jr nz,.split
        inc e
        jr .split
.whole_bit:
        sla b
        rl c
        rl d
        rl e
        exx
        adc hl,hl
        add hl,de
        jr c,.carried
        sbc hl,de
.carried:
        rl c
        rl b
        exx
        dec a
        jr nz,.whole_bit
.split: ld h,e                  ; HL and IX will be the fraction
        ld l,d
        ld d,c
        ld e,b
        push de
        pop ix
        exx
        push hl
        ld h,b
        ld l,c
        ld de,number_digits
        ld a,h
        or l
        call nz,append_word
        pop hl
        call append_four_digits
        ld a,e
        sub number_digits & 255
        ld b,a
        ld hl,decimal_point
        add a,(hl)
        ld (hl),a
        ex de,hl
.next_digit:
        ld a,b
        cp 9
        jr z,.round
        exx
        push ix
        pop de
        ld a,h
        or l
        or d
        or e
        jr z,.exact
        ld b,h
        ld c,l
        xor a
        add ix,ix
        adc hl,hl
        rla
        add ix,ix
        adc hl,hl
        rla
        add ix,de
        adc hl,bc
        adc a,'0'/2
        add ix,ix
        adc hl,hl
        rla                     ; the digit that ten times the fraction carries out
        exx
        ld (hl),a
        inc hl
        inc b
        jr .next_digit
.exact: exx
        inc b
        jr .drop_digit
.round: dec hl
        ld a,(hl)
        cp '5'
        jr c,.drop_digit
.carry: dec b
        jr z,.all_nines
        dec hl
        ld a,(hl)
        cp '9'
        jr z,.carry
        inc (hl)
        ret
.all_nines:
        ld (hl),'1'
        inc b
        ld hl,decimal_point
        inc (hl)
        ret
.drop_digit:
        dec b
        dec hl
        ld a,(hl)
        cp '0'
        jr z,.drop_digit
        ret

; Appends at DE the B digits of number_digits, with a point where decimal_point says, or with an exponent.
lay_out_digits:
        ld hl,number_digits
        ld a,(decimal_point)
        ld c,a
        add a,4
        cp 4+8+1
        jr nc,.with_exponent
        cp 4
        jr z,.whole_digit_zero
        jr c,.point
.whole_digit:
        ld a,'0'
        inc b
        dec b
        jr z,.put_whole
        ld a,(hl)
        inc hl
        dec b
.put_whole:
        call append_to_number
        dec c
        jr nz,.whole_digit
        inc b
        dec b
        ret z
        jr .point
.whole_digit_zero:              ; the ROM puts a 0 before the point in 0.1, but not in .01
        ld a,'0'
        call append_to_number
.point: ld a,'.'
        dec c
.leading_zero:
        call append_to_number
        ld a,'0'
        inc c
        jr nz,.leading_zero
        ld c,b
        ld b,0
        ldir
        ret
.with_exponent:
        push bc
        ld c,1
        call .whole_digit
        pop bc
        ld a,'E'
        call append_to_number
        ld a,'+'
        dec c
        jp p,.signed
        xor a
        sub c
        ld c,a
        ld a,'-'
.signed:
        call append_to_number
        ld l,c
        ld h,0
        ld a,c
        cp 10
        ld bc,-10
        call nc,append_digit
        ld a,l
        add a,'0'

; Appends A at DE.
append_to_number:
        ld (de),a
        inc de
        ret

; How many of a number's digits lie before the point. It is negative if zeros come between.
decimal_point:
        defs 1

; A number's digits. The byte before them is for a minus sign.
number_sign:
        defs 10
number_digits equ number_sign+1
