package main

import "testing"

func TestCells(t *testing.T) {
	splits := []split{{flared: []bool{false, false, true, true}}}
	// The scores and their AUC of 0.75 are the example in scikit-learn's documentation of roc_curve.
	scores := []float64{0.1, 0.4, 0.35, 0.8}
	ours := result{Seconds: 0.0012345, Predictions: []prediction{{[]bool{false, false, false, true}, scores}}}
	peer := result{Seconds: 0.012345, Predictions: []prediction{{[]bool{true, false, false, true}, []float64{1, 1, 1, 1}}}}
	stopped := result{Seconds: 300, stopped: true}
	all := []result{ours, stopped, peer}
	for _, test := range []struct{ got, want string }{
		{seconds(ours), "0.00123"},
		{seconds(stopped), "> 300"},
		{speedup(ours, stopped, peer), "10.0"},
		{speedup(result{Seconds: 10}, stopped, stopped), "> 30.0"},
		{means(all, splits, tss), "0.500 / – / 0.000"},
		{means(all, splits, auc), "0.750 / – / 0.500"},
		{agreement(ours, peer), "75.00%"},
		{agreement(ours, stopped), "–"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
