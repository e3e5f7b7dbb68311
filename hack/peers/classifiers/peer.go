package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/flare-operator/flare-operator/internal/model/learn"
)

// peer names an environment made by install.sh.
type peer string

const (
	sklearn peer = "sklearn"
	intelex peer = "intelex"
)

// job is what classifiers.py reads. With a grid, it asks for a grid search on the folds of the first split.
type job struct {
	Classifier string         `json:"classifier"`
	Params     learn.Params   `json:"params"`
	Grid       []learn.Params `json:"grid,omitempty"`
	Folds      []int          `json:"folds,omitempty"`
	Timing     timing         `json:"timing"`

	Intelex bool     `json:"intelex"`
	Cols    int      `json:"cols"`
	Splits  []string `json:"splits"`
}

// run hands the splits to the peer as raw little-endian arrays, a folder for each, and collects its answer.
func (p peer) run(ctx context.Context, o options, j job, splits []split) (result, error) {
	scratch, err := os.MkdirTemp("", "flare-peers-")
	if err != nil {
		return result{}, err
	}
	defer os.RemoveAll(scratch)
	j.Timing, j.Intelex, j.Cols = o.timing, p == intelex, splits[0].test.Cols
	for i, s := range splits {
		folder := filepath.Join(scratch, strconv.Itoa(i))
		j.Splits = append(j.Splits, folder)
		err := errors.Join(os.Mkdir(folder, 0o700), writeArray(folder, "train", s.train.X.Values),
			writeArray(folder, "labels", s.train.Y), writeArray(folder, "test", s.test.Values))
		if err != nil {
			return result{}, err
		}
	}
	r, err := p.execute(ctx, o, j)
	if err != nil || r.stopped || j.Grid != nil {
		return r, err
	}
	for i, s := range splits {
		read := prediction{make([]bool, len(s.flared)), make([]float64, len(s.flared))}
		if err := errors.Join(readArray(j.Splits[i], "alarms", read.alarms), readArray(j.Splits[i], "scores", read.scores)); err != nil {
			return r, err
		}
		r.predictions = append(r.predictions, read)
	}
	return r, nil
}

func (p peer) execute(ctx context.Context, o options, j job) (r result, err error) {
	input, err := json.Marshal(j)
	if err != nil {
		return r, err
	}
	python := exec.CommandContext(ctx, filepath.Join(o.peers, string(p), "bin", "python"), o.script)
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	// These can pin OpenBLAS to slower code than it would choose.
	python.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "OPENBLAS_CORETYPE=") || strings.HasPrefix(entry, "OPENBLAS_L2_SIZE=")
	})
	output, err := python.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGALRM {
		return result{Seconds: j.Timing.Limit, stopped: true}, nil
	}
	if err != nil {
		return r, fmt.Errorf("running %s (hack/peers/install.sh %s installs it): %w", p, o.peers, err)
	}
	err = json.Unmarshal(output, &r)
	return r, err
}

func writeArray[T bool | float64](folder, name string, values []T) error {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, name), data, 0o600)
}

func readArray[T bool | float64](folder, name string, dst []T) error {
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		return err
	}
	if len(data) != binary.Size(dst) {
		return fmt.Errorf("the peer wrote %d bytes of %s for %d rows", len(data), name, len(dst))
	}
	_, err = binary.Decode(data, binary.LittleEndian, dst)
	return err
}
