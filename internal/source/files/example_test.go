package files_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/flare-operator/flare-operator/internal/source/files"
)

func ExampleParseFlares() {
	const list = `Date,Begin,Max,Class,Intensity,Reg#
20110213,1728,1738,M,66,1158
20110215,2358,0005,C,27,1158
`
	got, err := files.ParseFlares(context.Background(), "flares.csv", strings.NewReader(list), files.FlareOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, flare := range got.Flares {
		fmt.Println(flare.Peak.Format("Jan 2 15:04"), flare.Class, flare.Region)
	}
	// Output:
	// Feb 13 17:38 M6.6 11158
	// Feb 16 00:05 C2.7 11158
}
