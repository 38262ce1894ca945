; Numbers: moving them, their two forms, their signs, and rounding them.
;
; This file, operators.asm, integers.asm, functions.asm and number_text.asm give the ROM's very five
; bytes and reports. They follow `zxbasic.arithmetic`, which says why each result is what it is.
;
; "The number" is five bytes in A, E, D, C and B, in memory order, as the ROM's STK_FETCH gives them:
;
;                   A          E                    D          C          B
;   small integer   0          0, or 255 if < 0     low        high       0
;   floating        exponent   sign and mantissa    mantissa   mantissa   mantissa
;
; "The operand" is a second number, in the five bytes at HL, which are left as they are. A result
; takes the number's place. Unless its comment says what it changes, a routine may change every
; register but IY, the alternate ones included, though the four operators keep IX. Reports are given by RST 8.
;
; Inside the operators a number is "unpacked": H is the exponent, bit 7 of L is the sign, and E, D, C, B
; is the mantissa with its top bit in place. Zero has 0 in all six.
;
; Adding small integers can give 00 FF 00 00 00, called -65536 here. Most of the ROM reads it as 0.

; Fetches the number from HL, and leaves HL at its last byte. Keeps the flags.
load_number:
        ld a,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        ret

; Stores the number at HL, and leaves HL at its last byte. Changes nothing else.
store_number:
        ld (hl),a
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        ret

; Unpacks the number into the alternate registers, and the operand into the main ones.
unpack_both:
        push hl
        ld h,a
        ld l,e
        set 7,e
        or a
        call z,unpack_integer
        exx
        pop hl
        ld a,(hl)               ; load_number, without the cost of a call
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)

; Unpacks the number.
unpack_number:
        ld h,a
        ld l,e
        set 7,e
        or a
        ret nz

; Unpacks the small integer whose sign is in L and whose value is in C and D. -65536 becomes 0.
unpack_integer:
        xor a
        ld b,a
        bit 7,l
        jr z,.magnitude
        sub d
        ld d,a
        sbc a,a
        sub c
        ld c,a
.magnitude:
        ld a,c
        ld c,b
        or a
        jr nz,.word
        or d
        jr z,.zero
        ld d,b
        ld h,128+8
        jp m,.done
.byte_shift:
        dec h
        add a,a
        jp p,.byte_shift
.done:  ld e,a
        ret
.word:  ld h,128+16
        jp m,.done
.word_shift:
        dec h
        sla d
        adc a,a
        jp p,.word_shift
        ld e,a
        ret
.zero:  ld h,a
        ld l,a
        ld e,a
        ret

; Puts the number in floating form, unless it is zero. Changes HL.
float_number:
        or a
        ret nz
        call unpack_number

; Turns an unpacked number into the number.
pack_number:
        ld a,l
        or 127
        and e
        ld e,a
        ld a,h
        ret

; Packs an unpacked number whose mantissa is in A, D, C and B, and may begin with zeros.
normalise:
        or a
        jr nz,.bits
        or d
        or c
        or b
        jmp z,zero_number
        ld a,h
        sub 8
        jmp c,zero_number
        ld h,a
        ld a,d
        ld d,c
        ld c,b
        ld b,0
        jr normalise
.bits:  jp m,.done
        inc h
.shift: dec h
        jmp z,zero_number
        sla b
        rl c
        rl d
        adc a,a
        jp p,.shift
        dec h
.done:  ld e,a
        inc h
        dec h
        jp nz,pack_number

; Gives the smallest number, with the sign in L. The ROM gives it for a result of at least half as much.
smallest_number:
        ld a,l
        and 128
        ld e,a
        xor a
        ld d,a
        ld c,a
        ld b,a
        inc a
        ret

; Gives 0.
zero_number:
        xor a
        ld e,a
        ld d,a
        ld c,a
        ld b,a
        ret

; Report 6.
number_too_big:
        rst ERROR_1
        defb $05                ; 6 Number too big

; Sets the zero flag if the number is 0, as IF, AND and OR judge it. Changes only A.
test_number:
        or e
        or d
        or c
        ret

; NOT. Keeps HL.
not_number:
        or e
        or d
        or c
        sub 1

; Gives 1 if the carry is set, or else 0: the value of a comparison. Keeps HL.
carry_to_number:
        ld de,0
        rl d
        xor a
        ld c,a
        ld b,a
        ret

; SGN. Keeps HL.
sgn_number:
        or e
        or d
        or c
        ret z
        sla e
        sbc a,a
        ld e,a
        ld c,a
        or 1
        ld d,a
        xor a
        ld b,a
        ret

; ABS. Keeps HL.
abs_number:
        bit 7,e
        ret z

; Unary minus. -65536 becomes 0. Keeps HL.
negate_number:
        or a
        jr z,.integer
        rl e
        ccf
        rr e
        ret
.integer:
        sub d
        ld d,a
        ld a,b
        sbc a,c
        ld c,a
        sbc a,a                 ; 255 unless the magnitude is 0
        ld b,a
        xor e
        and b
        ld e,a
        xor a
        ld b,a
        ret

; Splits a floating number whose magnitude is from 0.5 to below 65536. HL is the magnitude's whole part,
; A has the first bits of its fraction, and C is 0 unless there are more. E keeps the sign.
split_number:
        ld l,e
        set 7,l
        sub 128+8
        ld h,a
        ld a,b
        jr nc,.two_bytes
        or d
        ld d,l
        ld l,0
.two_bytes:
        or c
        ld c,a
        ld a,h
        ld h,0
        cp 9
        jr c,.counted
        and 7
.counted:
        ld b,a
        or a
        ld a,d
        ret z
.shift: add a,a
        adc hl,hl
        djnz .shift
        ret

; INT. Beyond the small integers it is left to the ROM, with its faults near -65536.
int_number:
        or a
        jr z,.integer
        cp 128+17
        jr nc,.by_rom
        ld hl,0
        cp 128
        call nc,split_number    ; below 0.5, the exponent stands for a fraction that is not 0
        or c
        add a,255
        bit 7,e
        jmp nz,negative_number
        jmp word_to_number
.integer:
        or d
        or c
        ld a,b
        ret nz
        cp e
        ret z
.by_rom:
        call STK_STORE
        rst FP_CALC
        defb $27,$38            ; int, end
        jp STK_FETCH

; INT (number+.5), which is how a statement rounds its operands. A small integer stays as it is.
; Below 32768 the ROM's sum is exact enough, but for the number just below 0.5, which it rounds up.
nearest_number:
        or a
        ret z
        cp 128+16
        jr nc,.by_adding
        cp 128
        jr nc,.split
        ld l,a                  ; below 0.5, only a mantissa that ends in ones can be that number
        ld a,d
        and c
        and b
        inc a
        jmp nz,zero_number
        ld a,l
.by_adding:
        ld hl,number_half
        call add_numbers
        jmp int_number
.split: call split_number
        bit 7,e
        jr nz,.negative
        rla
        jmp nc,word_to_number
        inc hl
        jmp word_to_number
.negative:
        inc c                   ; a half goes up, so the magnitude grows only for more than a half
        dec c
        jr z,.exact
        or 1
.exact: add a,127

; Gives the small integer -HL, or -HL-1 if the carry is set.
negative_number:
        ld b,0
        ld a,b
        sbc a,l
        ld d,a
        ld a,b
        sbc a,h
        ld c,a
        sbc a,a
        ld e,a
        xor a
        ret

; Gives the small integer that HL holds, from 0 to 65535. Keeps HL.
word_to_number:
        xor a
        ld e,a
        ld d,l
        ld c,h
        ld b,a
        ret

; Rounds the number to BC, as FIND_INT2 does. Report B unless it is from 0 to 65535.
round_to_word:
        or a
        call nz,nearest_number
        or e
        ld b,c
        ld c,d
        ret z

; Report B.
integer_out_of_range:
        rst ERROR_1
        defb $0A                ; B Integer out of range

; Rounds the number to A, as FIND_INT1 does. Report B unless it is from 0 to 255.
round_to_byte:
        or a
        call nz,nearest_number
        or e
        or c
        ld a,d
        ret z
        jmp integer_out_of_range

; Rounds the number as STK_TO_A does for PLOT, DRAW and AT: A is the magnitude, and the carry is set if
; it is negative. Report B if the magnitude passes 255.
round_to_signed_byte:
        call nearest_number
        push de
        call abs_number
        or c
        jmp nz,integer_out_of_range
        ld a,d
        pop de
        rl e
        ret

; 0.5
number_half:
        defb $80,0,0,0,0
