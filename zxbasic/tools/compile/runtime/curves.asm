; CIRCLE and DRAW's arcs, as the very chords that the ROM draws. `zxbasic.arithmetic.geometry` has the method.
;
; After `draw_begin`, store the first two operands at `curve_x` and `curve_y`, and call with the third as the
; number (see numbers.asm). A vector is two numbers side by side, x and then y. A routine may change every
; register but IY.

EXPONENT_OF_HALF equ $80
EXPONENT_OF_1   equ $81
EXPONENT_OF_128 equ $88
EXPONENT_OF_256 equ $89
MOST_CHORDS     equ 252

; The operands, and then the exact position.
curve_x:
        defs 10
curve_y equ curve_x+5

; The rest of what is known about a curve.
curve:
.end:   defs 10                 ; where it finishes
.chord: defs 10                 ; the last chord
.angle: defs 5                  ; the whole turn
.size:  defs 5                  ; a circle's radius, or the sine of half an arc's angle
.turn:  defs 5                  ; from one chord to the next
.half_sine:
        defs 5                  ; of half that turn
.sine:  defs 5                  ; of the angle that `rotate_chord` turns through
.cosine:
        defs 5
.spare: defs 5
.count: defb 0                  ; of the chords
.circle_count:
        defb 0                  ; the same, while the sines are those of a circle

; CIRCLE, with the number as its radius.
draw_circle:
        call abs_number
        push af
        call float_number
        ld hl,curve.size
        call store_number
        pop hl                  ; H is 0 if the radius is a small integer
        cp EXPONENT_OF_1
        jr c,.dot
        call count_circle_chords
        ld hl,curve.circle_count
        cp (hl)
        jr z,.known             ; for speed, the last circle's sines are kept
        ld (hl),a
        call divide_angle
        call take_chord_sines
.known: ld hl,curve.size
        ld de,curve.half_sine
        call multiply_at        ; half a chord
        cp EXPONENT_OF_HALF
        jr c,.dot
        ld hl,curve.spare
        call store_number
        call double_number      ; the first chord goes straight up, at the right
        ld hl,curve.chord+5
        call store_number
        call zero_number
        ld hl,curve.chord
        call store_number

        ld hl,curve_y
        call load_number
        ld hl,curve.spare
        call subtract_numbers
        ld hl,curve_y
        call store_number
        ld hl,curve_x
        ld de,curve.size
        call add_at
        call end_at_position
        ld hl,curve_x
        call .pixel
        push af
        ld hl,curve_y
        call .pixel
        ld h,a
        pop af
        ld l,a
        ld (COORDS),hl
        jp follow_chords

.pixel: call load_number
        jp round_to_byte

.dot:   call round_operands
        jp plot_point

; Give in A the number of chords in a circle. The number is its radius, and H is 0 if that is whole.
; For speed, a table saves the square root, except between two whole radii whose counts differ.
count_circle_chords:
        push hl
        exx
        ld hl,.whole_turn
        ld de,curve.angle
        ld bc,5
        ldir
        exx
        cp EXPONENT_OF_128
        jr nc,.work_out
        call int_number
        ld hl,.largest_radii
        ld e,0
.next:  ld a,e
        add a,4
        ld e,a
        ld a,(hl)
        inc hl
        cp d
        jr c,.next
        ld a,e
        pop hl
        ret nz
        inc h
        dec h
        ret z
        push hl
.work_out:
        pop hl
        ld hl,curve.size
        call load_number
        jr count_chords
.whole_turn:
        defb $83,$49,$0F,$DA,$A2        ; 2*PI
.largest_radii:
        defb 1,5,13,24,38,55,76,100,127 ; for 4 chords, for 8, and so on

; Give in A the number of chords for a curve whose size is the number: the next multiple of 4 above
; ABS angle/(2/SQR size).
count_chords:
        call sqr_number
        ld hl,.two
        call divide_into
        ld hl,curve.angle
        call divide_into
        cp EXPONENT_OF_256
        jr nc,.most
        call abs_number
        call round_to_word
        ld a,c
        or 3
        inc a
        jr z,.most
        inc b
        dec b
        ret z
.most:  ld a,MOST_CHORDS
        ret
.two:   defb $82,0,0,0,0

; Share the angle among A chords. Gives `curve.half_sine` as the number.
divide_angle:
        ld (curve.count),a
        ld l,a
        ld h,0
        call word_to_number
        ld hl,curve.angle
        call divide_into
        ld hl,curve.turn
        call store_number
        call halve_number
        call sin_number
        ld hl,curve.half_sine
        jp store_number

; Make `rotate_chord` turn from each chord to the next.
take_chord_sines:
        ld hl,curve.turn
        call load_number
        call sin_number
        ld hl,curve.sine
        call store_number
        ld hl,curve.half_sine
        ld d,h
        ld e,l
        call multiply_at
        call double_number
        call subtract_one
        call negate_number
        ld hl,curve.cosine
        jp store_number

; DRAW, with the number as its angle.
draw_arc:
        ld hl,curve.circle_count
        ld (hl),0
        ld hl,curve.angle
        call store_number
        call halve_number
        call sin_number
        or a
        jr z,.straight
        ld hl,curve.size
        call store_number
        ld hl,curve_x
        call rough_length
        ld hl,curve.size
        call divide_numbers
        call abs_number         ; roughly the diameter
        cp EXPONENT_OF_1
        jr nc,.curved
.straight:
        call round_operands
        call line_by
        jp draw_end

.curved:
        call count_chords
        call divide_angle
        ld hl,curve.size
        call divide_numbers     ; a chord's length, as a fraction of the straight line's
        ld hl,curve.spare
        call store_number
        ld hl,curve_x
        call .scale
        ld hl,curve.chord
        call store_number
        ld hl,curve_y
        call .scale
        ld hl,curve.chord+5
        call store_number

        ld hl,curve.angle       ; the first chord is turned back by half the angle, less half its own turn
        call load_number
        ld hl,curve.turn
        call subtract_numbers
        call halve_number
        ld hl,curve.spare
        call store_number
        call sin_number
        call negate_number
        ld hl,curve.sine
        call store_number
        ld hl,curve.spare
        call load_number
        call cos_number
        ld hl,curve.cosine
        call store_number
        call rotate_chord
        ld hl,curve.chord
        call rough_length
        cp EXPONENT_OF_1
        jr c,.straight

        call take_chord_sines
        call end_at_position
        ld a,(COORDS)
        ld hl,curve_x
        call .start
        ld a,(COORDS+1)
        inc hl
        call .start
        ld hl,curve.end
        ld de,curve_x
        call add_vector
        jr follow_chords

.scale: ld de,curve.spare
        jp multiply_at

.start: push hl
        ld l,a
        ld h,0
        call word_to_number
        pop hl
        jp store_number

; Draw the chords, and end the statement. The last goes to the curve's end, which takes up any drift.
follow_chords:
        ld a,(curve.count)
        dec a
.chord: push af
        ld hl,curve_x
        ld de,curve.chord
        call add_vector
        call .draw
        pop af
        dec a
        jr z,.last
        push af
        call rotate_chord
        pop af
        jr .chord
.last:  ld hl,curve.end
        ld de,curve_x
        ld bc,10
        ldir
        call .draw
        jp draw_end

.draw:  ld bc,(COORDS)
        call round_distances
        jp line_by

; Round the vector at `curve_x`, and give it as `line_by` takes it.
round_operands:
        ld bc,0

; Round the distances from x=C, y=B to the point at `curve_x`, and give them as `line_by` takes them.
round_distances:
        push bc
        ld a,c
        ld hl,curve_x
        call .distance
        ex (sp),hl
        ld a,h
        ld hl,curve_y
        call .distance
        pop de
        ld b,l
        ld c,e
        ld e,d
        ld d,h
        ret

.distance:
        ld (.from+2),a
        call load_number
        ld hl,.from
        call subtract_numbers
        call round_to_signed_byte
        ld l,a
        sbc a,a
        or 1
        ld h,a
        ret
.from:  defs 5                  ; a small integer

; Make the position the curve's end.
end_at_position:
        ld hl,curve_x
        ld de,curve.end
        ld bc,10
        ldir
        ret

; Turn the chord (x,y) into (x*cosine-y*sine,x*sine+y*cosine).
rotate_chord:
        ld hl,curve.chord+5
        ld de,curve.sine
        call multiply_at
        ld hl,curve.spare
        call store_number
        ld hl,curve.chord+5
        ld de,curve.cosine
        call multiply_at
        ld hl,curve.chord+5
        call store_number
        ld hl,curve.chord
        ld de,curve.sine
        call multiply_at
        ld hl,curve.chord+5
        call add_into
        ld hl,curve.chord
        ld de,curve.cosine
        call multiply_at
        ld hl,curve.spare
        call subtract_numbers
        ld hl,curve.chord
        jp store_number

; Give as the number ABS x+ABS y, for the vector at HL.
rough_length:
        call load_number
        call abs_number
        push hl
        ld hl,curve.spare
        call store_number
        pop hl
        inc hl
        call load_number
        call abs_number
        ld hl,curve.spare
        jp add_numbers

; Add the vector at DE to the one at HL.
add_vector:
        push de
        call add_at
        ex (sp),hl
        ld de,5
        add hl,de
        ex de,hl
        pop hl
        inc hl

; Add the number at DE to the one at HL. Leaves HL at its last byte.
add_at:
        push hl
        ex de,hl
        call load_number
        pop hl

; Add the number to the one at HL. Leaves HL at its last byte.
add_into:
        push hl
        call add_numbers
        pop hl
        jp store_number

; Give as the number the product of those at HL and DE.
multiply_at:
        push de
        call load_number
        pop hl
        jp multiply_numbers

; Give as the number the one at HL divided by it. Changes `curve.spare`.
divide_into:
        push hl
        ld hl,curve.spare
        call store_number
        pop hl
        call load_number
        ld hl,curve.spare
        jp divide_numbers

; Multiply the number by .5.
halve_number:
        ld hl,number_half
        jp multiply_numbers
