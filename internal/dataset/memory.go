package dataset

import "github.com/flare-operator/flare-operator/internal/task/memory"

// Bytes is about what so many rows take, in memory or encoded.
func Bytes(rows, features int) int { return rows * (8*features + 44) }

// checkRoom precedes the allocation of a dataset, which has to fit in memory beside its encoded form.
func checkRoom(rows, features int) error {
	const subject = "the dataset"
	if err := memory.Admit(subject, 2*Bytes(rows, features)); err != nil {
		return err
	}
	return memory.Check(subject, Bytes(rows, features))
}
