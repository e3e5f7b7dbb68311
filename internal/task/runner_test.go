package task

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

type work = func(context.Context) (int, error)

// withRunner runs a test on a fake clock. Its poll lets the job get as far as it can before answering.
func withRunner(t *testing.T, test func(t *testing.T, poll func(inputs string, w work) State[int])) {
	synctest.Test(t, func(t *testing.T) {
		runner := Runner[string, int]{Now: time.Now, Finished: func(string) {}}
		defer runner.Close()
		test(t, func(inputs string, w work) State[int] {
			runner.Poll(t.Context(), "key", inputs, w)
			synctest.Wait()
			return runner.Poll(t.Context(), "key", inputs, w)
		})
	})
}

func TestNewInputsStopOldWork(t *testing.T) {
	withRunner(t, func(t *testing.T, poll func(string, work) State[int]) {
		stopped := false
		endless := func(ctx context.Context) (int, error) { <-ctx.Done(); stopped = true; return 1, nil }
		if state := poll("old", endless); state.Running == 0 {
			t.Fatalf("got %+v", state)
		}
		state := poll("new", func(context.Context) (int, error) { return 2, nil })
		if !stopped || !state.Succeeded() || state.Result != 2 {
			t.Errorf("stopped: %v; got %+v", stopped, state)
		}
	})
}

func TestRetries(t *testing.T) {
	for name, test := range map[string]struct {
		err  error
		want int
	}{
		"success is kept":     {nil, 1},
		"bad input is kept":   {invalid.Errorf("no such column"), 1},
		"an outage backs off": {errors.New("refused"), 4}, // after 0, 5, 15 and 35 s
	} {
		t.Run(name, func(t *testing.T) {
			withRunner(t, func(t *testing.T, poll func(string, work) State[int]) {
				attempts := 0
				for range 60 {
					poll("same", func(context.Context) (int, error) { attempts++; return 0, test.err })
					time.Sleep(time.Second)
				}
				if attempts != test.want {
					t.Errorf("got %d attempts in a minute, want %d", attempts, test.want)
				}
			})
		})
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	withRunner(t, func(t *testing.T, poll func(string, work) State[int]) {
		state := poll("", func(context.Context) (int, error) { panic("boom") })
		if state.Err == nil || !strings.Contains(state.Err.Error(), "boom") {
			t.Errorf("got %+v", state)
		}
	})
}

func TestTimeLeftIgnoresACachedStart(t *testing.T) {
	withRunner(t, func(t *testing.T, poll func(string, work) State[int]) {
		download := func(ctx context.Context) (int, error) {
			for window := 1; window <= 130; window++ {
				if window > 100 {
					time.Sleep(time.Second)
				}
				progress.Report(ctx, "fetching", window, 200)
			}
			<-ctx.Done()
			return 0, nil
		}
		poll("", download)
		time.Sleep(time.Minute)
		if state := poll("", download); state.Step.Done != 130 || state.TimeLeft != 70*time.Second {
			t.Errorf("got %+v", state)
		}
	})
}

func TestNewDataLetsWorkEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := Runner[string, string]{Now: time.Now, Finished: func(string) {}}
		defer runner.Close()
		var results []string
		for _, data := range []string{"a", "b", "c", "d", "e", "f", "bad", "bad", "g", "g", "g"} {
			state := runner.Follow(t.Context(), "key", "spec", data, func(context.Context) (string, error) {
				if time.Sleep(90 * time.Second); data == "bad" {
					return "", invalid.Errorf("bad data")
				}
				return data, nil
			})
			if state.Running == 0 {
				results = append(results, state.Result)
			}
			time.Sleep(time.Minute)
		}
		if got := strings.Join(results, " "); got != "a d g" {
			t.Errorf("the results are %q", got)
		}
	})
}
