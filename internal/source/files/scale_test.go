package files_test

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

// writeArchive makes up one file of 12-minute records with every keyword, and a flare for each region.
func writeArchive(b *testing.B, folder string, rows int) {
	const recordsPerHARP = 1000
	file, err := os.Create(filepath.Join(folder, "sharp.csv"))
	check(b, err)
	defer file.Close()
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	line, flares := []byte("HARPNUM,T_REC,NOAA_ARS"), []byte("peak,class,noaa_ar\n")
	for _, keyword := range solar.Keywords {
		line = fmt.Append(line, ",", keyword)
	}
	for row := range rows {
		_, _ = out.Write(append(line, '\n')) // Flush reports a failure
		harp := row / recordsPerHARP
		at := utc(1, 0, 0, 0).Add(time.Duration(50*harp+row%recordsPerHARP) * solar.RecordCadence)
		line = fmt.Appendf(line[:0], "%d,%s,%d", harp+1, at.Format(solar.TRecLayout), 11000+harp)
		for range solar.Keywords {
			line = strconv.AppendFloat(append(line, ','), 1000*random.Float64(), 'f', 3, 64)
		}
		if row%recordsPerHARP == recordsPerHARP/2 {
			flares = fmt.Appendf(flares, "%s,%c1.0,%d\n", at.Format(time.RFC3339), "CCCCCCCM"[harp%8], 11000+harp)
		}
	}
	_, _ = out.Write(append(line, '\n'))
	check(b, out.Flush())
	check(b, os.WriteFile(filepath.Join(folder, "flares.csv"), flares, 0o600))
}

// BenchmarkScale reads, labels and encodes made-up records. The larger size needs 2 GB of disk and 1.5 GB of memory.
func BenchmarkScale(b *testing.B) {
	spec := dataset.Spec{
		Sampling: dataset.Operational, Cadence: time.Hour, MaxAngle: solar.DefaultMaxAngle,
		Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleAsReported},
	}
	var firstWall, firstCPU time.Duration
	for _, rows := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			folder := b.TempDir()
			writeArchive(b, folder, rows)
			b.ReportAllocs()
			before := cpuTime(b)
			for b.Loop() {
				reader := readerAt(b, folder)
				built, err := dataset.Build(b.Context(), spec, source.Set{
					Sharp: reader.Sharp([]string{"sharp.csv"}), Flares: reader.Flares([]string{"flares.csv"}, files.FlareOptions{}),
				})
				check(b, err)
				_, err = built.Encode()
				check(b, err)
			}
			wall, cpu := b.Elapsed()/time.Duration(b.N), (cpuTime(b)-before)/time.Duration(b.N)
			firstWall, firstCPU = cmp.Or(firstWall, wall), cmp.Or(firstCPU, cpu)
			b.ReportMetric(float64(wall)/float64(firstWall), "times-the-first")
			b.ReportMetric(float64(cpu)/float64(firstCPU), "times-its-CPU")
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "peak-MiB") // of the process: use -benchtime 1x
		})
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
