package export

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"

	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// The elements of an ISES-style message. What that form has no element for is in attributes.
type (
	message struct {
		XMLName   xml.Name      `xml:"message"`
		Forecasts []xmlForecast `xml:"forecast"`
	}
	xmlForecast struct {
		Simulated   bool    `xml:"simulated,attr"`
		Trigger     string  `xml:"trigger,attr"`
		Scale       string  `xml:"scale,attr"`
		ModelDigest string  `xml:"model,attr"`
		Method      string  `xml:"method"`
		IssueTime   string  `xml:"issuetime"`
		Start       string  `xml:"predictionwindow>starttime"`
		End         string  `xml:"predictionwindow>endtime"`
		Groups      []group `xml:"group"`
	}
	group struct {
		Outcome     string        `xml:"outcome,attr,omitempty"`
		Type        string        `xml:"forecasttype"`
		Region      *sourceRegion `xml:"sourceregion"`
		Bin         fluxBin       `xml:"entry>fluxbin"`
		Probability string        `xml:"entry>probability>value"`
	}
	sourceRegion struct {
		IDs      []regionID `xml:"id"`
		Location *location  `xml:"location"`
	}
	regionID struct {
		Scheme string `xml:"scheme,attr"`
		Number string `xml:",chardata"`
	}
	location struct {
		Time  string `xml:"time,attr"`
		Place string `xml:",chardata"`
	}
	fluxBin struct {
		Name string `xml:"name,attr"`
	}
)

func (b Book) writeXML(w io.Writer) error {
	var all message
	for _, entry := range b.Entries {
		all.Forecasts = append(all.Forecasts, b.xmlForecast(entry))
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(all); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func (b Book) xmlForecast(entry ledger.Entry) xmlForecast {
	window := entry.Target.Window(entry.IssuedAt)
	f := xmlForecast{
		Simulated: entry.Simulated, Trigger: string(entry.Trigger), Scale: string(entry.Target.Scale), ModelDigest: string(entry.ModelDigest),
		Method: "flare-operator/" + b.Namespace + "/" + b.Name, IssueTime: stamp(entry.IssuedAt), Start: stamp(window.Start), End: stamp(window.End),
	}
	if entry.Simulated {
		f.Method = "SIMULATED " + f.Method // a reader of the plain form ignores attributes
	}
	for _, r := range b.rowsOf(entry) {
		if r.Probability == nil {
			continue
		}
		g := group{
			Outcome: r.Outcome, Type: "Full Disk", Bin: fluxBin{binName(entry.Target.Class)},
			Probability: strconv.FormatFloat(*r.Probability, 'f', -1, 64),
		}
		if r.Scope == scopeRegion {
			g.Type, g.Region = "Region", r.sourceRegion()
		}
		f.Groups = append(f.Groups, g)
	}
	return f
}

// binName gives M+ for M1.0 and above, since a bare M would leave out the X flares.
func binName(class solar.Class) string {
	name := class.String()
	if name[1:] == "1.0" {
		name = name[:1]
	}
	return name + "+"
}

func (r row) sourceRegion() *sourceRegion {
	var region sourceRegion
	for _, number := range r.NOAA {
		region.IDs = append(region.IDs, regionID{"NOAA_AR_numbering_scheme", fmt.Sprintf("%04d", number%10000)})
	}
	region.IDs = append(region.IDs, regionID{"HARP", optional(r.HARP, integer)})
	if r.Location != "" {
		region.Location = &location{stamp(r.ObservedAt), r.Location}
	}
	return &region
}
