package fakesun_test

import (
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/jsoc"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

func TestAStuckPipelineRepeatsItsRowsUnderNewTimes(t *testing.T) {
	server, data := start(t), simulated()
	data.RepeatFrom = now.Add(-8 * time.Hour)
	server.SetData(data)
	live := must(jsoc.New(upstream.New(server.Options()), server.URL, jsoc.NearRealTime))
	archive := must(live.Records(t.Context(), source.Query{Period: solar.Period{Start: now.Add(-6 * time.Hour), End: now}}))
	if len(archive.Tracks) == 0 {
		t.Fatal("there is no patch")
	}
	for _, track := range archive.Tracks {
		last := len(track.Times) - 1
		if now.Sub(track.Times[last].Time()) > solar.RecordCadence || last < 24 || !sameValues(track.Row(0), track.Row(last)) {
			t.Errorf("HARP %d has %d rows up to %s, from %v to %v", track.HARP, last+1, track.Times[last].Time(), track.Row(0), track.Row(last))
		}
	}
}
