package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func combine() {
	sumOverColumns("combine", "weights", func(x operand.Mem, weight, sum reg.VecVirtual) {
		build.VFMADD231PD(x, weight, sum)
	})
}

func squaredDistances() {
	sumOverColumns("squaredDistances", "point", func(x operand.Mem, coordinate, sum reg.VecVirtual) {
		difference := build.YMM()
		build.VSUBPD(x, coordinate, difference)
		build.VFMADD231PD(difference, difference, sum)
	})
}

// sumOverColumns sets dst to a sum of one term for each column and its scalar.
func sumOverColumns(name, scalarsName string, addTerm func(x operand.Mem, scalar, sum reg.VecVirtual)) {
	function(name, "func(dst, columns, "+scalarsName+" []float64)")
	dst, rows, columns := base("dst"), length("dst"), base("columns")
	scalars, cols := base(scalarsName), length(scalarsName)
	loop("rows", rows, width, func(i reg.Register) {
		sums, column := zeros(), build.GP64()
		build.LEAQ(doubles(columns, i, 0), column)
		loop("columns", cols, 1, func(j reg.Register) {
			scalar := build.YMM()
			build.VBROADCASTSD(doubles(scalars, j, 0), scalar)
			for k, sum := range sums {
				addTerm(operand.Mem{Base: column, Disp: k * vectorBytes}, scalar, sum)
			}
			build.LEAQ(doubles(column, rows, 0), column)
		})
		for k, sum := range sums {
			build.VMOVUPD(sum, doubles(dst, i, k))
		}
	})
	finish()
}

func addDots() {
	function("addDots", "func(dst, columns, x []float64)")
	dst, cols, column, x, rows := base("dst"), length("dst"), base("columns"), base("x"), length("x")
	loop("columns", cols, 1, func(j reg.Register) {
		sums := zeros()
		loop("rows", rows, width, func(i reg.Register) {
			for k, sum := range sums {
				v := build.YMM()
				build.VMOVUPD(doubles(x, i, k), v)
				build.VFMADD231PD(doubles(column, i, k), v, sum)
			}
		})
		build.VADDPD(sums[1], sums[0], sums[0])
		build.VADDPD(sums[3], sums[2], sums[2])
		build.VADDPD(sums[2], sums[0], sums[0])
		total := build.XMM()
		build.VEXTRACTF128(operand.U8(1), sums[0], total)
		build.VADDPD(sums[0].AsX(), total, total)
		build.VHADDPD(total, total, total)
		build.VADDSD(doubles(dst, j, 0), total, total)
		build.VMOVSD(total, doubles(dst, j, 0))
		build.LEAQ(doubles(column, rows, 0), column)
	})
	finish()
}

func multiply() {
	function("multiply", "func(dst, a, b []float64)")
	dst, a, b := base("dst"), base("a"), base("b")
	loop("rows", length("dst"), width, func(i reg.Register) {
		for k := range unroll {
			v := build.YMM()
			build.VMOVUPD(doubles(a, i, k), v)
			build.VMULPD(doubles(b, i, k), v, v)
			build.VMOVUPD(v, doubles(dst, i, k))
		}
	})
	finish()
}

func addPair() {
	function("addPair", "func(dst []float64, a, b []float32, weightA, weightB float64)")
	dst, a, b := base("dst"), base("a"), base("b")
	weightA, weightB := broadcast(build.VBROADCASTSD, "weightA"), broadcast(build.VBROADCASTSD, "weightB")
	loop("rows", length("dst"), width, func(i reg.Register) {
		for k := range unroll {
			sum, term := build.YMM(), build.YMM()
			build.VCVTPS2PD(singles(a, i).Offset(k*vectorBytes/2), sum)
			build.VCVTPS2PD(singles(b, i).Offset(k*vectorBytes/2), term)
			build.VFMADD213PD(doubles(dst, i, k), weightA, sum)
			build.VFMADD231PD(term, weightB, sum)
			build.VMOVUPD(sum, doubles(dst, i, k))
		}
	})
	finish()
}

func subtractFrom() {
	function("subtractFrom", "func(dst []float32, from float64, x []float64)")
	dst, x, from := base("dst"), base("x"), broadcast(build.VBROADCASTSD, "from")
	loop("rows", length("dst"), width, func(i reg.Register) {
		for k := range unroll {
			v := build.YMM()
			build.VSUBPD(doubles(x, i, k), from, v)
			build.VCVTPD2PSY(v, v.AsX())
			build.VMOVUPS(v.AsX(), singles(dst, i).Offset(k*vectorBytes/2))
		}
	})
	finish()
}

func within() {
	const lessOrEqual = 2
	function("within", "func(distances *[32]float32, low, high [][32]float32, query []float32, reach float32) (near uint32)")
	low, high, query, sums := base("low"), base("high"), base("query"), zeros()
	loop("axes", length("query"), 1, func(axis reg.Register) {
		coordinate := build.YMM()
		build.VBROADCASTSS(singles(query, axis), coordinate)
		for k, sum := range sums {
			gap := build.YMM()
			build.VMAXPS(operand.Mem{Base: low, Disp: k * vectorBytes}, coordinate, gap)
			build.VMINPS(operand.Mem{Base: high, Disp: k * vectorBytes}, gap, gap)
			build.VSUBPS(gap, coordinate, gap)
			build.VFMADD231PS(gap, gap, sum)
		}
		build.ADDQ(operand.U32(unroll*vectorBytes), low)
		build.ADDQ(operand.U32(unroll*vectorBytes), high)
	})
	distances, reach, near := build.Load(build.Param("distances"), build.GP64()), broadcast(build.VBROADCASTSS, "reach"), build.GP32()
	build.XORL(near, near)
	for k, sum := range sums {
		mask := build.GP32()
		build.VMOVUPS(sum, operand.Mem{Base: distances, Disp: k * vectorBytes})
		build.VCMPPS(operand.U8(lessOrEqual), reach, sum, sum)
		build.VMOVMSKPS(sum, mask)
		build.SHLL(operand.U8(k*singleLanes), mask)
		build.ORL(mask, near)
	}
	build.Store(near, build.Return("near"))
	finish()
}
