package registry_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

func ExamplePromotions() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "store")
	check(err)
	defer os.RemoveAll(dir)
	kept, err := store.Open(ctx, dir)
	check(err)
	history := registry.Promotions{Space: kept.Namespace("default"), Name: "m-class"}

	encoded, err := pretrained.Load("M-24h")
	check(err)
	revision, err := registry.Import(ctx, history.Space, registry.Order{}, encoded)
	check(err)
	check(history.Conclude(ctx, revision, time.Now()))

	serving, err := history.Latest(ctx, 1)
	check(err)
	fmt.Println(serving[0].Target, serving[0].Algorithm)
	// Output: M1.0+/24h LogisticRegression
}
