package svm

import (
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
)

const (
	workingRows = tileRows
	keptRows    = workingRows / 2
	// maxPairSteps bounds one round.
	maxPairSteps = 2000
	// roundShare is the part of the violation that a round may leave. Going further is wasted,
	// because the rows outside the set will move the target.
	roundShare = 0.1
)

// workingSet is the few rows that a round optimises, small enough to stay in the processor's cache.
// Apart from rows, its slices are indexed by position in rows.
type workingSet struct {
	rows                      []int
	coefficient, lower, upper [workingRows]float64
	// residual is centred on zero, so that float32 keeps the digits that matter.
	residual, riseMask, fallMask [workingRows]float32
	// kernel is the set's own part of the matrix, each row computed on first use. That is quicker
	// than gathering it from the whole matrix.
	kernel   []float32
	computed [workingRows]bool
	tile     tile

	chosen          []bool
	rising, falling []candidate
}

// choose keeps the newest rows that are still free, which stops rounds from undoing each other, and
// fills the set with the rows that most want to rise and to fall.
func (w *workingSet) choose(s *solver, top, bottom float64) {
	if w.chosen == nil {
		w.chosen = make([]bool, len(s.sign))
	}
	clear(w.chosen)
	w.rows = slices.DeleteFunc(w.rows, func(i int) bool { return !s.isFree(i) })
	w.rows = slices.Delete(w.rows, 0, max(len(w.rows)-keptRows, 0))
	for _, i := range w.rows {
		w.chosen[i] = true
	}

	w.rising, w.falling = w.rising[:0], w.falling[:0]
	for i, residual := range s.residual[:len(s.sign)] {
		if residual > bottom && s.canRise(i) && !w.chosen[i] {
			w.rising = append(w.rising, newCandidate(i, top-residual))
		}
		if residual < top && s.canFall(i) && !w.chosen[i] {
			w.falling = append(w.falling, newCandidate(i, residual-bottom))
		}
	}
	room := workingRows - len(w.rows)
	w.add(vec.SelectLeast(w.rising, max(room/2, room-len(w.falling))))
	w.add(vec.SelectLeast(w.falling, workingRows-len(w.rows)))
}

func (w *workingSet) add(best []candidate) {
	for _, c := range best {
		if i := c.row(); !w.chosen[i] {
			w.chosen[i] = true
			w.rows = append(w.rows, i)
		}
	}
}

// optimize is sequential minimal optimisation: it moves the pair of coefficients that promises most,
// chosen by second-order information (Fan, Chen and Lin 2005), again and again.
func (w *workingSet) optimize(s *solver, top, bottom float64) {
	length := w.load(s, (top+bottom)/2)
	residual, riseMask, fallMask := w.residual[:length], w.riseMask[:length], w.fallMask[:length]
	enough := float32(max(roundShare*(top-bottom), tolerance/2))

	i := vec.ShiftAndPick(residual, riseMask, riseMask, riseMask, 0)
	for range maxPairSteps {
		if riseMask[i] != 0 {
			return
		}
		rowI := w.kernelRow(s.kernel, i, length)
		j, gap := vec.PickPartner(residual, rowI, fallMask, residual[i])
		if gap < enough || fallMask[j] != 0 {
			return
		}
		step := w.move(i, j, float64(residual[i]-residual[j])/float64(2*rowI[j]))
		i = vec.ShiftAndPick(residual, rowI, w.kernelRow(s.kernel, j, length), riseMask, float32(step))
	}
}

// load copies the rows' state from the solver, and returns their count with padding.
func (w *workingSet) load(s *solver, centre float64) int {
	length := vec.Padded(len(w.rows))
	for at, i := range w.rows {
		w.lower[at], w.upper[at], w.residual[at] = s.lower[i], s.upper[i], float32(s.residual[i]-centre)
		w.set(at, s.coefficient[i])
	}
	for at := len(w.rows); at < length; at++ {
		w.residual[at], w.riseMask[at], w.fallMask[at] = 0, vec.Barred, vec.Barred
	}
	w.kernel = slices.Grow(w.kernel[:0], length*length)[:length*length]
	clear(w.computed[:])
	w.tile.fill(len(w.rows), func(at int) []float64 { return s.kernel.x.Row(w.rows[at]) })
	return length
}

// move raises i and lowers j by the ideal step, or as far as their bounds allow, and returns how far.
func (w *workingSet) move(i, j int, ideal float64) float64 {
	roomI, roomJ := w.upper[i]-w.coefficient[i], w.coefficient[j]-w.lower[j]
	step := min(ideal, roomI, roomJ)
	raised, lowered := w.coefficient[i]+step, w.coefficient[j]-step
	if roomI <= step*(1+slack) {
		raised = w.upper[i]
	}
	if roomJ <= step*(1+slack) {
		lowered = w.lower[j]
	}
	w.set(i, raised)
	w.set(j, lowered)
	return step
}

func (w *workingSet) set(at int, coefficient float64) {
	w.coefficient[at], w.riseMask[at], w.fallMask[at] = coefficient, 0, 0
	if coefficient >= w.upper[at] {
		w.riseMask[at] = vec.Barred
	}
	if coefficient <= w.lower[at] {
		w.fallMask[at] = vec.Barred
	}
}

func (w *workingSet) kernelRow(k *kernel, at, length int) []float32 {
	row := w.kernel[at*length:][:length]
	if !w.computed[at] {
		w.computed[at] = true
		w.tile.unlikenesses(row, k.x.Row(w.rows[at]), k.gamma)
	}
	return row
}

// candidate packs a row under how far it is from being the worst violator, so that the smallest is best.
type candidate uint64

func newCandidate(row int, shortfall float64) candidate {
	return candidate(math.Float32bits(float32(shortfall)))<<32 | candidate(row)
}

func (c candidate) row() int { return int(uint32(c)) }
