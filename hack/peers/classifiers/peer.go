package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

	Intelex bool        `json:"intelex"`
	Splits  []sentSplit `json:"splits"`
}

type sentSplit struct {
	Train  learn.Matrix `json:"train"`
	Labels []bool       `json:"labels"`
	Test   learn.Matrix `json:"test"`
}

// run hands the job and the splits to the peer, and reads its answer.
func (p peer) run(o options, j job, splits []split) (r result, err error) {
	j.Timing, j.Intelex = o.timing, p == intelex
	for _, s := range splits {
		j.Splits = append(j.Splits, sentSplit{s.train.X, s.train.Y, s.test})
	}
	input, err := json.Marshal(j)
	if err != nil {
		return r, err
	}
	python := exec.Command(filepath.Join(o.peers, string(p), "bin", "python"), "hack/peers/classifiers.py")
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
