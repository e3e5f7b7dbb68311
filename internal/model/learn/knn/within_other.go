//go:build !amd64

package knn

func within(distances *lanes, low, high []lanes, query []float32, reach float32) uint32 {
	return withinPlain(distances, low, high, query, reach)
}
