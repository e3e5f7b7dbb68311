package store_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/store"
)

// child runs the calling test again in a process of its own, on a store.
func child(t *testing.T, dir string) *exec.Cmd {
	command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	command.Env = append(os.Environ(), "STORE_OF_PARENT="+dir)
	return command
}

func TestProcessesSharingADirectoryCreateOnce(t *testing.T) {
	const slots = 200
	if dir := os.Getenv("STORE_OF_PARENT"); dir != "" {
		records := numbers(open(t, dir).Shared())
		for slot := range slots {
			if err := records.Create(t.Context(), fmt.Sprint("slots/", slot), os.Getpid()); !errors.Is(err, store.ErrExists) {
				must(t, err)
				fmt.Printf("won %d as %d\n", slot, os.Getpid())
			}
		}
		return
	}
	dir, printed := t.TempDir(), make(chan string)
	for range 4 {
		go func() {
			text, err := child(t, dir).CombinedOutput()
			wantError(t, err, nil)
			printed <- string(text)
		}()
	}
	claims := <-printed + <-printed + <-printed + <-printed
	records := numbers(open(t, dir).Shared())
	for slot := range slots {
		winner, err := records.Read(t.Context(), fmt.Sprint("slots/", slot))
		if strings.Count(claims, fmt.Sprintf("won %d as", slot)) != 1 || !strings.Contains(claims, fmt.Sprintf("won %d as %d\n", slot, winner)) {
			t.Fatalf("slot %d holds %d, %v, after:\n%s", slot, winner, err, claims)
		}
	}
}

// A limit on file size cuts a write short as a full disk does. It binds a whole process, hence the child.
func TestWriteCutShortLeavesNothing(t *testing.T) {
	dir := os.Getenv("STORE_OF_PARENT")
	if dir == "" {
		if printed, err := child(t, t.TempDir()).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, printed)
		}
		return
	}
	ctx, opened, long := t.Context(), open(t, dir), strings.Repeat("x", 5000)
	records := store.Records[string]{Space: opened.Shared(), Format: 1}
	must(t, records.Create(ctx, "old", "kept"))
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: limit.Max}))

	wantFailure(t, records.Create(ctx, "new", long), "file too large", dir)
	wantFailure(t, records.Replace(ctx, "old", long), "file too large", dir)
	wantError(t, records.Create(ctx, "old", long), store.ErrExists)
	if files, err := filepath.Glob(dir + "/*/*"); !slices.Equal(files, []string{dir + "/shared/old"}) {
		t.Errorf("got %v, %v", files, err)
	}
	if text, err := records.Read(ctx, "old"); text != "kept" {
		t.Errorf("got %q, %v", text, err)
	}
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, records.Create(ctx, "new", long))
}

func TestBrokenDirectoryFailsAndRecovers(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()+"/store"
	records := numbers(open(t, dir).Shared())
	must(t, records.Create(ctx, "slots/1", 1))
	must(t, errors.Join(os.RemoveAll(dir), os.WriteFile(dir, nil, 0o600)))

	_, readErr := records.Read(ctx, "slots/1")
	_, listErr := records.Space.List(ctx, "slots/")
	for _, err := range []error{readErr, listErr, records.Create(ctx, "slots/2", 2)} {
		wantFailure(t, err, "not a directory", dir)
	}
	must(t, os.Remove(dir))
	must(t, records.Create(ctx, "slots/2", 2))
}

func TestHungVolumeMeetsTheDeadline(t *testing.T) {
	dir := t.TempDir()
	opened, pipe := open(t, dir), dir+"/shared/hung"
	opened.SetPatience(50 * time.Millisecond)
	must(t, errors.Join(os.Mkdir(dir+"/shared", 0o700), syscall.Mkfifo(pipe, 0o600)))
	_, err := numbers(opened.Shared()).Read(t.Context(), "hung")
	wantFailure(t, err, "did not answer in time")
}

func TestListSkipsUnfinishedCopies(t *testing.T) {
	dir := t.TempDir()
	records := numbers(open(t, dir).Shared())
	must(t, records.Create(t.Context(), "slots/1", 1))
	must(t, os.WriteFile(dir+"/shared/slots/.2.Xa3f", nil, 0o600))
	if keys, err := records.Space.List(t.Context(), "slots/"); !slices.Equal(keys, []string{"slots/1"}) {
		t.Errorf("got %v, %v", keys, err)
	}
}
