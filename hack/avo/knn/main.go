// Command knn generates the AVX2 kernel of the nearest-neighbour search.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectors     = 4
	vectorLanes = 8
	vectorBytes = 32
	lessOrEqual = 2
)

func main() {
	build.TEXT("withinAVX2", build.NOSPLIT, "func(distances, low, high *[32]float32, query []float32, reach float32) uint32")
	distances := operand.Mem{Base: build.Load(build.Param("distances"), build.GP64())}
	low := operand.Mem{Base: build.Load(build.Param("low"), build.GP64())}
	high := operand.Mem{Base: build.Load(build.Param("high"), build.GP64())}
	query := operand.Mem{Base: build.Load(build.Param("query").Base(), build.GP64())}
	axes := build.Load(build.Param("query").Len(), build.GP64())

	var sums [vectors]reg.VecVirtual
	for i := range sums {
		sums[i] = build.YMM()
		build.VXORPS(sums[i], sums[i], sums[i])
	}

	build.Label("axis")
	coordinate := build.YMM()
	build.VBROADCASTSS(query, coordinate)
	for i, sum := range sums {
		gap := build.YMM()
		build.VMAXPS(low.Offset(i*vectorBytes), coordinate, gap)
		build.VMINPS(high.Offset(i*vectorBytes), gap, gap)
		build.VSUBPS(gap, coordinate, gap)
		build.VFMADD231PS(gap, gap, sum)
	}
	build.ADDQ(operand.U32(vectors*vectorBytes), low.Base)
	build.ADDQ(operand.U32(vectors*vectorBytes), high.Base)
	build.ADDQ(operand.U32(4), query.Base)
	build.DECQ(axes)
	build.JNZ(operand.LabelRef("axis"))

	reach, near := build.YMM(), build.GP32()
	build.VBROADCASTSS(operand.NewParamAddr("reach", 48), reach)
	build.XORL(near, near)
	for i, sum := range sums {
		mask := build.GP32()
		build.VMOVUPS(sum, distances.Offset(i*vectorBytes))
		build.VCMPPS(operand.U8(lessOrEqual), reach, sum, sum)
		build.VMOVMSKPS(sum, mask)
		build.SHLL(operand.U8(i*vectorLanes), mask)
		build.ORL(mask, near)
	}
	build.VZEROUPPER()
	build.Store(near, build.ReturnIndex(0))
	build.RET()
	build.Generate()
}
