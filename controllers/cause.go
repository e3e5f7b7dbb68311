package controllers

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// The inputs of a build or a training, other than the fields of its spec.
const (
	inputFiles       = "files"
	inputDataset     = "dataset"
	inputCalibration = "calibration dataset"
	inputPretrained  = "pretrained model"
)

func asJSON[Spec any](spec Spec) json.RawMessage {
	encoded, _ := json.Marshal(spec) // it came from JSON
	return encoded
}

// madeFrom hashes each field of a spec, and each of the other inputs.
func madeFrom[Spec any](spec Spec, others map[string]string) map[string]string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(asJSON(spec), &fields) // a spec is an object
	hashes := map[string]string{}
	for name, value := range fields {
		hashes["spec."+name] = hash(value)[:8]
	}
	for name, value := range others {
		if value != "" {
			hashes[name] = hash(value)[:8]
		}
	}
	return hashes
}

// facts are what is gathered before deciding whether an object's work must be done again.
type facts struct {
	// had describes the result in the status, and wanted the one that would be made now.
	had, wanted           origin
	requested, refreshDue bool
	// sameSpec says that the spec has not been edited since the status was written.
	sameSpec bool
}

// origin is what a result is made from, as one hash of everything and as one hash for each input.
type origin struct {
	inputs   string
	madeFrom map[string]string
}

func when(holds bool, cause string) string {
	if holds {
		return cause
	}
	return ""
}

// decide says whether there is work to do, and why. The first build or training needs no cause.
func (f facts) decide() (due bool, cause string) {
	switch changed := changes(f.had.madeFrom, f.wanted.madeFrom); {
	case f.had.inputs == "":
		return true, when(f.had.madeFrom != nil, "what was stored was lost")
	case changed != "":
		return true, changed
	case f.requested:
		return true, "it was asked for"
	case f.refreshDue:
		return true, "a refresh was due"
	case f.had.inputs != f.wanted.inputs:
		return true, f.onlySuspect() + " changed"
	}
	return false, ""
}

// onlySuspect names what must have changed under a status from 0.1.0, which has no hash for each input.
func (f facts) onlySuspect() string {
	others := slices.DeleteFunc(slices.Collect(maps.Keys(f.wanted.madeFrom)), isField)
	if f.had.madeFrom == nil && f.sameSpec && len(others) == 1 {
		return "the " + others[0]
	}
	return "its inputs"
}

func isField(input string) bool { return strings.HasPrefix(input, "spec.") }

// changes names the fields that differ or, if none does, the other inputs. A status from 0.1.0 cannot tell.
func changes(before, after map[string]string) string {
	if before == nil {
		return ""
	}
	var fields, others []string
	either := maps.Clone(before)
	maps.Copy(either, after)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		switch {
		case before[name] == after[name]:
		case isField(name):
			fields = append(fields, name)
		default:
			others = append(others, "the "+name)
		}
	}
	if len(fields) == 0 {
		fields = others
	}
	if last := len(fields) - 1; last > 1 {
		fields = []string{strings.Join(fields[:last], ", "), fields[last]}
	}
	return when(len(fields) > 0, strings.Join(fields, " and ")+" changed")
}

// made is the result of a build or a training. Its origin is that of the moment when the work began.
type made[T any] struct {
	result T
	origin
	cause string
}

func making[T any](from origin, cause string, work func(context.Context) (T, error)) func(context.Context) (made[T], error) {
	return func(ctx context.Context) (made[T], error) {
		result, err := work(ctx)
		return made[T]{result, from, cause}, err
	}
}

func (m made[T]) provenance() v1alpha1.Provenance {
	return v1alpha1.Provenance{MadeFrom: m.madeFrom, Cause: m.cause}
}

// withCause ends a message with the cause, if there is one. Events repeat such messages.
func withCause(message, cause string) string { return message + when(cause != "", ". Cause: "+cause) }
