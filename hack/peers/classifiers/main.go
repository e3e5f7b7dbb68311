// Command classifiers times the four classifiers beside scikit-learn and scikit-learn-intelex, on the same
// matrices with the same hyperparameters, and prints a Markdown table. Run it from the repository's root,
// after hack/peers/install.sh, on a quiet machine.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

type options struct {
	peers, data string
	classifiers []classifier
	sizes       []size
	timing      timing
	gridSearch  bool
}

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), parseFlags()); err != nil {
		log.Fatal(err)
	}
}

func parseFlags() options {
	o := options{classifiers: classifiers, sizes: sizes, timing: timing{Runs: 25, Budget: 10}}
	flag.StringVar(&o.peers, "peers", "bin/peers", "the folder given to hack/peers/install.sh")
	flag.StringVar(&o.data, "data", "", "the data directory, with "+paperFile+", "+hourlyFile+" and "+flaresFile)
	flag.Func("classifiers", "some of logistic,svm,knn,forest (default all)", func(list string) (err error) {
		o.classifiers, err = pick(list, classifiers, func(c classifier) string { return c.name })
		return err
	})
	flag.Func("sizes", "some of paper,hourly (default both)", func(list string) (err error) {
		o.sizes, err = pick(list, sizes, func(s size) string { return s.name })
		return err
	})
	limit := flag.Duration("limit", 5*time.Minute, "when to stop one run of a peer")
	flag.BoolVar(&o.gridSearch, "grid-search", false, "instead, time the paper's grid search on one split, beside scikit-learn's")
	flag.Parse()
	o.timing.Limit = limit.Seconds()
	return o
}

func pick[T any](list string, all []T, nameOf func(T) string) ([]T, error) {
	var picked []T
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(all, func(item T) bool { return nameOf(item) == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown name %q", name)
		}
		picked = append(picked, all[i])
	}
	return picked, nil
}

func run(ctx context.Context, o options) error {
	switch {
	case o.data == "":
		return errors.New("name the data directory with -data")
	case o.timing.Limit <= 0:
		return errors.New("-limit must be above zero")
	}
	dir, err := datadir.Open(o.data)
	if err != nil {
		return err
	}
	if o.gridSearch {
		return compareGridSearches(ctx, o, files.NewReader(dir))
	}
	return compareFits(ctx, o, files.NewReader(dir))
}
