package task_test

import (
	"context"
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/task"
)

func ExampleCache() {
	cache := task.Cache[string, int]{Keep: time.Minute}
	for _, version := range []string{"v1", "v1", "v2"} {
		rows, _ := cache.Get(context.Background(), task.Request[string]{Key: "flares.csv", Version: version}, func(context.Context) (int, int, error) {
			fmt.Println("parsing", version)
			return 42, 0, nil
		})
		fmt.Println(rows, "rows")
	}
	// Output:
	// parsing v1
	// 42 rows
	// 42 rows
	// parsing v2
	// 42 rows
}

func ExampleRunner() {
	finished := make(chan string)
	runner := task.Runner[string, int]{Now: time.Now, Finished: func(key string) { finished <- key }}
	defer runner.Close()
	count := func(context.Context) (int, error) { return 42, nil }

	// The first call starts the work, and a later one with the same inputs gives its result.
	fmt.Println(runner.Poll(context.Background(), "cycle24", "spec 1", count).Succeeded())
	state := runner.Poll(context.Background(), <-finished, "spec 1", count)
	fmt.Println(state.Succeeded(), state.Result)
	// Output:
	// false
	// true 42
}
