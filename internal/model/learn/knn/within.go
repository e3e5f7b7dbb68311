package knn

// withinPlain writes the squared distance from the query to each of a group's boxes, and returns a bit for each
// that is at most reach. The corners low and high have one entry for each coordinate of the query.
func withinPlain(distances *lanes, low, high []lanes, query []float32, reach float32) (near uint32) {
	*distances = lanes{}
	for axis, q := range query {
		lows, highs := &low[axis], &high[axis]
		for lane := range distances {
			gap := q - min(max(q, lows[lane]), highs[lane])
			distances[lane] += gap * gap
		}
	}
	for lane, distance := range distances {
		if distance <= reach {
			near |= 1 << lane
		}
	}
	return near
}
