package export

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// The elements of an ISES-style message. What that form has no element for is in attributes.
type (
	xmlForecast struct {
		XMLName     xml.Name `xml:"forecast"`
		Simulated   bool     `xml:"simulated,attr"`
		Trigger     string   `xml:"trigger,attr"`
		Scale       string   `xml:"scale,attr"`
		ModelDigest string   `xml:"model,attr"`
		Method      string   `xml:"method"`
		IssueTime   string   `xml:"issuetime"`
		Start       string   `xml:"predictionwindow>starttime"`
		End         string   `xml:"predictionwindow>endtime"`
		Groups      []group  `xml:"group"`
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

var message = xml.StartElement{Name: xml.Name{Local: "message"}}

type xmlFile struct {
	*xml.Encoder
	w io.Writer
}

func newXML(w io.Writer) encoder {
	fmt.Fprint(w, xml.Header) // Write's buffer keeps the error
	file := xmlFile{xml.NewEncoder(w), w}
	file.Indent("", "  ")
	_ = file.EncodeToken(message)
	return file
}

func (f xmlFile) add(rows []row) error { return f.Encode(xmlForecastOf(rows)) }

func (f xmlFile) finish() error {
	if err := cmp.Or(f.EncodeToken(message.End()), f.Close()); err != nil {
		return err
	}
	_, err := io.WriteString(f.w, "\n")
	return err
}

func xmlForecastOf(rows []row) xmlForecast {
	disk := rows[0]
	f := xmlForecast{
		Simulated: disk.Simulated, Trigger: disk.Trigger, Scale: disk.Scale, ModelDigest: disk.ModelDigest,
		Method: "flare-operator/" + disk.Namespace + "/" + disk.Name, IssueTime: stamp(disk.IssuedAt), Start: stamp(disk.IssuedAt), End: stamp(disk.ValidUntil),
	}
	if disk.Simulated {
		f.Method = "SIMULATED " + f.Method // a reader of the plain form ignores attributes
	}
	for _, r := range rows {
		if r.Probability == nil {
			continue
		}
		g := group{
			Outcome: r.Outcome, Type: "Full Disk", Bin: fluxBin{binName(r.class)},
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
	if r.HARP != nil {
		region.IDs = append(region.IDs, regionID{"HARP", integer(*r.HARP)})
	}
	if r.Location != "" {
		region.Location = &location{stamp(r.ObservedAt), r.Location}
	}
	return &region
}
