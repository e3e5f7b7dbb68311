package task

import (
	"time"

	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// paceWindow is how many reports an estimate looks back over. A resumed download races through its cached
// part first, which says nothing about the rest.
const paceWindow = 20

// pace estimates the time left in a step from its latest reports.
type pace struct {
	step   progress.Step
	recent []sample
}

type sample struct {
	done int
	at   time.Time
}

func (p *pace) record(step progress.Step, at time.Time) {
	if step.Name != p.step.Name || step.Total != p.step.Total {
		p.recent = nil
	}
	p.step = step
	p.recent = append(p.recent[max(0, len(p.recent)-paceWindow):], sample{done: step.Done, at: at})
}

func (p *pace) timeLeft() time.Duration {
	if len(p.recent) == 0 {
		return 0
	}
	first, last := p.recent[0], p.recent[len(p.recent)-1]
	if last.done <= first.done || last.done >= p.step.Total {
		return 0
	}
	return last.at.Sub(first.at) / time.Duration(last.done-first.done) * time.Duration(p.step.Total-last.done)
}
