package report_test

import (
	"fmt"
	"log"

	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/registry"
)

func ExampleModel_Files() {
	encoded, err := pretrained.Load("M-24h")
	if err != nil {
		log.Fatal(err)
	}
	builtIn, err := model.Decode(encoded)
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range (report.Model{Card: &registry.Card{Model: builtIn}}).Files()[:2] {
		fmt.Println(file.Name, file.MediaType)
	}
	// Output:
	// confusion-matrix.svg image/svg+xml
	// confusion-matrix.csv text/csv
}
