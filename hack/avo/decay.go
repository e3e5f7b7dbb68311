package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// decay writes exp(t) as 2^n·exp(r), with n whole and |r| at most ln(2)/2, where a Taylor series of
// degree 12 is right to the last bits.
func decay() {
	const (
		maxExponent  = 200
		degree       = 12
		mantissaBits = 52
		exponentBias = 1023
	)
	double := func(name string, value float64) operand.Mem {
		return constant(name, operand.U64(math.Float64bits(value)))
	}
	sign, least := constant("signBit", operand.U64(1<<63)), double("leastExponent", -maxExponent)
	log2e, ln2 := double("log2e", math.Log2E), double("ln2", math.Ln2)
	// Adding this rounds to a whole number, and leaves 2^n's exponent field in the lowest bits.
	rounder := double("rounder", 1.5*(1<<mantissaBits)+exponentBias)
	var taylor [degree + 1]operand.Mem
	for power := range taylor {
		taylor[power] = double(fmt.Sprint("taylor", power), 1/math.Gamma(float64(power+1)))
	}

	function("decay", "func(dst, x []float64, rate float64)")
	dst, x, rate := base("dst"), base("x"), broadcast(build.VBROADCASTSD, "rate")
	loop("rows", length("dst"), width, func(i reg.Register) {
		var r, scale, series [unroll]reg.VecVirtual
		for k := range unroll {
			r[k], scale[k], series[k] = build.YMM(), build.YMM(), build.YMM()
			n := build.YMM()
			build.VMULPD(doubles(x, i, k), rate, r[k])
			build.VORPD(sign, r[k], r[k])
			build.VMOVUPD(least, n)
			build.VMAXPD(r[k], n, r[k]) // In this order, a NaN stays one.
			build.VMOVUPD(rounder, scale[k])
			build.VFMADD231PD(log2e, r[k], scale[k])
			build.VSUBPD(rounder, scale[k], n)
			build.VFNMADD231PD(ln2, n, r[k])
			build.VPSLLQ(operand.U8(mantissaBits), scale[k], scale[k])
			build.VMOVUPD(taylor[degree], series[k])
		}
		for power := degree - 1; power >= 0; power-- {
			term := build.YMM()
			build.VMOVUPD(taylor[power], term)
			for k := range unroll {
				build.VFMADD213PD(term, r[k], series[k])
			}
		}
		for k := range unroll {
			build.VMULPD(scale[k], series[k], series[k])
			build.VMOVUPD(series[k], doubles(dst, i, k))
		}
	})
	finish()
}
