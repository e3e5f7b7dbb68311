package upstream

import (
	"context"
	"fmt"

	"github.com/flare-operator/flare-operator/internal/task"
)

// Share runs work once for all callers that give the same key while it runs or shortly after. They get the
// same value, so it is read-only. The work is stopped only when every caller has given up.
func Share[T any](ctx context.Context, c *Client, key string, work func(context.Context) (T, error)) (none T, err error) {
	request := task.Request[string]{Key: fmt.Sprintf("%T %s", none, key), Urgent: isLive(ctx)}
	value, err := c.shared.Get(ctx, request, func(ctx context.Context) (any, int, error) {
		value, err := work(ctx)
		return value, 0, err
	})
	if err != nil {
		return none, err
	}
	return value.(T), nil
}
