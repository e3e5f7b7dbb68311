package datadir_test

import (
	"fmt"
	"log"

	"github.com/flare-operator/flare-operator/internal/source/datadir"
)

func ExampleDir_Glob() {
	dir, err := datadir.Open(".")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dir.Glob([]string{"example_*.go"}))
	fmt.Println(dir.Glob([]string{"../*"}))
	// Output:
	// [example_test.go] <nil>
	// [] "../*" is outside the data directory; give a path relative to it, with no ".."
}
