package vec

import (
	"math/bits"
	"slices"
)

// SelectLeast moves the n least keys to the front, and returns them. There may be any number of keys.
// It is a quickselect that sorts once pivots keep failing.
func SelectLeast[K ~int64 | ~uint64](keys []K, n int) []K {
	attempts := 4 * bits.Len(uint(len(keys)))
	for low, high := 0, len(keys); low < n && n < high; attempts-- {
		if attempts == 0 {
			slices.Sort(keys[low:high])
			break
		}
		if pivot := low + partition(keys[low:high]); pivot < n {
			low = pivot + 1
		} else {
			high = pivot
		}
	}
	return keys[:min(n, len(keys))]
}

// partition moves the keys that are less than the middle one before it, and returns where that one ends up.
// It swaps at every step, which is cheaper than a branch that cannot be predicted.
func partition[K ~int64 | ~uint64](keys []K) (less int) {
	last := len(keys) - 1
	keys[last/2], keys[last] = keys[last], keys[last/2]
	pivot := keys[last]
	for i, key := range keys[:last] {
		keys[i], keys[less] = keys[less], key
		step := 0
		if key < pivot {
			step = 1
		}
		less += step
	}
	keys[less], keys[last] = pivot, keys[less]
	return less
}
