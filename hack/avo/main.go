// Command avo writes the AVX2 and FMA kernels of internal/model/learn/vec. Run "go run ." in this folder.
//
// Each kernel does what its plain Go twin in that package does, and relies on the package's checks
// that lengths match and are positive multiples of 16.
package main

import (
	"flag"
	"log"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// width is vec.Width: the numbers that one turn of a float64 loop handles, in unroll registers.
	width       = 16
	unroll      = 4
	vectorBytes = 32
)

func main() {
	const target = "../../internal/model/learn/vec/avx2_amd64"
	for name, value := range map[string]string{"out": target + ".s", "stubs": target + ".go", "pkg": "vec"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	build.ConstraintExpr("!purego")
	combine()
	squaredDistances()
	addDots()
	multiply()
	decay()
	subtractFrom()
	addPair()
	shiftAndPick()
	pickPartner()
	within()
	build.Generate()
}

func function(name, signature string) {
	build.TEXT(name+"AVX2", build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

func base(slice string) reg.Register { return build.Load(build.Param(slice).Base(), build.GP64()) }

func length(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }

// loop runs body, at least once, with an index that goes from zero up to end.
func loop(label string, end reg.Register, step int, body func(i reg.Register)) {
	i := build.GP64()
	build.XORQ(i, i)
	build.Label(label)
	body(i)
	build.ADDQ(operand.U8(step), i)
	build.CMPQ(i, end)
	build.JL(operand.LabelRef(label))
}

// doubles addresses the kth register's worth of float64 from slice[i] on.
func doubles(slice, i reg.Register, k int) operand.Mem {
	return operand.Mem{Base: slice, Index: i, Scale: 8, Disp: k * vectorBytes}
}

// singles addresses slice[i] of float32.
func singles(slice, i reg.Register) operand.Mem {
	return operand.Mem{Base: slice, Index: i, Scale: 4}
}

func zero() reg.VecVirtual {
	v := build.YMM()
	build.VXORPS(v, v, v)
	return v
}

func zeros() [unroll]reg.VecVirtual {
	return [unroll]reg.VecVirtual{zero(), zero(), zero(), zero()}
}

// broadcast copies a parameter to every lane, with VBROADCASTSD or VBROADCASTSS.
func broadcast(instruction func(...operand.Op), param string) reg.VecVirtual {
	resolved, err := build.Param(param).Resolve()
	if err != nil {
		log.Fatal(err)
	}
	v := build.YMM()
	instruction(resolved.Addr, v)
	return v
}

// constant is a register's worth of one value, in read-only memory.
func constant(name string, value operand.Constant) operand.Mem {
	mem := build.GLOBL(name, build.RODATA|build.NOPTR)
	for offset := 0; offset < vectorBytes; offset += value.Bytes() {
		build.DATA(offset, value)
	}
	return mem
}
