package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
)

// Where progress lines cannot overwrite each other, they are spaced out, and quick work has none.
const (
	firstLogAfter = 3 * time.Second
	logEvery      = 10 * time.Second
)

// progress writes events, and below them a bar for the work under way.
type progress struct {
	out io.Writer
	// width is the terminal's, or 0 for a file or pipe.
	width int

	mu       sync.Mutex
	bar      string
	loggedAt time.Time
	seen     map[string]v1alpha1.Progress
}

func newProgress(out io.Writer) *progress {
	p := &progress{out: out, loggedAt: time.Now().Add(firstLogAfter - logEvery), seen: map[string]v1alpha1.Progress{}}
	if file, ok := out.(*os.File); ok {
		p.width, _, _ = term.GetSize(int(file.Fd())) // fails, with 0, for what is no terminal
	}
	return p
}

func shortName(object v1alpha1.Object) string {
	return strings.ToLower(v1alpha1.KindOf(object)) + "/" + object.GetName()
}

func (p *progress) notify(object v1alpha1.Object, event reconcile.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.draw("")
	fmt.Fprintf(p.out, "%s: %s\n", shortName(object), printable(event.Message))
}

func (p *progress) observe(object v1alpha1.Object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	name, step := shortName(object), object.Common().Progress
	if step == nil || *step == p.seen[name] {
		return
	}
	p.seen[name] = *step
	if line := name + ": " + describeStep(*step); p.width > 0 {
		p.draw(line)
	} else if time.Since(p.loggedAt) >= logEvery {
		p.loggedAt = time.Now()
		fmt.Fprintln(p.out, line)
	}
}

func describeStep(step v1alpha1.Progress) string {
	const length = 20
	line := printable(step.Step)
	if step.Total > 0 {
		filled := min(length, length*step.Done/step.Total)
		line += fmt.Sprintf(" [%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat(".", length-filled), step.Done, step.Total)
	}
	if step.TimeLeft != "" {
		line += ", " + step.TimeLeft + " left"
	}
	return line
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.draw("")
}

// draw replaces the bar. A line that wrapped could not be taken back, so it keeps only its end.
func (p *progress) draw(line string) {
	if line != p.bar {
		runes := []rune(line)
		fmt.Fprint(p.out, "\r\x1b[K", string(runes[max(0, len(runes)-p.width+1):]))
		p.bar = line
	}
}
