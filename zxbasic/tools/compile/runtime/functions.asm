; The trigonometric functions, LN, EXP, SQR and ^. numbers.asm gives the conventions.
;
; They are exact because they round where the ROM rounds: each takes the steps that
; `zxbasic.arithmetic.functions` describes, with operators that give the ROM's results.

; Where the ROM keeps its four Chebyshev series: a byte of 128 plus the count, then the coefficients.
EXP_SERIES equ $36D5
LN_SERIES equ $3751
SIN_SERIES equ $37BE
ATN_SERIES equ $3802

; Doubles a number that is floating or 0.
double_number:
        or a
        ret z
        inc a
        ret nz
        jmp number_too_big

; The number less 1, in floating form.
subtract_one:
        ld hl,number_one
        jmp subtract_numbers

; The number times itself. Leaves a copy of the number in series_argument.
square_number:
        ld hl,series_argument
        push hl
        call store_number
        pop hl
        jmp multiply_numbers

; TAN.
tan_number:
        push af
        push de
        push bc
        call cos_number
        ld hl,function_operand
        call store_number
        pop bc
        pop de
        pop af
        call sin_number
        ld hl,function_operand
        jmp divide_numbers

; Takes the whole turns from an angle, which leaves -2 to 2 right angles, and keeps that in series_argument.
; Gives its magnitude less 1, and sets the carry if that is above 0.
reduce_angle:
        ld hl,.turns_per_radian
        call multiply_numbers
        push af
        push de
        push bc
        call nearest_number
        ld hl,series_argument
        call store_number
        pop bc
        pop de
        pop af
        ld hl,series_argument
        call subtract_numbers
        call double_number
        call double_number
        ld hl,series_argument
        call store_number
        res 7,e
        call subtract_one
        or a
        ret z
        bit 7,e
        ret nz
        scf
        ret
.turns_per_radian:
        defb $7E,$22,$F9,$83,$6E

; COS, as the sine of the complement.
cos_number:
        call reduce_angle
        jr c,.obtuse
        call negate_number
        jmp sine_series
.obtuse:
        call subtract_one
        res 7,e
        call subtract_one
        jmp sine_series

; SIN.
sin_number:
        call reduce_angle
        ld hl,series_argument
        jr c,.obtuse
        call load_number
        jmp sine_series
.obtuse:
        call subtract_one
        ld hl,series_argument+1
        bit 7,(hl)
        call z,negate_number

; The sine of a number of right angles, from -1 to 1.
sine_series:
        ld hl,SIN_SERIES

; For the number x, gives x times the series at HL of 2*x*x-1.
odd_series:
        push hl
        call square_number
        call double_number
        call subtract_one
        pop hl

; Gives series_argument times the series at HL of the number.
scaled_series:
        call sum_series
        ld hl,series_argument
        jmp multiply_numbers

; Sums the ROM's series at HL for the number z, by Clenshaw's recurrence: each term is the last one
; times 2z, less the one before, plus a coefficient. The sum is the last term less the last but two.
sum_series:
        push hl
        call double_number
        ld hl,.twice_z
        call store_number
        pop hl
        ld a,(hl)
        sub 128+1
        ld (.terms_left),a
        inc hl
        call .read_coefficient
        push hl
        call zero_number
        ld hl,.previous
        call store_number
        ld hl,.coefficient
        call load_number
.term:  ld hl,(.previous)
        ld (.older),hl
        ld hl,(.previous+2)
        ld (.older+2),hl
        ld hl,(.previous+3)
        ld (.older+3),hl
        ld (.previous),a
        ld (.previous+1),de
        ld (.previous+3),bc
        ld hl,.twice_z
        call multiply_numbers
        ld hl,.older
        call subtract_numbers
        ex af,af'
        exx
        pop hl
        call .read_coefficient
        push hl
        exx
        ex af,af'
        ld hl,.coefficient
        call add_numbers
        ld hl,.terms_left
        dec (hl)
        jr nz,.term
        pop hl
        ld hl,.older
        jmp subtract_numbers

; A coefficient's first byte has 64 times one less than its mantissa's length, plus its exponent less 80.
.read_coefficient:
        ld bc,0
        ld (.coefficient+1),bc
        ld (.coefficient+3),bc
        ld de,.coefficient
        ld a,(hl)
        and 63
        add a,80
        ld (de),a
        ld a,(hl)
        rlca
        rlca
        and 3
        ld c,a
        inc c
        inc hl
        inc de
        ldir
        ret
.twice_z:
        defs 5
.previous:
        defs 5
.older: defs 5
.coefficient:
        defs 5
.terms_left:
        defs 1

; ATN. From a magnitude of 1 up, it is a right angle plus ATN (-1/x).
atn_number:
        call float_number
        ld hl,ATN_SERIES
        cp 128+1
        jmp c,odd_series
        push de
        ld hl,series_argument
        call store_number
        ld hl,number_one
        call load_number
        set 7,e
        ld hl,series_argument
        call divide_numbers
        ld hl,ATN_SERIES
        call odd_series
        pop hl
        bit 7,l
        ld hl,number_half_pi
        jmp z,add_numbers
        jmp subtract_numbers

; ASN, from the tangent of half the angle: x/(SQR (1-x*x)+1).
asn_number:
        push af
        push de
        push bc
        call square_number
        call subtract_one
        call negate_number
        call sqr_number
        ld hl,number_one
        call add_numbers
        ld hl,function_operand
        call store_number
        pop bc
        pop de
        pop af
        ld hl,function_operand
        call divide_numbers
        call atn_number
        jmp double_number

; ACS.
acs_number:
        call asn_number
        ld hl,number_half_pi
        call subtract_numbers
        jmp negate_number

; LN; report A unless the number is above 0. It is split into a power of two and a mantissa from 0.8 to 1.6.
ln_number:
        bit 7,e
        jr nz,.invalid
        call float_number
        or a
        jr z,.invalid
        push af
        push de
        push bc
        ld a,128
        ld hl,.four_fifths
        call number_greater
        pop bc
        pop de
        pop hl
        ld a,128
        jr c,.split
        inc a
.split: ld l,a
        push hl                 ; the power of two is H-L
        ld hl,number_half       ; taking away 1 in two halves loses no bit
        call subtract_numbers
        ld hl,number_half
        call subtract_numbers
        ld hl,series_argument
        call store_number
        ld hl,.five_halves
        call multiply_numbers
        ld hl,number_half
        call subtract_numbers
        ld hl,LN_SERIES
        call scaled_series
        ld hl,series_argument
        call store_number
        pop hl
        ld a,h
        sub l
        ld d,a
        sbc a,a
        ld e,a
        ld c,a
        xor a
        ld b,a
        ld hl,.ln_2
        call multiply_numbers
        ld hl,series_argument
        jmp add_numbers
.invalid:
        rst ERROR_1
        defb $09                ; A Invalid argument
.four_fifths:
        defb $80,$4C,$CC,$CC,$CD
.five_halves:
        defb $82,$20,0,0,0
.ln_2:  defb $80,$31,$72,$17,$F8

; SQR, which the ROM works out as number^.5.
sqr_number:
        ld hl,number_half

; The number ^ the operand, as EXP (operand*LN number). So a negative number gives report A.
power_numbers:
        push af
        call test_number
        jr nz,.by_logarithm
        pop af
        call load_number
        bit 7,e
        jmp nz,number_too_big
        jmp not_number
.by_logarithm:
        pop af
        push hl
        call ln_number
        pop hl
        call multiply_numbers

; EXP, as a power of two. From a magnitude of 64 up, where the range may be passed, it is left to the ROM.
exp_number:
        call float_number
        cp 128+7
        jr nc,.by_rom
        ld hl,.log2_e
        call multiply_numbers
        ld hl,function_operand
        call store_number
        call int_number
        push de                 ; D is the power of two
        call negate_number
        ld hl,function_operand
        call add_numbers
        call double_number
        call subtract_one
        ld hl,EXP_SERIES
        call sum_series
        pop hl
        add a,h
        ret
.by_rom:
        call STK_STORE
        rst FP_CALC
        defb $26,$38            ; exp, end
        jp STK_FETCH
.log2_e:
        defb $81,$38,$AA,$3B,$29

; 1, in floating form.
number_one:
        defb $81,0,0,0,0

; PI/2
number_half_pi:
        defb $81,$49,$0F,$DA,$A2

; What a series is multiplied by.
series_argument:
        defs 5

; A function's own second operand.
function_operand:
        defs 5
