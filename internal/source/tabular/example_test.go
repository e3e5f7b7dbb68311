package tabular_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

func Example() {
	const saved = "Sunspot groups\nGroup;Area (MSH)\n12192;2740,5\n12193;large\n"
	area := tabular.Role{Name: "area", Titles: []string{"area", "size"}}
	table, err := tabular.Open(context.Background(), "groups.csv", strings.NewReader(saved), tabular.Options{Required: [][]tabular.Role{{area}}})
	if err != nil {
		log.Fatal(err)
	}
	for column := table.Find(area); table.Next(); {
		fmt.Println(table.Number(column))
	}
	fmt.Println(table.Err())
	// Output:
	// 2740.5
	// NaN
	// groups.csv: line 4, column "Area (MSH)": "large" is not a number; write it like 1234.5, with no unit or thousands separator, or leave it empty
}
