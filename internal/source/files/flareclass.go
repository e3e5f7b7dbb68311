package files

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// classColumns read a flare's class, which may be whole, a letter beside its number, or a flux.
type classColumns struct {
	table *tabular.Table
	// classes has every column that is named like a class. The first counts, unless it has only the letter.
	classes         []int
	magnitude, flux int
	parsed          memo[writtenClass]
	// split has the flares whose number was in a column of its own. Only the whole file can tell its unit.
	split []splitClass
	// bare counts the letters with no number at all.
	bare int
	// twoDigits has the flares written like M66. They are in tenths if some would pass the next letter, and no class is spelt otherwise.
	twoDigits                     []int
	pastNextLetter, otherSpelling bool
}

// writtenClass is zero for an entry with no class, which some lists write as A0.0.
type writtenClass struct {
	solar.Class
	letterOnly, twoDigits, pastNextLetter, unreadable bool
}

type splitClass struct {
	flare     int
	magnitude float64
}

func findClass(table *tabular.Table) classColumns {
	return classColumns{table: table, classes: append(table.FindAll(classRole), -1), magnitude: table.Find(magnitudeRole), flux: table.Find(fluxRole)}
}

var (
	// classRemark is the mark of a saturated sensor, as in X28+, or the optical class, as in M6.6/2B.
	classRemark = regexp.MustCompile(`^>|\+$| ?/ ?[S1-4][FNB]$`)
	twoDigits   = regexp.MustCompile(`^. ?\d\d$`)
)

func parseClass(table *tabular.Table, column int) writtenClass {
	text := classRemark.ReplaceAllString(strings.ToUpper(strings.Replace(table.Text(column), ",", ".", 1)), "")
	if text == "" || strings.TrimRight(text, "0.") == "A" && len(text) > 1 {
		return writtenClass{}
	}
	class, err := solar.ParseClass(text)
	if err != nil {
		return writtenClass{unreadable: true}
	}
	return writtenClass{
		Class: class, letterOnly: len(text) == 1, twoDigits: twoDigits.MatchString(text),
		pastNextLetter: class.String()[0] != text[0] && !strings.HasSuffix(text, "10"),
	}
}

func (c *classColumns) written() writtenClass { return c.parsed.get(c.table, c.classes[0], parseClass) }

// read returns the class of the flare that will have the given index, or 0. For a split class it is the letter's, until finish.
func (c *classColumns) read(flare int) solar.Class {
	written := c.written()
	if written.unreadable {
		c.table.Reject(c.classes[0], "is not a flare class; write it like M1.0")
	}
	if written.twoDigits {
		c.twoDigits, c.pastNextLetter = append(c.twoDigits, flare), c.pastNextLetter || written.pastNextLetter
	} else if written.Class > 0 {
		c.otherSpelling = true
	}
	flux, _ := c.table.TryNumber(c.flux)
	if written.Class > 0 && !written.letterOnly {
		// A class is cut to one decimal, and so on another scale could fall under a limit that its flux reaches.
		if flux > 0 && solar.Class(flux).String() == written.String() {
			return solar.Class(flux)
		}
		return written.Class
	}
	for _, column := range c.classes[1:] {
		if other := c.parsed.get(c.table, column, parseClass); other.Class > 0 && !other.letterOnly {
			return other.Class
		}
	}
	// A number that no flux could be is in other units.
	if flux > 0 && flux < 0.01 {
		return solar.Class(flux)
	} else if flux != 0 && c.classes[0] < 0 && c.table.Text(c.flux) != "" {
		c.table.Reject(c.flux, "is not a flux in W/m²; write it like 6.6e-5")
	}
	if !written.letterOnly {
		return 0
	}
	switch magnitude := c.table.Number(c.magnitude); {
	case math.IsNaN(magnitude):
		c.bare++
	case magnitude < 0.1 || magnitude > 500:
		c.table.Reject(c.magnitude, "is not the number of a class; write it like 6.6, or for W/m² add beside files: `columns: {flux: TITLE}`")
	default:
		c.split = append(c.split, splitClass{flare, magnitude})
	}
	return written.Class
}

// finish gives split classes their numbers. NCEI writes M6.6 as M and 66, or M66, which shows because only X goes past 10.
func (c *classColumns) finish(flares []solar.Flare) error {
	if 2*c.bare > len(flares) {
		return c.table.Ask(fmt.Sprintf("%d of the %d classes are letters with no magnitude, so an M6.6 would count as M1.0", c.bare, len(flares)), magnitudeRole)
	}
	if c.pastNextLetter && !c.otherSpelling {
		for _, i := range c.twoDigits {
			flares[i].Class /= 10
		}
	}
	var fraction, small, tenths bool
	for _, s := range c.split {
		fraction, small = fraction || s.magnitude != math.Trunc(s.magnitude), small || s.magnitude < 10
		tenths = tenths || s.magnitude > 10 && flares[s.flare].Class < solar.ClassX
	}
	if len(c.split) > 0 && (tenths && fraction || !tenths && !fraction && !small) {
		return c.table.Ask(fmt.Sprintf("the column %.60q does not show whether 22 means 2.2 or 22; write whole classes, like X2.2", c.table.Names()[c.magnitude]), classRole)
	}
	for _, s := range c.split {
		if tenths {
			s.magnitude /= 10
		}
		flares[s.flare].Class *= solar.Class(s.magnitude)
	}
	return nil
}
