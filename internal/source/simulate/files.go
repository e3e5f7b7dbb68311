package simulate

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// WriteFiles writes sharp.csv, flares.csv and regions.csv into an existing directory.
// Every row ends in a column SIMULATED, so that the files cannot pass for observations.
func (s *Sun) WriteFiles(dir string) error {
	return errors.Join(
		writeFile(filepath.Join(dir, "sharp.csv"), s.writeSharp),
		writeFile(filepath.Join(dir, "flares.csv"), s.writeFlares),
		writeFile(filepath.Join(dir, "regions.csv"), s.writeSpots),
	)
}

// writeFile lets write ignore errors, which the bufio.Writer keeps until it is flushed.
func writeFile(path string, write func(*bufio.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<18)
	write(out)
	return errors.Join(out.Flush(), file.Close())
}

func (s *Sun) writeSharp(out *bufio.Writer) {
	line := []byte("HARPNUM,T_REC,NOAA_ARS,LAT_FWT,LON_FWT,QUALITY")
	for _, feature := range s.Archive.Features {
		line = append(append(line, ','), feature...)
	}
	_, _ = out.Write(append(line, ",SIMULATED\n"...))

	// Several patches share each time, and formatting one is the dearest part of a row.
	stamps := map[solar.Instant]string{}
	for t := range s.Archive.Tracks {
		track := &s.Archive.Tracks[t]
		for i, at := range track.Times {
			stamp, known := stamps[at]
			if !known {
				stamp = at.TAI().String()
				stamps[at] = stamp
			}
			line = strconv.AppendInt(line[:0], int64(track.HARP), 10)
			line = append(append(line, ','), stamp...)
			line = appendRegions(append(line, ','), track.Regions(at))
			line = appendValue(line, hundredths(float64(track.Positions[i].Lat)))
			line = appendValue(line, hundredths(float64(track.Positions[i].Lon)))
			line = strconv.AppendUint(append(line, ",0x"...), uint64(track.Quality[i]), 16)
			for _, value := range track.Row(i) {
				line = appendValue(line, value)
			}
			line = append(line, ",1\n"...)
			_, _ = out.Write(line)
		}
	}
}

func appendValue(line []byte, value float64) []byte {
	return strconv.AppendFloat(append(line, ','), value, 'g', digits, 64)
}

func appendRegions(line []byte, regions []solar.NOAA) []byte {
	switch len(regions) {
	case 0:
		return line
	case 1:
		return strconv.AppendInt(line, int64(regions[0]), 10)
	}
	separator := byte('"')
	for _, region := range regions {
		line = strconv.AppendInt(append(line, separator), int64(region), 10)
		separator = ','
	}
	return append(line, '"')
}

func (s *Sun) writeFlares(out *bufio.Writer) {
	_, _ = out.WriteString("start,peak,end,class,noaa_ar,position,SIMULATED\n")
	for _, flare := range s.List.Flares {
		region := ""
		if flare.Region != 0 {
			region = strconv.Itoa(int(flare.Region))
		}
		_, _ = fmt.Fprintf(out, "%s,%s,%s,%s,%s,%s,1\n", flare.Start.Format(time.RFC3339), flare.Peak.Format(time.RFC3339),
			flare.End.Format(time.RFC3339), flare.Class, region, flare.Position)
	}
}

func (s *Sun) writeSpots(out *bufio.Writer) {
	_, _ = out.WriteString("date,noaa_ar,location,kind,area,mcintosh,extent,spots,mag_type,SIMULATED\n")
	for _, report := range s.Reports {
		date := report.Day.Format(time.DateOnly)
		if len(report.Groups) == 0 {
			_, _ = fmt.Fprintf(out, "%s,,,spotless,,,,,,1\n", date)
		}
		for _, group := range report.Groups {
			spots := group.Spots
			_, _ = fmt.Fprintf(out, "%s,%d,%s,spots,%d,%s,%d,%d,%s,1\n", date, group.Region, group.Position,
				spots.Area, spots.McIntosh, spots.Extent, spots.Count, spots.Magnetic)
		}
	}
}
