// Fakesun serves files, or a simulated Sun, as JSOC, HEK, SWPC and NCEI on a loopback port, for trials by hand.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

func main() {
	port := flag.Int("port", 0, "loopback port; 0 picks a free one")
	dir := flag.String("data-dir", "", "folder of the files to serve; without it, three simulated years up to -at")
	sharp := flag.String("sharp", "sharp.csv", "SHARP files in the folder, as a glob; served as both series")
	flares := flag.String("flares", "flares.csv", "flare lists in the folder, as a glob")
	regions := flag.String("regions", "", "sunspot reports in the folder, as a glob; without it, they are made from the SHARP records")
	at := time.Now().UTC()
	flag.TextVar(&at, "at", at, "time at which the clock starts, such as 2015-03-11T00:00:00Z")
	flag.Parse()
	offset := time.Until(at)

	data, label := fakesun.Data{}, *dir
	if *dir == "" {
		sun := simulate.New(1, solar.Period{Start: at.AddDate(-3, 0, 0), End: at.AddDate(0, 1, 0)})
		data, label = fakesun.Data{Definitive: sun.Archive, NearRealTime: sun.Archive, Flares: sun.List, Spots: sun.Reports}, "a SIMULATED Sun"
	} else if err := load(&data, *dir, *sharp, *flares, *regions); err != nil {
		log.Fatal(err)
	}
	sun := fakesun.New(data)
	sun.SetClock(func() time.Time { return time.Now().Add(offset) })

	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Serving %s. Allow the host %s, and set every service's URL to http://%[2]s\n", label, listener.Addr())
	log.Fatal(http.Serve(listener, sun))
}

func load(data *fakesun.Data, path, sharp, flares, regions string) error {
	dir, err := datadir.Open(path)
	if err != nil {
		return err
	}
	reader := files.NewReader(dir)
	if data.Definitive, err = reader.Sharp([]string{sharp}).Records(context.Background(), source.Query{}); err != nil {
		return err
	}
	data.NearRealTime = data.Definitive
	if regions != "" {
		if data.Spots, err = reader.Spots([]string{regions}).Spots(context.Background(), solar.Period{}); err != nil {
			return err
		}
	}
	data.Flares, err = reader.Flares([]string{flares}, files.FlareOptions{}).Flares(context.Background(), solar.Period{})
	return err
}
