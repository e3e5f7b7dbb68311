package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	singleLanes = vectorBytes / 4
	// indexBits covers the indexes below vec.MaxChoices.
	indexBits = 0xff
)

// picker finds the largest of float32 values, with its index in the lowest bits.
type picker struct{ best, indexes, stride, valueBits reg.VecVirtual }

// newPicker must come after the function's start. The name sets its constants apart from another's.
func newPicker(name string) picker {
	first := build.GLOBL(name+"Indexes", build.RODATA|build.NOPTR)
	for lane := range singleLanes {
		build.DATA(4*lane, operand.U32(lane))
	}
	p := picker{build.YMM(), build.YMM(), build.YMM(), build.YMM()}
	build.VMOVUPS(first, p.indexes)
	build.VMOVUPS(constant(name+"Lowest", operand.U32(math.Float32bits(-math.MaxFloat32))), p.best)
	build.VMOVUPS(constant(name+"Stride", operand.U32(singleLanes)), p.stride)
	build.VMOVUPS(constant(name+"ValueBits", operand.U32(math.MaxUint32&^indexBits)), p.valueBits)
	return p
}

// offer takes the next register of values, and overwrites it.
func (p picker) offer(values reg.VecVirtual) {
	build.VANDPS(p.valueBits, values, values)
	build.VORPS(p.indexes, values, values)
	build.VMAXPS(p.best, values, p.best)
	build.VPADDD(p.stride, p.indexes, p.indexes)
}

// returnLargest stores the bits of v's largest lane as the given result.
func returnLargest(v reg.VecVirtual, result string) {
	const swapPairs, swapNeighbours = 0b01001110, 0b10110001
	largest, other := build.XMM(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), v, other)
	build.VMAXPS(v.AsX(), other, largest)
	for _, order := range []operand.U8{swapPairs, swapNeighbours} {
		build.VPERMILPS(order, largest, other)
		build.VMAXPS(other, largest, largest)
	}
	bits := build.GP32()
	build.VMOVD(largest, bits)
	build.Store(bits, build.Return(result))
}

func shiftAndPick() {
	function("shiftAndPick", "func(v, a, b, mask []float32, step float32) (key uint32)")
	v, a, b, mask := base("v"), base("a"), base("b"), base("mask")
	step, pick := broadcast(build.VBROADCASTSS, "step"), newPicker("shift")
	loop("rows", length("v"), singleLanes, func(i reg.Register) {
		values := build.YMM()
		build.VMOVUPS(singles(a, i), values)
		build.VSUBPS(singles(b, i), values, values)
		build.VFMADD213PS(singles(v, i), step, values)
		build.VMOVUPS(values, singles(v, i))
		build.VADDPS(singles(mask, i), values, values)
		pick.offer(values)
	})
	returnLargest(pick.best, "key")
	finish()
}

func pickPartner() {
	function("pickPartner", "func(v, cost, mask []float32, top float32) (key, gapBits uint32)")
	v, cost, mask := base("v"), base("cost"), base("mask")
	top, pick, none, widest := broadcast(build.VBROADCASTSS, "top"), newPicker("partner"), zero(), zero()
	loop("rows", length("v"), singleLanes, func(i reg.Register) {
		gap := build.YMM()
		build.VSUBPS(singles(v, i), top, gap)
		build.VADDPS(singles(mask, i), gap, gap)
		build.VMAXPS(none, gap, gap)
		build.VMAXPS(gap, widest, widest)
		build.VMULPS(gap, gap, gap)
		build.VDIVPS(singles(cost, i), gap, gap)
		pick.offer(gap)
	})
	returnLargest(pick.best, "key")
	returnLargest(widest, "gapBits")
	finish()
}
