; Each @fold_* function is an instance of a shift fold that InstCombine has in LLVM 22, and each
; @later_* of one that it gained afterwards. A @keep_* function is a near miss: the fold named above
; it would be wrong for the input shown.

define i32 @fold_shift_by_zero(i32 %x) {
  %r = ashr i32 %x, 0
  ret i32 %r
}

define i16 @fold_amount_too_big(i16 %x, i16 %n) {
  %t0 = or i16 %n, 16
  %r = shl i16 %x, %t0
  ret i16 %r
}

define i32 @fold_amount_zero_or_too_big(i32 %x, i32 %n) {
  %t0 = and i32 %n, -32
  %r = lshr i32 %x, %t0
  ret i32 %r
}

define i64 @fold_lossless_round_trip(i64 %x, i64 %n) {
  %t0 = shl nuw i64 %x, %n
  %r = lshr i64 %t0, %n
  ret i64 %r
}

define i32 @fold_unpack_high_field(i32 %x, i8 %a) {
  %t0 = shl nuw i32 %x, 8
  %t1 = zext i8 %a to i32
  %t2 = or i32 %t0, %t1
  %r = lshr i32 %t2, 8
  ret i32 %r
}

define i8 @fold_flag_forces_amount(i8 %n) {
  %r = shl nuw i8 -96, %n
  ret i8 %r
}

define i32 @fold_ashr_of_sign_copies(i32 %n, i1 %c) {
  %t0 = sext i1 %c to i32
  %r = ashr i32 %t0, %n
  ret i32 %r
}

define i32 @fold_sext_amount(i32 %x, i8 %a) {
  %t0 = sext i8 %a to i32
  %r = shl i32 %x, %t0
  ret i32 %r
}

define i16 @fold_discarded_bits(i16 %x) {
  %t0 = or i16 %x, 13
  %r = lshr i16 %t0, 4
  ret i16 %r
}

define i32 @fold_into_select(i1 %c) {
  %t0 = select i1 %c, i32 40, i32 700
  %r = lshr i32 %t0, 2
  ret i32 %r
}

define i32 @fold_into_phi(i32 %x, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %j
b:
  br label %j
j:
  %p = phi i32 [ 6, %a ], [ 45, %b ]
  %t0 = shl i32 %p, 3
  %r = xor i32 %t0, %x
  ret i32 %r
}

define i32 @fold_constant_shifted_twice(i32 %n) {
  %t0 = shl i32 5, %n
  %r = shl i32 %t0, 3
  ret i32 %r
}

define i32 @fold_sign_of_quotient(i32 %x) {
  %t0 = sdiv i32 %x, 37
  %r = lshr i32 %t0, 31
  ret i32 %r
}

define <4 x i32> @fold_same_direction(<4 x i32> %x) {
  %t0 = shl <4 x i32> %x, splat (i32 3)
  %r = shl <4 x i32> %t0, splat (i32 6)
  ret <4 x i32> %r
}

define i16 @fold_everything_shifted_out(i16 %x) {
  %t0 = lshr i16 %x, 9
  %r = lshr i16 %t0, 10
  ret i16 %r
}

define i32 @fold_shift_absorbed_by_tree(i32 %x, i32 %y, i1 %c) {
  %t0 = lshr i32 %x, 3
  %t1 = lshr i32 %y, 7
  %t2 = select i1 %c, i32 %t0, i32 %t1
  %r = lshr i32 %t2, 2
  ret i32 %r
}

define i32 @fold_opposite_no_mask(i8 %a) {
  %t0 = zext i8 %a to i32
  %t1 = shl i32 %t0, 12
  %r = lshr i32 %t1, 5
  ret i32 %r
}

define i32 @fold_negated_scale(i32 %x) {
  %t0 = mul i32 %x, -16
  %r = lshr i32 %t0, 4
  ret i32 %r
}

define i32 @fold_through_constant_op(i32 %x) {
  %t0 = add i32 %x, 21
  %r = shl i32 %t0, 3
  ret i32 %r
}

define i32 @fold_through_conditional_op(i32 %x, i1 %c) {
  %t0 = add i32 %x, 9
  %t1 = select i1 %c, i32 %t0, i32 %x
  %r = shl i32 %t1, 4
  ret i32 %r
}

define i32 @fold_variable_amounts_cancel(i32 %x, i32 %n) {
  %t0 = sub i32 20, %n
  %t1 = shl i32 %x, %t0
  %r = shl i32 %t1, %n
  ret i32 %r
}

define i16 @fold_merge_across_trunc(i32 %x) {
  %t0 = shl i32 %x, 3
  %t1 = trunc i32 %t0 to i16
  %r = shl i16 %t1, 6
  ret i16 %r
}

define i32 @fold_amount_plus_constant(i32 %n) {
  %t0 = add nuw i32 %n, 4
  %r = shl i32 7, %t0
  ret i32 %r
}

define i32 @fold_amount_minus_constant(i32 %n) {
  %t0 = add i32 %n, -3
  %r = shl nuw i32 96, %t0
  ret i32 %r
}

define i32 @later_constant_minus_amount(i32 %n) {
  %t0 = sub nuw i32 9, %n
  %r = shl i32 5, %t0
  ret i32 %r
}

define i32 @fold_srem_amount(i32 %x, i32 %n) {
  %t0 = srem i32 %n, 16
  %r = shl i32 %x, %t0
  ret i32 %r
}

define i32 @fold_shift_of_shifted_op(i32 %x, i32 %y) {
  %t0 = lshr i32 %x, 5
  %t1 = xor i32 %t0, %y
  %r = lshr i32 %t1, 6
  ret i32 %r
}

define i32 @fold_amount_or_top(i32 %x, i32 %n) {
  %t0 = or i32 %n, 31
  %r = lshr i32 %x, %t0
  ret i32 %r
}

define i32 @fold_sign_of_three_way(i32 %x, i32 %y) {
  %t0 = call i32 @llvm.scmp.i32.i32(i32 %x, i32 %y)
  %r = lshr i32 %t0, 31
  ret i32 %r
}

define i32 @fold_infer_flags(i32 %x, i32 %n) {
  %t0 = and i32 %x, 255
  %t1 = and i32 %n, 7
  %r = shl i32 %t0, %t1
  ret i32 %r
}

define <4 x i32> @fold_shift_before_broadcast(<4 x i32> %x, <4 x i32> %n) {
  %t0 = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> zeroinitializer
  %t1 = shufflevector <4 x i32> %n, <4 x i32> poison, <4 x i32> zeroinitializer
  %r = shl <4 x i32> %t0, %t1
  ret <4 x i32> %r
}

define i32 @fold_low_mask_redundant(i32 %x, i32 %n) {
  %t0 = shl i32 1, %n
  %t1 = add i32 %t0, -1
  %t2 = and i32 %x, %t1
  %t3 = sub i32 32, %n
  %r = shl i32 %t2, %t3
  ret i32 %r
}

define i32 @fold_high_clear_redundant(i32 %x, i32 %n) {
  %t0 = lshr i32 -1, %n
  %t1 = and i32 %t0, %x
  %r = shl i32 %t1, %n
  ret i32 %r
}

define i32 @fold_variable_mask_to_constant(i32 %x, i32 %n) {
  %t0 = shl i32 1, %n
  %t1 = add i32 %t0, -1
  %t2 = and i32 %x, %t1
  %t3 = sub i32 27, %n
  %r = shl i32 %t2, %t3
  ret i32 %r
}

define i32 @fold_shl_before_zext(i16 %x) {
  %t0 = udiv i16 %x, 100
  %t1 = zext i16 %t0 to i32
  %r = shl i32 %t1, 5
  ret i32 %r
}

define <4 x i32> @fold_clear_low_bits(<4 x i32> %x) {
  %t0 = lshr <4 x i32> %x, splat (i32 6)
  %r = shl <4 x i32> %t0, splat (i32 6)
  ret <4 x i32> %r
}

define i32 @fold_shl_of_exact_shr(i32 %x) {
  %t0 = ashr exact i32 %x, 2
  %r = shl i32 %t0, 7
  ret i32 %r
}

define i64 @fold_shl_of_longer_exact_shr(i64 %x) {
  %t0 = lshr exact i64 %x, 11
  %r = shl i64 %t0, 4
  ret i64 %r
}

define i32 @fold_shl_of_shorter_shr(i32 %x) {
  %t0 = lshr i32 %x, 3
  %r = shl i32 %t0, 10
  ret i32 %r
}

define i16 @fold_shl_of_longer_shr(i16 %x) {
  %t0 = ashr i16 %x, 9
  %r = shl i16 %t0, 2
  ret i16 %r
}

define i32 @fold_shl_of_trunc_shr(i64 %x) {
  %t0 = lshr i64 %x, 13
  %t1 = trunc i64 %t0 to i32
  %r = shl i32 %t1, 4
  ret i32 %r
}

define i32 @fold_shl_of_op_on_shr(i32 %x, i32 %y) {
  %t0 = lshr i32 %x, 4
  %t1 = add i32 %t0, %y
  %r = shl i32 %t1, 4
  ret i32 %r
}

define i32 @fold_shl_of_op_on_field(i32 %x, i32 %y) {
  %t0 = lshr i32 %x, 5
  %t1 = and i32 %t0, 51
  %t2 = or i32 %t1, %y
  %r = shl i32 %t2, 5
  ret i32 %r
}

define i8 @fold_shl_of_constant_minus(i8 %x) {
  %t0 = sub i8 11, %x
  %r = shl i8 %t0, 2
  ret i8 %r
}

define i32 @fold_clear_low_variable(i32 %x, i32 %n) {
  %t0 = lshr i32 %x, %n
  %r = shl i32 %t0, %n
  ret i32 %r
}

define i32 @fold_high_mask(i32 %x, i32 %n) {
  %t0 = lshr i32 -1, %n
  %t1 = shl i32 %t0, %n
  %t2 = and i32 %t0, %x
  %r = add i32 %t1, %t2
  ret i32 %r
}

define i32 @fold_shl_of_mul(i32 %x) {
  %t0 = mul i32 %x, 23
  %r = shl i32 %t0, 3
  ret i32 %r
}

define i32 @fold_shl_of_bool(i1 %c) {
  %t0 = zext i1 %c to i32
  %r = shl i32 %t0, 9
  ret i32 %r
}

define i32 @fold_bit_from_top(i32 %n) {
  %t0 = sub i32 31, %n
  %r = shl i32 1, %t0
  ret i32 %r
}

define i32 @fold_lowest_set_bit(i32 %x) {
  %t0 = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %r = shl i32 1, %t0
  ret i32 %r
}

define i32 @later_one_shl_bit(i32 %n) {
  %t0 = and i32 %n, 1
  %r = shl i32 1, %t0
  ret i32 %r
}

define i32 @later_one_lshr(i32 %n) {
  %r = lshr i32 1, %n
  ret i32 %r
}

define i32 @later_two_lshr_bit(i32 %n) {
  %t0 = and i32 %n, 1
  %r = lshr i32 2, %t0
  ret i32 %r
}

define i16 @fold_sign_of_not(i16 %x) {
  %t0 = xor i16 %x, -1
  %r = lshr i16 %t0, 15
  ret i16 %r
}

define i32 @fold_scaled_minus_value(i32 %x, i32 %y, i32 %n) {
  %t0 = shl nuw i32 %x, %n
  %t1 = sub nuw i32 %t0, %y
  %r = lshr exact i32 %t1, %n
  ret i32 %r
}

define i32 @fold_value_minus_scaled(i32 %x, i32 %y, i32 %n) {
  %t0 = shl nuw i32 %y, %n
  %t1 = sub nuw i32 %x, %t0
  %r = lshr exact i32 %t1, %n
  ret i32 %r
}

define i32 @fold_carry_of_two_bits(i32 %x, i32 %y) {
  %t0 = and i32 %x, 1
  %t1 = and i32 %y, 1
  %t2 = add i32 %t0, %t1
  %r = lshr i32 %t2, 1
  ret i32 %r
}

define i32 @fold_op_on_scaled(i32 %x, i32 %y, i32 %n) {
  %t0 = shl nuw i32 %x, %n
  %t1 = xor i32 %t0, %y
  %r = lshr i32 %t1, %n
  ret i32 %r
}

define i32 @fold_count_is_full(i32 %x) {
  %t0 = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %r = lshr i32 %t0, 5
  ret i32 %r
}

define i32 @fold_lshr_of_shorter_nuw_shl(i32 %x) {
  %t0 = shl nuw i32 %x, 3
  %r = lshr i32 %t0, 8
  ret i32 %r
}

define i64 @fold_lshr_of_longer_nuw_shl(i64 %x) {
  %t0 = shl nuw i64 %x, 14
  %r = lshr i64 %t0, 5
  ret i64 %r
}

define <4 x i32> @fold_lshr_of_shorter_shl(<4 x i32> %x) {
  %t0 = shl <4 x i32> %x, splat (i32 4)
  %r = lshr <4 x i32> %t0, splat (i32 13)
  ret <4 x i32> %r
}

define i16 @fold_lshr_of_longer_shl(i16 %x) {
  %t0 = shl i16 %x, 7
  %r = lshr i16 %t0, 3
  ret i16 %r
}

define i8 @fold_clear_high_bits(i8 %x) {
  %t0 = shl i8 %x, 3
  %r = lshr i8 %t0, 3
  ret i8 %r
}

define i32 @fold_lshr_of_shl_plus(i32 %x, i32 %y) {
  %t0 = shl i32 %x, 6
  %t1 = add i32 %t0, %y
  %r = lshr i32 %t1, 6
  ret i32 %r
}

define i32 @fold_lshr_before_zext(i16 %x) {
  %t0 = zext i16 %x to i32
  %r = lshr i32 %t0, 5
  ret i32 %r
}

define i32 @fold_lshr_of_bool_mask(i1 %c) {
  %t0 = sext i1 %c to i32
  %r = lshr i32 %t0, 20
  ret i32 %r
}

define i32 @fold_sign_of_sext(i8 %x) {
  %t0 = sext i8 %x to i32
  %r = lshr i32 %t0, 31
  ret i32 %r
}

define i32 @fold_top_of_sext(i16 %x) {
  %t0 = sext i16 %x to i32
  %r = lshr i32 %t0, 16
  ret i32 %r
}

define i32 @fold_nonzero_test(i32 %x) {
  %t0 = sub i32 0, %x
  %t1 = or i32 %t0, %x
  %r = lshr i32 %t1, 31
  ret i32 %r
}

define i32 @fold_sign_of_difference(i32 %x, i32 %y) {
  %t0 = sub nsw i32 %x, %y
  %r = ashr i32 %t0, 31
  ret i32 %r
}

define i32 @fold_negative_and_odd(i32 %x) {
  %t0 = srem i32 %x, 2
  %r = lshr i32 %t0, 31
  ret i32 %r
}

define i32 @fold_zero_test(i32 %x) {
  %t0 = add i32 %x, -1
  %t1 = xor i32 %x, -1
  %t2 = and i32 %t0, %t1
  %r = lshr i32 %t2, 31
  ret i32 %r
}

define i32 @fold_lshr_trunc_lshr(i64 %x) {
  %t0 = lshr i64 %x, 9
  %t1 = trunc i64 %t0 to i32
  %r = lshr i32 %t1, 6
  ret i32 %r
}

define i32 @fold_half_replicated(i32 %x) {
  %t0 = mul nuw i32 %x, 65537
  %r = lshr i32 %t0, 16
  ret i32 %r
}

define i32 @fold_lshr_of_mul_pow2_plus_one(i32 %x) {
  %t0 = mul nuw i32 %x, 17
  %r = lshr i32 %t0, 4
  ret i32 %r
}

define i32 @fold_lshr_divides_factor(i32 %x) {
  %t0 = mul nuw i32 %x, 88
  %r = lshr i32 %t0, 3
  ret i32 %r
}

define i32 @fold_narrow_bswap(i16 %x) {
  %t0 = zext i16 %x to i32
  %t1 = call i32 @llvm.bswap.i32(i32 %t0)
  %r = lshr i32 %t1, 16
  ret i32 %r
}

define i32 @fold_carry_of_bools(i1 %c, i1 %d) {
  %t0 = zext i1 %c to i32
  %t1 = zext i1 %d to i32
  %t2 = add i32 %t0, %t1
  %r = lshr i32 %t2, 1
  ret i32 %r
}

define i64 @fold_clear_high_variable(i64 %x, i64 %n) {
  %t0 = shl i64 %x, %n
  %r = lshr i64 %t0, %n
  ret i64 %r
}

define i32 @fold_low_mask(i32 %x, i32 %n) {
  %t0 = shl i32 -1, %n
  %t1 = lshr i32 %t0, %n
  %t2 = and i32 %t0, %x
  %r = add i32 %t1, %t2
  ret i32 %r
}

define i64 @fold_carry_out(i32 %x, i32 %y) {
  %t0 = zext i32 %x to i64
  %t1 = zext i32 %y to i64
  %t2 = add i64 %t0, %t1
  %r = lshr i64 %t2, 32
  ret i64 %r
}

define i32 @fold_power_of_two_ratio(i32 %x, i32 %y, i32 %z) {
  %t0 = sub i32 0, %z
  %t1 = and i32 %z, %t0
  %t2 = shl nuw i32 %t1, %x
  %t3 = shl nuw i32 %t1, %y
  %t4 = call i32 @llvm.cttz.i32(i32 %t3, i1 false)
  %r = lshr i32 %t2, %t4
  ret i32 %r
}

define i32 @fold_sign_extend_in_place(i8 %x) {
  %t0 = zext i8 %x to i32
  %t1 = shl i32 %t0, 24
  %r = ashr i32 %t1, 24
  ret i32 %r
}

define i32 @fold_ashr_of_shorter_nsw_shl(i32 %x) {
  %t0 = shl nsw i32 %x, 2
  %r = ashr i32 %t0, 9
  ret i32 %r
}

define i16 @fold_ashr_of_longer_nsw_shl(i16 %x) {
  %t0 = shl nsw i16 %x, 8
  %r = ashr i16 %t0, 3
  ret i16 %r
}

define <4 x i32> @fold_ashr_twice(<4 x i32> %x) {
  %t0 = ashr <4 x i32> %x, splat (i32 20)
  %r = ashr <4 x i32> %t0, splat (i32 17)
  ret <4 x i32> %r
}

define i32 @fold_ashr_before_sext(i16 %x) {
  %t0 = sext i16 %x to i32
  %r = ashr i32 %t0, 6
  ret i32 %r
}

define i32 @fold_ashr_of_mul_pow2_plus_one(i32 %x) {
  %t0 = mul nsw i32 %x, 9
  %r = ashr i32 %t0, 3
  ret i32 %r
}

define i32 @fold_spread_low_bit(i32 %x) {
  %t0 = shl i32 %x, 31
  %r = ashr i32 %t0, 31
  ret i32 %r
}

define i16 @fold_signed_top_field(i32 %x, i16 %a) {
  %t0 = sub i16 32, %a
  %t1 = zext i16 %t0 to i32
  %t2 = lshr i32 %x, %t1
  %t3 = trunc i32 %t2 to i16
  %t4 = sub i16 16, %a
  %t5 = shl i16 %t3, %t4
  %r = ashr i16 %t5, %t4
  ret i16 %r
}

define i32 @fold_ashr_of_nonnegative(i32 %x, i32 %n) {
  %t0 = and i32 %x, 1073741823
  %r = ashr i32 %t0, %n
  ret i32 %r
}

define i32 @fold_ashr_of_not(i32 %x, i32 %n) {
  %t0 = xor i32 %x, -1
  %r = ashr i32 %t0, %n
  ret i32 %r
}

; wrong: x   (x = 716177408, n = 30: must be 0, would be 716177408)
define i32 @keep_round_trip_needs_nuw(i32 %x, i32 %n) {
  %t0 = shl i32 %x, %n
  %r = lshr i32 %t0, %n
  ret i32 %r
}

; wrong: x   (x = 2095328386: must be -52155262, would be 2095328386)
define i32 @keep_round_trip_needs_nsw(i32 %x) {
  %t0 = shl i32 %x, 5
  %r = ashr i32 %t0, 5
  ret i32 %r
}

; wrong: x   (x = 3, n = 9: must be 0, would be 3)
define i16 @keep_round_trip_needs_exact(i16 %x, i16 %n) {
  %t0 = lshr i16 %x, %n
  %r = shl i16 %t0, %n
  ret i16 %r
}

; wrong: x >>s 5   (x = 2095328386: must be -1629852, would be 65479012)
define i32 @keep_ashr_of_plain_shl(i32 %x) {
  %t0 = shl i32 %x, 3
  %r = ashr i32 %t0, 8
  ret i32 %r
}

; wrong: x << 13   (x = -3996828808253538304: must be 84442493013196800, would be 949133621468332032)
define i64 @keep_ashr_of_longer_plain_shl(i64 %x) {
  %t0 = shl i64 %x, 19
  %r = ashr i64 %t0, 6
  ret i64 %r
}

; wrong: x << (y + n)   (x = 33554431, y = 5, n = 31: must be 0, would be poison)
define i32 @keep_variable_sum_may_overflow(i32 %x, i32 %y, i32 %n) {
  %t0 = shl i32 %x, %y
  %r = shl i32 %t0, %n
  ret i32 %r
}

; wrong: 0   (x = -1475084288, n = 2: must be -1, would be 0)
define i32 @keep_sum_equals_width(i32 %x, i32 %n) {
  %t0 = sub i32 32, %n
  %t1 = ashr i32 %x, %t0
  %r = ashr i32 %t1, %n
  ret i32 %r
}

; wrong: x >>u 11   (x = -1: must be 33554431, would be 2097151)
define i32 @keep_mixed_right_shifts(i32 %x) {
  %t0 = ashr i32 %x, 4
  %r = lshr i32 %t0, 7
  ret i32 %r
}

; wrong: y >>s 9   (x = -15, y = 64: must be -1, would be 0)
define i16 @keep_shifted_op_too_wide(i16 %x, i16 %y) {
  %t0 = ashr i16 %x, 11
  %t1 = xor i16 %t0, %y
  %r = ashr i16 %t1, 9
  ret i16 %r
}

; wrong: (x >>u 3) + 3   (x = -1: must be 2, would be 536870914)
define i32 @keep_add_under_lshr(i32 %x) {
  %t0 = add i32 %x, 24
  %r = lshr i32 %t0, 3
  ret i32 %r
}

; wrong: (x >>u 5) + (y >>u 3)   (x = 1347813376, y = -12: must be 42119166, would be 578990078)
define i32 @keep_add_of_shifted_under_lshr(i32 %x, i32 %y) {
  %t0 = lshr i32 %x, 2
  %t1 = add i32 %t0, %y
  %r = lshr i32 %t1, 3
  ret i32 %r
}

; wrong: ((y << 4) - x) & -16   (x = 4, y = 2095328386: must be -834484192, would be -834484208)
define i32 @keep_shr_on_right_of_sub(i32 %x, i32 %y) {
  %t0 = lshr i32 %x, 4
  %t1 = sub i32 %y, %t0
  %r = shl i32 %t1, 4
  ret i32 %r
}

; wrong: zext(x slt y)   (x = 1746329094, y = -1843479322: must be 1, would be 0)
define i32 @keep_difference_may_wrap(i32 %x, i32 %y) {
  %t0 = sub i32 %x, %y
  %r = lshr i32 %t0, 31
  ret i32 %r
}

; wrong: x * 11   (x = 2095328386: must be 500033942, would be 1573775766)
define i32 @keep_mul_may_wrap(i32 %x) {
  %t0 = mul i32 %x, 88
  %r = lshr i32 %t0, 3
  ret i32 %r
}

; wrong: x   (x = 2095328386: must be 43366, would be 2095328386)
define i32 @keep_replicate_may_wrap(i32 %x) {
  %t0 = mul i32 %x, 65537
  %r = lshr i32 %t0, 16
  ret i32 %r
}

; wrong: x + (x >>s 3)   (x = 2095328386: must be 209760786, would be -1937722862)
define i32 @keep_ashr_mul_needs_nsw(i32 %x) {
  %t0 = mul i32 %x, 9
  %r = ashr i32 %t0, 3
  ret i32 %r
}

; wrong: x * 5   (x = 4: must be 22, would be 20)
define i32 @keep_factor_not_divisible(i32 %x) {
  %t0 = mul nuw i32 %x, 44
  %r = lshr i32 %t0, 3
  ret i32 %r
}

; wrong: 112 << n   (n = -1: must be 56, would be poison)
define i32 @keep_amount_add_may_wrap(i32 %n) {
  %t0 = add i32 %n, 4
  %r = shl i32 7, %t0
  ret i32 %r
}

; wrong: 12 << n   (n = 4: must be 200, would be 192)
define i32 @keep_preshift_loses_bits(i32 %n) {
  %t0 = add i32 %n, -3
  %r = shl nuw i32 100, %t0
  ret i32 %r
}

; wrong: x << (n & 23)   (x = 4, n = 2095328386: must be 4096, would be 16)
define i32 @keep_srem_not_power_of_two(i32 %x, i32 %n) {
  %t0 = srem i32 %n, 24
  %r = shl i32 %x, %t0
  ret i32 %r
}

; wrong: zext(x << 3)   (x = 124: must be 992, would be 224)
define i32 @keep_zext_shl_needs_room(i8 %x) {
  %t0 = zext i8 %x to i32
  %r = shl i32 %t0, 3
  ret i32 %r
}

; wrong: zext(x >>u 5)   (x = -128: must be 134217724, would be 4)
define i32 @keep_lshr_of_sext_middle(i8 %x) {
  %t0 = sext i8 %x to i32
  %r = lshr i32 %t0, 5
  ret i32 %r
}

; wrong: zext(x eq 0)   (x = 4: must be 1, would be 0)
define i32 @keep_count_wrong_amount(i32 %x) {
  %t0 = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %r = lshr i32 %t0, 4
  ret i32 %r
}

; wrong: zext((x + y) ult x)   (x = 0, y = -32768: must be 1, would be 0)
define i32 @keep_carry_wrong_position(i16 %x, i16 %y) {
  %t0 = zext i16 %x to i32
  %t1 = zext i16 %y to i32
  %t2 = add i32 %t0, %t1
  %r = lshr i32 %t2, 15
  ret i32 %r
}

; wrong: (x >>u n) ^ -1   (x = 6, n = 18: must be 16383, would be -1)
define i32 @keep_not_under_lshr(i32 %x, i32 %n) {
  %t0 = xor i32 %x, -1
  %r = lshr i32 %t0, %n
  ret i32 %r
}

; wrong: x - (y >>u 4)   (x = 6, y = 18: must be 4, would be 5)
define i32 @keep_scaled_sub_needs_exact(i32 %x, i32 %y) {
  %t0 = shl nuw i32 %x, 4
  %t1 = sub nuw i32 %t0, %y
  %r = lshr i32 %t1, 4
  ret i32 %r
}

; wrong: x << n   (x = -2088239104, y = 16, n = 1: must be 0, would be 118489088)
define i32 @keep_mask_still_matters(i32 %x, i32 %y, i32 %n) {
  %t0 = lshr i32 -1, %y
  %t1 = and i32 %x, %t0
  %r = shl i32 %t1, %n
  ret i32 %r
}

; wrong: x <<[nuw] 7   (x = -2147483648: must be 0, would be poison)
define i32 @keep_one_flag_is_not_both(i32 %x) {
  %t0 = shl i32 %x, 3
  %r = shl nuw i32 %t0, 4
  ret i32 %r
}

declare i32 @llvm.bswap.i32(i32)
declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.cttz.i32(i32, i1)
declare i32 @llvm.scmp.i32.i32(i32, i32)
