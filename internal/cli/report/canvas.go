package report

import (
	"fmt"
	"html"
	"html/template"
	"image/color"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A narrow panel fits a phone, or one column of a journal, without shrinking its text.
const (
	narrow vg.Length = 360
	wide   vg.Length = 732

	margin    vg.Length = 6
	titleBand vg.Length = 24
	stampBand vg.Length = 22

	titleSize vg.Length = 13
	textSize  vg.Length = 11
	smallSize vg.Length = 10
)

// The hues are Okabe and Ito's, which stay apart under the common kinds of colour blindness.
var (
	blue      = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	vermilion = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	sky       = color.NRGBA{0x56, 0xb4, 0xe9, 0xff}
	yellow    = color.NRGBA{0xf0, 0xe4, 0x42, 0xff}
	ink       = color.NRGBA{0x00, 0x00, 0x00, 0xff}
	grey      = color.NRGBA{0x66, 0x66, 0x66, 0xff}
	pale      = color.NRGBA{0xe2, 0xe5, 0xe9, 0xff}
	white     = color.NRGBA{0xff, 0xff, 0xff, 0xff}
)

// tint goes from white at 0 to the full colour at 1.
func tint(c color.NRGBA, strength float64) color.NRGBA {
	mix := func(channel uint8) uint8 { return uint8(255 - float64(255-channel)*strength) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), 0xff}
}

// inkOn is the colour of text that can be read on a background.
func inkOn(background color.NRGBA) color.NRGBA {
	if color.GrayModel.Convert(background).(color.Gray).Y < 125 {
		return white
	}
	return ink
}

// painter makes panels, and stamps each one if its data is simulated, since pictures get copied out of pages.
type painter struct{ simulated bool }

// vgsvg names the font on every string, with no fallback. The panel names it once, with fonts of the same widths.
var inheritFont = strings.NewReplacer(`style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`, `style="`)

var longText = regexp.MustCompile(`font-size:([\d.]+)px[^>]*>([^<]{10,})</text>`)

// holdWidths keeps longer texts to the room that was measured for them, for readers who have only a wider font.
func holdWidths(svg string) string {
	return longText.ReplaceAllStringFunc(svg, func(element string) string {
		parts := longText.FindStringSubmatch(element)
		size, _ := strconv.ParseFloat(parts[1], 64) // vgsvg wrote it
		width := centred(vg.Length(size)).Width(html.UnescapeString(parts[2]))
		return strings.Replace(element, ">", fmt.Sprintf(` textLength="%.1f" lengthAdjust="spacingAndGlyphs">`, width), 1)
	})
}

// panel gives paint a canvas of the given height, below the title.
func (p painter) panel(title string, width, height vg.Length, paint func(draw.Canvas)) panel {
	height += titleBand + margin
	label := title
	if p.simulated {
		height += stampBand
		label = "SIMULATED DATA: " + title
	}
	svg := vgsvg.New(width, height)
	c := draw.New(svg)
	fill(c, c.Rectangle, white)
	if p.simulated {
		band := draw.Crop(c, 0, 0, height-stampBand+margin, 0)
		fill(c, band.Rectangle, yellow)
		c.FillText(centred(textSize), band.Center(), "SIMULATED DATA")
		c.Max.Y -= stampBand
	}
	c.FillText(centred(titleSize), vg.Point{X: c.Center().X, Y: c.Max.Y - titleBand/2 + 2}, fit(title, titleSize, width-2*margin))
	paint(draw.Crop(c, margin, -margin, margin, -titleBand))

	var file strings.Builder
	_, _ = svg.WriteTo(&file) // A Builder never fails.
	// The root element is replaced by one that suits a page. vgsvg has escaped all the text within.
	_, root, _ := strings.Cut(file.String(), "<svg")
	_, body, _ := strings.Cut(root, ">")
	return panel{Wide: width > narrow, size: vg.Point{X: width, Y: height}, SVG: template.HTML(fmt.Sprintf(
		`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %g %g" role="img" aria-label="%s" `+
			`font-family="Liberation Sans, Arial, Helvetica, sans-serif">%s`,
		width, height, html.EscapeString(printable(label)), holdWidths(inheritFont.Replace(body))))}
}

func aligned(size vg.Length, x text.XAlignment) text.Style {
	return text.Style{
		Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: x, YAlign: draw.YCenter, Handler: text.Plain{Fonts: font.DefaultCache},
	}
}

func centred(size vg.Length) text.Style { return aligned(size, draw.XCenter) }

// printable keeps text on one line, and free of the characters that XML forbids.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, s)
}

// fit cuts the middle out of a text that is too wide, since names tend to differ at their ends.
func fit(s string, size, width vg.Length) string {
	const thinnestGlyph = 2
	s = printable(s)
	runes := []rune(s)
	for kept := min(len(runes), int(width/thinnestGlyph)); kept > 0; kept -= 1 + kept/16 {
		if kept < len(runes) {
			s = string(runes[:kept-kept/2]) + "…" + string(runes[len(runes)-kept/2:])
		}
		if centred(size).Width(s) <= width {
			break
		}
	}
	return s
}

func wrap(s string, size, width vg.Length) []string {
	var lines []string
	for word := range strings.FieldsSeq(s) {
		if last := len(lines) - 1; last >= 0 && centred(size).Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, fit(word, size, width))
		}
	}
	return lines
}

func box(left, bottom, right, top vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}
}

func centre(r vg.Rectangle) vg.Point { return r.Min.Add(r.Max).Scale(0.5) }

func fill(c draw.Canvas, r vg.Rectangle, colour color.Color) {
	c.SetColor(colour)
	c.Fill(r.Path())
}

func outline(c draw.Canvas, r vg.Rectangle, colour color.Color) {
	paintShape(c, r.Path(), nil, line(colour, 0.75))
}

// cell fills a rectangle, and writes in its middle.
func cell(c draw.Canvas, r vg.Rectangle, colour color.NRGBA, size vg.Length, label string) {
	fill(c, r, colour)
	style := centred(size)
	style.Color = inkOn(colour)
	c.FillText(style, centre(r), label)
}

func line(colour color.Color, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: colour, Width: width, Dashes: dashes}
}
