package forest

import "github.com/flare-operator/flare-operator/internal/model/learn"

// wholeVote is the vote of a leaf with only flaring rows. Votes are whole numbers so that their sum does not
// depend on their order, and this one divides by 1 to 16 so that small mixed leaves tie exactly.
const wholeVote = 720720

// leaf stands in a node's feature to say that it has no children.
const leaf = -1

// node sends a row to the node after it if the row's feature is at most the threshold, and otherwise to next.
// In a leaf, next is the vote.
type node struct {
	threshold float64
	feature   int32
	next      uint32
}

// tree lists each node before its left subtree, and that before its right.
type tree []node

func newLeaf(t tally) node {
	weight := uint64(t.quiet) + uint64(t.flaring)
	return node{feature: leaf, next: uint32((uint64(t.flaring)*wholeVote + weight/2) / weight)}
}

// vote adds the tree's vote on each row of x to votes.
func (t tree) vote(votes []int64, x learn.Matrix) {
	for i := range votes {
		row := x.Row(i)
		at := uint32(0)
		n := &t[0]
		for n.feature != leaf {
			if row[n.feature] <= n.threshold {
				at++
			} else {
				at = n.next
			}
			n = &t[at]
		}
		votes[i] += int64(n.next)
	}
}

// margin is the share of the votes less one half.
func margin(votes int64, trees int) float64 {
	return float64(votes)/(float64(trees)*wholeVote) - 0.5
}
