package store_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/flare-operator/flare-operator/internal/store"
)

func ExampleRecords_Create() {
	ctx := context.Background()
	kept, err := store.Open(ctx, "mem://")
	if err != nil {
		log.Fatal(err)
	}
	slots := store.Records[string]{Space: kept.Namespace("ops"), Format: 1}
	fmt.Println(slots.Create(ctx, "noon", "first"))
	fmt.Println(errors.Is(slots.Create(ctx, "noon", "second"), store.ErrExists))
	fmt.Println(slots.Read(ctx, "noon"))
	// Output:
	// <nil>
	// true
	// first <nil>
}
