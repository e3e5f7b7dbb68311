package report

import "github.com/flare-operator/flare-operator/internal/skill"

type painter struct{ simulated bool }

func (painter) confusion(string, skill.Confusion) panel { return panel{} }
func (subject) reliability() figure {
	return figure{Title: "Reliability", Unavailable: []string{"Not drawn yet."}}
}
func (subject) study() section { return section{Title: "Study", Text: []string{"Not drawn yet."}} }
